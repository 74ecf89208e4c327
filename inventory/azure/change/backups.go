package change

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/azure/read"
)

const longestTagValue = 256

// groupBeside returns the ID of a group in the disk's subscription, outside which no incremental snapshot can be.
func groupBeside(disk *inventory.Resource, name string) string {
	return arm.SubscriptionOf(disk.ID) + "/resourceGroups/" + name
}

// Backups implements inventory.Cloud.
func (c *Changer) Backups(ctx context.Context, query inventory.BackupQuery) (backups []inventory.Backup, err error) {
	var snapshots []*model.Resource
	var at time.Time
	if query.ID == "" {
		snapshots, err = c.snapshotsNamedFor(ctx, query.Volume, query.Group)
	} else {
		snapshots = make([]*model.Resource, 1)
		snapshots[0], at, err = c.reader.GetSince(ctx, string(query.ID), query.Since)
	}
	if err != nil {
		return nil, err
	}
	for _, snapshot := range snapshots {
		if backup, is := snapshot.AsBackupOf(query.Volume); is {
			backup.ReadAt = at
			backups = append(backups, backup)
		}
	}
	return backups, nil
}

// snapshotsNamedFor may miss one that is seconds old. That one's name is then picked again, which does no harm.
func (c *Changer) snapshotsNamedFor(ctx context.Context, disk *inventory.Resource, group string) (named []*model.Resource, err error) {
	if err := (inventory.BackupPolicy{Group: group}).Check(); err != nil {
		return nil, err
	}
	all, err := c.reader.ListRecent(ctx, read.In(groupBeside(disk, group), model.KindNamed(model.Snapshot)))
	stem := model.BackupStem(disk)
	for _, snapshot := range all {
		if strings.HasPrefix(snapshot.Name, stem) {
			named = append(named, snapshot)
		}
	}
	return named, err
}

func (c *Changer) takeBackup(ctx context.Context, disk *inventory.Resource, order inventory.BackupOrder) (inventory.Operation, error) {
	if order.Renews != "" {
		_, err := c.retag(ctx, &inventory.Resource{ID: order.Renews, Ref: string(order.Renews)}, order.ExpiryEdit())
		return inventory.WatchBackup(c, inventory.BackupQuery{Volume: disk, ID: order.Renews}), err
	}
	earlier, err := c.snapshotsNamedFor(ctx, disk, order.Group)
	if err != nil {
		return nil, err
	}
	if err := c.ensureGroup(ctx, groupBeside(disk, order.Group), disk.Location); err != nil {
		return nil, err
	}
	var name string
	for n := 1; name == "" || slices.ContainsFunc(earlier, func(r *model.Resource) bool { return r.Name == name }); n++ {
		name = model.BackupStem(disk) + strconv.Itoa(n)
	}
	ref := groupBeside(disk, order.Group) + "/providers/" + model.KindNamed(model.Snapshot).Type + "/" + name
	body, err := snapshotOf(disk, order.Tags())
	if err == nil {
		err = c.put(ctx, ref, body)
	}
	if err != nil {
		return nil, err
	}
	return inventory.WatchBackup(c, inventory.BackupQuery{Volume: disk, ID: arm.ID(ref)}), nil
}

// ensureGroup makes the backups' group if it is missing, and refuses one that Azure would delete with all in it.
func (c *Changer) ensureGroup(ctx context.Context, ref, location string) error {
	const recent = 3 * time.Second
	_, _, err := c.backupGroups.Get(ctx, string(arm.ID(ref)), time.Now().Add(-recent), func(ctx context.Context) (none struct{}, err error) {
		switch group, err := c.reader.Get(ctx, ref); {
		case err != nil:
			return none, err
		case !group.Exists():
			return none, c.put(ctx, ref, map[string]any{"location": location})
		case !isLasting(group):
			return none, &inventory.Error{Message: "its snapshot cannot go into " + group.String() + ", which a service runs or Azure is deleting"}
		}
		return none, nil
	})
	return err
}

func isLasting(group *model.Resource) bool {
	return group.Exists() && !group.Deleting && group.ManagedBy == ""
}

// put leaves it to the caller to watch the resource.
func (c *Changer) put(ctx context.Context, ref string, body any) error {
	kind := model.KindOf(ref)
	return c.client.WithVersion(ctx, kind.Type, kind.APIVersion, func(version string) error {
		_, err := c.client.Send(ctx, http.MethodPut, c.client.URL(ref, version, nil), nil, body) //nolint:bodyclose // the gate has read and closed it
		return err
	})
}

// copyOf returns the body of a disk or snapshot that is a copy of source, with some of a disk's own fields and properties.
// The copy has the disk's key, and is no more open to the network than the disk.
func copyOf(disk *inventory.Resource, source string, fields, properties []string) (map[string]any, error) {
	var whole map[string]any
	_ = json.Unmarshal(disk.Raw, &whole) // anything but a disk fails the check below
	has, _ := whole["properties"].(map[string]any)
	if has == nil {
		return nil, &inventory.Error{Message: "its definition is missing or damaged"}
	}
	pick := func(from map[string]any, keys ...string) map[string]any {
		picked := map[string]any{}
		for _, key := range keys {
			if from[key] != nil {
				picked[key] = from[key]
			}
		}
		return picked
	}
	body, own := pick(whole, append(fields, "location", "extendedLocation")...), pick(has, append(properties, "encryption", "networkAccessPolicy", "publicNetworkAccess")...)
	if own["networkAccessPolicy"] == "AllowPrivate" { // its disk access may go with the cluster
		own["networkAccessPolicy"] = "DenyAll"
	}
	body["properties"], own["creationData"] = own, map[string]any{"createOption": "Copy", "sourceResourceId": source}
	return body, nil
}

func snapshotOf(disk *inventory.Resource, tags []inventory.Tag) (map[string]any, error) {
	body, err := copyOf(disk, disk.Ref, nil, nil)
	if err != nil {
		return nil, err
	}
	byKey := map[string]string{}
	for _, tag := range tags {
		byKey[tag.Key] = fmt.Sprintf("%.*s", longestTagValue, tag.Value)
	}
	body["tags"], body["sku"], body["properties"].(map[string]any)["incremental"] = byKey, map[string]any{"name": "Standard_LRS"}, true
	return body, nil
}
