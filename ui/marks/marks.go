// Package marks holds what the user has marked for deletion, and the rules for what a mark takes with it.
package marks

import (
	"slices"

	"unmoor/deleter"
	"unmoor/inventory"
	"unmoor/ui/catalog"
)

// Set is the marked entries of a catalog. Nothing shared or foreign ever gets into it.
type Set struct {
	catalog *catalog.Catalog
	marked  []bool
	count   int
}

// New returns a set without marks.
func New(c *catalog.Catalog) *Set { return &Set{catalog: c, marked: make([]bool, len(c.Entries))} }

// Has reports whether the entry is marked.
func (s *Set) Has(entry int) bool { return s.marked[entry] }

// Count is the number of marks.
func (s *Set) Count() int { return s.count }

// Clone returns a copy that a command can read while the user goes on marking.
func (s *Set) Clone() *Set { return &Set{s.catalog, slices.Clone(s.marked), s.count} }

// MarkByHand marks one entry, which may be data or only likely the cluster's, with its owned parts.
func (s *Set) MarkByHand(entry int) {
	e := &s.catalog.Entries[entry]
	if !e.Verdict.Deletable() {
		return
	}
	s.set(entry, true)
	s.markParts(e)
}

// Mark marks those of the entries that are owned and not data, with their owned parts.
func (s *Set) Mark(entries []int) {
	for _, entry := range entries {
		if e := &s.catalog.Entries[entry]; e.Bulk {
			s.set(entry, true)
			s.markParts(e)
		}
	}
}

// CanMark reports whether Mark would mark one of these entries.
func (s *Set) CanMark(entries []int) bool {
	return slices.ContainsFunc(entries, func(entry int) bool { return !s.marked[entry] && s.catalog.Entries[entry].Bulk })
}

// Unmark unmarks the entries with all of their parts.
func (s *Set) Unmark(entries ...int) {
	for _, entry := range entries {
		s.set(entry, false)
		for _, part := range s.catalog.Entries[entry].Parts {
			s.set(part, false)
		}
	}
}

func (s *Set) markParts(e *catalog.Entry) {
	for _, part := range e.Parts {
		if s.catalog.Entries[part].Bulk {
			s.set(part, true)
		}
	}
}

func (s *Set) set(entry int, marked bool) {
	switch was := s.marked[entry]; {
	case marked && !was:
		s.count++
	case was && !marked:
		s.count--
	}
	s.marked[entry] = marked
}

// Blockers returns the unmarked, owned resources that must go before the entry or its parts can, with their parts.
func (s *Set) Blockers(entry int) []int {
	reached, seen := append(make([]int, 0, len(s.marked)), entry), make([]bool, len(s.marked))
	seen[entry] = true
	for i := 0; i < len(reached); i++ {
		e := &s.catalog.Entries[reached[i]]
		for _, related := range [][]int{e.Parts, e.Blockers} {
			for _, next := range related {
				if !seen[next] && (s.marked[next] || s.catalog.Entries[next].Bulk) {
					seen[next], reached = true, append(reached, next)
				}
			}
		}
	}
	return slices.DeleteFunc(reached[1:], s.Has)
}

// Carry returns the marks in a later scan's catalog. It drops, and returns, those on a resource that
// is no longer what the user marked: another incarnation, a weaker verdict, or data that was none.
func (s *Set) Carry(later *catalog.Catalog) (carried *Set, dropped []*inventory.Resource) {
	carried = New(later)
	for i, marked := range s.marked {
		if !marked {
			continue
		}
		then := s.catalog.Entries[i]
		entry := later.Index(then.ID)
		if entry == catalog.None {
			continue
		}
		if now := later.Entries[entry]; now.DriftFrom(then.Resource) == inventory.Unchanged {
			carried.set(entry, true)
		} else {
			dropped = append(dropped, now.Resource)
		}
	}
	return carried, dropped
}

// Selection is the marks as the deleter takes them.
func (s *Set) Selection() deleter.Selection {
	selection := deleter.Selection{Delete: make(deleter.Set, s.count)}
	for i, marked := range s.marked {
		if marked {
			selection.Delete[s.catalog.Entries[i].ID] = true
		}
	}
	return selection
}
