package scaleway

import (
	"fmt"
	"slices"
	"strings"
	"time"

	block "github.com/scaleway/scaleway-sdk-go/api/block/v1"
	instance "github.com/scaleway/scaleway-sdk-go/api/instance/v1"
	"github.com/scaleway/scaleway-sdk-go/scw"

	"unmoor/internal/lists"
	"unmoor/internal/optional"
	"unmoor/inventory"
)

// blockZones leaves out the zones that the SDK names for Block alone. No server can use a
// volume there, and one that is not open yet would fail every scan.
var blockZones = lists.Filter(placeNames(new(block.API).Zones()), func(zone string) bool { return slices.Contains(instanceZones, zone) })

var (
	localBackups = inventory.BackupTraits{Typical: 46 * time.Second, Rate: snapshotRate}
	blockBackups = inventory.BackupTraits{
		Typical: 5 * time.Second, Rate: blockSnapshotRate,
		Caveat: "If the CSI driver encrypted a volume, its snapshot needs the passphrase, which is a Secret in the cluster. Save that first",
	}
)

const blockSnapshotRate = "/storage/block/snapshot"

var volume = &kind{
	Kind:   inventory.Kind{Name: "volume", Label: "volume", Role: inventory.RoleData, Typical: 200 * time.Millisecond, Billed: true, Backups: &localBackups},
	places: instanceZones, console: "instance/volumes", holder: server,
	list: func(c call) (page, error) {
		r, err := byValue(c.instance.ListVolumes(&instance.ListVolumesRequest{Zone: c.zone, Project: c.project, Page: c.page, PerPage: c.size}, c.ctx))
		return pageOf(r.Volumes, r.TotalCount, readVolume), err
	},
	get: func(c call) (*resource, error) {
		r, err := byValue(c.instance.GetVolume(&instance.GetVolumeRequest{Zone: c.zone, VolumeID: c.id}, c.ctx))
		return readOne(r.Volume, readVolume), err
	},
	remove: func(c call, _ []*resource) error {
		return c.instance.DeleteVolume(&instance.DeleteVolumeRequest{Zone: c.zone, VolumeID: c.id}, c.ctx)
	},
	setTags: func(c call, _ *resource, tags *[]string) error {
		_, err := c.instance.UpdateVolume(&instance.UpdateVolumeRequest{Zone: c.zone, VolumeID: c.id, Tags: tags}, c.ctx)
		return err
	},
}

func readVolume(v *instance.Volume) *resource {
	o := sized(newResource(v, v.ID, v.Name, v.Project, v.Tags, v.CreationDate), v.Size, string(v.VolumeType))
	o.users, o.Scratch = idsOf(optional.Value(v.Server).ID), v.VolumeType == instance.VolumeVolumeTypeScratch
	if o.pvName = persistentVolume.FindString(v.Name); !o.Scratch {
		o.chargeBySize("/instance/volume/" + string(v.VolumeType))
	}
	setStatus(o, v.State, instance.VolumeStateSnapshotting, instance.VolumeStateSaving, instance.VolumeStateResizing)
	return o
}

var blockVolume = &kind{
	// Its time is the wait for it to come free.
	Kind:   inventory.Kind{Name: "block-volume", Label: "block volume", Role: inventory.RoleData, Typical: 3 * time.Second, Billed: true, Backups: &blockBackups},
	places: blockZones, console: "block-storage/volumes/{place}/{id}/overview", holder: server,
	list: func(c call) (page, error) {
		r, err := byValue(c.block.ListVolumes(&block.ListVolumesRequest{
			Zone: c.zone, ProjectID: c.project, Page: c.page, PageSize: c.size, OrderBy: block.ListVolumesRequestOrderByCreatedAtAsc,
		}, c.ctx))
		return pageOf(r.Volumes, r.TotalCount, readBlockVolume), err
	},
	get: func(c call) (*resource, error) {
		r, err := c.block.GetVolume(&block.GetVolumeRequest{Zone: c.zone, VolumeID: c.id}, c.ctx)
		return readOne(r, readBlockVolume), err
	},
	remove: func(c call, _ []*resource) error {
		return c.block.DeleteVolume(&block.DeleteVolumeRequest{Zone: c.zone, VolumeID: c.id}, c.ctx)
	},
	setTags: func(c call, _ *resource, tags *[]string) error {
		_, err := c.block.UpdateVolume(&block.UpdateVolumeRequest{Zone: c.zone, VolumeID: c.id, Tags: tags}, c.ctx)
		return err
	},
}

func readBlockVolume(v *block.Volume) *resource {
	o := sized(newResource(v, v.ID, v.Name, v.ProjectID, v.Tags, v.CreatedAt), v.Size, v.Type)
	o.Detached, o.pvName = optional.Value(v.LastDetachedAt), persistentVolume.FindString(v.Name)
	o.chargeBySize("/storage/block/volume-low-latency-" + strings.TrimPrefix(v.Type, "sbs_"))
	setStatus(o, v.Status, block.VolumeStatusCreating, block.VolumeStatusDeleting, block.VolumeStatusResizing, block.VolumeStatusSnapshotting, block.VolumeStatusUpdating)
	for _, reference := range lists.Map(v.References, optional.Value) {
		switch {
		case reference.Status == block.ReferenceStatusDetaching || reference.Status == block.ReferenceStatusDetached:
		case reference.ProductResourceType == "instance_server":
			o.users = append(o.users, idsOf(reference.ProductResourceID)...)
		default:
			o.UsedBy = append(o.UsedBy, idsOf(reference.ProductResourceID)...)
		}
	}
	if v.Status == block.VolumeStatusInUse && len(o.users)+len(o.UsedBy) == 0 {
		o.MarkBusy("it is still detaching from its server")
	}
	return o
}

var snapshot = &kind{
	Kind:   inventory.Kind{Name: "snapshot", Label: "snapshot", Role: inventory.RoleData, Typical: 200 * time.Millisecond, Billed: true},
	places: instanceZones, console: "instance/snapshots",
	list: func(c call) (page, error) {
		r, err := byValue(c.instance.ListSnapshots(&instance.ListSnapshotsRequest{Zone: c.zone, Project: c.project, Page: c.page, PerPage: c.size}, c.ctx))
		return pageOf(r.Snapshots, r.TotalCount, readSnapshot), err
	},
	get: func(c call) (*resource, error) {
		r, err := byValue(c.instance.GetSnapshot(&instance.GetSnapshotRequest{Zone: c.zone, SnapshotID: c.id}, c.ctx))
		return readOne(r.Snapshot, readSnapshot), err
	},
	remove: func(c call, _ []*resource) error {
		return c.instance.DeleteSnapshot(&instance.DeleteSnapshotRequest{Zone: c.zone, SnapshotID: c.id}, c.ctx)
	},
	setTags: func(c call, _ *resource, tags *[]string) error {
		_, err := c.instance.UpdateSnapshot(&instance.UpdateSnapshotRequest{Zone: c.zone, SnapshotID: c.id, Tags: tags}, c.ctx)
		return err
	},
}

// readSnapshot adds no reference: a snapshot does not hold its volume.
func readSnapshot(s *instance.Snapshot) *resource {
	o := sized(newResource(s, s.ID, s.Name, s.Project, s.Tags, s.CreationDate), s.Size, string(s.VolumeType))
	o.origin = idOf(optional.Value(s.BaseVolume).ID)
	o.copied = s.State == instance.SnapshotStateAvailable || s.State == instance.SnapshotStateExporting
	o.ReadBackupLabel()
	o.chargeBySize(snapshotRate)
	setStatus(o, s.State, instance.SnapshotStateSnapshotting, instance.SnapshotStateExporting)
	return o
}

var blockSnapshot = &kind{
	Kind:   inventory.Kind{Name: "block-snapshot", Label: "block snapshot", Role: inventory.RoleData, Typical: 200 * time.Millisecond, Billed: true},
	places: blockZones, console: "block-storage/snapshots", asyncDelete: true,
	list: func(c call) (page, error) {
		r, err := byValue(c.block.ListSnapshots(&block.ListSnapshotsRequest{
			Zone: c.zone, ProjectID: c.project, Page: c.page, PageSize: c.size, OrderBy: block.ListSnapshotsRequestOrderByCreatedAtAsc,
		}, c.ctx))
		return pageOf(r.Snapshots, r.TotalCount, readBlockSnapshot), err
	},
	get: func(c call) (*resource, error) {
		r, err := c.block.GetSnapshot(&block.GetSnapshotRequest{Zone: c.zone, SnapshotID: c.id}, c.ctx)
		return readOne(r, readBlockSnapshot), err
	},
	remove: func(c call, _ []*resource) error {
		return c.block.DeleteSnapshot(&block.DeleteSnapshotRequest{Zone: c.zone, SnapshotID: c.id}, c.ctx)
	},
	setTags: func(c call, _ *resource, tags *[]string) error {
		_, err := c.block.UpdateSnapshot(&block.UpdateSnapshotRequest{Zone: c.zone, SnapshotID: c.id, Tags: tags}, c.ctx)
		return err
	},
}

func readBlockSnapshot(s *block.Snapshot) *resource {
	o := sized(newResource(s, s.ID, s.Name, s.ProjectID, s.Tags, s.CreatedAt), s.Size, string(s.Class))
	o.origin = idOf(optional.Value(s.ParentVolume).ID)
	o.copied = slices.Contains([]block.SnapshotStatus{block.SnapshotStatusAvailable, block.SnapshotStatusInUse, block.SnapshotStatusExporting}, s.Status)
	o.ReadBackupLabel()
	o.chargeBySize(blockSnapshotRate)
	o.UsedBy = idsOf(lists.Map(s.References, func(r *block.Reference) string { return optional.Value(r).ProductResourceID })...)
	setStatus(o, s.Status, block.SnapshotStatusCreating, block.SnapshotStatusDeleting, block.SnapshotStatusExporting)
	return o
}

// sized counts in decimal gigabytes, as Scaleway sells them.
func sized(o *resource, size scw.Size, volumeType string) *resource {
	if o.Bytes = int64(size); size > 0 {
		o.Size = fmt.Sprintf("%d GB", (size+scw.GB-1)/scw.GB)
	}
	o.AddFact("Type", volumeType)
	return o
}

func (o *resource) chargeBySize(rate string) { o.charge(rate, float64(o.Bytes)/float64(scw.GB)) }
