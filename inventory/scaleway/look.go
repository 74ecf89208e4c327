package scaleway

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"unmoor/inventory"
)

// view makes reads that began after since, sharing listings with every other view of the cloud.
type view struct {
	*cloud
	since time.Time

	mu     sync.Mutex
	oldest time.Time // when the oldest of its reads began
}

func (c *cloud) viewSince(since time.Time) *view {
	return &view{cloud: c, since: since, oldest: time.Now()}
}

func (v *view) listing(ctx context.Context, l listing) (listed, error) {
	key := fmt.Sprint(l.kind.Name, " ", l.place, " ", l.network)
	result, began, err := v.recent.Get(ctx, key, v.since, func(ctx context.Context) (listed, error) { return v.list(ctx, l) })
	v.mu.Lock()
	defer v.mu.Unlock()
	if err == nil && began.Before(v.oldest) {
		v.oldest = began
	}
	return result, err
}

// find returns an object as it is now, or nil if it is gone. A listing's silence is taken
// for an answer only if it came at once, and the object is known to be the project's.
func (v *view) find(ctx context.Context, l listing, id inventory.ID, inProject bool) (*object, error) {
	if _, crowded := v.crowded.Load(l); !crowded {
		result, err := v.listing(ctx, l)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(result.objects, func(o *object) bool { return o.ID == id }); i >= 0 {
			return result.objects[i], nil
		}
		if inProject && result.atOnce || l.kind.get == nil {
			return nil, nil
		}
	}
	return v.get(ctx, l, id)
}

// crowd is the number of rows for each of the cluster's beyond which a long listing is not worth sharing.
const crowd = 25

// noteCrowds spares a small cluster in a large project from listing all of that for every check.
func (c *cloud) noteCrowds(objects []*object, snapshots []*inventory.Snapshot) {
	all, ours := map[listing]int{}, map[listing]int{}
	for _, o := range objects {
		l := listing{kind: o.kind, place: o.Place}
		all[l]++
		if slices.ContainsFunc(snapshots, func(s *inventory.Snapshot) bool { return value(s.Get(o.ID)).Verdict.Deletable() }) {
			ours[l]++
		}
	}
	for l, count := range ours {
		if all[l] > max(pageSize, count*crowd) {
			c.crowded.Store(l, struct{}{})
		} else {
			c.crowded.Delete(l)
		}
	}
}

// Refresh implements inventory.Cloud.
func (c *cloud) Refresh(ctx context.Context, resources []*inventory.Resource, since time.Time) (inventory.Refreshed, error) {
	v := c.viewSince(since)
	objects, err := readEach(ctx, resources, v.sight)
	if err != nil {
		return inventory.Refreshed{}, err
	}
	seen := inventory.Refreshed{At: v.oldest, Found: map[inventory.ID]*inventory.Resource{}}
	for i, o := range objects {
		if o != nil {
			c.sighted.Store(o.ID, o)
			seen.Found[resources[i].ID] = &o.Resource
		}
	}
	return seen, nil
}

// sight returns a resource as it is now, linked to whatever holds it, or nil if it is gone.
func (v *view) sight(ctx context.Context, r *inventory.Resource) (*object, error) {
	l, err := listingOf(r)
	if err != nil {
		return nil, err
	}
	o, err := v.find(ctx, l, idOf(string(r.ID)), false)
	if o != nil && o.kind == loadBalancer {
		if o, err = v.withBackends(ctx, o); inventory.IsGone(err) {
			return nil, nil
		}
	}
	if o == nil || err != nil {
		return nil, err
	}

	around, err := v.surroundings(ctx, o)
	if err != nil {
		return nil, err
	}
	gone, err := v.goneUsers(ctx, []*object{o}, among(around))
	if err != nil {
		return nil, err
	}
	o = link(v.account.ID, append([]*object{o}, around...), gone).byID[o.ID].export()
	if o.project != v.account.ID {
		// It may only have gone with what it lay in, between the two listings.
		if again, err := v.get(ctx, l, o.ID); again == nil {
			return nil, err
		}
		o.Protection = &inventory.Protection{Cause: inventory.OtherAccount}
	}
	return o, nil
}

// surroundings returns the objects that could hold o.
func (v *view) surroundings(ctx context.Context, o *object) ([]*object, error) {
	if o.kind == blockVolume { // it names its users, and stays in use for as long as it has any
		return nil, nil
	}
	needed := witnesses(o)
	listings := needed
	if len(o.pool) > 0 { // a backend can be in any zone
		listings = slices.Concat(needed, filter(server.listings(""), func(l listing) bool { return l.place != o.Place }))
	}
	objects, err := readEach(ctx, listings, func(ctx context.Context, l listing) ([]*object, error) {
		result, err := v.listing(ctx, l)
		// The scan could tell who every backend was without that zone, or it would have held the load balancer.
		if errors.Is(err, inventory.ErrDenied) && !slices.Contains(needed, l) {
			return nil, nil
		}
		return result.objects, err
	})
	return slices.Concat(objects...), err
}
