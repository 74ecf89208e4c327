package catalog

import (
	"slices"

	"unmoor/inventory"
)

// byBlockers puts each resource above what must go first. A resource's own blockers are shown
// only the first time, so the tree has no more rows than the graph has edges, cycles or not.
func (c *Catalog) byBlockers() *draft {
	shown := make([]bool, len(c.Entries))
	var grow func(parent *draft, entry int)
	grow = func(parent *draft, entry int) {
		d, e := parent.add(entry), c.Entries[entry]
		if shown[entry] {
			d.Repeat = len(e.Blockers) > 0
			return
		}
		shown[entry] = true
		for _, blocker := range e.Blockers {
			if !c.blocksThroughSibling(c.Entries[blocker].Resource, e.ID) {
				grow(d, blocker)
			}
		}
	}

	root := &draft{}
	for i, e := range c.Entries {
		if len(c.Snapshot.Blocks(e.ID)) == 0 {
			grow(root, i)
		}
	}
	for i := range c.Entries {
		if !shown[i] {
			grow(root, i)
		}
	}
	return root
}

// blocksThroughSibling reports whether r lies in container and also blocks something else in there,
// below which it is shown instead. Otherwise a resource group would list all that it holds, flat.
func (c *Catalog) blocksThroughSibling(r *inventory.Resource, container inventory.ID) bool {
	return r.Parent == container && slices.ContainsFunc(c.Snapshot.Blocks(r.ID), func(other *inventory.Resource) bool {
		parent := c.Snapshot.Get(other.Parent)
		return parent != nil && (parent.ID == container || parent.Parent == container && parent != r)
	})
}
