package widget

import (
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/ui/screen"
	"unmoor/ui/style"
)

// FilterKeys are the filter's keys.
var FilterKeys = struct{ Open, Keep, Clear key.Binding }{
	Open:  screen.Bind("/", "filter", "/"),
	Keep:  screen.Bind("enter", "keep the filter", "enter"),
	Clear: screen.Bind("esc", "clear the filter", "esc"),
}

// FilterHelp lists FilterKeys for the help.
var FilterHelp = screen.Group("Filter", FilterKeys)

// Filter is a filter line.
type Filter struct {
	field   Field
	example string
	typing  bool
}

// NewFilter returns an empty filter, which shows example until something is typed.
func NewFilter(example string) Filter { return Filter{field: NewField(""), example: example} }

// Query is what has been typed.
func (m *Filter) Query() string { return m.field.Value() }

// Typing reports whether the filter has the keyboard.
func (m *Filter) Typing() bool { return m.typing }

// Clear empties the filter.
func (m *Filter) Clear() { *m = NewFilter(m.example) }

// Update reports whether it took the key. It leaves the list the keys that move up and down.
func (m *Filter) Update(msg tea.KeyMsg) bool {
	switch {
	case key.Matches(msg, FilterKeys.Clear) && (m.typing || m.Query() != ""):
		m.Clear()
	case !m.typing:
		m.typing = key.Matches(msg, FilterKeys.Open)
		return m.typing
	case key.Matches(msg, FilterKeys.Keep):
		m.typing = false
	case msg.Type == tea.KeyUp || msg.Type == tea.KeyDown || msg.Type == tea.KeyPgUp || msg.Type == tea.KeyPgDown:
		return false
	default:
		m.field.Update(msg)
	}
	return true
}

// Hints are the footer's hints while the filter has the keyboard.
func (m *Filter) Hints() []key.Binding { return []key.Binding{FilterKeys.Keep, FilterKeys.Clear} }

// EscapeHint is the footer's hint for esc, which clears the filter before it goes back.
func (m *Filter) EscapeHint() key.Binding {
	if m.Query() != "" {
		return FilterKeys.Clear
	}
	return screen.Keys.Back
}

// View draws the filter with a painted note at its right, or no line if it is not in use.
func (m *Filter) View(note string, width int) []string {
	query := style.Strong.Paint(m.Query())
	switch {
	case m.typing && m.Query() == "":
		query, note = m.field.View(style.Strong, width)+style.Dim.Paint(m.example), ""
	case m.typing:
		query = m.field.View(style.Strong, width-style.Width(note)-5)
	case m.Query() == "":
		return nil
	}
	return []string{style.Spread(style.Accent.Paint(" / ")+query, note, width-1)}
}
