package tree

import (
	"unmoor/ui/status"
	"unmoor/ui/style"
)

// state is statusWord for a resource whose box is not in view.
func (m details) state(entry int) string {
	switch {
	case m.marks.Has(entry) && m.hold(entry) == nil:
		return style.Accent.Paint("marked")
	case m.marks.Count() > 0 && m.statusWord(entry) == "":
		return style.Dim.Paint("not marked")
	}
	return m.statusWord(entry)
}

// statusOf says what sets an entry apart. A mark that cannot go is Held only if the plan counts it so, as the bar and Confirm do.
func (m details) statusOf(entry int) status.Status {
	switch {
	case m.hold(entry) == nil:
		return m.catalog.Entries[entry].Status
	case m.held != nil && m.held[entry]:
		return status.Held
	}
	return status.Stays
}

// statusWord is the painted status, or "" for an entry that is owned and free to go.
func (m details) statusWord(entry int) string {
	word := m.statusOf(entry)
	return word.Style().Paint(string(word))
}
