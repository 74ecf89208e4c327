package azure

import (
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// holdersOf returns a resource's back-references, its contents, and the users that a search has found.
func holdersOf(g *graph, r *resource) []inventory.ID {
	holders := slices.Clone(r.UsedBy)
	for _, blocker := range g.Blockers(r.ID) {
		if blocker.Parent == r.ID || userSearches[r.Kind.Name] != nil {
			holders = append(holders, blocker.ID)
		}
	}
	return holders
}

func (f *refresh) refreshed(g *graph, resources []*inventory.Resource) map[inventory.ID]*inventory.Resource {
	found := make(map[inventory.ID]*inventory.Resource, len(resources))
	// A holder that Azure is already deleting, such as the NIC of a VM that has just gone, is waited for.
	var busy string
	leaving := func(id inventory.ID) bool {
		holder := g.byID[id]
		if holder == nil || holder.state != stateDeleting || f.wanted[id] {
			return false
		}
		busy = "Azure is still deleting " + holder.String()
		return true
	}
	for _, reviewed := range resources {
		r := g.byID[reviewed.ID]
		if r == nil {
			continue
		}
		now := r.Resource
		now.UsedBy = append(slices.DeleteFunc(holdersOf(g, r), leaving), f.deploying[r.ID]...)
		for _, above := range []inventory.ID{r.Parent, reviewed.PartOf, arm.TopLevel(r.ID), arm.GroupOf(r.ID)} {
			if cover := g.byID[above]; now.Protection == nil && cover != nil && cover.Protection != nil && r.row != assignmentRow {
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
