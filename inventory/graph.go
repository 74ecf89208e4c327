package inventory

// Graph says what blocks what. A resource is blocked by whatever uses it or lies in it.
// It may have cycles. It does not change once built, so goroutines can share it.
type Graph struct {
	resources []*Resource
	nodes     map[ID]*node
}

type node struct {
	resource         *Resource
	blockers, blocks []*Resource
	parts            []*Resource
}

// NewGraph links resources by their references, and ignores references to anything else.
func NewGraph(resources []*Resource) *Graph {
	g := &Graph{resources: resources, nodes: make(map[ID]*node, len(resources))}
	nodes := make([]node, len(resources))
	for i, r := range resources {
		nodes[i].resource = r
		g.nodes[r.ID] = &nodes[i]
	}

	// A reference and its back-reference name the same edge.
	linked := make(map[[2]*node]struct{}, 2*len(resources))
	link := func(blocker, blocked *node) {
		edge := [2]*node{blocker, blocked}
		if _, seen := linked[edge]; seen || blocker == nil || blocked == nil || blocker == blocked {
			return
		}
		linked[edge] = struct{}{}
		blocked.blockers = append(blocked.blockers, blocker.resource)
		blocker.blocks = append(blocker.blocks, blocked.resource)
	}
	for i, r := range resources {
		n := &nodes[i]
		link(n, g.nodes[r.Parent])
		for _, id := range r.Uses {
			link(n, g.nodes[id])
		}
		for _, id := range r.UsedBy {
			link(g.nodes[id], n)
		}
		if whole := g.nodes[r.PartOf]; whole != nil && whole != n {
			whole.parts = append(whole.parts, r)
		}
	}
	return g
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

func (g *Graph) node(id ID) node {
	if n := g.nodes[id]; n != nil {
		return *n
	}
	return node{}
}
