// Package filter is the line that narrows a list as the user types.
package filter

import (
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/ui/field"
	"unmoor/ui/look"
	"unmoor/ui/screen"
)

// KeyMap holds the filter's keys.
type KeyMap struct{ Open, Keep, Clear key.Binding }

// Keys are the bindings.
var Keys = KeyMap{
	Open:  screen.Bind("/", "filter", "/"),
	Keep:  screen.Bind("enter", "keep the filter", "enter"),
	Clear: screen.Bind("esc", "clear the filter", "esc"),
}

// Group lists the bindings for the help.
func (k KeyMap) Group() screen.KeyGroup {
	return screen.KeyGroup{Title: "Filter", Bindings: []key.Binding{k.Open, k.Keep, k.Clear}}
}

// Model is a filter line.
type Model struct {
	field   field.Model
	example string
	typing  bool
}

// New returns an empty filter, which shows example until something is typed.
func New(example string) Model { return Model{field: field.New(""), example: example} }

// Query is what has been typed.
func (m *Model) Query() string { return m.field.Value() }

// Typing reports whether the filter has the keyboard.
func (m *Model) Typing() bool { return m.typing }

// Clear empties the filter.
func (m *Model) Clear() { *m = New(m.example) }

// Update reports whether it took the key. It leaves the list the keys that move up and down.
func (m *Model) Update(msg tea.KeyMsg) bool {
	switch {
	case key.Matches(msg, Keys.Clear) && (m.typing || m.Query() != ""):
		m.Clear()
	case !m.typing:
		m.typing = key.Matches(msg, Keys.Open)
		return m.typing
	case key.Matches(msg, Keys.Keep):
		m.typing = false
	case msg.Type == tea.KeyUp || msg.Type == tea.KeyDown || msg.Type == tea.KeyPgUp || msg.Type == tea.KeyPgDown:
		return false
	default:
		m.field.Update(msg)
	}
	return true
}

// Hints are the footer's hints while the filter has the keyboard.
func (m *Model) Hints() []key.Binding { return []key.Binding{Keys.Keep, Keys.Clear} }

// View draws the filter with a painted note at its right, or no line if it is not in use.
func (m *Model) View(note string, width int) []string {
	query := look.Strong.Paint(m.Query())
	switch {
	case m.typing && m.Query() == "":
		query, note = m.field.View(look.Strong, width)+look.Dim.Paint(m.example), ""
	case m.typing:
		query = m.field.View(look.Strong, width-look.Width(note)-5)
	case m.Query() == "":
		return nil
	}
	return []string{look.Spread(look.Accent.Paint(" / ")+query, note, width-1)}
}
