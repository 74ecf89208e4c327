package azure

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

const gibibyte = 1 << 30

// attachment is a disk as its machine describes it.
type attachment struct {
	id inventory.ID
	os bool
	// madeWithMachine is false for a disk that existed before and was attached.
	madeWithMachine bool
	// ephemeral lives on the host and goes with the machine. It need not exist as a resource.
	ephemeral bool
}

func readVM(it *resource, vm armcompute.VirtualMachine) {
	p := val(vm.Properties)
	it.Size, it.Running = string(val(val(p.HardwareProfile).VMSize)), true
	it.readIdentity(val(vm.Identity).PrincipalID, val(vm.Identity).UserAssignedIdentities)
	it.uses(val(p.AvailabilitySet).ID)
	it.Parent = cmp.Or(referent(val(p.VirtualMachineScaleSet).ID), it.Parent)
	for _, nic := range val(p.NetworkProfile).NetworkInterfaces {
		if val(val(val(nic).Properties).DeleteOption) == armcompute.DeleteOptionsDelete {
			it.takesAlong(nic.ID)
		} else {
			it.uses(val(nic).ID)
		}
	}
	if os := val(val(p.StorageProfile).OSDisk); os.DiffDiskSettings == nil {
		it.attach(os.ManagedDisk, true, val(os.CreateOption), val(os.DeleteOption))
	} else {
		it.disks = append(it.disks, attachment{id: referent(val(os.ManagedDisk).ID), os: true, ephemeral: true})
	}
	for _, disk := range val(p.StorageProfile).DataDisks {
		d := val(disk)
		it.attach(d.ManagedDisk, false, val(d.CreateOption), val(d.DeleteOption))
	}
	for _, extension := range vm.Resources {
		it.AddFact("Extension", arm.NameOf(val(val(extension).ID)))
	}
}

func (it *resource) attach(disk *armcompute.ManagedDiskParameters, os bool, created armcompute.DiskCreateOptionTypes, onDelete armcompute.DiskDeleteOptionTypes) {
	ref := val(disk).ID
	made := created != "" && created != armcompute.DiskCreateOptionTypesAttach
	inFlexibleSet := it.Parent != arm.GroupOf(it.ID) && it.Kind.Name == kindVM
	if onDelete == armcompute.DiskDeleteOptionTypesDelete || onDelete == "" && inFlexibleSet && made {
		it.takesAlong(ref)
	} else {
		it.uses(ref)
	}
	it.disks = append(it.disks, attachment{id: referent(ref), os: os, madeWithMachine: made})
}

func readScaleSet(it *resource, set armcompute.VirtualMachineScaleSet) {
	p := val(set.Properties)
	it.SerialKey, it.capacity = string(it.ID), int(val(val(set.SKU).Capacity))
	it.flexible = val(p.OrchestrationMode) == armcompute.OrchestrationModeFlexible
	if it.sku != "" {
		it.Size = fmt.Sprintf("%d × %s", it.capacity, strings.TrimPrefix(it.sku, "Standard_"))
	}
	it.readIdentity(val(set.Identity).PrincipalID, val(set.Identity).UserAssignedIdentities)
	for _, nic := range val(val(p.VirtualMachineProfile).NetworkProfile).NetworkInterfaceConfigurations {
		n := val(val(nic).Properties)
		it.uses(val(n.NetworkSecurityGroup).ID)
		for _, configuration := range n.IPConfigurations {
			c := val(val(configuration).Properties)
			it.uses(val(c.Subnet).ID)
			for _, used := range slices.Concat(c.LoadBalancerBackendAddressPools, c.LoadBalancerInboundNatPools, c.ApplicationSecurityGroups) {
				it.uses(val(used).ID)
			}
		}
	}
}

func readInstance(it *resource, instance armcompute.VirtualMachineScaleSetVM) {
	p := val(instance.Properties)
	it.SerialKey, it.Size = string(it.Parent), strings.TrimPrefix(it.sku, "Standard_")
	it.Running = !slices.ContainsFunc(val(p.InstanceView).Statuses, func(s *armcompute.InstanceViewStatus) bool {
		return val(val(s).Code) == "PowerState/deallocated" || val(val(s).Code) == "PowerState/stopped"
	})
	it.AddFact("Goes with it", "its own OS disk and NICs")
	for _, disk := range val(p.StorageProfile).DataDisks {
		d := val(disk)
		if created := val(d.CreateOption); created == armcompute.DiskCreateOptionTypesAttach || created == "" {
			it.attach(d.ManagedDisk, false, created, val(d.DeleteOption))
			continue
		}
		own := newResource(instanceDiskRow, envelope{ID: fmt.Sprintf("%s/disks/%d", it.Ref, val(d.Lun)), Name: val(d.Name), Location: it.Location})
		own.Incarnation, own.Zones, own.Bytes = it.Incarnation, it.Zones, int64(val(d.DiskSizeGB))*gibibyte
		it.inline, it.Cascades = append(it.inline, own), append(it.Cascades, own.ID)
	}
}

// readIdentity notes the system-assigned principal, and the user-assigned identities as resources of their own.
func (it *resource) readIdentity(system *string, assigned map[string]*armcompute.UserAssignedIdentitiesValue) {
	it.Principal = strings.ToLower(val(system))
	for _, ref := range slices.Sorted(maps.Keys(assigned)) {
		identity := newResource(identityRow, envelope{ID: ref})
		identity.principal = strings.ToLower(val(val(assigned[ref]).PrincipalID))
		it.inline = append(it.inline, identity)
		it.uses(&ref)
	}
}

func readAvailabilitySet(it *resource, set armcompute.AvailabilitySet) {
	for _, vm := range val(set.Properties).VirtualMachines {
		it.usedBy(val(vm).ID)
	}
}

func readDisk(it *resource, disk armcompute.Disk) {
	p := val(disk.Properties)
	it.Bytes = cmp.Or(val(p.DiskSizeBytes), int64(val(p.DiskSizeGB))*gibibyte)
	it.Detached = val(p.LastOwnershipUpdateTime)
	it.idle = val(p.DiskState) == armcompute.DiskStateReserved
	for _, machine := range append(disk.ManagedByExtended, disk.ManagedBy) {
		it.UsedBy = appendID(it.UsedBy, arm.MachineID(val(machine)))
	}
}

func readSnapshot(it *resource, snapshot armcompute.Snapshot) {
	p := val(snapshot.Properties)
	it.Bytes = cmp.Or(val(p.DiskSizeBytes), int64(val(p.DiskSizeGB))*gibibyte)
	it.remote = cmp.Or(referent(val(p.CreationData).SourceResourceID), arm.ID(it.tag("source_volume_id")))
}
