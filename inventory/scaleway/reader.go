package scaleway

import (
	"cmp"
	"context"
	"net/netip"
	"slices"
	"sync"
	"time"

	"unmoor/inventory"
)

// freshReader makes reads that began after since, and shares its listings with every other reader of the cloud.
type freshReader struct {
	*cloud
	since time.Time

	mu     sync.Mutex
	oldest time.Time // when the oldest of its reads began
}

func (c *cloud) readerSince(since time.Time) *freshReader {
	return &freshReader{cloud: c, since: since, oldest: time.Now()}
}

func (f *freshReader) listing(ctx context.Context, l listing) (listed, error) {
	key := l.kind.Name + " " + l.place + " " + string(l.parent)
	result, began, err := f.listings.Get(ctx, key, f.since, func(ctx context.Context) (listed, error) { return f.list(ctx, l) })
	f.mu.Lock()
	defer f.mu.Unlock()
	if err == nil && began.Before(f.oldest) {
		f.oldest = began
	}
	return result, err
}

// find returns a resource as it is now, or nil if it is gone. A listing's silence is taken
// for an answer only if it came at once, and the resource is known to be the project's.
func (f *freshReader) find(ctx context.Context, l listing, id inventory.ID, inProject bool) (*resource, error) {
	if _, oversized := f.oversized.Load(l); !oversized && (!l.kind.nested || l.kind == dnsRecord) {
		result, err := f.listing(ctx, l)
		if err != nil {
			return nil, err
		}
		if o := result.find(id); o != nil || inProject && result.atOnce || l.kind.get == nil {
			return o, nil
		}
	}
	return f.get(ctx, l, id)
}

// listed is the result of a listing.
type listed struct {
	rows []*resource
	// atOnce says that one reply held them all, so that whatever it lacks is gone.
	atOnce bool
	// index has the rows by their keys, so that a guard costs the same in a listing of any length.
	index func() map[inventory.ID][]*resource
}

func newListed(rows []*resource, atOnce bool) listed {
	return listed{rows, atOnce, sync.OnceValue(func() map[inventory.ID][]*resource {
		index := map[inventory.ID][]*resource{}
		for _, o := range rows {
			for _, key := range sortedSet(append(o.keys(), o.Uses...)) {
				index[key] = append(index[key], o)
			}
		}
		return index
	})}
}

func (l listed) find(id inventory.ID) *resource {
	return cmp.Or(filter(l.index()[id], func(o *resource) bool { return o.ID == id })...)
}

// keys returns the IDs and addresses by which something else could turn out to hold the resource.
func (o *resource) keys() []inventory.ID {
	keys, addresses := slices.Concat([]inventory.ID{o.ID, o.Parent}, o.users, o.networks, o.ports), slices.Concat(o.addresses, o.backends)
	if o.lease != nil {
		keys = append(keys, o.lease.network, o.lease.holder)
	}
	if o.record != nil {
		addresses = append(addresses, addressIn(o.record.Record.Data))
	}
	for _, address := range filter(addresses, netip.Addr.IsValid) {
		keys = append(keys, inventory.ID(address.String()))
	}
	return filter(keys, func(key inventory.ID) bool { return key != "" })
}

// rowsPerOwnRow is the number of rows for each of the clusters' beyond which a long listing is not worth sharing.
const rowsPerOwnRow = 25

// planGuards spares a small cluster in a large project from listing all of that for every
// check, and notes the DNS zones that point at the project's addresses.
func (c *cloud) planGuards(p *reading, snapshots []*inventory.Snapshot) {
	all, ours := map[listing]int{}, map[listing]int{}
	for _, o := range p.all {
		all[listing{kind: o.kind, place: o.Place}]++
		if o.record != nil && len(o.StaysWith) > 0 {
			c.zonesInUse.Store(listing{kind: dnsRecord, place: o.Place}, struct{}{})
		}
	}
	for _, s := range snapshots {
		for _, r := range s.Deletable() {
			ours[listing{kind: p.byID[r.ID].kind, place: r.Place}]++
		}
	}
	for l, count := range ours {
		if all[l] > max(pageSize, count*rowsPerOwnRow) {
			c.oversized.Store(l, struct{}{})
		} else {
			c.oversized.Delete(l)
		}
	}
}
