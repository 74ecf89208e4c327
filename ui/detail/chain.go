package detail

import (
	"slices"

	"unmoor/inventory"
	"unmoor/ui/catalog"
	"unmoor/ui/look"
	"unmoor/ui/pager"
	"unmoor/ui/text"
)

// NextBlocker returns the next link towards what keeps an entry from going, or catalog.None.
func (m Model) NextBlocker(entry int) int {
	if hold := m.Hold(entry); hold != nil {
		if hold.By == nil {
			return catalog.None
		}
		return m.catalog.Index(hold.By.ID)
	}
	next, most := catalog.None, -1
	for _, blocker := range m.catalog.Entries[entry].Blockers {
		if weight := m.obstinacy(blocker); weight > most {
			next, most = blocker, weight
		}
	}
	return next
}

// obstinacy ranks blockers: what cannot go, then what is not marked, then the longer chain.
func (m Model) obstinacy(entry int) int {
	e := &m.catalog.Entries[entry]
	weight := min(len(e.Blockers), 1)
	switch {
	case m.marks.Has(entry):
		return weight
	case e.Bulk:
		return weight + 2
	}
	return weight + 4
}

// chain follows NextBlocker from first to the root cause, and stops short of a cycle.
func (m Model) chain(origin, first int) []int {
	links := []int{origin}
	for next := first; next != catalog.None && !slices.Contains(links, next); next = m.NextBlocker(next) {
		links = append(links, next)
	}
	return links[1:]
}

// addBlockers gives the most obstinate blocker with its whole chain, and then the others.
func (m Model) addBlockers(blocks *pager.Blocks, entry, limit int) {
	blockers, first := m.catalog.Entries[entry].Blockers, m.NextBlocker(entry)
	if first == catalog.None && len(blockers) == 0 {
		blocks.Text(look.Dim, "Nothing blocks it")
		return
	}
	blocks.Text(look.Strong, "Blocked by")
	for depth, link := range m.chain(entry, first) {
		indent := "  "
		if depth > 0 {
			indent = look.Spaces(2*min(depth, 6)) + look.Dim.Paint("└ ")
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

func (m Model) addBlocked(blocks *pager.Blocks, entry, limit int) {
	blocked := m.catalog.Snapshot.Blocks(m.catalog.Entries[entry].ID)
	if len(blocked) > 0 {
		addTitle(blocks, "Blocks")
	}
	for _, r := range blocked[:min(len(blocked), limit)] {
		m.addLink(blocks, "  ", m.catalog.Index(r.ID))
	}
	addRest(blocks, len(blocked)-limit)
}

func addRest(blocks *pager.Blocks, rest int) {
	if rest > 0 {
		blocks.Hanging("  ", look.Dim, "and "+text.Number(rest)+" more")
	}
}

func (m Model) addLink(blocks *pager.Blocks, indent string, entry int) {
	const widest = 100
	*blocks = append(*blocks, func(width int) []string {
		width = min(width, widest)
		standing := m.state(entry)
		return []string{look.Spread(indent+m.link(entry, width-look.Width(indent+standing)-2), standing, width)}
	})
}

func (m Model) link(entry, width int) string {
	e := m.catalog.Entries[entry]
	kind := look.Dim.Paint(e.Kind.Label + " ")
	return kind + look.Abbreviate(e.Name, m.catalog.Snapshot.Cluster.Name, max(width-look.Width(kind), 8))
}

// state is Standing for a resource whose box is not in view.
func (m Model) state(entry int) string {
	switch {
	case m.marks.Has(entry) && m.Hold(entry) == nil:
		return look.Accent.Paint("marked")
	case m.marks.Count() > 0 && m.Standing(entry) == "":
		return look.Dim.Paint("not marked")
	}
	return m.Standing(entry)
}

// Standing is the painted word for what sets an entry apart from one that is owned and free to go, or "".
func (m Model) Standing(entry int) string {
	switch e := m.catalog.Entries[entry]; {
	case m.Hold(entry) != nil:
		return look.Warning.Paint("held")
	case !e.Verdict.Deletable():
		return look.Dim.Paint(e.Verdict.String())
	case e.Protection != nil:
		return look.Warning.Paint("protected")
	case e.Bulk:
		return ""
	case !e.Data:
		return look.Warning.Paint("likely")
	case e.Verdict == inventory.Likely:
		return look.Danger.Paint("likely data")
	}
	return look.Danger.Paint("data")
}
