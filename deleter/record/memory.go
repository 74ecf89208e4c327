package record

import (
	"cmp"
	"slices"
	"time"

	"unmoor/inventory"
)

// memory sums up what runs attributed to their clusters. The latest record of a resource
// replaces the earlier ones, unless it comes from a run that could not read everything.
type memory struct {
	subjects []subject
	records  map[subject][]inventory.Remembered
}

type subject struct {
	cluster string
	id      inventory.ID
	// A machine's old identity may have role assignments left, even once its name is taken again.
	principal string
}

func newMemory() *memory { return &memory{records: map[subject][]inventory.Remembered{}} }

func (m *memory) add(run *Run) {
	cluster := run.Cluster.Cluster()
	key, gone, finished := cluster.Key(), run.gone(), run.cloudFinishedBy()
	lapsed := run.lapsed()
	for _, r := range run.Resources {
		s := subject{key, r.ID, r.Principal}
		earlier, known := m.records[s]
		if !known {
			m.subjects = append(m.subjects, s)
		}
		date := lapsed
		// A sweep that was held outright leaves the date as the one before it did.
		if date == nil && run.Lapsed != nil && known && earlier[len(earlier)-1].Resource.Incarnation == r.Incarnation {
			date = earlier[len(earlier)-1].Lapsed
		}
		if !run.Incomplete || gone[r.ID] {
			earlier = nil
		}
		// The cloud's own date is exact, whatever this computer's clock said.
		detachedBy := cmp.Or(run.detached[r.ID], r.Detached, finished)
		r.Definition = nil
		m.records[s] = append(earlier, inventory.Remembered{
			Cluster: cluster, Resource: r.Resource(nil), Gone: gone[r.ID], DetachedBy: detachedBy, TagsUnknown: run.Sequence == 0 && len(r.Tags) == 0,
			Lapsed: date,
		})
	}
}

func (m *memory) all() (all []inventory.Remembered) {
	for _, s := range m.subjects {
		all = append(all, m.records[s]...)
	}
	return slices.DeleteFunc(all, func(m inventory.Remembered) bool { return !m.Resource.Verdict.Deletable() })
}

// lapsed returns the expiry that the run acted on, or nil. If every step was held, its owner may just have taken the date away.
func (r *Run) lapsed() *inventory.Expiry {
	began := func(step Step) bool { return r.MayHaveSent(step) && r.State(step).State != "" }
	if r.Lapsed == nil || !slices.ContainsFunc(r.Steps, began) {
		return nil
	}
	return r.Lapsed.expiry()
}

// cloudFinishedBy returns when the cloud can last have worked on the run's deletes.
func (r *Run) cloudFinishedBy() time.Time {
	const clockError, unwatchedDelete = 2 * time.Minute, time.Hour
	last, slack := r.Started, clockError
	for _, entry := range r.states {
		if entry.At.After(last) {
			last = entry.At
		}
		if !slices.Contains([]string{StateDone, StateHeld, StateSkipped}, entry.State) {
			slack = unwatchedDelete
		}
	}
	if r.End.State == "" {
		slack = unwatchedDelete
	}
	return last.Add(slack)
}
