package catalog

import (
	"slices"
)

// Filter shows only the resources that match the query, with what lies above them. The cursor goes to a match.
func (m *Rows) Filter(query string) {
	if query == m.query {
		return
	}
	node := m.Current()
	m.query = query
	m.search()
	m.refresh()
	if m.matches != nil && (node == None || !m.nodeMatches(node)) {
		m.Cursor.Place(slices.IndexFunc(m.rows, m.nodeMatches), len(m.rows))
		return
	}
	m.Reveal(node)
}

// Matches reports whether the entry passes the filter.
func (m *Rows) Matches(entry int) bool { return m.matches == nil || m.matches[entry] }

// MatchCount is the number of entries that pass the filter.
func (m *Rows) MatchCount() int { return m.matchCount }

// Matching returns the entries that pass the filter among the nodes from first to before end.
func (m *Rows) Matching(first, end int) []int {
	entries, nodes := make([]int, 0, end-first), m.Layout().Nodes
	for i := first; i < end; i++ {
		if entry := nodes[i].Entry; entry != None && m.Matches(entry) {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (m *Rows) nodeMatches(node int) bool {
	entry := m.Layout().Nodes[node].Entry
	return entry != None && m.Matches(entry)
}

func (m *Rows) search() {
	m.matches, m.matchCount = m.catalog.Search(m.query), len(m.catalog.Entries)
	for _, matches := range m.matches {
		if !matches {
			m.matchCount--
		}
	}
}

// refresh applies the filter to a layout that may be new.
func (m *Rows) refresh() {
	if nodes := m.Layout().Nodes; m.matches != nil {
		m.filterFolds, m.leads = make([]bool, len(nodes)), make([]bool, len(nodes))
		for i := len(nodes) - 1; i >= 0; i-- {
			n := &nodes[i]
			m.leads[i] = m.leads[i] || n.Entry != None && m.matches[n.Entry]
			if m.leads[i] && n.Parent != None {
				m.leads[n.Parent] = true
			}
		}
	}
	m.list()
}
