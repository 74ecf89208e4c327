package widget

import (
	"unmoor/ui/style"
	"unmoor/ui/text"
)

// ClusterRow is one of several clusters in a plan or a report.
type ClusterRow struct {
	// Cells begin with the cluster and its account.
	Cells []string
	Style style.Style
	Below Sheet
}

// Clusters adds a table whose rows unfold. A name that its column would cut gets a line of its own.
func (s *Sheet) Clusters(titles []string, rows []ClusterRow) {
	const alwaysShown = 4
	columns := make([]Column[ClusterRow], len(titles))
	for c, title := range titles {
		columns[c] = Column[ClusterRow]{Title: title, Wide: c == 0, Numeric: c > 1, Spare: max(c+1-alwaysShown, 0), Text: func(r ClusterRow) string { return r.Cells[c] }}
	}
	columns[0].Style, columns[1].Style = func(r ClusterRow) style.Style { return r.Style.Bold() }, Dimmed[ClusterRow]
	grid := NewGrid(columns, rows, func(ClusterRow) string { return "" })
	s.heading(func(width int) string {
		return grid.line(grid.fit(width, -1), func(c int) string { return style.Dim.Paint(titles[c]) })
	})
	for i, row := range rows {
		*s = append(*s, &Fold{Below: row.Below, Draw: func(width int, _ bool) []string {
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
