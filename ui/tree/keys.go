package tree

import (
	"github.com/charmbracelet/bubbles/key"

	"unmoor/ui/catalog"
	"unmoor/ui/screen"
	"unmoor/ui/status"
	"unmoor/ui/style"
	"unmoor/ui/widget"
)

// Keys are the tree's keys.
var Keys = struct {
	MarkBlockers, Range, Delete                          key.Binding
	Arrange, ArrangeBy, Fold, Unfold, FoldAll, UnfoldAll key.Binding
	Details, ToBlocker, JumpBack, Copy, Browse           key.Binding
	Rescan, Problems                                     key.Binding
}{
	MarkBlockers: screen.Bind("b", "mark it with its blockers", "b"),
	Range:        screen.Bind("v", "start or cancel a range", "v"),
	Delete:       screen.Bind("d", "delete the marked; asks first", "d"),
	Arrange:      screen.Bind("tab", "next arrangement", "tab"),
	ArrangeBy:    screen.Bind("1/2/3", "by place, kind or blockers", "1", "2", "3"),
	Fold:         screen.Bind("←/h", "fold, or go up a level", "left", "h"),
	Unfold:       screen.Bind("→/l", "unfold", "right", "l"),
	FoldAll:      screen.Bind("-", "fold all", "-"),
	UnfoldAll:    screen.Bind("=", "unfold all", "="),
	Details:      screen.Bind("enter", "details and the API object", "enter"),
	ToBlocker:    screen.Bind("]", "jump to its blocker", "]"),
	JumpBack:     screen.Bind("[", "jump back", "["),
	Copy:         screen.Bind("y", "copy the ID", "y"),
	Browse:       screen.Bind("o", "open in the portal or console", "o"),
	Rescan:       screen.Bind("r", "rescan", "r"),
	Problems:     screen.Bind("!", "show what could not be read", "!"),
}

var legend = screen.Legend(
	screen.Bind(style.Marked+style.PartlyMarked, "marked, partly marked"),
	screen.Bind(style.Unmarkable, "cannot be marked"),
	screen.Bind("owned", "proven to be the cluster's"),
	screen.Words.Likely, screen.Words.Data, screen.Words.Kept, screen.Words.Protected, screen.Words.Held, screen.Words.Stays,
	screen.Bind(string(status.Shared), "the cluster only uses it"),
	screen.Bind(string(status.Foreign), "someone else's"),
	screen.Bind("blocker", "what must be deleted first"),
	screen.Bind("€61", "a month, with the rows below"),
	screen.Words.Partial, screen.Words.Unknown, screen.Words.Billed, screen.Words.ListPrices,
)

var filterHelp = screen.Group(widget.FilterHelp.Title, widget.FilterKeys, screen.Bind("/data", "show only data; also kept, likely and owned"),
	screen.Bind("/held", "show what is held; with no marks, what would be if you deleted the cluster"))

// Help implements screen.Screen.
func (m *Model) Help() []screen.KeyGroup {
	k := Keys
	return []screen.KeyGroup{
		screen.Group(widget.MarkHelp.Title, widget.MarkKeys, k.MarkBlockers, k.Range, k.Delete), legend,
		{Title: "Resource", Bindings: []key.Binding{k.Details, k.ToBlocker, k.JumpBack, k.Copy, k.Browse}},
		{Title: "Tree", Bindings: []key.Binding{k.Arrange, k.ArrangeBy, k.Fold, k.Unfold, k.FoldAll, k.UnfoldAll, k.Rescan, k.Problems}},
		widget.MoveHelp, filterHelp,
	}
}

func (m *Model) hints() []key.Binding {
	switch {
	case m.filter.Typing():
		return m.filter.Hints()
	case m.anchor != catalog.None:
		return []key.Binding{screen.Bind("↑↓", "extend"), screen.Hint(widget.MarkKeys.Mark, "mark the range"), screen.Hint(screen.Keys.Back, "cancel")}
	case len(m.catalog.Entries) == 0:
		return []key.Binding{Keys.Rescan, screen.Keys.Back}
	case m.rows.Current() == catalog.None:
		return []key.Binding{widget.FilterKeys.Open, widget.FilterKeys.Clear}
	}
	hints := []key.Binding{screen.Hint(widget.MarkKeys.Mark, "mark")}
	if m.catalog.Counts[status.Free] > 0 {
		hints = append(hints, screen.Hint(widget.MarkKeys.All, "all"))
	}
	if m.marks.Count() > 0 && !m.scan.running && m.scan.err == nil {
		hints = append(hints, screen.DeleteHint(Keys.Delete, m.options.ReadOnly))
	}
	hints = append(hints, widget.FilterKeys.Open, screen.Hint(Keys.Arrange, "arrange"))
	if m.node().Entry != catalog.None {
		hints = append(hints, screen.Hint(Keys.Details, "details"))
		if len(m.catalog.Entries[m.node().Entry].Blockers) > 0 {
			hints = append(hints, screen.Hint(Keys.ToBlocker, "blocker"))
		}
		hints = append(hints, screen.Hint(Keys.Copy, "copy"), screen.Hint(Keys.Browse, "open"))
	}
	return append(hints, screen.Hint(Keys.Range, "range"), Keys.Rescan, m.filter.EscapeHint())
}
