package catalog

import (
	"unmoor/inventory"
	"unmoor/ui/style"
	"unmoor/ui/text"
)

// Costs is what a catalog's rows cost.
type Costs struct {
	Rates *inventory.Costs
	// Total is the cluster's.
	Total inventory.Cost
	// Width is that of the widest figure.
	Width  int
	byNode [len(Arrangements)][]inventory.Cost
}

// Costs adds up what is the cluster's in each branch. Among blockers every row stands for itself, since a blocker is no part.
func (c *Catalog) Costs(rates *inventory.Costs) *Costs {
	costs, own := &Costs{Rates: rates, Total: rates.OfClusters(c.Snapshot)[0]}, make([]inventory.Cost, len(c.Entries))
	for i, e := range c.Entries {
		if e.Verdict.Deletable() {
			own[i] = rates.Of(e.Resource)
		}
	}
	for a, layout := range c.Layouts {
		sums := make([]inventory.Cost, len(layout.Nodes))
		for i := len(sums) - 1; i >= 0; i-- {
			n := &layout.Nodes[i]
			if n.Entry != None {
				sums[i] = sums[i].Plus(own[n.Entry])
			}
			if n.Parent != None && Arrangement(a) != ByBlockers {
				sums[n.Parent] = sums[n.Parent].Plus(sums[i])
			}
			costs.Width = max(costs.Width, style.Width(text.Cost(sums[i])))
		}
		costs.byNode[a] = sums
	}
	return costs
}

// Of returns what a node costs.
func (c *Costs) Of(a Arrangement, node int) inventory.Cost { return c.byNode[a][node] }
