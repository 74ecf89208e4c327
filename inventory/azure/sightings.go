package azure

import (
	"slices"

	"unmoor/inventory"
)

// holdersOf returns its back-references and its contents.
func holdersOf(w *world, it *item) []inventory.ID {
	holders := slices.Clone(it.UsedBy)
	for _, blocker := range w.graph.Blockers(it.ID) {
		if blocker.Parent == it.ID {
			holders = append(holders, blocker.ID)
		}
	}
	return holders
}

func sightings(w *world, resources []*inventory.Resource) map[inventory.ID]*inventory.Resource {
	found := make(map[inventory.ID]*inventory.Resource, len(resources))
	for _, reviewed := range resources {
		it := w.byID[reviewed.ID]
		if it == nil {
			continue
		}
		now := it.Resource
		now.UsedBy = holdersOf(w, it)
		for _, above := range []inventory.ID{it.Parent, reviewed.PartOf, topLevel(it.ID), groupOf(it.ID)} {
			if cover := w.byID[above]; now.Protection == "" && cover != nil && cover.Protection != "" && it.row != assignmentRow {
				now.Protection = inventory.InheritedProtection(&cover.Resource)
			}
		}
		found[reviewed.ID] = &now
	}
	return found
}
