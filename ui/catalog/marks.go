package catalog

import (
	"slices"

	"unmoor/deleter/plan"
	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/ui/status"
)

// Marks is the marked entries of a catalog. Nothing shared or foreign ever gets into it.
type Marks struct {
	catalog *Catalog
	marked  []bool
	count   int
}

// NewMarks returns a set without marks.
func NewMarks(c *Catalog) *Marks { return &Marks{catalog: c, marked: make([]bool, len(c.Entries))} }

// Has reports whether the entry is marked.
func (s *Marks) Has(entry int) bool { return s.marked[entry] }

// Count is the number of marks.
func (s *Marks) Count() int { return s.count }

// Clone returns a copy that a command can read while the user goes on marking.
func (s *Marks) Clone() *Marks { return &Marks{s.catalog, slices.Clone(s.marked), s.count} }

// MarkByHand marks one entry, which may be data, kept or only likely the cluster's, with its owned parts.
func (s *Marks) MarkByHand(entry int) {
	e := &s.catalog.Entries[entry]
	if !e.Verdict.Deletable() {
		return
	}
	s.set(entry, true)
	s.markParts(e)
}

// Mark marks those of the entries that are ByDefault, with their owned parts.
func (s *Marks) Mark(entries []int) {
	for _, entry := range entries {
		if e := &s.catalog.Entries[entry]; e.ByDefault {
			s.set(entry, true)
			s.markParts(e)
		}
	}
}

// IsOwnData reports whether the entry is data, proven to be the cluster's and not kept.
func (e *Entry) IsOwnData() bool { return e.Counted == status.Data && e.Verdict == inventory.Owned }

// OwnData returns those of the entries that are.
func (c *Catalog) OwnData(entries []int) []int {
	return lists.Filter(entries, func(entry int) bool { return c.Entries[entry].IsOwnData() })
}

// CanMark reports whether Mark would mark one of these entries.
func (s *Marks) CanMark(entries []int) bool {
	return slices.ContainsFunc(entries, func(entry int) bool { return !s.marked[entry] && s.catalog.Entries[entry].ByDefault })
}

// Unmark unmarks the entries with all of their parts.
func (s *Marks) Unmark(entries ...int) {
	for _, entry := range entries {
		s.set(entry, false)
		for _, part := range s.catalog.Entries[entry].Parts {
			s.set(part, false)
		}
	}
}

func (s *Marks) markParts(e *Entry) {
	for _, part := range e.Parts {
		if s.catalog.Entries[part].ByDefault {
			s.set(part, true)
		}
	}
}

func (s *Marks) set(entry int, marked bool) {
	switch was := s.marked[entry]; {
	case marked && !was:
		s.count++
	case was && !marked:
		s.count--
	}
	s.marked[entry] = marked
}

// Blockers returns the unmarked, owned resources that must go before the entry or its parts can, with their parts.
func (s *Marks) Blockers(entry int) []int {
	reached, seen := append(make([]int, 0, len(s.marked)), entry), make([]bool, len(s.marked))
	seen[entry] = true
	for i := 0; i < len(reached); i++ {
		e := &s.catalog.Entries[reached[i]]
		for _, related := range [][]int{e.Parts, e.Blockers} {
			for _, next := range related {
				if !seen[next] && (s.marked[next] || s.catalog.Entries[next].ByDefault) {
					seen[next], reached = true, append(reached, next)
				}
			}
		}
	}
	return slices.DeleteFunc(reached[1:], s.Has)
}

// Carry returns the marks in a later scan's catalog. It drops, and returns, those on a resource that
// is no longer what the user marked: another incarnation, a weaker verdict, data that was none, or kept since.
func (s *Marks) Carry(later *Catalog) (carried *Marks, dropped []*inventory.Resource) {
	carried = NewMarks(later)
	for i, marked := range s.marked {
		if !marked {
			continue
		}
		then := s.catalog.Entries[i]
		entry := later.Index(then.ID)
		if entry == None {
			continue
		}
		if now := later.Entries[entry]; now.DriftFrom(then.Resource) == inventory.Unchanged && (now.ByDefault || !then.ByDefault) {
			carried.set(entry, true)
		} else {
			dropped = append(dropped, now.Resource)
		}
	}
	return carried, dropped
}

// Selection is the marks as the deleter takes them.
func (s *Marks) Selection() plan.Selection {
	selection := plan.Selection{Delete: make(plan.Set, s.count), Named: true}
	for i, marked := range s.marked {
		if marked {
			selection.Delete[s.catalog.Entries[i].ID] = true
		}
	}
	return selection
}
