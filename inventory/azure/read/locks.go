package read

import (
	"context"
	"errors"
	"time"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/arm/rest"
	"unmoor/inventory/azure/model"
)

// LoadLocksAround lists every lock of the subscription in which ref lies. Credentials that reach only some groups may not.
// Once that is known, it reads those of ref's group, which also shows those inherited from above.
func (v *View) LoadLocksAround(ref string) {
	subscription := arm.Prefix(ref, 2)
	if !v.Reaches(subscription) {
		return
	}
	all := In(subscription, model.LockKind)
	v.Go(v.listingOf(all), func(ctx context.Context) ([]*model.Resource, error) {
		return v.fetch(ctx, all.key(), recently(), func(ctx context.Context) (reading, error) { return v.subscriptionLocks(ctx, subscription) })
	})
	if group := arm.GroupOf(ref); group != "" && v.readsLocksByGroup(subscription) {
		v.Load(In(group, model.LockKind), nil)
	}
}

func (c *Reader) readsLocksByGroup(subscription string) bool {
	_, byGroup := c.locksByGroup.Load(arm.ID(subscription))
	return byGroup
}

func (c *Reader) subscriptionLocks(ctx context.Context, subscription string) (reading, error) {
	if c.readsLocksByGroup(subscription) {
		return reading{at: time.Now()}, nil
	}
	found, err := c.listAt(ctx, In(subscription, model.LockKind))
	if errors.Is(err, inventory.ErrDenied) {
		c.locksByGroup.Store(arm.ID(subscription), true)
		return found, nil
	}
	return found, err
}

// ReachesOnlyGroups reports whether a listing of the subscription failed because the credentials have no role on it. Any role can read its locks.
func (c *Reader) ReachesOnlyGroups(ctx context.Context, failure error) bool {
	if !errors.Is(failure, rest.ErrNoRole) {
		return false
	}
	_, err := c.subscriptionLocks(ctx, c.Subscription())
	return err == nil && c.readsLocksByGroup(c.Subscription())
}
