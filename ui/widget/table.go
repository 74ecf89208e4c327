package widget

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"unmoor/internal/lists"
	"unmoor/ui/style"
	"unmoor/ui/text"
)

// Table is a list in columns that can be filtered, sorted and marked.
type Table[R any] struct {
	// Key finds a row again in a later grid.
	Key func(R) string
	// Markable, if set, gives the table boxes, and says which rows have one.
	Markable func(R) bool
	// Last, if set, says which rows stay at the bottom however the table is sorted.
	Last   func(R) bool
	Filter Filter

	grid   Grid[R]
	marked []bool
	order  []int // all rows
	shown  []int // those of order that pass the filter
	cursor Cursor
	// sortedBy is the column that sorts the table, if that has a Compare.
	sortedBy int
	reversed bool
	// pinned is set once the user has acted on a row: only then does the cursor stay with it as rows arrive.
	pinned bool
}

// Show replaces the rows. The marks and the cursor stay with theirs.
func (t *Table[R]) Show(g Grid[R]) {
	wasMarked, current := map[string]bool{}, ""
	for _, r := range t.Marked() {
		wasMarked[t.Key(r)] = true
	}
	if r, exists := t.Current(); exists && t.pinned {
		current = t.Key(r)
	}
	t.grid, t.marked, t.order = g, make([]bool, len(g.rows)), make([]int, len(g.rows))
	at := -1
	for i, r := range g.rows {
		key := t.Key(r)
		t.order[i], t.marked[i] = i, wasMarked[key]
		if key == current {
			at = i
		}
	}
	t.sort(at)
}

// Rows returns all rows, whether or not they pass the filter.
func (t *Table[R]) Rows() []R { return t.grid.rows }

// Shown yields the rows that pass the filter.
func (t *Table[R]) Shown() iter.Seq[R] {
	return func(yield func(R) bool) {
		for _, i := range t.shown {
			if !yield(t.grid.rows[i]) {
				return
			}
		}
	}
}

// Current returns the row at the cursor.
func (t *Table[R]) Current() (row R, exists bool) {
	if len(t.shown) == 0 {
		return row, false
	}
	return t.grid.rows[t.at()], true
}

func (t *Table[R]) at() int {
	if len(t.shown) == 0 {
		return -1
	}
	return t.shown[t.cursor.Index()]
}

// Choose is Current for a row that the user acts on, with which the cursor stays from now on.
func (t *Table[R]) Choose() (row R, exists bool) {
	t.pinned = true
	return t.Current()
}

// Typed reports whether the filter took the message.
func (t *Table[R]) Typed(msg tea.Msg) bool {
	pressed, isKey := msg.(tea.KeyMsg)
	if !isKey || !t.Filter.Update(pressed) {
		return false
	}
	t.narrow(t.at())
	return true
}

// Move moves the cursor, and reports whether msg was a click on the row that it was on already.
func (t *Table[R]) Move(msg tea.Msg) (opened bool) {
	before := t.cursor.Index()
	clicked := t.cursor.Update(msg)
	t.pinned = t.pinned || t.cursor.Index() != before
	return clicked && t.cursor.Index() == before
}

// SortByNext sorts by the column before this one that can sort, since the figures are at the right.
func (t *Table[R]) SortByNext() {
	for range t.grid.columns {
		t.sortedBy = (t.sortedBy + len(t.grid.columns) - 1) % len(t.grid.columns)
		if t.grid.columns[t.sortedBy].Compare != nil && t.grid.widths[t.sortedBy] > 0 {
			break
		}
	}
	t.reversed, t.pinned = false, false
	t.sort(-1)
}

// Reverse turns the order round.
func (t *Table[R]) Reverse() {
	t.reversed, t.pinned = !t.reversed, false
	t.sort(-1)
}

// descending reports whether the greatest comes first, as it does at first for a figure.
func (t *Table[R]) descending() bool { return t.grid.columns[t.sortedBy].Numeric != t.reversed }

func (t *Table[R]) sort(at int) {
	if rows := t.grid.rows; len(rows) > 0 && t.grid.columns[t.sortedBy].Compare != nil {
		slices.SortFunc(t.order, func(a, b int) int {
			switch order := t.grid.columns[t.sortedBy].Compare(rows[a], rows[b]); {
			case t.Last != nil && t.Last(rows[a]) && !t.Last(rows[b]):
				return 1
			case t.Last != nil && t.Last(rows[b]) && !t.Last(rows[a]):
				return -1
			case t.descending():
				return cmp.Or(-order, a-b)
			default:
				return cmp.Or(order, a-b)
			}
		})
	}
	t.narrow(at)
}

// narrow applies the filter, and puts the cursor on the row at, or else at the top.
func (t *Table[R]) narrow(at int) {
	tests := lists.Map(strings.Fields(t.Filter.Query()), t.grid.test)
	t.shown = slices.DeleteFunc(append(t.shown[:0], t.order...), func(i int) bool {
		return slices.ContainsFunc(tests, func(passes func(int) bool) bool { return !passes(i) })
	})
	t.cursor.Place(slices.Index(t.shown, at), len(t.shown))
}

// FilterLine draws the filter, or no line if it is not in use.
func (t *Table[R]) FilterLine(width int) []string {
	_, hidden := t.Marks()
	return t.Filter.View(Passing(len(t.shown), len(t.order), hidden), width)
}

// Passing is a filter's note: how many rows pass it, and how many marks it hides.
func Passing(shown, all, hiddenMarks int) string {
	note := style.Dim.Paint(text.Number(shown) + " of " + text.Number(all))
	if hiddenMarks > 0 {
		return style.Dotted(note, style.Warning.Paint("hides "+text.Count(hiddenMarks, "mark")))
	}
	return note
}

// Position is the place of the cursor, if the rows do not all fit.
func (t *Table[R]) Position() string { return t.cursor.Position() }

// View draws the titles and the rows.
func (t *Table[R]) View(area Area) []string {
	gutter := "  "
	if t.Markable != nil {
		gutter += style.Spaces(len(style.Unmarked) + 1)
	}
	widths := t.grid.fit(area.Width-len(gutter)-1, t.sortedBy)
	titles := gutter + t.grid.line(widths, func(c int) string {
		switch column := t.grid.columns[c]; {
		case c != t.sortedBy || column.Compare == nil:
			return style.Dim.Paint(column.Title)
		case t.descending():
			return style.Accent.Paint(column.Title + "↓")
		default:
			return style.Accent.Paint(column.Title + "↑")
		}
	})
	area.Top, area.Height = area.Top+1, area.Height-1
	return append([]string{titles}, t.cursor.View(area, func(i int) string {
		return "  " + t.box(t.shown[i]) + t.grid.row(t.shown[i], widths)
	})...)
}
