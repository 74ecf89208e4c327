package scaleway

import (
	"context"
	"errors"
	"sync"

	"github.com/scaleway/scaleway-sdk-go/scw"

	"unmoor/inventory"
)

// cloud is one project. It implements inventory.Cloud.
type cloud struct {
	*client
	account inventory.Account
	recent  inventory.SharedReads[listed]
	// crowded is the set of listings in which the last scan's resources are better read one by one.
	crowded sync.Map
	// sighted has what Refresh last returned, so that Start need not read it again.
	sighted sync.Map // inventory.ID → *object
}

func (c *cloud) Account() inventory.Account { return c.account }

func (c *cloud) call(ctx context.Context, place string, id inventory.ID) call {
	return call{
		client: c.client, ctx: scw.WithContext(ctx), project: &c.account.ID, id: string(id),
		place: place, zone: scw.Zone(place), region: scw.Region(place),
	}
}

// listed is the result of a listing.
type listed struct {
	objects []*object
	// atOnce says that one reply held them all, so that whatever it lacks is gone.
	atOnce bool
}

// list reads a listing, and keeps what is in the project, whatever the cloud's own filter let through.
func (c *cloud) list(ctx context.Context, l listing) (listed, error) {
	objects, atOnce, err := c.pages(ctx, l.place, l.network, l.kind.list)
	// Kapsule's listing only adds names: its tags are what protects, and IPAM shows its nodes.
	if errors.Is(err, errNoProduct) || l.kind == dnsRecord && inventory.IsGone(err) || l.kind == kapsule && errors.Is(err, inventory.ErrDenied) {
		return listed{}, nil
	}
	objects = filter(objects, func(o *object) bool {
		return o.ID != "" && (o.project == c.account.ID || containers[l.kind] != nil || l.kind == occupant)
	})
	for _, o := range objects {
		o.settle(l)
	}
	if l.kind == dnsRecord {
		noteNeighbours(objects)
	}
	return listed{objects, atOnce}, err
}

func (c *cloud) pages(ctx context.Context, place string, id inventory.ID, list func(call) (page, error)) ([]*object, bool, error) {
	return readPages(ctx, func(ctx context.Context, number int32) (page, error) {
		request := c.call(ctx, place, id)
		request.page, request.size = &number, new(uint32(pageSize))
		p, err := list(request)
		return p, explain(err)
	})
}

// get reads one object, of any project. It is nil if it is gone.
func (c *cloud) get(ctx context.Context, l listing, id inventory.ID) (*object, error) {
	o, err := l.kind.get(c.call(ctx, l.place, id))
	switch err = explain(err); {
	case inventory.IsGone(err):
		return nil, nil
	case err != nil:
		return nil, err
	case o == nil || o.ID != id:
		return nil, errGarbled
	}
	o.settle(l)
	return o, nil
}

// goneUsers finds which of the users that objects name exist no more. A reference can outlast
// its server by seconds, and a user that no listing showed may also be in another project.
func (c *cloud) goneUsers(ctx context.Context, objects []*object, known func(inventory.ID) bool) (map[inventory.ID]bool, error) {
	type user struct {
		listing
		id inventory.ID
	}
	var unlisted []user
	for _, o := range objects {
		for _, id := range o.users {
			if !known(id) {
				unlisted = append(unlisted, user{listing{kind: o.kind.holder, place: o.Place}, id})
			}
		}
	}
	isGone, err := readEach(ctx, unlisted, func(ctx context.Context, u user) (bool, error) {
		o, err := c.get(ctx, u.listing, u.id)
		if errors.Is(err, inventory.ErrDenied) {
			return false, nil
		}
		return o == nil && err == nil, err
	})
	gone := map[inventory.ID]bool{}
	for i, u := range unlisted {
		gone[u.id] = isGone[i]
	}
	return gone, err
}

func among(objects []*object) func(inventory.ID) bool {
	ids := make(map[inventory.ID]bool, len(objects))
	for _, o := range objects {
		ids[o.ID] = true
	}
	return func(id inventory.ID) bool { return ids[id] }
}
