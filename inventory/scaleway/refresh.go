package scaleway

import (
	"cmp"
	"context"
	"slices"
	"time"

	"unmoor/internal/lists"
	"unmoor/inventory"
)

// refreshed is a resource as it is now, with what a delete would take along.
type refreshed struct {
	*resource
	cascades []locator
	// nodes are a pool's servers, and what may be their parts.
	nodes []*inventory.Resource
}

// locator says where to look for a resource.
type locator struct {
	listing
	id inventory.ID
}

// Refresh implements inventory.Cloud.
func (c *cloud) Refresh(ctx context.Context, resources []*inventory.Resource, since time.Time) (inventory.Refreshed, error) {
	f := c.readerSince(since).following(resources...)
	fresh, err := f.refresh(ctx, resources)
	if err != nil {
		return inventory.Refreshed{}, err
	}
	result := inventory.Refreshed{At: f.oldest, Found: map[inventory.ID]*inventory.Resource{}}
	for i, o := range fresh {
		if o.resource != nil {
			c.refreshed.Store(o.ID, o)
			result.Found[resources[i].ID], result.Nodes = &o.Resource, append(result.Nodes, o.nodes...)
		}
	}
	return result, nil
}

// Reread implements inventory.Cloud. What has moved to another project counts as gone.
func (c *cloud) Reread(ctx context.Context, r *inventory.Resource) (*inventory.Resource, error) {
	l, err := listingOf(r)
	if err != nil {
		return nil, err
	}
	now, err := c.readerSince(time.Now()).find(ctx, l, r.ID, false)
	if err != nil || now == nil || now.project != c.account.ID {
		return nil, err
	}
	return &now.Resource, nil
}

// refresh returns each resource as it is now, linked to the others and to whatever holds it. One that is gone is empty.
func (f *freshReader) refresh(ctx context.Context, reviewed []*inventory.Resource) ([]refreshed, error) {
	found, err := readEach(ctx, reviewed, func(ctx context.Context, r *inventory.Resource) (*resource, error) {
		l, err := listingOf(r)
		if err != nil {
			return nil, err
		}
		return f.find(ctx, l, idOf(string(r.ID)), false)
	})
	if err != nil {
		return nil, err
	}
	present := lists.Filter(found, func(o *resource) bool { return o != nil })
	neighbours, err := readEach(ctx, present, f.neighbours)
	if err != nil {
		return nil, err
	}
	rows := slices.Concat(present, slices.Concat(neighbours...))
	gone, err := f.goneUsers(ctx, present, among(rows))
	if err != nil {
		return nil, err
	}

	p, fresh := link(f.account, rows, gone, nil), make([]refreshed, len(found))
	for i, o := range found {
		if o == nil {
			continue
		}
		o = p.byID[o.ID]
		// Only DNS is followed into other projects, and only while it lies where it was reviewed.
		if asReviewed := o.Account.IsSet() && o.Account.Key() == reviewed[i].Account.Key(); o.project != f.account.ID && !asReviewed {
			// It may only have gone with what it lay in, between the two listings.
			if again, err := f.get(ctx, o.listing(), o.ID); err != nil {
				return nil, err
			} else if again == nil {
				continue
			}
			o.Protection = &inventory.Protection{Cause: inventory.OtherAccount}
		}
		// Who runs a resource shows only beside its pool, which may be gone by now.
		o.Raw, o.RunBy, o.GuardPlan = o.raw(), cmp.Or(o.RunBy, reviewed[i].RunBy), reviewed[i].GuardPlan
		o.LeftBehind = o.kind.holder == server && o.RunBy != "" && p.byID[o.RunBy] == nil && len(o.UsedBy) == 0
		if o.Obstacle, err = f.outsidersSinceReview(ctx, o, reviewed[i].GuardPlan.Backends); err != nil {
			return nil, err
		}
		fresh[i] = refreshed{o, p.cascadesOf(o), p.nodesOf(o)}
	}
	return fresh, nil
}

// cascadesOf returns all that the cloud deletes with a resource. One that was not read can only be a server's own volume.
func (p *reading) cascadesOf(o *resource) (all []locator) {
	for _, id := range o.Cascades {
		if part := p.byID[id]; part != nil {
			all = append(append(all, locator{part.listing(), id}), p.cascadesOf(part)...)
		} else {
			all = append(all, locator{listing{kind: volume, place: o.Place}, id})
		}
	}
	return all
}

// nodesOf returns a pool's servers with their root volumes and IPs, of which only the IDs may be known.
func (p *reading) nodesOf(pool *resource) (nodes []*inventory.Resource) {
	if pool.kind != nodePool {
		return nil
	}
	for _, s := range p.resolve(pool.Cascades, server) {
		add := func(k *kind, id inventory.ID) {
			if id != "" {
				nodes = append(nodes, &inventory.Resource{ID: id, Kind: &k.Kind, Place: s.Place, Links: inventory.Links{NodeOf: pool.ID}})
			}
		}
		if add(server, s.ID); s.local[s.root] {
			add(volume, s.root)
		} else {
			add(blockVolume, s.root)
		}
		for _, ip := range s.reserved {
			add(serverIP, ip)
		}
	}
	return nodes
}
