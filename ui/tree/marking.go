package tree

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"unmoor/inventory"
	"unmoor/ui/catalog"
	"unmoor/ui/status"
	"unmoor/ui/style"
	"unmoor/ui/text"
)

func (m *Model) toggle() tea.Cmd {
	switch n := m.node(); {
	case m.anchor != catalog.None:
		first, last := m.span()
		end := last + 1
		if m.rows.Folded(last) {
			end = m.rows.Layout().Nodes[last].End
		}
		m.anchor = catalog.None
		return m.toggleAll(m.rows.Matching(first, end), true)
	case n.Title != "":
		return m.toggleAll(m.rows.Matching(m.rows.Current(), n.End), m.narrowedTo(n))
	case m.marks.Has(n.Entry):
		m.marks.Unmark(n.Entry)
	case m.refuses(n.Entry):
		return nil
	default:
		m.markByHand(n.Entry)
	}
	return m.marksChanged()
}

// narrowedTo reports whether picking a heading is specific enough to mark data.
func (m *Model) narrowedTo(heading catalog.Node) bool {
	return m.rows.Filtered() || heading.Role == inventory.RoleData || m.rows.Arrangement() == catalog.ByKind
}

// unmarkKept takes the marks off the volumes that the user chose to keep on Confirm.
func (m *Model) unmarkKept(volumes []*inventory.Resource) tea.Cmd {
	for _, volume := range volumes {
		if entry := m.catalog.Index(volume.ID); entry != catalog.None {
			m.marks.Unmark(entry)
		}
	}
	m.host.Say(style.Plain, "Unmarked "+text.Count(len(volumes), "volume")+", as you chose")
	return m.marksChanged()
}

// refuses reports whether the entry can never be marked, and tells the user why.
func (m *Model) refuses(entry int) bool {
	e := m.catalog.Entries[entry]
	if !e.Verdict.Deletable() {
		m.host.Say(style.Warning, "Not marked: it is "+e.Verdict.String()+" ("+e.Evidence.String()+")")
	}
	return !e.Verdict.Deletable()
}

func (m *Model) markByHand(entry int) {
	e, before := m.catalog.Entries[entry], m.marks.Count()
	m.marks.MarkByHand(entry)
	notice, textStyle := "Marked", style.Warning
	if parts := m.marks.Count() - before - 1; parts > 0 {
		notice += " with " + text.Count(parts, "part")
	}
	switch {
	case e.Status == status.Protected:
		m.host.Say(textStyle, notice+", but it will be held. It is protected: "+e.Protection.String())
		return
	case e.Data: // kept or not, since this is the graver warning
		notice, textStyle = notice+". This is data, which cannot return without a snapshot", style.Danger
	case e.Status == status.Kept:
		notice += ". You told an earlier run to keep it"
	case e.Status == status.Likely:
		notice += ". It is not proven to be the cluster's"
	default:
		textStyle = style.Plain
	}
	goesAlone := e.RunBy == "" || e.Separable || e.Kind.IsServiceOrPool()
	if blockers := len(m.marks.Blockers(entry)); blockers > 0 && goesAlone {
		notice, textStyle = notice+". Press b to also mark what blocks it: "+text.Count(blockers, "owned resource"), style.Accent
	}
	m.host.Say(textStyle, notice)
}

func (m *Model) markBlockers() tea.Cmd {
	entry, ok := m.resource()
	if !ok || m.refuses(entry) {
		return nil
	}
	before := m.marks.Count()
	m.marks.MarkByHand(entry)
	m.marks.Mark(m.marks.Blockers(entry))
	if added := m.marks.Count() - before; added > 0 {
		m.host.Say(style.Plain, "Marked "+text.Count(added, "more resource"))
	} else {
		m.host.Say(style.Plain, "Nothing more to mark: b skips data, and what is not owned")
	}
	return m.marksChanged()
}

// toggleAll marks what it may of the entries or, if there is none left to mark, unmarks them all.
// Data is marked only where the user has narrowed the entries down so far that nothing else among them could be.
func (m *Model) toggleAll(entries []int, narrowed bool) tea.Cmd {
	before := m.marks.Count()
	var data []int
	if narrowed && !slices.ContainsFunc(entries, func(entry int) bool { return m.catalog.Entries[entry].ByDefault }) {
		data = slices.DeleteFunc(m.catalog.OwnData(entries), m.marks.Has)
	}
	switch {
	case len(data) > 0:
		for _, entry := range data {
			m.marks.MarkByHand(entry)
		}
	case m.marks.CanMark(entries):
		m.marks.Mark(entries)
	default:
		m.marks.Unmark(entries...)
	}
	switch added := m.marks.Count() - before; {
	case len(data) > 0:
		m.host.Say(style.Danger, "Marked "+text.Number(added)+". This is data, which cannot return without a snapshot"+m.leftOut(entries))
	case added < 0:
		m.host.Say(style.Plain, "Unmarked "+text.Number(-added))
	case added > 0:
		m.host.Say(style.Plain, "Marked "+text.Number(added)+m.leftOut(entries))
	default:
		m.host.Say(style.Warning, "Nothing marked"+m.leftOut(entries))
	}
	return m.marksChanged()
}

// leftOut says why some of the entries are not marked, as a further sentence.
func (m *Model) leftOut(entries []int) string {
	unmarked := func(entry int) bool { return !m.marks.Has(entry) }
	switch {
	case slices.ContainsFunc(m.catalog.OwnData(entries), unmarked):
		return ". Data is left out; /data shows it"
	case slices.ContainsFunc(entries, func(entry int) bool { return unmarked(entry) && m.catalog.Entries[entry].Verdict.Deletable() }):
		return ". Mark likely and kept rows one by one"
	case slices.ContainsFunc(entries, unmarked):
		return ". What is shared or foreign always stays"
	}
	return ""
}

func (m *Model) toggleRange() {
	if m.anchor == catalog.None {
		m.anchor = m.rows.Current()
	} else {
		m.anchor = catalog.None
	}
}

// span returns the first and the last node of the range.
func (m *Model) span() (first, last int) {
	return min(m.anchor, m.rows.Current()), max(m.anchor, m.rows.Current())
}
