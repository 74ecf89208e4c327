package catalog

import (
	"slices"

	"unmoor/ui/widget"
)

// Rows is the rows of a tree. Its methods take and return nodes of Layout.
type Rows struct {
	Cursor widget.Cursor

	catalog     *Catalog
	arrangement Arrangement
	folds       [len(Arrangements)][]bool
	// A filter unfolds everything, and has folds of its own so that the others come back when it is cleared.
	filterFolds  []bool
	query        string
	matches      []bool // by entry; nil without a filter
	matchCount   int
	held         []bool // by entry; nil if nothing is
	forecast     bool   // held is found only if the filter AsksForHeld
	asksForHeld  bool
	picked       []int  // the entries that match as a selector of --only
	leadsToMatch []bool // by node: it or one below it matches
	rows         []int
}

// NewRows returns the rows of a catalog, by place.
func NewRows(c *Catalog) *Rows {
	m := &Rows{}
	m.use(c)
	m.refresh()
	return m
}

func (m *Rows) use(c *Catalog) {
	m.catalog, m.held, m.picked = c, nil, nil
	for a, layout := range c.Layouts {
		m.folds[a] = make([]bool, len(layout.Nodes))
		for i := range layout.Nodes {
			m.folds[a][i] = layout.Nodes[i].Folded
		}
	}
}

// Follow moves on to a later scan's catalog. The folds and the cursor stay with their resources.
func (m *Rows) Follow(later *Catalog) {
	earlier, folds, key := m.catalog, m.folds, ""
	if m.Cursor.Index() > 0 {
		key = m.Layout().Nodes[m.Current()].Key
	}
	m.use(later)
	for a, layout := range earlier.Layouts {
		for i, folded := range folds[a] {
			if n := &layout.Nodes[i]; folded != n.Folded && n.End > i+1 {
				if node := later.Layouts[a].Find(n.Key); node != None {
					m.folds[a][node] = folded
				}
			}
		}
	}
	m.search()
	m.refresh()
	m.Reveal(m.Layout().Find(key))
}

// Layout is the tree in the current arrangement.
func (m *Rows) Layout() *Layout { return m.catalog.Layouts[m.arrangement] }

// Arrangement is the current one.
func (m *Rows) Arrangement() Arrangement { return m.arrangement }

// Rows returns the nodes that are shown, in order. Callers must not keep or change the slice.
func (m *Rows) Rows() []int { return m.rows }

// Current returns the node at the cursor, or catalog.None if there are no rows.
func (m *Rows) Current() int {
	if len(m.rows) == 0 {
		return None
	}
	return m.rows[m.Cursor.Index()]
}

// Arrange switches the arrangement. The cursor stays with its resource.
func (m *Rows) Arrange(a Arrangement) {
	key := ""
	if node := m.Current(); node != None && m.Cursor.Index() > 0 {
		key = m.Layout().Nodes[node].Key
	}
	m.arrangement = a
	m.Cursor.Place(0, 0)
	m.refresh()
	m.Reveal(m.Layout().Find(key))
}

// Folded reports whether the nodes below this one are hidden.
func (m *Rows) Folded(node int) bool { return m.currentFolds()[node] }

// Fold hides or shows what lies below the node at the cursor.
func (m *Rows) Fold(folded bool) {
	m.currentFolds()[m.Current()] = folded
	m.listRows()
}

// FoldAll hides or shows everything below the first level that has a choice.
func (m *Rows) FoldAll(folded bool) {
	node, nodes, folds := m.Current(), m.Layout().Nodes, m.currentFolds()
	if node == None {
		return
	}
	for i := range folds {
		folds[i] = folded
	}
	folds[0] = folded && nodes[0].End < len(nodes)
	for parent := nodes[node].Parent; parent != None && folds[parent]; parent = nodes[node].Parent {
		node = parent
	}
	m.listRows()
	m.Reveal(node)
}

// Reveal unfolds what hides the node and puts the cursor on it, unless the filter hides it.
func (m *Rows) Reveal(node int) {
	if node == None || m.filteredOut(node) {
		return
	}
	if _, shown := slices.BinarySearch(m.rows, node); !shown {
		nodes := m.Layout().Nodes
		for parent := nodes[node].Parent; parent != None; parent = nodes[parent].Parent {
			m.currentFolds()[parent] = false
		}
		m.listRows()
	}
	row, _ := slices.BinarySearch(m.rows, node)
	m.Cursor.Place(row, len(m.rows))
}

func (m *Rows) filteredOut(node int) bool { return m.matches != nil && !m.leadsToMatch[node] }

func (m *Rows) currentFolds() []bool {
	if m.matches != nil {
		return m.filterFolds
	}
	return m.folds[m.arrangement]
}

// listRows works out the rows. The cursor keeps its row number.
func (m *Rows) listRows() {
	nodes, folds := m.Layout().Nodes, m.currentFolds()
	m.rows = m.rows[:0]
	for i := 0; i < len(nodes); {
		shown := !m.filteredOut(i)
		if shown {
			m.rows = append(m.rows, i)
		}
		if shown && !folds[i] {
			i++
		} else {
			i = nodes[i].End
		}
	}
	m.Cursor.Place(m.Cursor.Index(), len(m.rows))
}
