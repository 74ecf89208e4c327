package scaleway

import (
	"context"
	"fmt"
	"time"

	"unmoor/inventory"
)

// Start implements inventory.Cloud.
func (c *cloud) Start(ctx context.Context, change inventory.Change) (inventory.Operation, error) {
	l, err := batchListing(change.Resources)
	switch {
	case err != nil:
		return nil, err
	case change.Action == inventory.Delete && l.kind.remove != nil:
		return c.delete(ctx, l, change.Resources)
	case change.Action == inventory.Create && l.kind.restore != nil:
		return nil, c.create(ctx, l, change.Resources)
	}
	return nil, unsupported(change.Action, l.kind)
}

func unsupported(action inventory.Action, k *kind) error {
	return inventory.Usage(fmt.Sprintf("unmoor does not %s a Scaleway %s", action, k.Label), "")
}

// batchListing returns the listing that the resources of one change are in.
func batchListing(resources []*inventory.Resource) (listing, error) {
	var common listing
	for i, r := range resources {
		l, err := listingOf(r)
		if err != nil {
			return listing{}, err
		}
		if i > 0 && (l != common || l.kind != dnsRecord) {
			return listing{}, inventory.Usage("only the records of one DNS zone can be changed together", "")
		}
		common = l
	}
	if common.kind == nil {
		return listing{}, inventory.Usage("the change names no resource", "")
	}
	return common, nil
}

func (c *cloud) delete(ctx context.Context, l listing, resources []*inventory.Resource) (inventory.Operation, error) {
	targets, err := readEach(ctx, resources, c.vetted)
	if err != nil {
		return nil, err
	}
	target := targets[0]
	if err := l.kind.remove(c.call(ctx, l.place, target.ID), targets); err != nil || !l.kind.lingers || target.stopped {
		return nil, explain(err)
	}
	now := time.Now()
	return &deletion{cloud: c, listing: l, id: target.ID, takes: target.Cascades, accepted: now, polled: now}, nil
}

// vetted returns the object behind a resource from Refresh. One from anywhere else is not believed, but read again.
func (c *cloud) vetted(ctx context.Context, r *inventory.Resource) (o *object, err error) {
	if sighted, ok := c.sighted.LoadAndDelete(r.ID); ok && &sighted.(*object).Resource == r {
		o = sighted.(*object)
	} else if o, err = c.viewSince(time.Now()).sight(ctx, r); err != nil {
		return nil, err
	}
	switch {
	case o == nil:
		return nil, &inventory.Error{Class: inventory.Gone, Message: r.String() + " is gone"}
	case o.Protection != nil:
		return nil, &inventory.Error{Message: o.String() + " is " + o.Protection.String(), Cause: inventory.ErrProtected}
	}
	return o, nil
}

// settlingTime is how long a resource may go on looking untouched after its delete was accepted.
const settlingTime = 30 * time.Second

// deletion watches the resource itself: the task that terminate returns says nothing.
type deletion struct {
	cloud            *cloud
	listing          listing
	id               inventory.ID
	takes            []inventory.ID // a server's Instance volumes
	accepted, polled time.Time
}

func (d *deletion) Poll(ctx context.Context) (inventory.OperationStatus, error) {
	o, err := d.cloud.viewSince(d.polled).find(ctx, d.listing, d.id, true)
	d.polled = time.Now()
	switch {
	case err != nil:
		return inventory.OperationStatus{Trouble: err.Error()}, nil
	case o == nil:
		return d.checkTaken(ctx)
	case o.Busy == "" && time.Since(d.accepted) > settlingTime:
		return inventory.OperationStatus{}, &inventory.Error{Class: inventory.Transient, Message: "the cloud accepted the delete, but is no longer working on it"}
	}
	return inventory.OperationStatus{}, nil
}

// checkTaken fails for the time being if a volume has outlived its server, so that the next attempt deletes it.
func (d *deletion) checkTaken(ctx context.Context) (inventory.OperationStatus, error) {
	v := d.cloud.viewSince(d.polled)
	for _, id := range d.takes {
		switch o, err := v.find(ctx, listing{kind: volume, place: d.listing.place}, id, true); {
		case err != nil:
			return inventory.OperationStatus{Trouble: err.Error()}, nil
		case o != nil:
			return inventory.OperationStatus{}, &inventory.Error{Class: inventory.Transient, Message: "terminating it left " + o.String() + " behind"}
		}
	}
	return inventory.OperationStatus{Done: true}, nil
}
