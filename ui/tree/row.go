package tree

import (
	"cmp"
	"strings"

	"unmoor/inventory"
	"unmoor/ui/catalog"
	"unmoor/ui/style"
	"unmoor/ui/text"
)

const (
	arrowWidth = 2
	boxWidth   = 3
	maxIndent  = 8
	// From the width alignedFrom, the names of siblings line up behind their kinds.
	alignedFrom  = 76
	maxKindWidth = 20
	// roomForName is the width up to which a name matters more than the note beside it.
	roomForName = 24
)

func indentWidth(n catalog.Node) int { return 2 + 2*min(n.Depth, maxIndent) }

func (m *Model) viewRow(node, width int) string {
	n := m.rows.Layout().Nodes[node]
	gutter, arrow := "  ", "  "
	if first, last := m.span(); m.anchor != catalog.None && first <= node && node <= last {
		gutter = " " + style.Accent.Paint("│")
	}
	if n.End > node+1 {
		arrow = style.Dim.Paint(map[bool]string{true: "▸ ", false: "▾ "}[m.rows.Folded(node)])
	}
	left := gutter + style.Spaces(indentWidth(n)-2) + arrow + m.box(node) + " "
	if n.Entry == catalog.None {
		return style.Spread(left+style.Strong.Paint(n.Title), m.headingNote(node), width-1)
	}

	e := m.catalog.Entries[n.Entry]
	if m.rows.Arrangement() != catalog.ByKind {
		left += style.Dim.Paint(e.Kind.Label) + " "
	}
	if width >= alignedFrom && m.rows.Arrangement() == catalog.ByPlace {
		left += style.Spaces(min(n.KindWidth, maxKindWidth) - len(e.Kind.Label) + 1)
	}
	room := width - 1 - style.Width(left)
	standing, size := m.details().Standing(n.Entry), style.Dim.Paint(m.resourceNote(n))
	note := strings.TrimSpace(size + "  " + standing)
	if room-style.Width(note)-2 < min(style.Width(e.Name), roomForName) {
		note = standing
	}
	look := style.Plain
	switch {
	case n.Title != "":
		look = style.Strong
	case !e.Verdict.Deletable() || !m.rows.Matches(n.Entry):
		look = style.Dim
	}
	return style.Spread(left+look.Paint(style.Abbreviate(e.Name, m.options.Cluster.Name, max(room-style.Width(note)-2, 8))), note, width-1)
}

// box shows a resource's own mark. It is half full if only something below is marked, or not all of a branch.
func (m *Model) box(node int) string {
	n := m.rows.Layout().Nodes[node]
	marked, markable := m.marksIn(node)
	full := n.Title != "" && marked == markable || n.Title == "" && m.marks.Has(n.Entry)
	switch {
	case markable == 0 || n.Title == "" && !m.catalog.Entries[n.Entry].Verdict.Deletable():
		return style.Dim.Paint(" · ")
	case full:
		return style.Accent.Paint("[x]")
	case marked > 0 && m.rows.Arrangement() != catalog.ByBlockers: // a blocker is no part of what it blocks
		return style.Accent.Paint("[-]")
	}
	return style.Dim.Paint("[ ]")
}

// marksIn counts a node with all that lies below it.
func (m *Model) marksIn(node int) (marked, markable int) {
	layout := m.rows.Layout()
	end := layout.Nodes[node].End
	return int(m.tally.before[end] - m.tally.before[node]), int(layout.Markable[end] - layout.Markable[node])
}

func (m *Model) headingNote(node int) string {
	title := m.rows.Layout().Nodes[node].Title
	if domains := m.catalog.FailureDomains; title == string(inventory.RoleControlPlane) && len(domains) > 0 {
		return style.Dim.Paint(text.Count(len(domains), "failure domain"))
	}
	if _, markable := m.marksIn(node); markable > 0 && m.rows.Folded(node) {
		return style.Dim.Paint(text.Count(markable, "resource"))
	}
	return ""
}

func (m *Model) resourceNote(n catalog.Node) string {
	e := m.catalog.Entries[n.Entry]
	note := cmp.Or(e.Workload, text.Size(e.Resource))
	switch {
	case n.Repeat:
		return "blockers above"
	case e.Workload != "" && e.Bytes > 0:
		return note + ", " + text.Bytes(e.Bytes)
	case note == "" && len(e.Blockers) > 0 && e.Verdict.Deletable():
		return "waits on " + text.Number(len(e.Blockers))
	}
	return note
}
