package tree

import (
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/inventory"
	"unmoor/ui/catalog"
	"unmoor/ui/style"
)

func (m *Model) arrange(a catalog.Arrangement) {
	m.anchor = catalog.None
	m.rows.Arrange(a)
	m.recount()
}

func (m *Model) foldOrClimb() {
	if node, n := m.rows.Current(), m.node(); n.End > node+1 && !m.rows.Folded(node) {
		m.anchor = catalog.None
		m.rows.Fold(true)
	} else {
		m.rows.Reveal(n.Parent)
	}
}

func (m *Model) jumpToBlocker() {
	entry, ok := m.resource()
	if !ok {
		return
	}
	switch next := m.details().nextBlocker(entry); {
	case next != catalog.None:
		m.trail = append(m.trail, m.catalog.Entries[entry].ID)
		m.jump(m.catalog.Entries[next].ID)
	case m.details().hold(entry) != nil:
		m.host.Say(style.Plain, "No other row blocks it: "+reason(m.details().hold(entry)))
	default:
		m.host.Say(style.Plain, "Nothing blocks it")
	}
}

func (m *Model) jumpBack() {
	if len(m.trail) == 0 {
		m.host.Say(style.Plain, "There is no jump to go back from")
		return
	}
	last := len(m.trail) - 1
	m.jump(m.trail[last])
	m.trail = m.trail[:last]
}

func (m *Model) jump(id inventory.ID) {
	if entry := m.catalog.Index(id); entry != catalog.None && !m.rows.Matches(entry) {
		m.filter.Clear()
		m.applyFilter() // an empty filter starts no work
		m.host.Say(style.Plain, "Cleared the filter, which hid it")
	}
	m.rows.Reveal(m.rows.Layout().Find(string(id)))
}

// updateMouse handles the mouse. A click on a row's arrow folds, and one on its box marks.
func (m *Model) updateMouse(msg tea.Msg) tea.Cmd {
	mouse, isMouse := msg.(tea.MouseMsg)
	if !isMouse || !m.rows.Cursor.Update(mouse) {
		return nil
	}
	switch x := mouse.X - indentWidth(m.node()); {
	case x >= 0 && x < arrowWidth:
		m.anchor = catalog.None
		m.rows.Fold(!m.rows.Folded(m.rows.Current()))
	case x >= arrowWidth && x < arrowWidth+boxWidth:
		return m.toggle()
	}
	return nil
}
