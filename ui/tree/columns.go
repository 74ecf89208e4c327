package tree

import (
	"unmoor/ui/catalog"
	"unmoor/ui/style"
)

const (
	arrowWidth = 2
	boxWidth   = 3
	columnGap  = 2
)

// The columns at the right of the names.
const (
	sizeColumn = iota
	workloadColumn
	costColumn
	statusColumn
	columnCount
)

var titles = [columnCount]string{"SIZE", "WORKLOAD", "COST", "STATUS"}

// columns is how a row's width is shared out. A column that is left out has no width.
type columns struct {
	nameAt, width int
	widths        [columnCount]int
}

func indentWidth(n catalog.Node) int { return 2 + n.Indent() }

func (m *Model) fitColumns(width int) columns {
	widest := m.catalog.Widest
	c := columns{width: width - 1, nameAt: min(2+arrowWidth+boxWidth+1+m.rows.Layout().Lead, max(width*3/8, 24), 36)}
	c.widths = [columnCount]int{sizeColumn: min(widest.Size, width/6, len("255.255.255.255")), workloadColumn: min(widest.Workload, width/5), statusColumn: max(widest.Standing, 1)}
	c.widths[costColumn] = m.pricing.width
	room := c.width - c.nameAt
	for i, w := range c.widths {
		if w > 0 {
			c.widths[i] = max(w, len(titles[i]))
			room -= c.widths[i] + columnGap
		}
	}
	// Up to the width roomForName, a name matters more than the spare columns.
	roomForName, spare := 17, []int{workloadColumn, sizeColumn, costColumn}
	if m.options.Cluster.IsOrphans() { // an orphan's name says less than its claim or Service
		roomForName, spare = 10, []int{sizeColumn, costColumn, workloadColumn}
	}
	for _, i := range spare {
		if room < roomForName && c.widths[i] > 0 {
			room, c.widths[i] = room+c.widths[i]+columnGap, 0
		}
	}
	return c
}

// right lays out the painted cells. It leaves out the empty ones at its start, so that a long name can use their room.
func (c columns) right(cells [columnCount]string) (line string) {
	for i, cell := range cells {
		switch {
		case c.widths[i] == 0 || line == "" && cell == "":
		case i == costColumn:
			line += style.Spaces(columnGap) + style.Right(cell, c.widths[i])
		default:
			line += style.Spaces(columnGap) + style.Fit(cell, c.widths[i])
		}
	}
	return line
}

func (c columns) titles() string {
	right := c.right(titles)
	return style.Dim.Paint(style.Fit(style.Spaces(c.nameAt)+"NAME", c.width-style.Width(right)) + right)
}
