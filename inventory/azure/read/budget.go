package read

import (
	"context"
	"time"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
)

const (
	// crowd is how many askers one page of a listing must serve to be cheaper than their GETs.
	crowd = 3
	// busyCrowd is how many askers show that the rate of deletes sets the pace, and not how soon each is seen to end.
	busyCrowd = 80
	// While reads are plenty, a listing is worth its work only up to so many entries for each resource, or each group, that asks.
	entriesPerResource, entriesPerGroup = 2, 12

	// The shares of a bucket below which each reader economises. Watches give way to guards, and
	// both leave the scarce listings, such as that of disks, to the checks that a group is empty.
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
	*sharedListing
	// reuse is how long a read of the listing should last, and began is when the last one did.
	reuse time.Duration
	began time.Time
	// busy says that the rate of deletes sets the pace, so that looking early gains nothing.
	busy bool
}

// routeTo counts ref as wanted, and chooses by the crowd and by what is left of the budget.
func (c *Reader) routeTo(ref string, reserve float64) route {
	kind, id := model.KindOf(ref), arm.ID(ref)
	shared, own := c.client.Spare(ref)
	rateBound := c.client.DeletesQueue(ref)
	frugal := shared < reserve || rateBound
	chosen := route{busy: rateBound}
	consider := func(col *sharedListing, u usage, entriesPerAsker int) {
		cheaper := u.askers >= crowd*u.pages && (frugal || u.length <= u.askers*entriesPerAsker)
		// Compute allows a machine only 36 GETs and then 12 a minute, but listings by the hundred.
		needed := own < reserve && arm.GroupOf(col.path) != ""
		if _, spare := c.client.Spare(col.path); (cheaper || needed) && !u.avoided && spare > listingReserve {
			chosen.sharedListing, chosen.reuse, chosen.began = col, time.Duration(u.length)*reusePerEntry, u.began
		}
	}
	if kind.Listed == model.InGroup || kind == model.GroupKind {
		col := c.shared(Around(ref))
		u := col.ask(id)
		chosen.busy = chosen.busy || u.askers >= busyCrowd
		consider(col, u, entriesPerResource)
	}
	if kind.Name == model.PublicDNSRecord || kind.Name == model.PrivateDNSRecord {
		// DNS allows few reads, and counts a page of a zone as one. So a crowd takes the listing however long or scarce that is.
		col := c.shared(Around(ref))
		if u := col.ask(id); u.askers >= crowd*u.pages && !u.avoided {
			chosen.sharedListing, chosen.reuse, chosen.began = col, time.Duration(u.length)*reusePerEntry, u.began
		}
	}
	if kind.Listed == model.InGroup || kind == model.AssignmentKind {
		col := c.shared(In(arm.Prefix(ref, 2), kind))
		consider(col, col.ask(arm.GroupOf(id)), entriesPerGroup)
	}
	if frugal {
		chosen.reuse = max(chosen.reuse, scarceReuse)
	}
	return chosen
}

// LoadOne starts a read of one resource for a guard, through a listing if many others want that too. A listing's silence is checked by a GET.
func (v *View) LoadOne(ref string) { v.loadRouted(ref, v.fresh.since) }

// LoadGroupTags is LoadOne for a group that stays, and that only protects what lies in it. Every delete needs that, so a recent read will do.
func (v *View) LoadGroupTags(ref string) { v.loadRouted(ref, recently()) }

func (v *View) loadRouted(ref string, since time.Time) {
	via, id := v.routeTo(ref, guardReserve), arm.ID(ref)
	if via.sharedListing == nil {
		v.confirmSince(ref, since)
		return
	}
	v.Go(inventory.Listing{Kind: &via.kind.Kind, Key: "listed " + string(id)}, func(ctx context.Context) ([]*model.Resource, error) {
		if !via.began.After(since) {
			// Those who come meanwhile share the next read.
			select {
			case <-time.After(time.Until(via.began.Add(min(via.reuse, scarceReuse)))):
			case <-ctx.Done():
			}
		}
		l := v.readCollection(ctx, via.sharedListing, since)
		if l != nil && time.Since(l.at) > staleShare {
			l = v.readCollection(ctx, via.sharedListing, l.at)
		}
		found := v.pick(l, id)
		if found == nil {
			v.confirmSince(ref, since)
		} else {
			v.noteRead(l.at)
		}
		return found, nil
	})
}

// GetSince is Get on a read that was sent after since, at the time that it returns. A crowd shares a listing.
func (c *Reader) GetSince(ctx context.Context, ref string, since time.Time) (*model.Resource, time.Time, error) {
	v := c.View(ctx, SharedSince(since), nil)
	v.LoadOne(ref)
	found, gaps := v.Wait(nil, nil)
	if err := inventory.FirstFailure(gaps); err != nil {
		return nil, time.Time{}, err
	}
	for _, r := range found {
		if r.ID == arm.ID(ref) {
			return r, v.AsOf(), nil
		}
	}
	return nil, time.Time{}, &inventory.Error{Class: inventory.Transient, Message: "Azure gave no answer for " + arm.NameOf(ref)}
}
