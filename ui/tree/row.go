package tree

import (
	"cmp"

	"unmoor/inventory"
	"unmoor/ui/catalog"
	"unmoor/ui/style"
	"unmoor/ui/text"
)

// roomForKind is what a kind gets even where it lies so deep that its name is pushed out of line.
const roomForKind = 12

func (m *Model) viewRow(node int, c columns) string {
	n := m.rows.Layout().Nodes[node]
	gutter, arrow := "  ", "  "
	if first, last := m.span(); m.anchor != catalog.None && first <= node && node <= last {
		gutter = " " + style.Accent.Paint("│")
	}
	if n.End > node+1 {
		arrow = style.Dim.Paint(style.Arrow(!m.rows.Folded(node)))
	}
	left := gutter + style.Spaces(n.Indent()) + arrow + m.box(node) + " "
	cells := [columnCount]string{costColumn: m.viewCost(node)}
	if n.Entry == catalog.None {
		right := c.right(cells)
		return style.Fit(left+style.Dotted(style.Strong.Paint(n.Title), m.headingNote(node)), c.width-style.Width(right)) + right
	}

	e := m.catalog.Entries[n.Entry]
	if m.rows.Arrangement() != catalog.ByKind {
		left += style.Cut(style.Dim.Paint(e.Kind.Label), max(c.nameAt-style.Width(left)-1, roomForKind)) + " "
	}
	left += style.Spaces(c.nameAt - style.Width(left))
	own := e.Cells()
	cells[sizeColumn], cells[addressColumn], cells[workloadColumn] = style.Dim.Paint(own.Size), style.Dim.Paint(own.Address), style.Plain.Paint(own.Workload)
	cells[statusColumn] = m.details().statusWord(n.Entry)
	textStyle, right := style.Plain, c.right(cells)
	switch {
	case n.Title != "":
		textStyle = style.Strong
	case !e.Verdict.Deletable() || !m.rows.Matches(n.Entry):
		textStyle = style.Dim
	}
	name, room := own.Name, c.width-style.Width(right)
	if c.workloadAsName {
		name = cmp.Or(e.Workload, name)
	}
	return style.Fit(left+textStyle.Paint(style.Abbreviate(name, m.options.Cluster.Name, max(room-style.Width(left), 8))), room) + right
}

// viewCost is empty for what is free, so that the figures stand out.
func (m *Model) viewCost(node int) string {
	if m.costs.rows == nil {
		return ""
	}
	switch cost := m.costs.rows.Of(m.rows.Arrangement(), node); {
	case len(cost.Amounts) == 0 && !cost.Partial:
		return ""
	case m.rows.Layout().Nodes[node].Title != "":
		return style.Strong.Paint(text.Cost(cost))
	default:
		return style.Plain.Paint(text.Cost(cost))
	}
}

// box shows a resource's own mark. It is half full if only something below is marked, or not all of a branch.
func (m *Model) box(node int) string {
	n := m.rows.Layout().Nodes[node]
	marked, markable := m.marksIn(node)
	canMark, full, markedBelow := markable > 0, marked == markable, marked > 0
	if branch := n.Title != ""; !branch {
		canMark, full = m.catalog.Entries[n.Entry].Verdict.Deletable(), m.marks.Has(n.Entry)
		markedBelow = markedBelow && m.rows.Arrangement() != catalog.ByBlockers // a blocker is no part of what it blocks
	}
	switch {
	case !canMark:
		return style.Dim.Paint(style.Unmarkable)
	case full:
		return style.Accent.Paint(style.Marked)
	case markedBelow:
		return style.Accent.Paint(style.PartlyMarked)
	}
	return style.Dim.Paint(style.Unmarked)
}

// marksIn counts a node with all that lies below it.
func (m *Model) marksIn(node int) (marked, markable int) {
	layout := m.rows.Layout()
	end := layout.Nodes[node].End
	return int(m.markCounts.before[end] - m.markCounts.before[node]), int(layout.Markable[end] - layout.Markable[node])
}

func (m *Model) headingNote(node int) string {
	if domains := m.catalog.FailureDomains; m.rows.Layout().Nodes[node].Role == inventory.RoleControlPlane && len(domains) > 0 {
		return style.Dim.Paint(text.Count(len(domains), "failure domain"))
	}
	if _, markable := m.marksIn(node); markable > 0 && m.rows.Folded(node) {
		return style.Dim.Paint(text.Count(markable, "resource"))
	}
	return ""
}
