package azure

import (
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// unknown says which gap could hide something that holds or protects it, or returns "".
func (w *graph) unknown(it *resource, gaps []inventory.Gap) string {
	if it.presence == cached {
		return "only Azure's lagging list of resources shows it"
	}
	if it.row != assignmentRow && w.byID[arm.GroupOf(it.ID)] == nil {
		return "its resource group could not be read"
	}
	for _, gap := range gaps {
		i := slices.IndexFunc(rows, func(r *row) bool { return &r.Kind == gap.Kind })
		// A listing below a parent has that parent as its key.
		contains := it.row == groupRow && oneOf(gap.Place, it.Name) && gap.Kind != &assignmentRow.Kind || gap.Key == string(it.ID)
		mayLock := gap.Kind == &lockRow.Kind && oneOf(gap.Place, "", it.Place)
		if contains || w.witnesses(it, gap) || mayLock || i >= 0 && it.is(rows[i].mayUse...) {
			return gap.String()
		}
	}
	return ""
}

// witnesses reports whether it is all that ties something in a failed listing to the cluster: a machine
// its disks, or a backend its Service's load balancer. A user who skips the kind gives that up.
func (w *graph) witnesses(it *resource, gap inventory.Gap) bool {
	if gap.Err == nil {
		return false
	}
	if set := w.byID[it.Parent]; set != nil && set.is(kindScaleSet) && w.witnesses(set, gap) {
		return true
	}
	unread := func(id inventory.ID) bool {
		return &rowOf(id).Kind == gap.Kind && oneOf(gap.Place, arm.NameOf(arm.GroupOf(id)))
	}
	switch gap.Kind.Name {
	case kindDisk:
		return slices.ContainsFunc(it.disks, func(d attachment) bool { return unread(d.id) })
	case kindBalancer:
		return slices.ContainsFunc(it.Uses, unread)
	}
	return false
}
