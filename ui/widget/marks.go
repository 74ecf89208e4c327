package widget

import (
	"slices"

	"unmoor/ui/style"
)

// Marked returns the marked rows in the table's order, with those that the filter hides.
func (t *Table[R]) Marked() (rows []R) {
	for _, i := range t.order {
		if t.marked[i] {
			rows = append(rows, t.grid.rows[i])
		}
	}
	return rows
}

// Marks counts the marks, and those of them that the filter hides.
func (t *Table[R]) Marks() (all, hidden int) {
	for _, marked := range t.marked {
		if marked {
			all++
		}
	}
	hidden = all
	for _, i := range t.shown {
		if t.marked[i] {
			hidden--
		}
	}
	return all, hidden
}

// Toggle marks or unmarks the row at the cursor, and reports whether that can be marked.
func (t *Table[R]) Toggle() bool {
	row, exists := t.Current()
	if !exists || !t.Markable(row) {
		return false
	}
	t.marked[t.at()], t.steered = !t.marked[t.at()], true
	return true
}

// ToggleAll marks the rows that pass the filter or, if there is none left to mark, unmarks them.
func (t *Table[R]) ToggleAll() {
	marking := slices.ContainsFunc(t.shown, func(i int) bool { return !t.marked[i] && t.Markable(t.grid.rows[i]) })
	for _, i := range t.shown {
		t.marked[i] = marking && t.Markable(t.grid.rows[i])
	}
}

// UnmarkAll unmarks every row, hidden or not.
func (t *Table[R]) UnmarkAll() { clear(t.marked) }

func (t *Table[R]) box(index int) string {
	switch {
	case t.Markable == nil:
		return ""
	case t.marked[index]:
		return style.Accent.Paint(style.Marked) + " "
	case t.Markable(t.grid.rows[index]):
		return style.Dim.Paint(style.Unmarked) + " "
	}
	return style.Dim.Paint(style.Unmarkable) + " "
}
