package fold

import (
	"slices"

	"unmoor/ui/catalog"
)

// Filter shows only the resources that match the query, with what lies above them. The cursor goes to a match.
func (m *Model) Filter(query string) {
	if query == m.query {
		return
	}
	node := m.Current()
	m.query = query
	m.search()
	m.refresh()
	if m.matches != nil && (node == catalog.None || !m.nodeMatches(node)) {
		m.Cursor.Place(slices.IndexFunc(m.rows, m.nodeMatches), len(m.rows))
		return
	}
	m.Reveal(node)
}

// Matches reports whether the entry passes the filter.
func (m *Model) Matches(entry int) bool { return m.matches == nil || m.matches[entry] }

// MatchCount is the number of entries that pass the filter.
func (m *Model) MatchCount() int { return m.matchCount }

// Matching returns the entries that pass the filter among the nodes from first to before end.
func (m *Model) Matching(first, end int) []int {
	entries, nodes := make([]int, 0, end-first), m.Layout().Nodes
	for i := first; i < end; i++ {
		if entry := nodes[i].Entry; entry != catalog.None && m.Matches(entry) {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (m *Model) nodeMatches(node int) bool {
	entry := m.Layout().Nodes[node].Entry
	return entry != catalog.None && m.Matches(entry)
}

func (m *Model) search() {
	m.matches, m.matchCount = m.catalog.Search(m.query), len(m.catalog.Entries)
	for _, matches := range m.matches {
		if !matches {
			m.matchCount--
		}
	}
}

// refresh applies the filter to a layout that may be new.
func (m *Model) refresh() {
	if nodes := m.Layout().Nodes; m.matches != nil {
		m.filterFolds, m.leads = make([]bool, len(nodes)), make([]bool, len(nodes))
		for i := len(nodes) - 1; i >= 0; i-- {
			n := &nodes[i]
			m.leads[i] = m.leads[i] || n.Entry != catalog.None && m.matches[n.Entry]
			if m.leads[i] && n.Parent != catalog.None {
				m.leads[n.Parent] = true
			}
		}
	}
	m.list()
}
