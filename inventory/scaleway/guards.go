package scaleway

import (
	"context"
	"errors"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"unmoor/inventory"
)

// guardPlan is what scans have found out that guards need. Its maps are sets.
type guardPlan struct {
	// oversized has the listings in which the last scan's resources are better read one by one.
	oversized sync.Map
	// reviewedBackends has a backendKey for each backend of a load balancer that nothing outside the project held.
	reviewedBackends sync.Map
	// withoutDNS says that the user skips DNS or may not read it.
	withoutDNS atomic.Bool
}

type backendKey struct {
	balancer inventory.ID
	address  netip.Addr
}

// rowsPerOwnRow is the number of rows for each of the clusters' beyond which a long listing is not worth sharing.
const rowsPerOwnRow = 25

func (g *guardPlan) learnFrom(p *reading, snapshots []*inventory.Snapshot) {
	g.withoutDNS.Store(slices.ContainsFunc(p.gaps, func(gap inventory.Gap) bool { return isDNS(gap.Listing) && isOptional(gap) }))
	all, ours := map[listing]int{}, map[listing]int{}
	for _, o := range p.all {
		all[o.listing()]++
	}
	for _, s := range snapshots {
		for _, r := range s.Deletable() {
			o := p.byID[r.ID]
			if ours[o.listing()]++; r.Obstacle == nil {
				for _, address := range o.backends {
					g.reviewedBackends.Store(backendKey{o.ID, address}, struct{}{})
				}
			}
		}
	}
	// A small cluster in a large project must not list all of that for every check.
	for l, count := range ours {
		if all[l] > max(pageSize, count*rowsPerOwnRow) {
			g.oversized.Store(l, struct{}{})
		} else {
			g.oversized.Delete(l)
		}
	}
}

// neighbours returns the rows that describe a resource, lie in it, or could hold it.
func (f *freshReader) neighbours(ctx context.Context, o *resource) ([]*resource, error) {
	if o.kind == blockVolume { // it names its users, and stays in use for as long as it has any
		return nil, nil
	}
	nested, err := readEach(ctx, nestedListings(o), f.listing)
	if err != nil {
		return nil, err
	}
	rows, described, keys := slices.Concat(collect(nested, func(l listed) []*resource { return l.rows })...), o.clone(), o.keys()
	for _, row := range rows {
		keys = append(append(keys, row.keys()...), row.Uses...)
	}
	if o.kind == loadBalancer {
		described.addDetails(rows)
	}
	keys = sortedSet(keys)

	needed := holderListings(described)
	if o.isPublicIP() && !f.withoutDNS.Load() { // a record in any zone can point at it
		zones, err := f.listing(ctx, listing{kind: dnsZone})
		if err != nil {
			return nil, err
		}
		needed = append(needed, slices.Concat(collect(zones.rows, nestedListings)...)...)
	}
	listings := needed
	if len(described.backends) > 0 { // a backend can be in any zone
		listings = slices.Concat(needed, filter(server.listings(""), func(l listing) bool { return l.place != o.Place }))
	}
	holders, err := readEach(ctx, listings, func(ctx context.Context, l listing) ([]*resource, error) {
		result, err := f.listing(ctx, l)
		// The scan could tell who every backend was without that zone, or it would have held the load balancer.
		if errors.Is(err, inventory.ErrDenied) && !slices.Contains(needed, l) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		return slices.Concat(collect(keys, func(key inventory.ID) []*resource { return result.index()[key] })...), nil
	})
	return slices.Concat(rows, slices.Concat(holders...)), err
}
