package azure

import (
	"cmp"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

func ownProtection(it *resource) *inventory.Protection {
	if managed, ok := managedCluster(it); ok {
		return managed.Protection()
	}
	if it.row == groupRow && it.managedBy != "" {
		return &inventory.Protection{Cause: inventory.ServiceRun, Name: it.managedBy}
	}
	return inventory.KeepTag(it.Tags)
}

// managedCluster returns the AKS cluster that it is, or that runs it.
func managedCluster(it *resource) (inventory.Managed, bool) {
	name, group := it.tag("aks-managed-cluster-name"), it.tag("aks-managed-cluster-rg")
	for _, ref := range []string{it.Ref, it.managedBy} {
		if strings.EqualFold(arm.TypeOf(ref), "Microsoft.ContainerService/managedClusters") {
			name, group = arm.NameOf(ref), arm.NameOf(arm.GroupOf(ref))
		}
	}
	if name == "" {
		return inventory.Managed{}, false
	}
	command := inventory.Command("az", "aks", "delete", "--resource-group", group, "--name", name)
	return inventory.Managed{Service: "AKS", Name: name, Delete: command}, true
}

// applyLocks protects what lies at or below a lock's scope. A lock on a detail, such as one
// rule of a security group, protects the resource that it belongs to.
func (w *graph) applyLocks(locks []*resource) {
	byScope := map[inventory.ID]*inventory.Protection{}
	for _, lock := range locks {
		scope := lockScope(lock.ID)
		byScope[scope] = &inventory.Protection{Cause: inventory.Locked, Name: lock.Name, On: arm.NameOf(scope)}
		if owner := w.byID[arm.TopLevel(scope)]; owner != nil && w.byID[scope] == nil && knownRow(arm.TypeOf(scope)) == nil {
			owner.Protection = cmp.Or(owner.Protection, byScope[scope])
		}
	}
	for _, it := range w.resources {
		for scope := it.ID; len(byScope) > 0 && it.Protection == nil && scope != ""; scope = scope[:max(strings.LastIndexByte(string(scope), '/'), 0)] {
			it.Protection = byScope[scope]
		}
		// A role assignment has no parent to inherit from, but lies within its scope's group.
		if group := w.group(it); it.row == assignmentRow && it.Protection == nil && group.Protection != nil {
			it.Protection = group.Inherited()
		}
	}
}

// lockScope cuts /providers/Microsoft.Authorization/locks/{name} from a lock's ID.
func lockScope(lock inventory.ID) inventory.ID { return arm.Prefix(lock, len(arm.Segments(lock))-4) }
