package azure

import (
	"context"
	"encoding/json"
	"errors"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// recallDeletedGroups notes the groups that earlier runs deleted.
func (c *cloud) recallDeletedGroups(memory []inventory.Remembered) {
	for _, m := range memory {
		if m.Gone && m.Resource.Kind.Name == kindGroup {
			c.deletedGroups.Store(m.Resource.ID, true)
		}
	}
}

// showsAbsence reports whether the failure of a read of path says that nothing is there.
//
// A role on a group goes with the group, and Azure then answers 403 rather than 404. That counts only for a group that
// unmoor has deleted, and for the subscription only if no role is left in it. Any other 403 leaves things unknown,
// and none ever shows that a managed cluster is gone, since that would free its node group.
func (c *cloud) showsAbsence(ctx context.Context, path string, err error) bool {
	if !errors.Is(err, arm.ErrNoRole) || rowOf(path).Service {
		return inventory.IsGone(err)
	}
	denied := func(path string) bool {
		return errors.Is(c.client.Get(ctx, c.client.URL(path, resourcesAPI, nil), new(json.RawMessage)), arm.ErrNoRole)
	}
	group := arm.GroupOf(arm.ID(path))
	if group != "" {
		_, deleted := c.deletedGroups.Load(group)
		return deleted && denied(string(group))
	}
	for deleted := range c.deletedGroups.Range {
		return denied(string(deleted.(inventory.ID))) && denied(c.groups())
	}
	return false
}
