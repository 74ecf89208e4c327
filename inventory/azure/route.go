package azure

import (
	"path"
	"time"

	"unmoor/inventory/azure/arm"
)

const (
	// crowd is how many askers one page of a listing must serve to be cheaper than their GETs.
	crowd = 3
	// busyCrowd is how many askers show that the rate of deletes sets the pace, and not how soon each is seen to end.
	busyCrowd = 80
	// While reads are plenty, a listing is worth its work only up to so many entries for each resource, or each group, that asks.
	entriesPerResource, entriesPerGroup = 2, 12

	// The shares of a bucket below which each reader economises. Watches give way to guards, and
	// both leave the scarce listings, such as that of disks, to the last looks at groups.
	watchReserve, guardReserve, listingReserve = 0.5, 0.25, 0.3

	// A listing is read at most once in reusePerEntry for each entry, so that the work for a second is the
	// same however long it is. While reads are scarce, it is read at most once in scarceReuse.
	reusePerEntry = 5 * time.Millisecond
	scarceReuse   = 2 * time.Second
)

// route is the listing through which a resource is read most cheaply. Without one, that is a GET.
//
// What a listing shows comes from the provider and is believed. Its silence never tells a guard
// that something is gone: a subscription's list can miss a new resource for a quarter of an hour.
type route struct {
	*collection
	// reuse is how long a read of the listing should last, and began is when the last one did.
	reuse time.Duration
	began time.Time
	// busy says that the resource is one of so many in its group that no way of reading it is cheap.
	busy bool
}

// routeTo counts ref as wanted, and chooses by the crowd and by what is left of the budget.
func (c *cloud) routeTo(ref string, reserve float64) route {
	kind, id := rowOf(ref), arm.ID(ref)
	shared, own := c.client.Spare(ref)
	var chosen route
	consider := func(col *collection, u usage, entriesPerAsker int) {
		cheaper := u.askers >= crowd*u.pages && (shared < reserve || u.length <= u.askers*entriesPerAsker)
		// Compute allows a machine only 36 GETs and then 12 a minute, but listings by the hundred.
		needed := own < reserve && arm.GroupOf(col.path) != ""
		if _, spare := c.client.Spare(col.path); (cheaper || needed) && !u.avoided && spare > listingReserve {
			chosen.collection, chosen.reuse, chosen.began = col, time.Duration(u.length)*reusePerEntry, u.began
		}
	}
	if kind.place == inGroup || kind == groupRow {
		col := c.collection(path.Dir(ref), kind)
		u := col.ask(id)
		chosen.busy = u.askers >= busyCrowd
		consider(col, u, entriesPerResource)
	}
	if kind.place == inGroup || kind == assignmentRow {
		col := c.collection(collectionIn(c.root, kind), kind)
		consider(col, col.ask(arm.GroupOf(id)), entriesPerGroup)
	}
	if shared < reserve {
		chosen.reuse = max(chosen.reuse, scarceReuse)
	}
	return chosen
}
