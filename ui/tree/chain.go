package tree

import (
	"slices"

	"unmoor/ui/catalog"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

// nextBlocker returns the next link towards what keeps an entry from going, or catalog.None.
func (m details) nextBlocker(entry int) int {
	if hold := m.hold(entry); hold != nil {
		if hold.By == nil {
			return catalog.None
		}
		return m.catalog.Index(hold.By.ID)
	}
	next, most := catalog.None, -1
	for _, blocker := range m.catalog.Entries[entry].Blockers {
		if weight := m.severity(blocker); weight > most {
			next, most = blocker, weight
		}
	}
	return next
}

// severity ranks blockers: what cannot go, then what is not marked, then the longer chain.
func (m details) severity(entry int) int {
	e := &m.catalog.Entries[entry]
	weight := min(len(e.Blockers), 1)
	switch {
	case m.marks.Has(entry):
		return weight
	case e.ByDefault:
		return weight + 2
	}
	return weight + 4
}

// chain follows nextBlocker from first to the root cause, and stops short of a cycle.
func (m details) chain(origin, first int) []int {
	links := []int{origin}
	for next := first; next != catalog.None && !slices.Contains(links, next); next = m.nextBlocker(next) {
		links = append(links, next)
	}
	return links[1:]
}

// addBlockers gives the most severe blocker with its whole chain, and then the others.
func (m details) addBlockers(blocks *widget.Blocks, entry, limit int) {
	blockers, first := m.catalog.Entries[entry].Blockers, m.nextBlocker(entry)
	if first == catalog.None && len(blockers) == 0 {
		blocks.Text(style.Dim, "Nothing blocks it")
		return
	}
	blocks.Text(style.Strong, "Blocked by")
	for depth, link := range m.chain(entry, first) {
		indent := "  "
		if depth > 0 {
			indent = style.Spaces(2*min(depth, 6)) + style.Dim.Paint("└ ")
		}
		m.addLink(blocks, indent, link)
	}
	listed := min(len(blockers), limit)
	for _, blocker := range blockers[:listed] {
		if blocker != first {
			m.addLink(blocks, "  ", blocker)
		}
	}
	if slices.Contains(blockers[listed:], first) {
		listed++
	}
	addRest(blocks, len(blockers)-listed)
}

func (m details) addBlocked(blocks *widget.Blocks, entry, limit int) {
	blocked := m.catalog.Snapshot.Blocks(m.catalog.Entries[entry].ID)
	if len(blocked) > 0 {
		addTitle(blocks, "Blocks")
	}
	for _, r := range blocked[:min(len(blocked), limit)] {
		m.addLink(blocks, "  ", m.catalog.Index(r.ID))
	}
	addRest(blocks, len(blocked)-limit)
}

func addRest(blocks *widget.Blocks, rest int) {
	if rest > 0 {
		blocks.Hanging("  ", style.Dim, "and "+text.Number(rest)+" more")
	}
}

func (m details) addLink(blocks *widget.Blocks, indent string, entry int) {
	const widest = 100
	*blocks = append(*blocks, func(width int) []string {
		width = min(width, widest)
		status := m.state(entry)
		return []string{style.Spread(indent+m.link(entry, width-style.Width(indent+status)-2), status, width)}
	})
}

func (m details) link(entry, width int) string {
	e := m.catalog.Entries[entry]
	kind := style.Dim.Paint(e.Kind.Label + " ")
	return kind + style.Abbreviate(e.DisplayName(), m.catalog.Snapshot.Cluster.Name, max(width-style.Width(kind), 8))
}
