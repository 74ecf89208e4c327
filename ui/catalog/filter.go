package catalog

import (
	"slices"
	"strings"

	"unmoor/deleter/plan"
	"unmoor/ui/status"
)

// Filter shows only the resources that match the query, with what lies above them. The cursor goes to a match.
func (m *Rows) Filter(query string) {
	if query == m.query {
		return
	}
	node := m.Current()
	m.query, m.picked = query, nil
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

// counts has the words of the counts above the tree.
var counts = map[string]status.Status{"owned": status.Free, "likely": status.Likely, "data": status.Data, "kept": status.Kept, "held": status.Held}

// CountNamed reads a query that begins with one of those words, and has only terms with a field after that.
// Such a word means what is counted under it, and not whatever has it in its name. Of any other query, rest is all.
func CountNamed(query string) (counted status.Status, rest string, found bool) {
	words := strings.Fields(strings.ToLower(query))
	if len(words) == 0 || len(words) > 1 && !strings.Contains(words[1], "=") {
		return "", query, false
	}
	if counted, found = counts[words[0]]; !found {
		return "", query, false
	}
	return counted, strings.Join(words[1:], " "), true
}

// Filtered reports whether there is a filter.
func (m *Rows) Filtered() bool { return m.matches != nil }

// AsksForHeld reports whether the filter begins with the word "held".
func (m *Rows) AsksForHeld() bool { return m.asksForHeld }

func (m *Rows) search() {
	counted, rest, byCount := CountNamed(m.query)
	m.matches, m.matchCount, m.asksForHeld = nil, len(m.catalog.Entries), counted == status.Held
	if strings.TrimSpace(m.query) == "" {
		return
	}
	filter, findsHeld := plan.ParseFilter(rest), m.held != nil && (m.asksForHeld || !m.forecast)
	m.matches = make([]bool, len(m.catalog.texts))
	for i := range m.matches {
		held := findsHeld && m.held[i]
		inCount := !byCount || m.catalog.Entries[i].Counted == counted || held && m.asksForHeld
		m.matches[i] = inCount && filter.Matches(&m.catalog.texts[i], held)
		if !m.matches[i] {
			m.matchCount--
		}
	}
	for _, entry := range m.picked {
		if !m.matches[entry] {
			m.matches[entry] = true
			m.matchCount++
		}
	}
}

// PickedBy returns the entries that --only can pick with the selector.
func (c *Catalog) PickedBy(selector plan.Selector) (entries []int) {
	for id := range (plan.Criteria{Only: []plan.Selector{selector}, Data: true, Likely: true}).Select(c.Snapshot).Delete {
		entries = append(entries, c.index[id])
	}
	return entries
}

// SetPicked lets the answer of PickedBy pass the filter too, until the query changes. It reports whether that shows more.
func (m *Rows) SetPicked(entries []int) bool {
	m.picked = entries
	return slices.ContainsFunc(entries, func(entry int) bool { return !m.Matches(entry) }) && m.searchAgain()
}

// HeldBy says for each entry whether the plan holds it. It is nil if the plan holds nothing.
func (c *Catalog) HeldBy(p *plan.Plan) (held []bool) {
	if len(p.Held) > 0 {
		held = make([]bool, len(c.Entries))
	}
	for _, hold := range p.Held {
		held[c.index[hold.Resource.ID]] = true
	}
	return held
}

// SetHeld takes the answer of HeldBy, so that the filter can find what is held. A forecast is found only by asking for it.
func (m *Rows) SetHeld(held []bool, forecast bool) {
	changed := !slices.Equal(held, m.held) || held != nil && forecast != m.forecast
	if m.held, m.forecast = held, forecast; changed {
		m.searchAgain()
	}
}

// searchAgain reports whether the matches have changed. The cursor stays with its row, or else goes to the first match.
func (m *Rows) searchAgain() bool {
	before, node := m.matches, m.Current()
	m.search()
	if slices.Equal(before, m.matches) {
		return false
	}
	m.refresh()
	m.Reveal(node)
	if node == None {
		m.Cursor.Place(slices.IndexFunc(m.rows, m.nodeMatches), len(m.rows))
	}
	return true
}

// refresh applies the filter to a layout that may be new.
func (m *Rows) refresh() {
	if nodes := m.Layout().Nodes; m.matches != nil {
		m.filterFolds, m.leadsToMatch = make([]bool, len(nodes)), make([]bool, len(nodes))
		for i := len(nodes) - 1; i >= 0; i-- {
			n := &nodes[i]
			m.leadsToMatch[i] = m.leadsToMatch[i] || m.nodeMatches(i)
			if m.leadsToMatch[i] && n.Parent != None {
				m.leadsToMatch[n.Parent] = true
			}
		}
	}
	m.listRows()
}
