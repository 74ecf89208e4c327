package azure

import (
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// holdersOf returns its back-references and its contents.
func holdersOf(w *graph, it *resource) []inventory.ID {
	holders := slices.Clone(it.UsedBy)
	for _, blocker := range w.Graph.Blockers(it.ID) {
		if blocker.Parent == it.ID {
			holders = append(holders, blocker.ID)
		}
	}
	return holders
}

func refreshed(w *graph, resources []*inventory.Resource, wanted map[inventory.ID]bool) map[inventory.ID]*inventory.Resource {
	found := make(map[inventory.ID]*inventory.Resource, len(resources))
	// A holder that Azure is already deleting, such as the NIC of a VM that has just gone, is waited for.
	var busy string
	leaving := func(id inventory.ID) bool {
		holder := w.byID[id]
		if holder == nil || holder.state != stateDeleting || wanted[id] {
			return false
		}
		busy = "Azure is still deleting " + holder.String()
		return true
	}
	for _, reviewed := range resources {
		it := w.byID[reviewed.ID]
		if it == nil {
			continue
		}
		now := it.Resource
		now.UsedBy = slices.DeleteFunc(holdersOf(w, it), leaving)
		for _, above := range []inventory.ID{it.Parent, reviewed.PartOf, arm.TopLevel(it.ID), arm.GroupOf(it.ID)} {
			if cover := w.byID[above]; now.Protection == nil && cover != nil && cover.Protection != nil && it.row != assignmentRow {
				now.Protection = cover.Inherited()
			}
		}
		found[reviewed.ID] = &now
	}
	// They go in one request, so what keeps one of them waiting keeps all.
	for _, now := range found {
		now.Busy = busy
	}
	return found
}
