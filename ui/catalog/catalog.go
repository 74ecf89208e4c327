// Package catalog indexes a snapshot for the tree screen. Building one is slow and happens
// in a command; after that, no key press has to do more than walk a slice.
package catalog

import (
	"cmp"
	"slices"

	"unmoor/deleter/plan"
	"unmoor/inventory"
	"unmoor/ui/status"
	"unmoor/ui/style"
	"unmoor/ui/text"
)

// None stands for no index.
const None = -1

// Entry is a resource, with its relations as indexes into Entries.
type Entry struct {
	*inventory.Resource
	// ByDefault says that the resource may be marked along with others: it is owned, not data and not kept.
	ByDefault bool
	Status    status.Status
	// Counted is the status under which Counts has it.
	Counted status.Status
	// Parts has the parts of its parts too.
	Parts    []int
	Blockers []int
}

// Cells are what an entry has in the tree's columns.
type Cells struct{ Name, Size, Address, Workload string }

// Cells leaves out the claim of a volume, which stands as its name.
func (e Entry) Cells() Cells {
	cells := Cells{Name: e.DisplayName(), Workload: text.Service(e.Resource), Size: cmp.Or(text.Bytes(e.Bytes), e.Size)}
	if cells.Size == "" {
		cells.Address = e.Gist()
	}
	return cells
}

// Widths are those of the cells in the tree's columns.
type Widths struct{ Name, Size, Address, Workload, Status int }

// Catalog is a snapshot with its indexes. Nothing changes it.
type Catalog struct {
	Snapshot *inventory.Snapshot
	Entries  []Entry
	Layouts  [len(Arrangements)]*Layout
	// Counts leaves protection aside, since a protected resource can be marked like any other.
	Counts         status.Counts
	Widest         Widths
	FailureDomains []string
	// Service is the entry of the managed cluster, or None.
	Service int
	// Whole is the plan of deleting the whole cluster, or nil if the snapshot is partial. HeldByWhole is its HeldBy.
	Whole       *plan.Plan
	HeldByWhole []bool

	index map[inventory.ID]int
	texts []plan.Searchable
}

func (w *Widths) fit(e Entry) {
	cells, wider := e.Cells(), func(width int, cell string) int { return max(width, style.Width(text.Safe(cell))) }
	w.Name, w.Size, w.Address = wider(w.Name, cells.Name), wider(w.Size, cells.Size), wider(w.Address, cells.Address)
	w.Workload, w.Status = wider(w.Workload, cells.Workload), wider(w.Status, string(e.Status))
}

// New indexes a snapshot.
func New(s *inventory.Snapshot) *Catalog {
	n := len(s.Resources())
	c := &Catalog{Snapshot: s, Service: None, Counts: status.Counts{}, FailureDomains: s.FailureDomains(), Entries: make([]Entry, n), index: make(map[inventory.ID]int, n), texts: make([]plan.Searchable, n)}
	for i, r := range s.Resources() {
		c.index[r.ID] = i
	}
	for i, r := range s.Resources() {
		c.Entries[i], c.texts[i] = c.newEntry(r), plan.NewSearchable(r, s.Kept[r.ID])
		c.Widest.fit(c.Entries[i])
		c.Counts.Add(c.Entries[i].Counted)
		if r.Kind.Service && r.Verdict.Deletable() {
			c.Service = i
		}
	}
	if !s.Partial {
		c.Whole = plan.New(s, plan.Criteria{}.Select(s))
		c.HeldByWhole = c.HeldBy(c.Whole)
	}
	for a, root := range [...]*draft{ByPlace: c.byPlace(), ByKind: c.byKind(), ByBlockers: c.byBlockers()} {
		c.Layouts[a] = c.flatten(Arrangement(a), root)
	}
	return c
}

func (c *Catalog) newEntry(r *inventory.Resource) Entry {
	e := Entry{Resource: r, ByDefault: plan.ByDefault(c.Snapshot, r), Status: status.Of(c.Snapshot, r), Counted: status.IfUnprotected(c.Snapshot, r).Counted()}
	for _, blocker := range c.Snapshot.Blockers(r.ID) {
		e.Blockers = append(e.Blockers, c.index[blocker.ID])
	}
	slices.Sort(e.Blockers)
	if len(c.Snapshot.Parts(r.ID))+len(r.Cascades) > 0 {
		for id := range plan.WithParts(c.Snapshot.Graph, r) {
			if id != r.ID {
				e.Parts = append(e.Parts, c.index[id])
			}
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
