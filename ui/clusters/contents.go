package clusters

import (
	"cmp"
	"slices"

	"unmoor/inventory"
	"unmoor/ui/status"
	"unmoor/ui/text"
)

// contents sums up what a cluster has.
type contents struct {
	kinds    []kindTotal // the dearest first
	statuses status.Counts
}

type kindTotal struct {
	label     string
	resources []*inventory.Resource
	cost      inventory.Cost
}

func contentsOf(s *inventory.Snapshot, rates *inventory.Costs) (c contents) {
	if s == nil {
		return c
	}
	c.statuses = status.Counts{}
	for _, r := range s.Deletable() {
		i := slices.IndexFunc(c.kinds, func(total kindTotal) bool { return total.label == r.Kind.Label }) // several kinds can have one label
		if i < 0 {
			i, c.kinds = len(c.kinds), append(c.kinds, kindTotal{label: r.Kind.Label})
		}
		c.kinds[i].resources = append(c.kinds[i].resources, r)
		c.statuses.Add(status.IfUnprotected(s, r)) // protected data is still data, as in the tree
		if status.Of(s, r) == status.Protected {
			c.statuses.Add(status.Protected)
		}
	}
	for i := range c.kinds {
		c.kinds[i].cost = rates.Of(c.kinds[i].resources...)
	}
	slices.SortStableFunc(c.kinds, func(a, b kindTotal) int {
		return cmp.Or(text.CompareCosts(b.cost, a.cost), len(b.resources)-len(a.resources))
	})
	return c
}
