package clusters

import (
	"github.com/charmbracelet/bubbles/key"

	"unmoor/ui/screen"
	"unmoor/ui/widget"
)

// Keys are the overview's keys.
var Keys = struct{ Open, Delete, Expire, Copy, Browse, Sort, Reverse, Runs, Switch, Refresh, Problems key.Binding }{
	Open:     screen.Bind("enter", "open the cluster", "enter", "right", "l"),
	Delete:   screen.Bind("d", "delete the marked clusters, or else this one; asks first", "d"),
	Expire:   screen.Bind("e", "set or remove the expiry date", "e"),
	Copy:     screen.Bind("y", "copy its ID, or else its name", "y"),
	Browse:   screen.Bind("o", "open in the portal or console", "o"),
	Sort:     screen.Bind("S", "sort by the next column", "S"),
	Reverse:  screen.Bind("I", "invert the order", "I"),
	Runs:     screen.Bind("R", "show past runs, to restore", "R"),
	Switch:   screen.Bind("s", "switch subscription, project or profile", "s"),
	Refresh:  screen.Bind("r", "refresh", "r"),
	Problems: screen.Bind("!", "show what could not be read", "!"),
}

var keyHelp = screen.Group("Clusters", Keys)

var legend = screen.Legend(
	screen.Bind("active", "a machine is running"),
	screen.Bind("stopped", "no machine is running"),
	screen.Bind("leftovers", "no machine is left; the total also counts orphans"),
	screen.Words.Orphan, screen.Words.Protected, screen.Words.Kept, screen.Words.Likely, screen.Words.Data,
	screen.Bind("in 6d", "when it expires; a sweep may then delete it"),
	screen.Bind("at least, 2+", "opening the cluster may find more, such as roles"),
	screen.Bind("past machines", "on the bill, but gone; a plan leaves them out"),
	screen.Words.Billed, screen.Words.ListPrices, screen.Words.Partial, screen.Words.Unknown,
)

// Help implements screen.Screen.
func (m *Model) Help() []screen.KeyGroup {
	return []screen.KeyGroup{keyHelp, widget.MarkHelp, legend, widget.MoveHelp, widget.FilterHelp}
}

func (m *Model) hints() []key.Binding {
	if m.table.Filter.Typing() {
		return m.table.Filter.Hints()
	}
	var hints []key.Binding
	if m.offersDemo() {
		hints = append(hints, screen.Hint(Keys.Delete, "demo"))
	}
	if len(m.shown.problems) > 0 {
		hints = append(hints, screen.Hint(Keys.Problems, "problems"))
	}
	if len(m.table.Rows()) == 0 {
		return append(hints, screen.Hint(Keys.Switch, "switch account"), screen.Hint(Keys.Runs, "runs"), Keys.Refresh)
	}
	return append(hints,
		screen.Hint(Keys.Open, "open"), screen.Hint(widget.MarkKeys.Mark, "mark"), screen.DeleteHint(Keys.Delete, m.options.Engine.ReadOnly()),
		widget.FilterKeys.Open, screen.Hint(Keys.Sort, "sort"), screen.Hint(Keys.Runs, "runs"), screen.Hint(Keys.Expire, "expire…"),
		screen.Hint(widget.MarkKeys.All, "all"), screen.Hint(Keys.Switch, "switch account"), Keys.Refresh,
	)
}
