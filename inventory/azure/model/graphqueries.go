package model

import (
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// Of returns the resource behind one of the Graph's. What is known only by its ID comes as a stub.
func (g *Graph) Of(r *inventory.Resource) *Resource {
	if known := g.ByID[r.ID]; known != nil {
		return known
	}
	return &Resource{Resource: *r, AzureKind: KindOf(r.ID)}
}

// GroupOf returns the group that a resource is or lies in, or an empty one if that was not read.
func (g *Graph) GroupOf(r *Resource) *Resource {
	if group := g.ByID[arm.GroupOf(r.ID)]; group != nil {
		return group
	}
	return &Resource{}
}

// Users returns what uses a resource or lies in it. With kinds it returns only those, as Used and Children do.
// A DNS record holds an address without using it.
func (g *Graph) Users(r *Resource, kinds ...string) []*Resource {
	return g.among(g.Blockers(r.ID), kinds, func(user *inventory.Resource) bool { return user.DNS == nil || user.Parent == r.ID })
}

// Used returns what a resource refers to, as far as that was read.
func (g *Graph) Used(r *Resource, kinds ...string) []*Resource {
	return g.among(g.Blocks(r.ID), kinds, func(used *inventory.Resource) bool { return used.ID != r.Parent })
}

// Children returns what lies in a resource.
func (g *Graph) Children(r *Resource, kinds ...string) []*Resource {
	return g.among(g.Blockers(r.ID), kinds, func(user *inventory.Resource) bool { return user.Parent == r.ID })
}

func (g *Graph) among(all []*inventory.Resource, kinds []string, wanted func(*inventory.Resource) bool) (found []*Resource) {
	for _, r := range all {
		if (len(kinds) == 0 || slices.Contains(kinds, r.Kind.Name)) && wanted(r) {
			found = append(found, g.Of(r))
		}
	}
	return found
}
