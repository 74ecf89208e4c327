package summary

import (
	"github.com/charmbracelet/bubbles/key"

	"unmoor/ui/screen"
	"unmoor/ui/widget"
)

// Keys are the summary's keys.
var Keys = struct{ Leave, Retry, Restore, Copy key.Binding }{
	Leave:   screen.Bind("enter", "go back to what is left", "enter"),
	Retry:   screen.Bind("r", "retry what was left undone", "r"),
	Restore: screen.Bind("u", "restore what can return; asks first", "u"),
	Copy:    screen.Bind("y", "copy the commands", "y"),
}

var keyHelp = screen.Group("Summary", Keys)

// Help implements screen.Screen.
func (m *Model) Help() []screen.KeyGroup {
	return []screen.KeyGroup{keyHelp, screen.OutcomeLegend, widget.FoldHelp, widget.MoveHelp}
}

func (m *Model) hints() []key.Binding {
	if m.content == nil {
		return nil
	}
	hints := []key.Binding{screen.Hint(Keys.Leave, "continue")}
	if len(m.content.retries) > 0 {
		hints = append(hints, screen.Hint(Keys.Retry, "retry"))
	}
	if m.content.restorable {
		hints = append(hints, screen.Hint(Keys.Restore, "restore…"))
	}
	if len(m.content.commands) > 0 {
		hints = append(hints, screen.Hint(Keys.Copy, "copy commands"))
	}
	return append(hints, widget.FoldKeys.Unfold, screen.Hint(widget.FoldKeys.All, "unfold all"))
}
