package widget

import (
	"slices"

	"unmoor/internal/lists"
	"unmoor/ui/style"
	"unmoor/ui/text"
)

// ClusterOutline is the plan or the report of one cluster.
type ClusterOutline struct {
	Head text.Head
	// AddBody adds all that follows what cannot be undone.
	AddBody func(*Sheet)
	// Among several clusters, its row has this Style, and unfolds to the Caption, if there is one, and the body.
	Style   style.Style
	Caption string
}

// Outlines adds one cluster's outline in full, or else a table of them all, and returns the head to go above that.
// Only for several does it call sumUp, whose alerts are what a user must see without unfolding a row.
func (s *Sheet) Outlines(clusters []ClusterOutline, sumUp func() (overview text.Overview, alerts Sheet)) Head {
	if len(clusters) == 1 {
		s.outline(clusters[0])
		return Head{Head: clusters[0].Head, Style: style.Plain}
	}
	overview, alerts := sumUp()
	rows := make([]clusterRow, len(clusters))
	for i, cluster := range clusters {
		rows[i] = clusterRow{Cells: overview.Table[i+1], Style: cluster.Style}
		if cluster.Caption != "" {
			rows[i].Below.Hanging("", style.Dim, cluster.Caption)
		}
		rows[i].Below.outline(cluster)
	}
	s.irreversible(overview.Head)
	s.clusterTable(overview.Table[0], rows)
	if len(alerts) > 0 {
		alerts[len(alerts)-1].Reminder = style.Warning.Bold().Paint("↓ warnings")
	}
	s.Append(alerts...)
	return Head{Head: overview.Head, Style: style.Plain}
}

func (s *Sheet) outline(cluster ClusterOutline) {
	s.irreversible(cluster.Head)
	cluster.AddBody(s)
}

func (s *Sheet) irreversible(head text.Head) {
	if len(head.Irreversible) == 0 {
		return
	}
	label, painted, reminder := style.Danger.Bold().Paint("Cannot be undone  "), lists.Map(head.Irreversible, style.Plain.Paint), ""
	if data := slices.Index(head.Irreversible, head.DataLost); data >= 0 {
		painted[data], reminder = style.Danger.Bold().Paint(head.DataLost), style.Danger.Bold().Paint("Destroys "+head.DataLost)
	}
	*s = append(*s, &Fold{Reminder: reminder, Draw: func(width int, _ bool) []string {
		return style.Hang(label, style.Flow(painted, width-style.Width(label)))
	}})
}

// clusterRow is one of several clusters in a plan or a report.
type clusterRow struct {
	// Cells begin with the cluster and its account.
	Cells []string
	Style style.Style
	Below Sheet
}

// clusterTable adds a table whose rows unfold, though only on request, so that it can be read in one piece.
// A name that its column would cut gets a line of its own.
func (s *Sheet) clusterTable(titles []string, rows []clusterRow) {
	const alwaysShown = 4
	columns := make([]Column[clusterRow], len(titles))
	for c, title := range titles {
		columns[c] = Column[clusterRow]{Title: title, Wide: c == 0, Numeric: c > 1, Spare: max(c+1-alwaysShown, 0), Text: func(r clusterRow) string { return r.Cells[c] }}
	}
	columns[0].Style, columns[1].Style = func(r clusterRow) style.Style { return r.Style.Bold() }, Dimmed[clusterRow]
	grid := NewGrid(columns, rows, func(clusterRow) string { return "" })
	*s = append(*s, &Fold{Draw: func(width int, _ bool) []string {
		return []string{grid.line(grid.fit(width, -1), func(c int) string { return style.Dim.Paint(titles[c]) })}
	}})
	for i, row := range rows {
		*s = append(*s, &Fold{Below: row.Below, Shut: true, Draw: func(width int, _ bool) []string {
			widths := grid.fit(width, -1)
			if style.Width(text.Safe(row.Cells[0])) <= widths[0] {
				return []string{grid.row(i, widths)}
			}
			indent := style.Spaces(widths[0] + columnGap)
			widths[0] = 0
			return append(row.Style.Bold().Wrap(row.Cells[0], width), indent+grid.row(i, widths))
		}})
	}
}
