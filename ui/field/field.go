// Package field is a line that the user types in.
package field

import (
	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/ui/look"
	"unmoor/ui/text"
)

// Model is a text field.
type Model struct{ input textinput.Model }

// New returns a field that holds value.
func New(value string) Model {
	input := textinput.New()
	input.KeyMap.Paste.SetEnabled(false) // the terminal's own paste works, and runs no program
	input.Cursor.SetMode(cursor.CursorStatic)
	input.Focus()
	input.SetValue(value)
	return Model{input}
}

// Value is what has been typed.
func (m *Model) Value() string { return m.input.Value() }

// Update edits the text.
func (m *Model) Update(msg tea.KeyMsg) { m.input, _ = m.input.Update(msg) }

// View draws the text with its cursor, shifted so that the cursor lies within width.
func (m *Model) View(style look.Style, width int) string {
	runes, at := []rune(m.Value()+" "), m.input.Position()
	before := runes[:at]
	for len(before) > 0 && look.Width(text.Safe(string(before))) > width-2 {
		before = before[1:]
	}
	caret := look.Style{Style: look.Plain.Reverse(true)}
	return look.Cut(style.Paint(string(before))+caret.Paint(string(runes[at]))+style.Paint(string(runes[at+1:])), width)
}
