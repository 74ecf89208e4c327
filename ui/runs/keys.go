package runs

import (
	"github.com/charmbracelet/bubbles/key"

	"unmoor/ui/screen"
	"unmoor/ui/widget"
)

// KeyMap holds the keys of the list and of a run.
type KeyMap struct{ Open, Restore key.Binding }

// Keys are the bindings.
var Keys = KeyMap{
	Open:    screen.Bind("enter", "open the run", "enter", "right", "l"),
	Restore: screen.Bind("r", "in a run: review and restore the marked, or else all", "r"),
}

// Group lists the bindings for the help.
func (k KeyMap) Group() screen.KeyGroup {
	return screen.KeyGroup{Title: "Runs", Bindings: []key.Binding{k.Open, k.Restore}}
}

// Help implements screen.Screen.
func (m *Model) Help() []screen.KeyGroup {
	return []screen.KeyGroup{Keys.Group(), widget.MoveKeys.Group(), widget.FilterKeys.Group()}
}

// Help implements screen.Screen.
func (m *past) Help() []screen.KeyGroup {
	return []screen.KeyGroup{Keys.Group(), widget.MarkKeys.Group(), widget.MoveKeys.Group(), widget.FilterKeys.Group()}
}
