// Package catalog indexes a snapshot for the tree screen. Building one is slow and happens
// in a command; after that, no key press has to do more than walk a slice.
package catalog

import (
	"slices"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/inventory"
)

// None stands for no index.
const None = -1

// Entry is a resource, with its relations as indexes into Entries.
type Entry struct {
	*inventory.Resource
	// Bulk says that the resource may be marked along with others: it is owned, and not data.
	Bulk bool
	// Parts has the parts of its parts too.
	Parts    []int
	Blockers []int
}

// Counts sums up a cluster. Each resource counts once.
type Counts struct{ Owned, Likely, Data int }

// Catalog is a snapshot with its indexes. Nothing changes it.
type Catalog struct {
	Snapshot       *inventory.Snapshot
	Entries        []Entry
	Layouts        [len(Arrangements)]*Layout
	Counts         Counts
	FailureDomains []string

	index map[inventory.ID]int
	texts []searchText
}

// New indexes a snapshot.
func New(s *inventory.Snapshot) *Catalog {
	n := len(s.Resources())
	c := &Catalog{Snapshot: s, FailureDomains: s.FailureDomains(), Entries: make([]Entry, n), index: make(map[inventory.ID]int, n), texts: make([]searchText, n)}
	for i, r := range s.Resources() {
		c.index[r.ID] = i
	}
	for i, r := range s.Resources() {
		c.Entries[i], c.texts[i] = c.newEntry(r), newSearchText(r)
		switch {
		case c.Entries[i].Bulk:
			c.Counts.Owned++
		case r.Verdict.Deletable() && r.Data:
			c.Counts.Data++
		case r.Verdict == inventory.Likely:
			c.Counts.Likely++
		}
	}
	c.Layouts = [...]*Layout{ByPlace: c.flatten(c.byPlace()), ByKind: c.flatten(c.byKind()), ByBlockers: c.flatten(c.byBlockers())}
	return c
}

func (c *Catalog) newEntry(r *inventory.Resource) Entry {
	e := Entry{Resource: r, Bulk: plan.ByDefault(c.Snapshot, r)}
	for _, blocker := range c.Snapshot.Blockers(r.ID) {
		e.Blockers = append(e.Blockers, c.index[blocker.ID])
	}
	slices.Sort(e.Blockers)
	if parts := c.Snapshot.Parts(r.ID); len(parts) > 0 {
		for id := range deleter.WithParts(c.Snapshot.Graph, parts...) {
			e.Parts = append(e.Parts, c.index[id])
		}
		slices.Sort(e.Parts)
	}
	return e
}

// Index returns the entry with this ID, or None.
func (c *Catalog) Index(id inventory.ID) int {
	if i, known := c.index[id]; known {
		return i
	}
	return None
}
