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

// AddFileStorage adds the file CSI driver's storage account, and returns its ID. It is Data,
// and Unproven even in the cluster's own group: the driver shares an account between clusters.
func (in *Installation) AddFileStorage() string {
	c := in.home.cloud
	c.lock()
	defer c.mu.Unlock()
	account := in.unproven().storageAccount("f"+c.hex(22), object{csiCreatedByTag: "azure"}).key
	in.Data = append(in.Data, account)
	return account
}

// AddFileShare adds a volume's share to an account from AddFileStorage, and returns its ID. It is Data.
func (in *Installation) AddFileShare(accountID string) string {
	c := in.home.cloud
	c.lock()
	defer c.mu.Unlock()
	share := in.unproven().addChild(c.mustFind(accountID), "fileServices/default/shares", "pvc-"+c.guid(),
		object{"shareQuota": 100, "enabledProtocols": "SMB", "accessTier": "TransactionOptimized"})
	in.Data = append(in.Data, share.key)
	return share.key
}

// FileEndpoint names what the file CSI driver makes to reach its account privately.
type FileEndpoint struct {
	Endpoint, NIC, Zone, Link, Record string
}

// AddFileEndpoint gives an account from AddFileStorage a private endpoint in the nodes' subnet,
// with a private zone and its link. None has a tag, so all are Unproven.
func (in *Installation) AddFileEndpoint(accountID string) FileEndpoint {
	const zoneName = "privatelink.file.core.windows.net"
	c := in.home.cloud
	c.lock()
	defer c.mu.Unlock()
	account, subnet, s := c.mustFind(accountID), c.mustFind(in.NodeSubnet), in.unproven()
	endpoint := s.privateEndpoint(account.name+"-pvtendpoint", nil, subnet, account)
	zone := s.ensurePlain(TypeDNSZone, zoneName, global)
	linkName := subnet.container.name + "-vnetlink"
	zoneLink := c.find(zone.id + "/virtualNetworkLinks/" + linkName)
	if zoneLink == nil {
		zoneLink = s.dnsLink(zone, linkName, nil, subnet.container)
	}
	record := s.addChild(zone, "A", account.name, aRecord(privateAddress(endpoint.serial)))
	return FileEndpoint{endpoint.key, endpoint.managed[0].key, zone.key, zoneLink.key, record.key}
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
