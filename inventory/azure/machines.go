package azure

import (
	"regexp"
	"slices"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/judge"
)

// longestMachineName is where Azure cuts the name of a VM that a scale set makes.
const longestMachineName = 64

// flexibleMember splits the name of a VM that a Flexible scale set has made.
var flexibleMember = regexp.MustCompile(`^(.+)_[0-9a-f]{8}$`)

// madeByScaleSet tells a Flexible scale set's own VMs from those that anyone can add to it.
func madeByScaleSet(vm, set *resource) bool {
	if !vm.is(kindVM) || !set.is(kindScaleSet) {
		return false
	}
	match, setName := flexibleMember.FindStringSubmatch(strings.ToLower(vm.Name)), strings.ToLower(set.Name)
	return match != nil && (match[1] == setName || len(vm.Name) == longestMachineName && strings.HasPrefix(setName, match[1]))
}

func adoptInstances(l ledger) {
	for _, set := range l.ours(kindScaleSet) {
		evidence := "an instance of " + set.String()
		for _, machine := range l.children(set, kindInstance, kindVM) {
			if machine.is(kindInstance) || l.owned(machine) || madeByScaleSet(machine, set) {
				l.adopt(machine, set, evidence)
			}
		}
	}
}

func adoptDisks(l ledger) {
	for _, machine := range l.ours(kindInstance, kindVM) {
		for _, disk := range l.children(machine, kindInstanceDisk) {
			l.adopt(disk, machine, "made with "+machine.String())
		}
		for _, attached := range machine.disks {
			switch disk := l.byID[attached.id]; {
			case disk == nil:
			case attached.os:
				l.adoptSystemDisk(disk, machine, "the OS disk of ")
			case !attached.madeWithMachine:
			case oneOf(machine.Name, l.installer.machineOfDisk(disk.Name)):
				l.adoptSystemDisk(disk, machine, "a system disk of ")
			case strings.HasPrefix(strings.ToLower(disk.Name), strings.ToLower(machine.Name)+"_"):
				l.adopt(disk, machine, "made with "+machine.String()+", and named after it")
			}
		}
	}
}

func (l ledger) adoptSystemDisk(disk, machine *resource, evidence string) {
	l.adopt(disk, machine, evidence+machine.String())
	l.describe(disk, judge.Description{System: true})
}

// adoptNICs adopts the NICs that are made and deleted with their user, and makes parts of the
// NICs and addresses that a machine uses and that are the cluster's by their own marks.
func adoptNICs(l ledger) {
	for _, user := range l.ours(kindVM, kindEndpoint, kindLinkService, kindNIC) {
		for _, id := range slices.Concat(user.Cascades, user.Uses) {
			switch used := l.byID[id]; {
			case used == nil:
			case used.is(kindNIC) && (slices.Contains(user.Cascades, id) || l.owned(used)):
				l.adopt(used, user, "the NIC of "+user.String())
			case used.is(kindAddress) && l.owned(used):
				l.entries.Attach(used.plain(), user.plain())
			}
		}
	}
}

// adoptOpaqueChildren covers what deleting a kind without a row would take along, such as a server's databases.
func adoptOpaqueChildren(l ledger) {
	for _, parent := range l.ours() {
		if parent.row.references == nil {
			for _, child := range l.children(parent) {
				if child.row.references == nil {
					l.adopt(child, parent, "lies in "+parent.String())
					l.describe(child, judge.Description{Data: true})
				}
			}
		}
	}
}

// judgeDetachedSystemDisks covers the disks of machines that went before anything recorded them.
func judgeDetachedSystemDisks(l ledger) {
	named := "named as " + l.installer.Label + " names the disk of a machine"
	l.eachInOwnGroups(kindDisk, func(disk *resource, _ inventory.Verdict) {
		if l.installer.machineOfDisk(disk.Name) != "" && len(l.Blockers(disk.ID)) == 0 {
			l.raise(disk, inventory.Likely, named+", in the cluster's own group, but the machine is gone")
		}
	})
	for group := range l.groups {
		for _, disk := range l.detachedIn[group] {
			if l.namesMachine(l.installer.machineOfDisk(disk.Name)) {
				l.raise(disk, inventory.Likely, named+" of the cluster's, but the machine is gone")
			}
		}
	}
}

// namesMachine reports whether a machine is named after the cluster, and not after another whose name begins alike.
func (c *candidate) namesMachine(machine string) bool {
	// A Windows machine keeps nine characters of its name, and the five random ones.
	const kept, random = 9, 5
	if len(machine) == kept+1+random && len(c.name) >= kept {
		return strings.HasPrefix(machine, c.name[:kept]+"-")
	}
	for end := len(c.name) + 1; end < len(machine); end++ {
		if machine[end] == '-' && len(c.marked[clusterKey{c.installer, machine[:end]}]) > 0 {
			return false
		}
	}
	return strings.HasPrefix(machine, c.name+"-")
}
