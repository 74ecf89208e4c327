package confirm

import (
	"github.com/charmbracelet/bubbles/key"

	"unmoor/ui/choice"
	"unmoor/ui/screen"
	"unmoor/ui/widget"
)

// Keys are the confirm screen's keys. None of them types a character.
var Keys = struct{ Confirm, Scroll, Choose, Save, Copy key.Binding }{
	Confirm: screen.Bind("enter", "go ahead, once the name is typed", "enter"),
	Scroll:  screen.Bind("↑↓", "move; also pgup, pgdn, home and end", "up", "down", "pgup", "pgdown", "home", "end"),
	Choose:  screen.Bind("←→", "change the choice at the cursor", "left", "right"),
	Save:    screen.Bind("ctrl+s", "save the plan to a file", "ctrl+s"),
	Copy:    screen.Bind("ctrl+y", "copy the commands", "ctrl+y"),
}

var keyHelp = screen.Group("Confirm", Keys)

// Help implements screen.Screen.
func (m *Model) Help() []screen.KeyGroup {
	shortcuts, meanings := screen.KeyGroup{Title: "Shortcuts"}, screen.KeyGroup{Title: "Choices"}
	for _, q := range choice.Questions {
		shortcuts.Bindings, meanings.Bindings = append(shortcuts.Bindings, q.Key), append(meanings.Bindings, screen.Bind(q.Label, q.Meaning))
	}
	return []screen.KeyGroup{keyHelp, meanings, screen.OutcomeLegend, widget.FoldHelp, shortcuts}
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
		hints = append(hints, screen.Hint(Keys.Confirm, m.review.verb()))
	}
	hints = append(hints, screen.Keys.Back)
	sideways := widget.FoldKeys.Unfold
	if m.choices.focus != nil {
		sideways = screen.Hint(Keys.Choose, "choose")
	}
	hints = append(hints, screen.Hint(Keys.Scroll, "move"), sideways, screen.Hint(widget.FoldKeys.All, "unfold all"))
	if m.review.deletes() {
		hints = append(hints, screen.Hint(Keys.Save, "save plan"))
	}
	if len(m.review.commands) > 0 {
		hints = append(hints, screen.Hint(Keys.Copy, "copy commands"))
	}
	return hints
}
