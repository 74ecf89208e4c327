package azure

import (
	"cmp"
	"fmt"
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

func readVM(r *resource, vm armcompute.VirtualMachine) {
	p := val(vm.Properties)
	r.Size, r.Running = sizeName(string(val(val(p.HardwareProfile).VMSize))), true
	r.uses(val(p.AvailabilitySet).ID)
	r.Parent = cmp.Or(referent(val(p.VirtualMachineScaleSet).ID), r.Parent)
	for _, nic := range val(p.NetworkProfile).NetworkInterfaces {
		if val(val(val(nic).Properties).DeleteOption) == armcompute.DeleteOptionsDelete {
			r.cascadesTo(nic.ID)
		} else {
			r.uses(val(nic).ID)
		}
	}
	if os := val(val(p.StorageProfile).OSDisk); os.DiffDiskSettings == nil {
		r.attach(os.ManagedDisk, true, val(os.CreateOption), val(os.DeleteOption))
	} else {
		r.disks = append(r.disks, attachment{id: referent(val(os.ManagedDisk).ID), os: true, ephemeral: true})
	}
	for _, disk := range val(p.StorageProfile).DataDisks {
		d := val(disk)
		r.attach(d.ManagedDisk, false, val(d.CreateOption), val(d.DeleteOption))
	}
	for _, extension := range vm.Resources {
		r.readExtension(val(extension))
	}
}

// readExtension keeps an extension only for its keep tag, which protects the VM.
func (r *resource) readExtension(extension armcompute.VirtualMachineExtension) {
	r.AddFact("Extension", arm.NameOf(val(extension.ID)))
	r.bareExtensions = r.bareExtensions || extension.Name == nil
	for key := range extension.Tags {
		if inventory.KeepTag([]inventory.Tag{{Key: key}}) != nil {
			r.inline = append(r.inline, newResource(rowOf(val(extension.ID)), envelope{ID: val(extension.ID), Tags: map[string]string{key: ""}}))
		}
	}
}

// sizeName shortens a machine's size, since nearly all begin alike.
func sizeName(size string) string { return strings.TrimPrefix(size, "Standard_") }

func (r *resource) attach(disk *armcompute.ManagedDiskParameters, os bool, created armcompute.DiskCreateOptionTypes, onDelete armcompute.DiskDeleteOptionTypes) {
	ref := val(disk).ID
	made := created != "" && created != armcompute.DiskCreateOptionTypesAttach
	inFlexibleSet := r.Parent != arm.GroupOf(r.ID) && r.Kind.Name == kindVM
	if onDelete == armcompute.DiskDeleteOptionTypesDelete || onDelete == "" && inFlexibleSet && made {
		r.cascadesTo(ref)
	} else {
		r.uses(ref)
	}
	r.disks = append(r.disks, attachment{id: referent(ref), os: os, madeWithMachine: made})
}

func readScaleSet(r *resource, set armcompute.VirtualMachineScaleSet) {
	p := val(set.Properties)
	r.SerialKey, r.capacity = string(r.ID), int(val(val(set.SKU).Capacity))
	r.flexible = val(p.OrchestrationMode) == armcompute.OrchestrationModeFlexible
	r.computerName = strings.ToLower(val(val(val(p.VirtualMachineProfile).OSProfile).ComputerNamePrefix))
	if r.sku != "" {
		r.Size = fmt.Sprintf("%d × %s", r.capacity, sizeName(r.sku))
	}
	for _, nic := range val(val(p.VirtualMachineProfile).NetworkProfile).NetworkInterfaceConfigurations {
		n := val(val(nic).Properties)
		r.uses(val(n.NetworkSecurityGroup).ID)
		for _, configuration := range n.IPConfigurations {
			c := val(val(configuration).Properties)
			r.uses(val(c.Subnet).ID)
			for _, used := range slices.Concat(c.LoadBalancerBackendAddressPools, c.LoadBalancerInboundNatPools, c.ApplicationSecurityGroups) {
				r.uses(val(used).ID)
			}
		}
	}
}

func readInstance(r *resource, instance armcompute.VirtualMachineScaleSetVM) {
	p := val(instance.Properties)
	r.SerialKey, r.Size = string(r.Parent), sizeName(r.sku)
	r.Running = !slices.ContainsFunc(val(p.InstanceView).Statuses, func(s *armcompute.InstanceViewStatus) bool {
		return val(val(s).Code) == "PowerState/deallocated" || val(val(s).Code) == "PowerState/stopped"
	})
	r.computerName = strings.ToLower(val(val(p.OSProfile).ComputerName))
	r.AddFact("Goes with it", "its own OS disk and NICs")
	for _, disk := range val(p.StorageProfile).DataDisks {
		d := val(disk)
		if created := val(d.CreateOption); created == armcompute.DiskCreateOptionTypesAttach || created == "" {
			r.attach(d.ManagedDisk, false, created, val(d.DeleteOption))
			continue
		}
		own := newResource(instanceDiskRow, envelope{ID: fmt.Sprintf("%s/disks/%d", r.Ref, val(d.Lun)), Name: val(d.Name), Location: r.Location})
		own.Incarnation, own.Zones, own.Bytes = r.Incarnation, r.Zones, int64(val(d.DiskSizeGB))*gibibyte
		r.inline, r.Cascades = append(r.inline, own), append(r.Cascades, own.ID)
	}
}

func readAvailabilitySet(r *resource, set armcompute.AvailabilitySet) {
	for _, vm := range val(set.Properties).VirtualMachines {
		r.usedBy(val(vm).ID)
	}
}

func readDisk(r *resource, disk armcompute.Disk) {
	p := val(disk.Properties)
	r.Bytes = cmp.Or(val(p.DiskSizeBytes), int64(val(p.DiskSizeGB))*gibibyte)
	r.Detached, r.Workload = val(p.LastOwnershipUpdateTime), claimOf(r, "pvc")
	r.checkExport(val(p.DiskState), "disk")
	r.reserved = val(p.DiskState) == armcompute.DiskStateReserved
	for _, machine := range append(disk.ManagedByExtended, disk.ManagedBy) {
		r.UsedBy = appendID(r.UsedBy, arm.MachineID(val(machine)))
	}
}

func readSnapshot(r *resource, snapshot armcompute.Snapshot) {
	p := val(snapshot.Properties)
	r.Bytes = cmp.Or(val(p.DiskSizeBytes), int64(val(p.DiskSizeGB))*gibibyte)
	r.remote = cmp.Or(referent(val(p.CreationData).SourceResourceID), arm.ID(r.tag(sourceVolumeTag)))
	r.Workload = cmp.Or(claimOf(r, "snapshot"), claimOf(r, "pvc"))
	r.checkExport(val(p.DiskState), "snapshot")
}

// checkExport holds a disk or snapshot with an open export, which Azure refuses to delete until that ends.
func (r *resource) checkExport(state armcompute.DiskState, noun string) {
	if state == armcompute.DiskStateActiveSAS || state == armcompute.DiskStateActiveSASFrozen {
		r.Obstacle = &inventory.Obstacle{
			Cause: inventory.InUse, Detail: "an export of " + r.String() + " is open (ActiveSAS)",
			Remedy: "once nobody needs it, end it with: " + inventory.Command("az", noun, "revoke-access", "--ids", r.Ref),
		}
	}
}
