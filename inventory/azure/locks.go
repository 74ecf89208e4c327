package azure

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// subscriptionLocks lists every lock at once. Credentials that reach only some groups may not,
// and from then on the locks are read group by group, which also shows those inherited from above.
func (c *cloud) subscriptionLocks(ctx context.Context) (reading, error) {
	if c.locksByGroup.Load() {
		return reading{at: time.Now()}, nil
	}
	found, err := c.list(ctx, lockRow, collectionIn(c.root, lockRow), nil)
	if errors.Is(err, inventory.ErrDenied) {
		c.locksByGroup.Store(true)
		return found, nil
	}
	return found, err
}

func (s *scan) loadLocks() {
	s.Go(inventory.Listing{Kind: &lockRow.Kind}, func(ctx context.Context) ([]*resource, error) {
		found, err := s.subscriptionLocks(ctx)
		return found.resources, err
	})
}

func (s *scan) loadLocksAround(r *resource) {
	if group := arm.GroupOf(r.Ref); group != "" && s.locksByGroup.Load() {
		s.load(inventory.Listing{Place: strings.ToLower(r.Place)}, lockRow, collectionIn(group, lockRow), nil, nil)
	}
}

func (f *refresh) loadLocks(recently time.Time) {
	f.share(lockRow, collectionIn(f.root, lockRow), recently, true, f.subscriptionLocks)
}

func (f *refresh) loadLocksAround(ref string) {
	if group := arm.GroupOf(ref); group != "" && f.locksByGroup.Load() {
		f.loadList(lockRow, collectionIn(group, lockRow), time.Now().Add(-sharedRead))
	}
}

// lockProtection says what a lock's author wrote, and how to see the lock.
func lockProtection(lock *resource) *inventory.Protection {
	var body struct{ Properties struct{ Level, Notes string } }
	_ = json.Unmarshal(lock.Raw, &body) // a lock without them protects no less
	scope := extensionScope(lock.ID)
	return &inventory.Protection{
		Cause: inventory.Locked, Name: lock.Name, On: arm.NameOf(scope),
		Level: body.Properties.Level, Notes: body.Properties.Notes, Command: arm.ListLocks(string(scope)),
	}
}

// reachesOnlyGroups reports whether the credentials have no role on the subscription, which any role lets read its locks.
func (c *cloud) reachesOnlyGroups(ctx context.Context) bool {
	_, err := c.subscriptionLocks(ctx)
	return err == nil && c.locksByGroup.Load()
}
