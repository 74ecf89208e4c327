package widget

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/ui/screen"
	"unmoor/ui/style"
)

// MarkKeys are the keys that mark the rows of any list.
var MarkKeys = struct{ Mark, All, None key.Binding }{
	Mark: screen.Bind("space", "mark or unmark", " "),
	All:  screen.Bind("a", "mark or unmark all that match", "a"),
	None: screen.Bind("u", "unmark all, hidden or not", "u"),
}

// MarkHelp lists MarkKeys for the help.
var MarkHelp = screen.Group("Marking", MarkKeys)

// Marking reports whether the key was one of MarkKeys.
func (t *Table[R]) Marking(pressed tea.KeyMsg) bool {
	switch {
	case key.Matches(pressed, MarkKeys.Mark):
		if row, exists := t.Choose(); exists && t.Markable(row) {
			t.marked[t.at()] = !t.marked[t.at()]
		}
	case key.Matches(pressed, MarkKeys.All):
		t.toggleAll()
	case key.Matches(pressed, MarkKeys.None):
		t.UnmarkAll()
	default:
		return false
	}
	return true
}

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

// toggleAll marks the rows that pass the filter or, if there is none left to mark, unmarks them.
func (t *Table[R]) toggleAll() {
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
