package scaleway

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	block "github.com/scaleway/scaleway-sdk-go/api/block/v1"
	instance "github.com/scaleway/scaleway-sdk-go/api/instance/v1"

	"unmoor/internal/lists"
	"unmoor/internal/optional"
	"unmoor/inventory"
)

// restoredTag names the backup that a volume was made from. The Instance API does not show that by itself.
const restoredTag = "unmoor-restored-from="

func (o *resource) isRestored() bool {
	return o.kind.Backups != nil && tagValue(o.tags, restoredTag) != ""
}

// copier takes backups of one kind of volume, and makes volumes from those.
type copier struct {
	snapshots *kind
	// take is called with the volume's ID, and restore with the snapshot's.
	take    func(c call, name string, tags []string) (*resource, error)
	restore func(c call, definition json.RawMessage) (*resource, error)
}

var copiers = map[*kind]copier{
	volume: {
		snapshots: snapshot,
		take: func(c call, name string, tags []string) (*resource, error) {
			r, err := byValue(c.instance.CreateSnapshot(&instance.CreateSnapshotRequest{Zone: c.zone, Project: c.project, VolumeID: &c.id, Name: name, Tags: &tags}, c.ctx))
			return readOne(r.Snapshot, readSnapshot), err
		},
		restore: func(c call, definition json.RawMessage) (*resource, error) {
			var v instance.Volume
			if json.Unmarshal(definition, &v) != nil {
				return nil, errDefinition
			}
			r, err := byValue(c.instance.CreateVolume(&instance.CreateVolumeRequest{
				Zone: c.zone, Project: c.project, Name: v.Name, Tags: restoredTags(v.Tags, c.id), VolumeType: v.VolumeType, BaseSnapshot: &c.id,
			}, c.ctx))
			return readOne(r.Volume, readVolume), err
		},
	},
	blockVolume: {
		snapshots: blockSnapshot,
		take: func(c call, name string, tags []string) (*resource, error) {
			r, err := c.block.CreateSnapshot(&block.CreateSnapshotRequest{Zone: c.zone, ProjectID: *c.project, VolumeID: c.id, Name: name, Tags: tags}, c.ctx)
			return readOne(r, readBlockSnapshot), err
		},
		restore: func(c call, definition json.RawMessage) (*resource, error) {
			var v block.Volume
			if json.Unmarshal(definition, &v) != nil {
				return nil, errDefinition
			}
			r, err := c.block.CreateVolume(&block.CreateVolumeRequest{
				Zone: c.zone, ProjectID: *c.project, Name: v.Name, Tags: restoredTags(v.Tags, c.id), PerfIops: optional.Value(v.Specs).PerfIops,
				FromSnapshot: &block.CreateVolumeRequestFromSnapshot{SnapshotID: c.id},
			}, c.ctx)
			return readOne(r, readBlockVolume), err
		},
	},
}

func restoredTags(tags []string, backup string) []string {
	return append(slices.DeleteFunc(tags, func(tag string) bool { return strings.HasPrefix(tag, restoredTag) }), restoredTag+backup)
}

// snapshotsBeside returns the listing that has a volume's snapshots, and the volume's own.
func snapshotsBeside(volume *inventory.Resource) (snapshots, volumes listing, err error) {
	if volumes, err = listingOf(volume); err == nil && copiers[volumes.kind].snapshots == nil {
		err = unsupported(inventory.TakeBackup, volumes.kind)
	}
	return listing{kind: copiers[volumes.kind].snapshots, place: volumes.place}, volumes, err
}

// Backups implements inventory.Cloud.
func (c *cloud) Backups(ctx context.Context, query inventory.BackupQuery) (backups []inventory.Backup, err error) {
	l, _, err := snapshotsBeside(query.Volume)
	if err != nil {
		return nil, err
	}
	f, rows := c.readerSince(query.Since), make([]*resource, 1)
	if query.ID == "" {
		rows, err = f.rowsOf(ctx, []listing{l})
	} else if _, err = listingOf(&inventory.Resource{ID: query.ID, Kind: &l.kind.Kind, Place: l.place}); err == nil { // the ID may come from a file
		rows[0], err = f.find(ctx, l, query.ID, false)
	}
	if err != nil {
		return nil, err
	}
	for _, o := range rows {
		if o.isBackupOf(query.Volume.ID) {
			backups = append(backups, inventory.Backup{ID: o.ID, Created: o.Created, Expires: o.BackupLabel.Expires, Whole: o.copied, ReadAt: f.oldest})
		}
	}
	return backups, nil
}

// isBackupOf is false for nil. A snapshot names its volume only while that exists, and its tags do so for good.
func (o *resource) isBackupOf(volume inventory.ID) bool {
	return o != nil && o.BackupLabel != nil && idOf(o.BackupLabel.Source) == volume && (o.origin == "" || o.origin == volume) && !o.Failed && !o.Deleting
}

// takeBackup must not be repeated without a new look at the snapshots, since each request makes another.
func (c *cloud) takeBackup(ctx context.Context, r *inventory.Resource, order inventory.BackupOrder) (inventory.Operation, error) {
	snapshots, l, err := snapshotsBeside(r)
	if err != nil {
		return nil, err
	}
	if order.Renews != "" {
		err := c.retag(ctx, snapshots, &inventory.Resource{ID: order.Renews}, order.ExpiryEdit())
		return inventory.WatchBackup(c, inventory.BackupQuery{Volume: r, ID: order.Renews}), err
	}
	made, err := copiers[l.kind].take(c.call(ctx, l.place, r.ID), "unmoor-"+r.Name, lists.Map(order.Tags(), inventory.Tag.String))
	if err = checkMade(made, err); err != nil {
		return nil, err
	}
	return inventory.WatchBackup(c, inventory.BackupQuery{Volume: r, ID: made.ID}), nil
}

func checkMade(made *resource, err error) error {
	if err == nil && (made == nil || made.ID == "") {
		return errGarbled
	}
	return explain(err)
}

// probeVolume says whether a volume still has to be made from its backup. It reuses no earlier read: Scaleway would store a duplicate.
func (c *cloud) probeVolume(ctx context.Context, r *inventory.Resource) (inventory.Comparison, error) {
	_, l, err := snapshotsBeside(r)
	if err != nil {
		return inventory.Comparison{}, err
	}
	now := time.Now()
	volumes, err := c.readerSince(now).rowsOf(ctx, []listing{l})
	if err != nil {
		return inventory.Comparison{}, err
	}
	for _, o := range volumes {
		switch {
		case o.Deleting || o.Failed:
		case o.ID == r.ID: // it was never deleted
			return inventory.Comparison{InPlace: true}, nil
		case o.hasTag(restoredTag + string(r.SavedAs)):
			return inventory.Comparison{InPlace: true, Result: inventory.Result{Made: o.ID}, Mount: mountOf(o)}, nil
		}
	}
	backups, err := c.Backups(ctx, inventory.BackupQuery{Volume: r, ID: r.SavedAs, Since: now})
	if err == nil && (len(backups) == 0 || !backups[0].Whole) {
		return inventory.Conflicting("its snapshot " + string(r.SavedAs) + " is gone, or was never finished"), nil
	}
	return inventory.Comparison{}, err
}

// mountOf is nil for a local volume, which the CSI driver cannot use.
func mountOf(o *resource) *inventory.Mount {
	if o.kind != blockVolume {
		return nil
	}
	return &inventory.Mount{Driver: "csi.scaleway.com", Handle: o.Place + "/" + string(o.ID), ZoneKey: "topology.csi.scaleway.com/zone", Zone: o.Place}
}

func (c *cloud) restoreVolume(ctx context.Context, r *inventory.Resource) (inventory.Operation, error) {
	_, l, err := snapshotsBeside(r)
	if err != nil {
		return nil, err
	}
	made, err := copiers[l.kind].restore(c.call(ctx, l.place, r.SavedAs), r.Raw)
	if err = checkMade(made, err); err != nil {
		return nil, err
	}
	return &filling{c, locator{l, made.ID}}, nil
}

// filling watches a volume that is being made from a snapshot.
type filling struct {
	cloud *cloud
	locator
}

func (f *filling) Poll(ctx context.Context) (inventory.OperationStatus, error) {
	status := inventory.OperationStatus{Result: inventory.Result{Made: f.id}}
	switch o, trouble := f.cloud.readerSince(time.Now().Add(-time.Second)).find(ctx, f.listing, f.id, false); {
	case trouble != nil:
		status.Trouble = trouble.Error()
	case o == nil || o.Failed:
		return status, &inventory.Error{Message: "Scaleway could not make it from its snapshot"}
	default:
		status.Done = !o.Busy
	}
	return status, nil
}
