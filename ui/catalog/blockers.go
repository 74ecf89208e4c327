package catalog

import (
	"slices"

	"unmoor/deleter/plan"
	"unmoor/inventory"
)

// The headings of the blockers' arrangement.
const (
	heldTitle = "held if you delete the cluster"
	freeTitle = "the rest"
)

// byBlockers puts each resource above what must go first. One that blocks several is shown below the first of them.
// What a whole teardown would leave held comes first, with only the blockers that hold it.
func (c *Catalog) byBlockers() *draft {
	root, shown := &draft{}, make([]bool, len(c.Entries))
	rest := root
	if c.HeldByWhole != nil {
		c.addHeld(root.heading(heldTitle), c.Whole, shown)
		if slices.Contains(shown, false) {
			rest = root.heading(freeTitle)
		}
	}
	free := func(entry int) []int {
		return slices.DeleteFunc(slices.Clone(c.Entries[entry].Blockers), func(blocker int) bool {
			return c.blocksThroughSibling(c.Entries[blocker].Resource, c.Entries[entry].ID)
		})
	}
	var roots, others []int
	for i, e := range c.Entries {
		if slices.ContainsFunc(c.Snapshot.Blocks(e.ID), func(r *inventory.Resource) bool { return !shown[c.index[r.ID]] }) {
			others = append(others, i)
		} else {
			roots = append(roots, i)
		}
	}
	rest.grow(append(roots, others...), free, shown)
	return root
}

func (c *Catalog) addHeld(parent *draft, whole *plan.Plan, shown []bool) {
	holders := func(entry int) (entries []int) {
		e := c.Entries[entry]
		hold := whole.HoldOf(e.ID)
		if hold == nil {
			return nil
		}
		if hold.By != nil && c.Index(hold.By.ID) != None {
			entries = append(entries, c.Index(hold.By.ID))
		}
		return append(entries, slices.DeleteFunc(slices.Clone(e.Blockers), func(blocker int) bool { return whole.StepOf(c.Entries[blocker].ID) != nil })...)
	}
	var services, roots, others []int
	for _, hold := range whole.Held {
		switch r, entry := hold.Resource, c.index[hold.Resource.ID]; {
		case r.Kind.Service:
			services = append(services, entry)
		case slices.ContainsFunc(c.Snapshot.Blocks(r.ID), func(blocked *inventory.Resource) bool { return whole.HoldOf(blocked.ID) != nil }):
			others = append(others, entry)
		default:
			roots = append(roots, entry)
		}
	}
	parent.grow(slices.Concat(services, roots, others), holders, shown)
}

// grow adds those of the entries that are not shown yet, each above what below returns for it.
func (d *draft) grow(entries []int, below func(entry int) []int, shown []bool) {
	for _, entry := range entries {
		if !shown[entry] {
			shown[entry] = true
			d.add(entry).grow(below(entry), below, shown)
		}
	}
}

// blocksThroughSibling reports whether r lies in container and also blocks something else in there,
// below which it is shown instead. Otherwise a resource group would list all that it holds, flat.
func (c *Catalog) blocksThroughSibling(r *inventory.Resource, container inventory.ID) bool {
	return r.Parent == container && slices.ContainsFunc(c.Snapshot.Blocks(r.ID), func(other *inventory.Resource) bool {
		parent := c.Snapshot.Get(other.Parent)
		if parent == nil {
			return false
		}
		inASibling := parent.Parent == container && parent != r
		return parent.ID == container || inASibling
	})
}
