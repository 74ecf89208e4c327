package scaleway

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"unmoor/internal/lists"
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
	case change.Action == inventory.TakeBackup:
		return c.takeBackup(ctx, change.Resources[0], change.Backup)
	case change.Action == inventory.Retag && l.kind.setTags != nil:
		return nil, c.retag(ctx, l, change.Resources[0], change.Tag)
	case change.Action == inventory.Create && change.Resources[0].SavedAs != "":
		return c.restoreVolume(ctx, change.Resources[0])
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

// retag reads the resource just before it writes, since an update takes the whole list of tags.
func (c *cloud) retag(ctx context.Context, l listing, r *inventory.Resource, edit inventory.TagEdit) error {
	request := c.call(ctx, l.place, r.ID)
	now, err := l.kind.get(request)
	if err != nil {
		return explain(err)
	}
	tags := slices.DeleteFunc(append([]string{}, now.tags...), func(tag string) bool {
		key, value, _ := strings.Cut(tag, "=")
		return edit.Covers(inventory.Tag{Key: key, Value: value})
	})
	if !edit.Removes() {
		tags = append(tags, inventory.Tag(edit).String())
	}
	return explain(l.kind.setTags(request, now, &tags))
}

func (c *cloud) delete(ctx context.Context, l listing, resources []*inventory.Resource) (inventory.Operation, error) {
	targets, err := readEach(ctx, resources, c.lastRefreshed)
	if err != nil {
		return nil, err
	}
	target := targets[0]
	if service := cmp.Or(target.RunBy, target.service); service != "" && !l.kind.IsServiceOrPool() {
		// While a managed cluster exists, what is its own is changed only through the service.
		if err := c.readerSince(time.Now()).confirmGone(ctx, service, target.Location); err != nil {
			return nil, err
		}
	}
	err = l.kind.remove(c.call(ctx, l.place, target.ID), lists.Map(targets, func(t refreshed) *resource { return t.resource }))
	if err != nil || !l.kind.asyncDelete || target.stopped {
		return nil, explain(err)
	}
	now := time.Now()
	return &deletion{cloud: c, target: target.public(), locator: locator{l, target.ID}, cascades: target.cascades, accepted: now, polled: now, seen: now}, nil
}

// lastRefreshed returns what Refresh knew of a resource. One from anywhere else is not believed, but read again.
func (c *cloud) lastRefreshed(ctx context.Context, r *inventory.Resource) (refreshed, error) {
	stored, _ := c.refreshed.LoadAndDelete(r.ID)
	o, _ := stored.(refreshed)
	if o.public() != r {
		fresh, err := c.readerSince(time.Now()).following(r).refresh(ctx, []*inventory.Resource{r})
		if err != nil {
			return o, err
		}
		o = fresh[0]
	}
	switch {
	case o.resource == nil:
		return o, &inventory.Error{Class: inventory.Gone, Message: r.String() + " is gone"}
	case o.Protection != nil:
		return o, &inventory.Error{Message: o.String() + " is " + o.Protection.String(), Cause: inventory.ErrProtected}
	}
	return o, nil
}

// reactionTime is how long a resource may go on looking untouched after its delete was accepted.
const reactionTime = 30 * time.Second

// deletion watches the resource itself: the task that terminate returns says nothing.
type deletion struct {
	cloud  *cloud
	target *inventory.Resource
	locator
	cascades []locator
	// seen is when the resource was last seen, or its delete accepted.
	accepted, polled, seen time.Time
}

func (d *deletion) Poll(ctx context.Context) (inventory.OperationStatus, error) {
	o, err := d.cloud.readerSince(d.polled).following(d.target).find(ctx, d.listing, d.id, true)
	d.polled = time.Now()
	switch {
	case err != nil:
		return inventory.OperationStatus{Trouble: err.Error()}, nil
	case o == nil:
		return d.checkCascades(ctx)
	case !o.Busy && time.Since(d.accepted) > reactionTime:
		return inventory.OperationStatus{}, &inventory.Error{Class: inventory.Transient, Message: "the cloud accepted the delete, but is no longer working on it"}
	}
	d.seen = d.polled
	return inventory.OperationStatus{}, nil
}

// checkCascades fails for the time being if something has outlived what should take it along, so that the next attempt deletes it.
func (d *deletion) checkCascades(ctx context.Context) (inventory.OperationStatus, error) {
	f := d.cloud.readerSince(d.polled).following(d.target)
	left, err := readEach(ctx, d.cascades, func(ctx context.Context, at locator) (*resource, error) { return f.find(ctx, at.listing, at.id, true) })
	switch o := cmp.Or(left...); {
	case err != nil:
		return inventory.OperationStatus{Trouble: err.Error()}, nil
	case o != nil && d.kind.IsServiceOrPool() && (o.Busy || time.Since(d.seen) < reactionTime): // a service may remove its nodes last
		return inventory.OperationStatus{}, nil
	case o != nil:
		return inventory.OperationStatus{}, &inventory.Error{Class: inventory.Transient, Message: "its delete left " + o.String() + " behind"}
	}
	return inventory.OperationStatus{Done: true}, nil
}
