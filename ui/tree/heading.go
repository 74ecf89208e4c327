package tree

import (
	"unmoor/ui/catalog"
	"unmoor/ui/status"
)

// contents is a set of flags for what lies at or below a node and passes the filter.
type contents uint8

const (
	hasMarkable contents = 1 << iota
	hasMark
	hasDefault
	hasUnmarkedDefault
	hasUnmarkedData
	hasUnmarkedKept
)

func (c contents) has(flags contents) bool { return c&flags == flags }

func contentsOf(e *catalog.Entry, marked bool) contents {
	switch {
	case e.ByDefault && marked:
		return hasMarkable | hasMark | hasDefault
	case e.ByDefault:
		return hasMarkable | hasDefault | hasUnmarkedDefault
	case marked:
		return hasMarkable | hasMark
	case e.IsOwnData():
		return hasMarkable | hasUnmarkedData
	case e.Counted == status.Kept:
		return hasMarkable | hasUnmarkedKept
	case e.Verdict.Deletable():
		return hasMarkable
	}
	return 0
}

// whatSpaceDoes says what toggleAll would do with the heading at the cursor.
func (m *Model) whatSpaceDoes() string {
	const marksOwned = "Space marks what the cluster owns here"
	switch c := m.markCounts.contents[m.rows.Current()]; {
	case c.has(hasUnmarkedData) && !c.has(hasDefault) && m.narrowedTo(m.node()):
		return "Space marks the cluster's data here."
	case c.has(hasUnmarkedDefault | hasUnmarkedData | hasUnmarkedKept):
		return marksOwned + ", except data and what is kept."
	case c.has(hasUnmarkedDefault | hasUnmarkedData):
		return marksOwned + ", except data."
	case c.has(hasUnmarkedDefault | hasUnmarkedKept):
		return marksOwned + ", except what is kept."
	case c.has(hasUnmarkedDefault):
		return marksOwned + "."
	case c.has(hasMark):
		return "Space unmarks the rows here."
	case c.has(hasMarkable):
		return "Mark the rows here one by one."
	}
	return "No row here can be marked."
}
