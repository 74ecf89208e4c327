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
	addressColumn
	workloadColumn
	costColumn
	statusColumn
	columnCount
)

var titles = [columnCount]string{"SIZE", "ADDRESS", "SERVICE", "COST", "STATUS"}

// columns is how a row's width is shared out. A column that is left out has no width.
type columns struct {
	nameAt, width int
	widths        [columnCount]int
	// workloadAsName is set if the workloads have no column. A Service says more than a generated name.
	workloadAsName bool
}

func indentWidth(n catalog.Node) int { return 2 + n.Indent() }

func (m *Model) fitColumns(width int) columns {
	widest := m.catalog.Widest
	// Kinds get their share of a narrow list, and all that the other columns can spare of a wide one.
	const roomForTheRest = 60
	c := columns{width: width - 1, nameAt: min(2+arrowWidth+boxWidth+1+m.rows.Layout().KindWidth, max(width*3/8, 24, width-roomForTheRest))}
	const widestCell = len("255.255.255.255")
	c.widths = [columnCount]int{
		sizeColumn: min(widest.Size, widestCell), addressColumn: min(widest.Address, widestCell), workloadColumn: min(widest.Workload, width/5),
		costColumn: m.costs.width, statusColumn: max(widest.Status, 1),
	}
	room := c.width - c.nameAt
	for i, w := range c.widths {
		if w > 0 {
			c.widths[i] = max(w, len(titles[i]))
			room -= c.widths[i] + columnGap
		}
	}
	// Each spare column gives way until names have so much room. Only the cost is worth cutting most names for.
	const ample, scant = 28, 17
	for _, spare := range []struct{ column, nameWidth int }{{addressColumn, ample}, {workloadColumn, ample}, {sizeColumn, ample}, {costColumn, scant}} {
		if i := spare.column; room < min(spare.nameWidth, widest.Name) && c.widths[i] > 0 {
			room, c.widths[i] = room+c.widths[i]+columnGap, 0
		}
	}
	c.workloadAsName = widest.Workload > 0 && c.widths[workloadColumn] == 0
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
	name, right := "NAME", c.right(titles)
	if c.workloadAsName {
		name = "NAME OR SERVICE"
	}
	return style.Dim.Paint(style.Fit(style.Spaces(c.nameAt)+name, c.width-style.Width(right)) + right)
}
