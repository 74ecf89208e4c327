package azuresim

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// VM names a virtual machine and its parts.
type VM struct {
	ID, NIC, OSDisk string
}

func describeVM(vm, nic *resource) VM {
	osDisk := child(vm.properties(), "storageProfile", "osDisk", "managedDisk")
	return VM{ID: vm.key, NIC: nic.key, OSDisk: strings.ToLower(text(osDisk, "id"))}
}

// machineSpec describes a VM, or a scale set and each of its machines.
type machineSpec struct {
	name     string
	tags     object
	identity object // the top-level field, or nil
	zones    []string
	// nicTags are those of a VM's NIC, and diskTags those of its OS disk.
	nicTags, diskTags object
	// computerPrefix starts the computer names of a scale set's instances, and defaults to its name.
	computerPrefix string
	// ipConfiguration holds the subnet, and any pools and application security groups.
	ipConfiguration object
	// size defaults to machineSize.
	size string
}

func (m machineSpec) zone(index int) string {
	if len(m.zones) == 0 {
		return ""
	}
	return m.zones[index%len(m.zones)]
}

func (s site) scaleSet(m machineSpec, mode string) *resource {
	nic := named(m.name, object{"primary": true, "ipConfigurations": array{named(m.name+"-ipconfig", m.ipConfiguration)}})
	return s.add(TypeScaleSet, m.name, m.tags, object{
		"orchestrationMode": mode,
		"upgradePolicy":     object{"mode": "Manual"},
		"virtualMachineProfile": object{
			"osProfile":      object{"computerNamePrefix": cmp.Or(m.computerPrefix, m.name)},
			"storageProfile": object{"osDisk": object{"osType": "Linux", "createOption": "FromImage", "diskSizeGB": 128}},
			"networkProfile": object{"networkInterfaceConfigurations": array{nic}},
		},
	}, object{"sku": object{"name": cmp.Or(m.size, machineSize), "tier": "Standard"}}, m.identity, inZones(m.zones...))
}

// uniformScaleSet makes a scale set whose instances name OS disks and NICs that are not resources.
func (s site) uniformScaleSet(m machineSpec, size int) (set *resource, instances []*resource) {
	set = s.scaleSet(m, "Uniform")
	for i := range size {
		instances = append(instances, s.instance(set, m, i))
	}
	return set, instances
}

func (s site) instance(set *resource, m machineSpec, i int) *resource {
	id := set.id + "/virtualMachines/" + strconv.Itoa(i)
	disk := fmt.Sprintf("%s_%s_%d_OsDisk_1_%s", m.name, m.name, i, strings.ReplaceAll(set.guid, "-", ""))
	return s.create(id, with(inZones(m.zone(i)), object{
		"location": set.location(),
		"sku":      set.definition["sku"],
		"properties": object{
			"latestModelApplied":          true,
			"osProfile":                   object{"computerName": fmt.Sprintf("%s%06s", cmp.Or(m.computerPrefix, m.name), strings.ToUpper(strconv.FormatInt(int64(i), 36)))},
			"storageProfile":              object{"osDisk": osDiskSlot(disk, s.id(TypeDisk, disk)), "dataDisks": array{}},
			"networkProfile":              object{"networkInterfaces": array{link(id + "/networkInterfaces/" + m.name)}},
			"networkProfileConfiguration": child(set.properties(), "virtualMachineProfile", "networkProfile"),
		},
	}))
}

func osDiskSlot(name, id string) object {
	return object{"name": name, "osType": "Linux", "createOption": "FromImage", "diskSizeGB": 128, "managedDisk": link(id)}
}

func (s site) osDisk(machine string, tags object, zone string) *resource {
	return s.add(TypeDisk, machine+"_OSDisk", tags,
		object{"osType": "Linux", "creationData": object{"createOption": "FromImage"}, "diskSizeGB": 128}, sku(diskSKU), inZones(zone))
}

// vm makes a VM with its NIC and its OS disk, both under the given deleteOption.
func (s site) vm(m machineSpec, deleteOption string, properties object) (vm, nic *resource) {
	nic = s.add(TypeNIC, m.name+"-nic", m.nicTags, object{
		"ipConfigurations": array{named("pipConfig", with(m.ipConfiguration, object{
			"primary": true, "privateIPAllocationMethod": "Dynamic", "privateIPAddress": privateAddress(s.cloud.serial),
		}))},
	})
	disk := s.osDisk(m.name, m.diskTags, m.zone(0))
	option := object{"deleteOption": deleteOption}
	vm = s.add(TypeVM, m.name, m.tags, with(properties, object{
		"hardwareProfile": object{"vmSize": cmp.Or(m.size, machineSize)},
		"osProfile":       object{"computerName": m.name},
		"storageProfile":  object{"osDisk": with(osDiskSlot(disk.name, disk.id), option), "dataDisks": array{}},
		"networkProfile":  object{"networkInterfaces": array{object{"id": nic.id, "properties": with(option, object{"primary": true})}}},
	}), m.identity, inZones(m.zone(0)))
	return vm, nic
}

// attach adds a data disk to a VM or an instance. Options holds createOption, and perhaps deleteOption.
func (c *Cloud) attach(machine, disk *resource, options object) {
	c.edit(machine, func(definition object) {
		storage := child(definition, "properties", "storageProfile")
		appendTo(storage, "dataDisks", with(options, object{
			"lun": len(elements(storage, "dataDisks")), "name": disk.name,
			"diskSizeGB": disk.properties()["diskSizeGB"], "managedDisk": link(disk.id),
		}))
	})
}

// attachedLater is how a disk that existed before shows on a machine.
func attachedLater(machine *resource) object {
	if machine.is(TypeInstance) {
		return object{"createOption": "Attach"}
	}
	return object{"createOption": "Attach", "deleteOption": "Detach"}
}

// joinPool puts a NIC, a scale set or an instance in a load balancer's pool.
func (c *Cloud) joinPool(member *resource, poolID string) {
	c.define(member, rewritten(member.definition, func(o object) bool {
		if o["subnet"] != nil {
			appendTo(o, "loadBalancerBackendAddressPools", link(poolID))
		}
		return true
	}))
}

// handOverDisks dates the disks that a machine gains or loses between two lists of its references.
// A builder's disks have been attached for as long as both have existed.
func (c *Cloud) handOverDisks(machine *resource, before, after []*reference) {
	if !machine.is(TypeVM, TypeInstance) {
		return
	}
	balance := map[string]int{}
	for _, ref := range before {
		balance[ref.target]--
	}
	for _, ref := range after {
		balance[ref.target]++
	}
	for key, change := range balance {
		switch disk := c.resources[key]; {
		case disk == nil || !disk.is(TypeDisk) || change == 0:
		case c.serving || change < 0:
			disk.handedOver = c.now
		default:
			disk.handedOver = slices.MaxFunc([]time.Time{disk.created, machine.created}, time.Time.Compare)
		}
	}
}
