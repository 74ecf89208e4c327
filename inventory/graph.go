package inventory

import "slices"

// Graph says what blocks what. A resource is blocked by whatever uses it or lies in it.
// It may have cycles. It does not change once built, so goroutines can share it.
type Graph struct {
	resources []*Resource
	nodes     map[ID]*node
	// ordered has the node of each resource, so that a pass over all of them hashes no ID.
	ordered []*node
}

type node struct {
	resource         *Resource
	blockers, blocks []*Resource
	parts            []*Resource

	// These serve while the graph is built.
	usedBy      []*node
	lastBlocked *node
}

// NewGraph links resources by their references, and ignores references to anything else.
func NewGraph(resources []*Resource) *Graph { return newGraph(resources, false) }

// NewGraphWithStubs is NewGraph, but has a Stub for each holder that is not among resources.
func NewGraphWithStubs(resources []*Resource) *Graph { return newGraph(resources, true) }

// newGraph can add stubs for the holders that no listing returned, so that no edge to them is lost.
func newGraph(resources []*Resource, withStubs bool) *Graph {
	g := &Graph{resources: make([]*Resource, 0, len(resources)), nodes: make(map[ID]*node, len(resources))}
	nodes := make([]node, len(resources))
	for i, r := range resources {
		g.add(&nodes[i], r)
	}
	for i, r := range resources {
		n := &nodes[i]
		if parent := g.nodes[r.Parent]; parent != nil {
			parent.usedBy = append(parent.usedBy, n)
		}
		for _, id := range r.Uses {
			if used := g.nodes[id]; used != nil {
				used.usedBy = append(used.usedBy, n)
			}
		}
		for _, id := range r.UsedBy {
			user := g.nodes[id]
			if user == nil && withStubs {
				user = g.add(&node{}, Stub(id))
			}
			n.usedBy = append(n.usedBy, user)
		}
		if whole := g.nodes[r.PartOf]; whole != nil && whole != n {
			whole.parts = append(whole.parts, r)
		}
	}
	for _, n := range g.ordered {
		for _, user := range n.usedBy {
			// A reference and its back-reference name the same edge.
			if user != nil && user != n && user.lastBlocked != n {
				user.lastBlocked = n
				n.blockers, user.blocks = append(n.blockers, user.resource), append(user.blocks, n.resource)
			}
		}
		n.usedBy = nil
	}
	return g
}

func (g *Graph) add(n *node, r *Resource) *node {
	n.resource, g.nodes[r.ID] = r, n
	g.resources, g.ordered = append(g.resources, r), append(g.ordered, n)
	return n
}

// remove takes resources and their edges out of a graph that is not shared yet.
func (g *Graph) remove(unwanted map[*Resource]bool) {
	if len(unwanted) == 0 {
		return
	}
	isUnwanted := func(r *Resource) bool { return unwanted[r] }
	for r := range unwanted {
		delete(g.nodes, r.ID)
	}
	g.resources = slices.DeleteFunc(g.resources, isUnwanted)
	g.ordered = slices.DeleteFunc(g.ordered, func(n *node) bool { return isUnwanted(n.resource) })
	for _, n := range g.ordered {
		n.blockers, n.blocks, n.parts = slices.DeleteFunc(n.blockers, isUnwanted), slices.DeleteFunc(n.blocks, isUnwanted), slices.DeleteFunc(n.parts, isUnwanted)
	}
}

// Resources returns every resource. Callers must not change this slice or the others that Graph returns.
func (g *Graph) Resources() []*Resource { return g.resources }

// Get returns the resource with this ID, or nil.
func (g *Graph) Get(id ID) *Resource { return g.node(id).resource }

// Blockers returns what must go before the resource can.
func (g *Graph) Blockers(id ID) []*Resource { return g.node(id).blockers }

// Blocks returns what cannot go while the resource stays.
func (g *Graph) Blocks(id ID) []*Resource { return g.node(id).blocks }

// Parts returns the resource's direct parts.
func (g *Graph) Parts(id ID) []*Resource { return g.node(id).parts }

var noNode node

func (g *Graph) node(id ID) *node {
	if n := g.nodes[id]; n != nil {
		return n
	}
	return &noNode
}
