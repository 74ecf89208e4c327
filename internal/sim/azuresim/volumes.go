package azuresim

import (
	"cmp"
	"slices"
	"strings"
)

// VolumeOptions describes a persistent volume.
type VolumeOptions struct {
	// Claim is "namespace/name", and defaults to "shop/postgres-0".
	Claim string
	// Detached leaves the disk on no machine. Otherwise it is on the newest one that has room, if any.
	Detached bool
	// GiB defaults to 256.
	GiB int
}

const (
	maxDataDisks    = 64
	csiCreatedByTag = "k8s-azure-created-by"
	csiDiskDriver   = "kubernetes-azure-dd"
	csiTagPrefix    = "kubernetes.io-created-for-"
)

// AddVolume adds a CSI disk, and returns its ID. It is Data, and Unproven if detached in a shared group.
func (in *Installation) AddVolume(options VolumeOptions) string {
	c := in.home.cloud
	c.lock()
	defer c.mu.Unlock()
	disk := in.home.csiDisk(options)
	for _, machine := range slices.Backward(in.machines) {
		if !options.Detached && isAlive(machine) && len(elements(child(machine.properties(), "storageProfile"), "dataDisks")) < maxDataDisks {
			c.attach(machine, disk, attachedLater(machine))
			return in.holdsData(disk, true)
		}
	}
	return in.holdsData(disk, false)
}

func (s site) csiDisk(options VolumeOptions) *resource {
	name := "pvc-" + s.cloud.guid()
	namespace, claim, _ := strings.Cut(cmp.Or(options.Claim, "shop/postgres-0"), "/")
	return s.disk(name, object{
		csiCreatedByTag: csiDiskDriver, csiTagPrefix + "pv-name": name,
		csiTagPrefix + "pvc-name": claim, csiTagPrefix + "pvc-namespace": namespace,
	}, cmp.Or(options.GiB, 256), "")
}

// AddSnapshot adds a CSI snapshot of a disk, and returns its ID. It is Data, and Unproven in a shared group.
func (in *Installation) AddSnapshot(diskID string) string {
	c := in.home.cloud
	c.lock()
	defer c.mu.Unlock()
	return in.holdsData(in.home.csiSnapshot(c.mustFind(diskID)), false)
}

func (s site) csiSnapshot(disk *resource) *resource {
	tags := child(disk.definition, "tags")
	return s.snapshot("snapshot-"+s.cloud.guid(), object{
		csiCreatedByTag: csiDiskDriver, "source_volume_id": disk.id,
		csiTagPrefix + "snapshot-name":      cmp.Or(text(tags, csiTagPrefix+"pvc-name"), disk.name) + "-backup",
		csiTagPrefix + "snapshot-namespace": cmp.Or(text(tags, csiTagPrefix+"pvc-namespace"), "default"),
	}, disk)
}

func (s site) veleroSnapshot(disk *resource) *resource {
	tags := with(child(disk.definition, "tags"), object{"velero.io-backup": "nightly", "velero.io-pv": disk.name})
	return s.snapshot(cutTo(disk.name, 43)+"-"+s.cloud.guid(), tags, disk)
}

// AddVeleroSnapshot adds Velero's backup of a disk, which has the disk's tags and Velero's own,
// and returns its ID. It is Data and Unproven: a backup is meant to outlive its cluster.
func (in *Installation) AddVeleroSnapshot(diskID string) string {
	c := in.home.cloud
	c.lock()
	defer c.mu.Unlock()
	snapshot := in.home.veleroSnapshot(c.mustFind(diskID))
	in.Data, in.Unproven = append(in.Data, snapshot.key), append(in.Unproven, snapshot.key)
	return snapshot.key
}

// AddDetachedOSDisk adds the untagged OS disk of a worker that is gone, and returns its ID. It is Unproven.
func (in *Installation) AddDetachedOSDisk() string {
	c := in.home.cloud
	c.lock()
	defer c.mu.Unlock()
	return in.unproven().osDisk(in.Name+"-md-0-"+c.hex(5)+"-"+c.hex(5), nil, "").key
}

func (in *Installation) holdsData(r *resource, attached bool) string {
	in.Data = append(in.Data, r.key)
	if !attached && (!in.ownsGroup() || slices.Contains(in.Unproven, in.Group)) {
		in.Unproven = append(in.Unproven, r.key)
	}
	return r.key
}

// AddUntaggedVolume adds a detached volume and a snapshot of it as some versions of the driver make them, with no tags. Both are Data.
func (in *Installation) AddUntaggedVolume() (disk, snapshot string) {
	c := in.home.cloud
	c.lock()
	defer c.mu.Unlock()
	volume := in.home.disk("pvc-"+c.guid(), nil, 10, "")
	return in.holdsData(volume, false), in.holdsData(in.home.snapshot("snapshot-"+c.guid(), nil, volume), false)
}

func (s site) disk(name string, tags object, gigabytes int, zone string) *resource {
	return s.add(TypeDisk, name, tags, object{"creationData": object{"createOption": "Empty"}, "diskSizeGB": gigabytes}, sku(diskSKU), inZones(zone))
}

func (s site) snapshot(name string, tags object, disk *resource) *resource {
	return s.add(TypeSnapshot, name, tags, object{
		"creationData": object{"createOption": "Copy", "sourceResourceId": disk.id},
		"diskSizeGB":   disk.properties()["diskSizeGB"], "incremental": true,
	}, sku("Standard_ZRS"))
}
