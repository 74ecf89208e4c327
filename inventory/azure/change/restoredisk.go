package change

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
)

// placeDisk says whether a disk still has to be made from its backup, and under which ID: its old one if
// that group lasts, and otherwise beside the backup, whose name it takes if its own is in use there.
// underWay says that an earlier run has sent the request.
func (c *Changer) placeDisk(ctx context.Context, disk *inventory.Resource) (ref string, underWay bool, comparison inventory.Comparison, err error) {
	if arm.SubscriptionOf(disk.SavedAs) != arm.SubscriptionOf(disk.ID) {
		return "", false, inventory.Conflicting("its snapshot is not in its subscription"), nil
	}
	beside := arm.GroupOf(string(disk.SavedAs)) + "/providers/" + model.KindOf(disk.Ref).Type + "/"
	places := []string{disk.Ref, beside + disk.Name, beside + arm.NameOf(disk.SavedAs)}
	taken := map[string]bool{}
	for _, place := range places {
		live, err := c.reader.Get(ctx, place)
		switch {
		case err != nil:
			return "", false, comparison, err
		case !live.Exists():
		case live.Deleting:
			return "", false, inventory.Conflicting(stillDeleting), nil
		case live.Incarnation == disk.Incarnation: // it was never deleted
			return place, false, inventory.Comparison{InPlace: true}, nil
		case live.CopiedFrom() != disk.SavedAs:
			taken[place] = true
		case live.State == model.StateSucceeded:
			return place, false, inventory.Comparison{InPlace: true, Result: madeAt(place), Mount: mountOf(live)}, nil
		default:
			comparison.Result.Place = madeAt(place).Place
			return place, live.Provisioning(), comparison, nil
		}
	}
	snapshot, err := c.reader.Get(ctx, string(disk.SavedAs))
	if err != nil {
		return "", false, comparison, err
	}
	if backup, _ := snapshot.AsBackupOf(disk); !backup.Whole {
		return "", false, inventory.Conflicting("its snapshot " + arm.NameOf(disk.SavedAs) + " is gone, or was never finished"), nil
	}
	for _, place := range places {
		group, err := c.reader.Get(ctx, arm.GroupOf(place)) // afresh, since this restore may just have made it
		if err != nil {
			return "", false, comparison, err
		}
		if !isLasting(group) || taken[place] {
			continue
		}
		if from, _ := c.restoredFrom.LoadOrStore(arm.ID(place), disk.SavedAs); from == disk.SavedAs {
			comparison, err = c.checkZones(ctx, disk)
			comparison.Result.Place = madeAt(place).Place
			return place, false, comparison, err
		}
	}
	return "", false, inventory.Conflicting(inventory.NameTaken("disk")), nil
}

func (c *Changer) restoreDisk(ctx context.Context, disk *inventory.Resource) (inventory.Operation, error) {
	ref, underWay, comparison, err := c.placeDisk(ctx, disk)
	switch {
	case err != nil:
		return nil, err
	case comparison.Conflicts():
		return nil, &inventory.Error{Message: comparison.Conflict.Error()}
	case !underWay && !comparison.InPlace:
		body, err := c.diskFromBackup(disk)
		if err == nil {
			err = c.put(ctx, ref, body)
		}
		if err != nil {
			return nil, err
		}
	}
	return newDisk{earlierCreate{c.reader, ref}}, nil
}

// diskFromBackup returns the body of the new disk. It has no ownership tag, or the deleted cluster would be listed again.
func (c *Changer) diskFromBackup(disk *inventory.Resource) (map[string]any, error) {
	properties := []string{"diskSizeGB", "maxShares", "tier", "burstingEnabled"}
	if hasOwnSpeed(disk) {
		properties = append(properties, "diskIOPSReadWrite", "diskMBpsReadWrite")
	}
	body, err := copyOf(disk, string(disk.SavedAs), []string{"sku", "zones", "tags"}, properties)
	tags, _ := body["tags"].(map[string]any)
	maps.DeleteFunc(tags, func(key string, value any) bool {
		return c.book.IsMark(inventory.Tag{Key: key, Value: fmt.Sprint(value)})
	})
	return body, err
}

// newDisk follows the create of a disk, and says where that is.
type newDisk struct{ earlierCreate }

func (op newDisk) Poll(ctx context.Context) (inventory.OperationStatus, error) {
	status, err := op.earlierCreate.Poll(ctx)
	status.Result = madeAt(op.ref)
	return status, err
}

func madeAt(ref string) inventory.Result {
	return inventory.Result{Made: arm.ID(ref), Place: arm.NameOf(arm.GroupOf(ref))}
}

// hasOwnSpeed reports whether a disk is of a type whose speed is chosen apart from its size. Those take no host cache.
func hasOwnSpeed(disk *inventory.Resource) bool {
	var body struct{ SKU struct{ Name string } }
	_ = json.Unmarshal(disk.Raw, &body) // copyOf reports a damaged one
	return slices.Contains([]string{"UltraSSD_LRS", "PremiumV2_LRS"}, body.SKU.Name)
}

func mountOf(disk *model.Resource) *inventory.Mount {
	mount := &inventory.Mount{Driver: "disk.csi.azure.com", Handle: disk.Ref}
	if len(disk.Zones) == 1 && !strings.Contains(disk.Zones[0], " ") { // an edge zone is no node's label
		mount.ZoneKey, mount.Zone = "topology.disk.csi.azure.com/zone", strings.ToLower(disk.Location)+"-"+disk.Zones[0]
	}
	var body struct{ Properties struct{ MaxShares int } }
	_ = json.Unmarshal(disk.Raw, &body) // it has been decoded before
	if mount.Shared = body.Properties.MaxShares > 1; mount.Shared || hasOwnSpeed(disk.Common()) {
		mount.Attributes = map[string]string{"cachingMode": "None"}
	}
	return mount
}
