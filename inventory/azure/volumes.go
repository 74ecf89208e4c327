package azure

import (
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// inOwnedGroup reports whether it lies in a group that is the cluster's alone. Where
// another cluster's machines live too, a volume could as well be theirs.
func (j *judge) inOwnedGroup(it *resource) bool {
	if j.hostsRival == nil {
		j.hostsRival = map[inventory.ID]bool{}
		for _, machine := range j.ofKind(kindVM, kindScaleSet) {
			// A policy that replaces tags can hide whose node it is, but not that it is one.
			if node := j.ownTag(machine, kopsPoolTag, capzRoleTag) != ""; j.rivals(machine) || node && machine.Verdict != inventory.Owned {
				j.hostsRival[arm.GroupOf(machine.ID)] = true
			}
		}
	}
	group := j.group(it)
	return group.Verdict == inventory.Owned && !j.hostsRival[group.ID]
}

func claimOf(it *resource, object string) string {
	if name := it.tag("kubernetes.io-created-for-" + object + "-name"); name != "" {
		return it.tag("kubernetes.io-created-for-"+object+"-namespace") + "/" + name
	}
	return ""
}

func madeByDiskDriver(it *resource) bool {
	return it.tag(createdByTag) == "kubernetes-azure-dd" || it.tag("kubernetes.io-created-for-pv-name") != ""
}

func (j *judge) judgeClaimedDisk(disk *resource) {
	disk.Workload = claimOf(disk, "pvc")
	machines := j.users(disk)
	switch {
	case madeByDiskDriver(disk) && len(machines) > 0 && allOwned(machines):
		j.adopt(disk, machines[0], "a persistent volume attached to "+machines[0].String())
	case len(machines) > 0 || !j.inOwnedGroup(disk):
	case madeByDiskDriver(disk):
		j.raise(disk, inventory.Owned, "a persistent volume in the cluster's own group")
	case j.installer == &capz && (strings.HasSuffix(disk.Name, "_OSDisk") || strings.HasSuffix(disk.Name, "_etcddisk")):
		j.raise(disk, inventory.Likely, "named as CAPZ names a machine's disk, in the cluster's own group, but the machine is gone")
	}
}

func (j *judge) judgeStore(store *resource) {
	store.Workload = claimOf(store, "snapshot")
	source := j.byID[store.remote]
	switch {
	case store.is(kindStorage):
		if store.tag(createdByTag) == "azure" && j.inOwnedGroup(store) {
			j.raise(store, inventory.Likely, "made by the file CSI driver in the cluster's own group, but it may hold others' shares too")
		}
	case !madeByDiskDriver(store):
	case j.inOwnedGroup(store):
		j.raise(store, inventory.Owned, "a volume snapshot in the cluster's own group")
	case source != nil && source.Verdict == inventory.Owned:
		j.raise(store, inventory.Likely, "a volume snapshot of the cluster's "+source.String())
	}
}
