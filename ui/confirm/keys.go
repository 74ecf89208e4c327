package confirm

import (
	"github.com/charmbracelet/bubbles/key"

	"unmoor/ui/screen"
	"unmoor/ui/widget"
)

// Keys are the confirm screen's keys. None of them types a character.
var Keys = struct{ Confirm, Scroll, Detach, Save, Copy key.Binding }{
	Confirm: screen.Bind("enter", "go ahead, once the name is typed", "enter"),
	Scroll:  screen.Bind("↑↓", "move; also pgup, pgdn, home and end", "up", "down", "pgup", "pgdown", "home", "end"),
	Detach:  screen.Bind("ctrl+t", "detach from subnets that stay, or not", "ctrl+t"),
	Save:    screen.Bind("ctrl+s", "save the plan to a file", "ctrl+s"),
	Copy:    screen.Bind("ctrl+y", "copy the commands", "ctrl+y"),
}

var keyHelp = screen.Group("Confirm", Keys)

// Help implements screen.Screen.
func (m *Model) Help() []screen.KeyGroup {
	return []screen.KeyGroup{keyHelp, widget.FoldHelp}
}

func (m *Model) hints() []key.Binding {
	switch {
	case m.saving:
		return []key.Binding{screen.Hint(Keys.Confirm, "save"), screen.Hint(screen.Keys.Back, "cancel")}
	case m.review == nil:
		return []key.Binding{screen.Keys.Back}
	}
	var hints []key.Binding
	if m.named() {
		hints = append(hints, screen.Hint(Keys.Confirm, m.verb()))
	}
	hints = append(hints, screen.Keys.Back)
	switch {
	case m.detach:
		hints = append(hints, screen.Hint(Keys.Detach, "do not detach"))
	case m.review.detachHelps:
		hints = append(hints, screen.Hint(Keys.Detach, "detach"))
	}
	hints = append(hints, screen.Hint(Keys.Scroll, "move"), widget.FoldKeys.Unfold, screen.Hint(widget.FoldKeys.All, "unfold all"))
	if m.review.savable() {
		hints = append(hints, screen.Hint(Keys.Save, "save plan"))
	}
	if len(m.review.commands) > 0 {
		hints = append(hints, screen.Hint(Keys.Copy, "copy commands"))
	}
	return hints
}
