package record

import (
	"slices"

	"unmoor/deleter/plan"
	"unmoor/inventory"
)

// Neighbours returns the IDs of the nearest runs before and after run that deleted something restorable
// of the same cluster, and that no restore has completed for. Either may be empty.
func (x *Index) Neighbours(run *Run) (earlier, later string) {
	key, undone := run.Cluster.Cluster().Key(), map[string]bool{}
	for _, s := range x.Runs {
		undone[s.Undoes] = undone[s.Undoes] || s.Outcome == StateDone
	}
	for _, s := range x.Runs {
		if s.Intent != plan.ToDelete || undone[s.ID] || s.Cluster.Cluster().Key() != key {
			continue
		}
		other, err := readRun(s.path)
		if err != nil || !other.deletedRestorable() { // advice can do without a damaged one
			continue
		}
		switch order := compareHeaders(other.Header, run.Header); {
		case order < 0 && run.continues(other):
			earlier = other.ID
		case order > 0 && other.continues(run):
			return earlier, other.ID
		}
	}
	return earlier, ""
}

func (r *Run) deletedRestorable() bool {
	gone := r.gone()
	return r.mayHaveDeletedSaved() || slices.ContainsFunc(r.Resources, func(stored Resource) bool { return gone[stored.ID] && len(stored.Definition) > 0 })
}

// mayHaveDeletedSaved counts a delete that the run did not see end, since only this record may know the volume's backup.
func (r *Run) mayHaveDeletedSaved() bool {
	isSaved := func(id inventory.ID) bool { return r.states[stepKey{id, inventory.TakeBackup}].State == StateDone }
	return slices.ContainsFunc(r.Steps, func(step Step) bool {
		return step.Action.Destroys() && r.MayHaveSent(step) && slices.ContainsFunc(step.Members(), isSaved)
	})
}

// continues reports whether r found something that an earlier run left of its cluster.
func (r *Run) continues(earlier *Run) bool {
	type thing struct {
		id          inventory.ID
		incarnation string
	}
	gone, left := earlier.gone(), map[thing]bool{}
	for _, stored := range earlier.Resources {
		left[thing{stored.ID, stored.Incarnation}] = !gone[stored.ID] && inventory.ParseVerdict(stored.Verdict).Deletable()
	}
	return slices.ContainsFunc(r.Resources, func(stored Resource) bool { return left[thing{stored.ID, stored.Incarnation}] })
}
