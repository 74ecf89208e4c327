package widget

import (
	"cmp"
	"slices"
	"strings"

	"unmoor/ui/style"
	"unmoor/ui/text"
)

// Column describes one column of a table of R.
type Column[R any] struct {
	Title string
	Text  func(R) string
	// Style is nil for plain text.
	Style func(R) style.Style
	// Numeric columns are aligned at the right.
	Numeric bool
	// Wide marks the one column that holds the names: it takes the room that is left.
	Wide bool
	// Spare columns are left out of a narrow table, the highest number first.
	Spare int
	// MaxWidth, if set, is where the cells are cut.
	MaxWidth int
	// Compare, if set, lets the table be sorted by the column.
	Compare func(a, b R) int
}

// Dimmed is the Style of a column that matters less.
func Dimmed[R any](R) style.Style { return style.Dim }

// By is the Compare of a column that is sorted by a value.
func By[R any, V cmp.Ordered](value func(R) V) func(a, b R) int {
	return func(a, b R) int { return cmp.Compare(value(a), value(b)) }
}

const (
	columnGap      = 2
	maxColumnWidth = 24
	// roomForNames is the width up to which names matter more than a spare column.
	roomForNames = 24
)

// Grid is the rows of a table, measured and indexed for the filter. A large one is built in a command.
type Grid[R any] struct {
	columns []Column[R]
	rows    []R
	widths  []int
	words   []string // of each row, in lower case
	term    func(word string) func(R) bool
}

// NewGrid measures the rows. The filter sees every cell, and what about returns for the row.
func NewGrid[R any](columns []Column[R], rows []R, about func(R) string) Grid[R] {
	g := Grid[R]{columns, rows, make([]int, len(columns)), make([]string, len(rows)), nil}
	for i, r := range rows {
		words := []string{about(r)}
		for c, column := range columns {
			cell := text.Safe(column.Text(r))
			g.widths[c], words = max(g.widths[c], style.Width(cell)), append(words, cell)
		}
		g.words[i] = strings.ToLower(strings.Join(words, " "))
	}
	return g
}

// WithTerms gives the filter a language. term returns the test for a word, or nil if the word is plain text.
func (g Grid[R]) WithTerms(term func(word string) func(R) bool) Grid[R] {
	g.term = term
	return g
}

// test returns the filter's test of a row's index for one word.
func (g Grid[R]) test(word string) func(int) bool {
	if g.term != nil {
		if passes := g.term(word); passes != nil {
			return func(i int) bool { return passes(g.rows[i]) }
		}
	}
	word = strings.ToLower(word)
	return func(i int) bool { return strings.Contains(g.words[i], word) }
}

// fit returns the width of each column, which is zero for one that is empty or has no room.
func (g Grid[R]) fit(room, sortedBy int) []int {
	widths, wide := make([]int, len(g.columns)), slices.IndexFunc(g.columns, func(c Column[R]) bool { return c.Wide })
	for c, column := range g.columns {
		if c != wide && g.widths[c] > 0 {
			widths[c] = max(min(g.widths[c], cmp.Or(column.MaxWidth, maxColumnWidth)), len(column.Title))
			if c == sortedBy {
				widths[c] = max(widths[c], len(column.Title)+1)
			}
			room -= widths[c] + columnGap
		}
	}
	names := max(g.widths[wide], len(g.columns[wide].Title)+1) // the title may have an arrow
	for spare := len(g.columns); spare > 0 && room < min(names, roomForNames); spare-- {
		if c := slices.IndexFunc(g.columns, func(c Column[R]) bool { return c.Spare == spare }); c >= 0 && c != sortedBy && widths[c] > 0 {
			room, widths[c] = room+widths[c]+columnGap, 0
		}
	}
	widths[wide] = max(min(room, g.widths[wide]+roomForNames/2), 1)
	return widths
}

// line lays out one painted cell for each column that has a width.
func (g Grid[R]) line(widths []int, cell func(column int) string) string {
	var cells []string
	for c, width := range widths {
		switch {
		case width == 0:
		case g.columns[c].Numeric:
			cells = append(cells, style.Right(cell(c), width))
		default:
			cells = append(cells, style.Fit(cell(c), width))
		}
	}
	return strings.Join(cells, style.Spaces(columnGap))
}

func (g Grid[R]) row(index int, widths []int) string {
	return g.line(widths, func(c int) string {
		column, textStyle := g.columns[c], style.Plain
		if column.Style != nil {
			textStyle = column.Style(g.rows[index])
		}
		if column.Wide {
			return textStyle.Paint(style.Elide(column.Text(g.rows[index]), widths[c]))
		}
		return textStyle.Paint(column.Text(g.rows[index]))
	})
}
