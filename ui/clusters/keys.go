package clusters

import (
	"github.com/charmbracelet/bubbles/key"

	"unmoor/ui/screen"
	"unmoor/ui/widget"
)

// KeyMap holds the picker's keys.
type KeyMap struct{ Open, Switch, Refresh, Problems, Demo key.Binding }

// Keys are the bindings.
var Keys = KeyMap{
	Open:     screen.Bind("enter", "open the cluster", "enter", "right", "l"),
	Switch:   screen.Bind("s", "switch subscription, project or profile", "s"),
	Refresh:  screen.Bind("r", "refresh", "r"),
	Problems: screen.Bind("!", "show the problems in full", "!"),
	Demo:     screen.Bind("d", "try the demo, if there are no credentials", "d"),
}

// Group lists the bindings for the help.
func (k KeyMap) Group() screen.KeyGroup {
	return screen.KeyGroup{Title: "Clusters", Bindings: []key.Binding{k.Open, k.Switch, k.Refresh, k.Problems, k.Demo}}
}

// Help implements screen.Screen.
func (m *Model) Help() []screen.KeyGroup {
	return []screen.KeyGroup{Keys.Group(), widget.MoveKeys.Group(), widget.FilterKeys.Group()}
}

func (m *Model) hints() []key.Binding {
	if m.filter.Typing() {
		return m.filter.Hints()
	}
	var hints []key.Binding
	if m.offersDemo() {
		hints = append(hints, screen.Hint(Keys.Demo, "demo"))
	}
	if len(m.found.rows) > 0 {
		hints = append(hints, screen.Hint(Keys.Open, "open"), widget.FilterKeys.Open)
	}
	if len(m.found.problems) > 0 {
		hints = append(hints, screen.Hint(Keys.Problems, "problems"))
	}
	return append(hints, screen.Hint(Keys.Switch, "switch account"), Keys.Refresh)
}
