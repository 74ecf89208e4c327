package summary

import (
	"github.com/charmbracelet/bubbles/key"

	"unmoor/ui/screen"
	"unmoor/ui/widget"
)

// KeyMap holds the summary's keys.
type KeyMap struct{ Leave, Retry, Restore, Copy key.Binding }

// Keys are the bindings.
var Keys = KeyMap{
	Leave:   screen.Bind("enter", "go on to what is left", "enter"),
	Retry:   screen.Bind("r", "retry what was left undone", "r"),
	Restore: screen.Bind("u", "review and undo the run", "u"),
	Copy:    screen.Bind("y", "copy the commands", "y"),
}

// Group lists the bindings for the help.
func (k KeyMap) Group() screen.KeyGroup {
	return screen.KeyGroup{Title: "Summary", Bindings: []key.Binding{k.Leave, k.Retry, k.Restore, k.Copy}}
}

// Help implements screen.Screen.
func (m *Model) Help() []screen.KeyGroup {
	return []screen.KeyGroup{Keys.Group(), widget.FoldKeys.Group(), widget.MoveKeys.Group()}
}

func (m *Model) hints() []key.Binding {
	if m.digest == nil {
		return nil
	}
	hints := []key.Binding{screen.Hint(Keys.Leave, "continue")}
	if len(m.digest.retries) > 0 {
		hints = append(hints, screen.Hint(Keys.Retry, "retry"))
	}
	if m.digest.restorable {
		hints = append(hints, screen.Hint(Keys.Restore, "restore…"))
	}
	if len(m.digest.commands) > 0 {
		hints = append(hints, screen.Hint(Keys.Copy, "copy commands"))
	}
	return append(hints, widget.FoldKeys.Unfold, screen.Hint(widget.FoldKeys.All, "unfold all"))
}
