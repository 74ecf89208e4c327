package widget

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/internal/lists"
	"unmoor/ui/screen"
	"unmoor/ui/style"
)

// FoldKeys are the keys that open and close the parts of a plan or a report. None of them types a character.
var FoldKeys = struct{ Unfold, Fold, All key.Binding }{
	Unfold: screen.Bind("→", "unfold", "right"),
	Fold:   screen.Bind("←", "fold", "left"),
	All:    screen.Bind("tab", "unfold or fold all", "tab"),
}

// FoldHelp lists FoldKeys for the help.
var FoldHelp = screen.Group("Folding", FoldKeys)

// Fold is a paragraph with those that can be shown below it.
type Fold struct {
	Draw  func(width int, open bool) []string
	Below []*Fold
	// Open has the fold begin open, whether or not that fits.
	Open bool
	// Shut has it begin closed, even if it would fit.
	Shut bool
	// Reminder, if set, is a painted note for when the paragraph is out of view.
	Reminder string

	// urgent opens the fold at the expense of those that are not.
	urgent bool
	open   bool
	depth  int
}

const foldIndent = 2

func (f *Fold) lines(width int) []string {
	arrow := "  "
	if len(f.Below) > 0 {
		arrow = style.Accent.Paint(style.Arrow(f.open))
	}
	indent := style.Spaces(f.depth*foldIndent) + arrow
	return style.Hang(indent, f.Draw(width-style.Width(indent), f.open))
}

// shownFolds is Content.
type shownFolds []*Fold

func (s shownFolds) Len() int                        { return len(s) }
func (s shownFolds) Block(index, width int) []string { return s[index].lines(width) }

// Folds is a page of folds with a cursor. Until the user folds something, it opens as much as fits.
type Folds struct {
	// Blurred hides the cursor, while that is elsewhere on the screen.
	Blurred bool

	tops, all []*Fold
	reminding []*Fold // those of tops that have a Reminder
	shown     shownFolds
	window    Pager
	row       int   // of the cursor, in the window
	inView    []int // the index into shown of each line in the window
	// fitted is the size for which the folds were opened, and touched says that the user has taken over.
	fitted  [2]int
	touched bool
}

// NewFolds returns a page of the folds.
func NewFolds(tops Sheet) *Folds {
	f := &Folds{tops: tops, reminding: lists.Filter(tops, func(fold *Fold) bool { return fold.Reminder != "" })}
	var visit func(folds []*Fold, depth int)
	visit = func(folds []*Fold, depth int) {
		for _, fold := range folds {
			fold.depth = depth
			if len(fold.Below) > 0 {
				f.all = append(f.all, fold)
			}
			visit(fold.Below, depth+1)
		}
	}
	visit(tops, 0)
	f.list()
	return f
}

func (f *Folds) list() {
	f.shown = f.shown[:0]
	var visit func(folds []*Fold)
	visit = func(folds []*Fold) {
		for _, fold := range folds {
			f.shown = append(f.shown, fold)
			if fold.open {
				visit(fold.Below)
			}
		}
	}
	visit(f.tops)
	f.window.content = f.shown
}

// Update moves and folds.
func (f *Folds) Update(msg tea.Msg) {
	switch pressed, _ := msg.(tea.KeyMsg); {
	case len(f.inView) == 0:
	case key.Matches(pressed, FoldKeys.All):
		f.openAll(slices.ContainsFunc(f.all, func(fold *Fold) bool { return !fold.open }))
		f.window.block, f.window.line, f.row, f.touched = 0, 0, 0, true
	case key.Matches(pressed, FoldKeys.Unfold):
		f.unfold()
	case key.Matches(pressed, FoldKeys.Fold):
		f.fold()
	default:
		distance := distanceOf(msg, f.window.height)
		f.row += distance
		if f.row < 0 || f.row >= len(f.inView) {
			f.window.Update(msg)
		}
	}
	f.refresh()
}

// AtTop reports whether the cursor is on the first line.
func (f *Folds) AtTop() bool { return f.row == 0 && f.window.block == 0 && f.window.line == 0 }

func (f *Folds) openAll(open bool) {
	for _, fold := range f.all {
		fold.open = open
	}
	f.list()
}

// unfold opens the first closed fold from the cursor on.
func (f *Folds) unfold() {
	for row := f.row; row < len(f.inView); row++ {
		if fold := f.shown[f.inView[row]]; len(fold.Below) > 0 && !fold.open {
			fold.open, f.row, f.touched = true, row, true
			f.list()
			return
		}
	}
}

// fold closes the fold that the cursor is on or in.
func (f *Folds) fold() {
	current := f.inView[f.row]
	for at, depth := current, f.shown[current].depth+1; at >= 0; at-- {
		fold := f.shown[at]
		if fold.depth < depth && fold.open && len(fold.Below) > 0 {
			fold.open, f.touched = false, true
			f.list()
			f.window.block, f.window.line = min(f.window.block, at), 0
			f.refresh()
			f.row = slices.Index(f.inView, at)
			return
		}
		depth = min(depth, fold.depth)
	}
}

// refresh works out what is in the window, and keeps the cursor there.
func (f *Folds) refresh() (lines []string) {
	lines, f.inView = f.window.inView()
	f.row = max(min(f.row, len(f.inView)-1), 0)
	return lines
}

// Reminders returns those of the paragraphs that the last View did not show whole.
func (f *Folds) Reminders() (reminders []string) {
	for _, fold := range f.reminding {
		linesInView := len(lists.Filter(f.inView, func(at int) bool { return f.shown[at] == fold }))
		if linesInView < len(fold.lines(f.window.width)) {
			reminders = append(reminders, fold.Reminder)
		}
	}
	return reminders
}

// View draws the page.
func (f *Folds) View(width, height int) []string {
	f.window.width, f.window.height = width-2, height
	if size := [2]int{width, height}; f.fitted != size && !f.touched {
		f.fitted = size
		f.openWhatFits(width-2, height)
	}
	lines := style.Hang(" ", f.refresh())
	if len(f.inView) > 0 && !f.Blurred {
		lines[f.row] = style.Accent.Paint(">") + lines[f.row][1:]
	}
	return style.Fill(lines, height)
}
