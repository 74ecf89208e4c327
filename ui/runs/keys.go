package runs

import (
	"github.com/charmbracelet/bubbles/key"

	"unmoor/ui/screen"
	"unmoor/ui/widget"
)

// Keys are the keys of the list and of a run.
var Keys = struct{ Open, Restore key.Binding }{
	Open:    screen.Bind("enter", "open the run", "enter", "right", "l"),
	Restore: screen.Bind("r", "in a run: restore the marked rows, or else all; asks first", "r"),
}

var keyHelp = screen.Group("Runs", Keys)

// Help implements screen.Screen.
func (m *Model) Help() []screen.KeyGroup {
	return []screen.KeyGroup{keyHelp, screen.StateLegend, widget.MoveHelp, widget.FilterHelp}
}

// Help implements screen.Screen.
func (m *runScreen) Help() []screen.KeyGroup {
	return []screen.KeyGroup{keyHelp, widget.MarkHelp, screen.StateLegend, widget.MoveHelp, widget.FilterHelp}
}
