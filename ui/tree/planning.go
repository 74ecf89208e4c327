package tree

import (
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/deleter/plan"
	"unmoor/ui/catalog"
	"unmoor/ui/screen"
)

// markCounts counts the marks so that a row can be drawn without a walk through its branch.
type markCounts struct {
	before   []int32    // the marked nodes before each index
	hidden   int        // marks that the filter hides
	contents []contents // by node
}

func (m *Model) recount() {
	nodes := m.rows.Layout().Nodes
	m.markCounts.before, m.markCounts.hidden = append(m.markCounts.before[:0], 0), 0
	var marked int32
	for i := range nodes {
		if entry := nodes[i].Entry; entry != catalog.None && m.marks.Has(entry) {
			marked++
		}
		m.markCounts.before = append(m.markCounts.before, marked)
	}
	below := make([]contents, len(nodes))
	for i := len(nodes) - 1; i >= 0; i-- {
		switch entry := nodes[i].Entry; {
		case entry == catalog.None:
		case m.rows.Matches(entry):
			below[i] |= contentsOf(&m.catalog.Entries[entry], m.marks.Has(entry))
		case m.marks.Has(entry):
			m.markCounts.hidden++
		}
		if parent := nodes[i].Parent; parent != catalog.None {
			below[parent] |= below[i]
		}
	}
	m.markCounts.contents = below
}

func (m *Model) marksChanged() tea.Cmd {
	m.recount()
	return m.replan()
}

// replan works out which marks are held. One plan is made at a time, and never of a partial snapshot.
func (m *Model) replan() tea.Cmd {
	m.outdated = m.planning
	c := m.catalog
	if m.marks.Count() == 0 || c.Snapshot.Partial {
		m.takePlan(planned{plan: c.Whole, held: c.HeldByWhole, forecast: true})
		return nil
	}
	if m.planning {
		return nil
	}
	m.planning = true
	marked := m.marks.Clone()
	return screen.Work(m.ctx, func() planned {
		p := plan.New(c.Snapshot, marked.Selection())
		return planned{plan: p, held: c.HeldBy(p)}
	}, func(p planned) tea.Cmd {
		m.planning = false
		if m.outdated {
			return m.replan()
		}
		m.takePlan(p)
		return nil
	})
}

// planned is the plan of the marks, if there is one.
type planned struct {
	plan *plan.Plan
	held []bool // by entry; nil if nothing is
	// forecast says that nothing is marked, and the plan is that of deleting the whole cluster.
	forecast bool
}

// shownPlan leaves out a forecast, unless the filter asks for what is held.
func (m *Model) shownPlan() planned {
	if m.forecast && !m.rows.AsksForHeld() {
		return planned{}
	}
	return m.planned
}

// heldWord is what the bar and the pane call a hold.
func (p planned) heldWord() string {
	if p.forecast {
		return "would be held"
	}
	return "held"
}

func (m *Model) takePlan(p planned) {
	m.planned = p
	m.rows.SetHeld(p.held, p.forecast)
	m.recount()
}
