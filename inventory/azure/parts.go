package azure

import (
	"regexp"
	"slices"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// flexibleSuffix is what a Flexible scale set appends to its own name for the VMs that it makes.
var flexibleSuffix = regexp.MustCompile(`^_[0-9a-f]{8}$`)

// madeByScaleSet tells a Flexible scale set's own VMs from those that anyone can add to it.
func madeByScaleSet(vm, set *resource) bool {
	if !vm.is(kindVM) || !set.is(kindScaleSet) {
		return false
	}
	suffix, named := strings.CutPrefix(strings.ToLower(vm.Name), strings.ToLower(set.Name))
	return named && flexibleSuffix.MatchString(suffix)
}

func (j *judge) judgeMachineParts() {
	for _, it := range j.ofKind(kindInstance, kindVM) {
		set := j.byID[it.Parent]
		if set == nil || !set.is(kindScaleSet) {
			continue
		}
		if it.is(kindInstance) || it.Verdict == inventory.Owned || madeByScaleSet(it, set) {
			j.adopt(it, set, "an instance of "+set.String())
		}
	}
	for _, machine := range j.ofKind(kindInstance, kindVM) {
		j.judgeDisksOf(machine)
	}
	for _, user := range j.ofKind(kindVM, kindEndpoint, kindNIC) {
		j.judgeNICsOf(user)
	}
}

func (j *judge) judgeDisksOf(machine *resource) {
	for _, id := range machine.Cascades {
		if disk := j.byID[id]; disk != nil && disk.is(kindInstanceDisk) {
			j.adopt(disk, machine, "made with "+machine.String())
		}
	}
	for _, attached := range machine.disks {
		disk := j.byID[attached.id]
		switch {
		case disk == nil || !machine.Verdict.Deletable():
		case attached.os:
			machine.Running = !disk.idle
			j.adoptSystemDisk(disk, machine, "the OS disk of ")
		case attached.madeWithMachine && oneOf(disk.Name, machine.Name+"_etcddisk"):
			j.adoptSystemDisk(disk, machine, "the etcd disk of ")
		case attached.madeWithMachine && (strings.HasPrefix(strings.ToLower(disk.Name), strings.ToLower(machine.Name)+"_")):
			j.adopt(disk, machine, "made with "+machine.String()+", and named after it")
		}
	}
}

func (j *judge) adoptSystemDisk(disk, machine *resource, evidence string) {
	if j.adopt(disk, machine, evidence+machine.String()) {
		disk.Data, disk.Role = false, machine.Role
	}
}

// judgeNICsOf adopts the NICs that are made and deleted with user, and makes parts of the
// NICs and addresses that it uses and that are the cluster's by their own marks.
func (j *judge) judgeNICsOf(user *resource) {
	for _, id := range slices.Concat(user.Cascades, user.Uses) {
		switch used := j.byID[id]; {
		case used == nil:
		case used.is(kindNIC) && (slices.Contains(user.Cascades, id) || used.Verdict == inventory.Owned):
			j.adopt(used, user, "the NIC of "+user.String())
		case used.is(kindAddress) && used.Verdict == inventory.Owned && user.Verdict.Deletable():
			used.MakePartOf(&user.Resource)
		}
	}
}

func (j *judge) judgeNetworkParts() {
	for _, subnet := range j.ofKind(kindSubnet) {
		if network := j.byID[subnet.Parent]; network != nil {
			j.judgeSubnet(subnet, network)
		}
	}
	for _, peering := range j.ofKind(kindPeering) {
		// CAPZ names each half after the network that it lies in and the one that it points at.
		named := j.installer == &capz && oneOf(peering.Name, arm.NameOf(peering.Parent)+"-To-"+arm.NameOf(peering.remote))
		network := j.byID[peering.Parent]
		if remote := j.byID[peering.remote]; remote != nil && (network == nil || remote.Verdict > network.Verdict) {
			network = remote
		}
		switch {
		case network == nil || !network.Verdict.Deletable():
		case named:
			j.adopt(peering, network, "one half of a peering of "+network.String()+", named as CAPZ names it")
		default:
			j.raise(peering, inventory.Likely, "one half of a peering of "+network.String()+", but not named by the installer")
			peering.PartOf = network.ID
		}
	}
}

func (j *judge) judgeSubnet(subnet, network *resource) {
	user, associated := firstOwned(j.users(subnet)), firstOwned(j.used(subnet))
	switch {
	case network.Verdict == inventory.Shared && (user != nil || associated != nil):
		j.raise(subnet, inventory.Shared, "a subnet of the shared "+network.String())
	case user != nil:
		j.adopt(subnet, network, "a subnet of "+network.String()+" that "+user.String()+" uses")
	case j.installer.namedSubnet(j.cluster.Name, subnet):
		j.adopt(subnet, network, "a subnet of "+network.String()+", named as "+j.installer.name.Label+" names it")
	case associated != nil && network.Verdict.Deletable():
		j.raise(subnet, inventory.Likely, "a subnet of "+network.String()+" with the cluster's "+associated.Kind.Label+", but nothing of the cluster's is in it")
		subnet.PartOf = network.ID
	}
}

// judgeOpaqueParts covers what deleting a kind without a row would take along, such as a server's databases.
func (j *judge) judgeOpaqueParts() {
	for _, it := range j.resources {
		if parent := j.byID[it.Parent]; parent != nil && parent.row.references == nil && parent.Verdict == inventory.Likely {
			j.adopt(it, parent, "lies in "+parent.String())
		}
	}
}
