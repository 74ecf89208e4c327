package azure

import (
	"cmp"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

func ownProtection(r *resource) *inventory.Protection {
	if managed, ok := managedCluster(r); ok {
		return managed.Protection()
	}
	if r.row == groupRow && r.managedBy != "" {
		return &inventory.Protection{Cause: inventory.ServiceRun, Name: r.managedBy}
	}
	return inventory.KeepTag(r.Tags)
}

// managedCluster returns the AKS cluster that a resource is, or that runs it.
func managedCluster(r *resource) (inventory.Managed, bool) {
	name, group := r.tag("aks-managed-cluster-name"), r.tag("aks-managed-cluster-rg")
	for _, ref := range []string{r.Ref, r.managedBy} {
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
func (g *graph) applyLocks(locks []*resource) {
	byScope := map[inventory.ID]*inventory.Protection{}
	for _, lock := range locks {
		scope := lockScope(lock.ID)
		byScope[scope] = lockProtection(lock)
		if owner := g.byID[arm.TopLevel(scope)]; owner != nil && g.byID[scope] == nil && knownRow(arm.TypeOf(scope)) == nil {
			owner.Protection = cmp.Or(owner.Protection, byScope[scope])
		}
	}
	for _, r := range g.resources {
		for scope := r.ID; len(byScope) > 0 && r.Protection == nil && scope != ""; scope = scope[:max(strings.LastIndexByte(string(scope), '/'), 0)] {
			r.Protection = byScope[scope]
		}
		// A role assignment has no parent to inherit from, but lies within its scope's group.
		if group := g.group(r); r.row == assignmentRow && r.Protection == nil && group.Protection != nil {
			r.Protection = group.Inherited()
		}
	}
}

// lockScope cuts /providers/Microsoft.Authorization/locks/{name} from a lock's ID.
func lockScope(lock inventory.ID) inventory.ID { return arm.Prefix(lock, len(arm.Segments(lock))-4) }
