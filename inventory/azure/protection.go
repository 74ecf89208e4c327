package azure

import (
	"cmp"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

func ownProtection(r *resource) *inventory.Protection {
	if r.row == groupRow && r.managedBy != "" && r.manager == "" {
		return &inventory.Protection{Cause: inventory.ServiceRun, Name: r.managedBy}
	}
	return inventory.KeepTag(r.Tags)
}

// applyLocks protects what lies at or below a lock's scope. A lock on a detail, such as one
// rule of a security group, protects the resource that it belongs to.
func (g *graph) applyLocks(locks []*resource) {
	byScope := map[inventory.ID]*inventory.Protection{}
	for _, lock := range locks {
		scope := extensionScope(lock.ID)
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

// extensionScope cuts the likes of /providers/Microsoft.Authorization/locks/{name} from an ID.
func extensionScope[S ~string](id S) S { return arm.Prefix(id, len(arm.Segments(id))-4) }
