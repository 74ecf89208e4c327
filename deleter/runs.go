package deleter

import (
	"cmp"
	"slices"

	"unmoor/deleter/record"
	"unmoor/deleter/run"
	"unmoor/inventory"
)

// Runs sums up the recorded runs, newest first. The error names those that cannot be read; the others are still returned.
func (e *Engine) Runs() ([]record.Summary, error) {
	index, err := e.options.Store.Index()
	if err != nil {
		return nil, err
	}
	slices.Reverse(index.Runs)
	return index.Runs, index.Err()
}

// PastRun is a recorded run with what became of each resource.
type PastRun struct {
	record.Summary
	// Snapshot is the cluster as the record has it.
	Snapshot *inventory.Snapshot
	Rows     []PastRow
}

// PastRow is a resource in one step of a past run, or one that its plan held.
type PastRow struct {
	Resource *inventory.Resource
	Action   inventory.Action // empty for what the plan held
	State    run.State
	Reason   string
	Tip      inventory.Tip
	Result   inventory.Result
	// Place is that of what the step made, or else the resource's.
	Place string
	// Restorable says that the run may have removed the resource or its associations, and that a restore can undo that.
	Restorable bool
}

// PastRun reads the run with this ID, or the newest one for record.Last.
func (e *Engine) PastRun(id string) (*PastRun, error) {
	stored, err := e.options.Store.Run(id)
	if err != nil {
		return nil, err
	}
	past := &PastRun{Summary: stored.Summary(), Snapshot: e.recordedSnapshot(stored)}
	resource := func(id inventory.ID) *inventory.Resource { return cmp.Or(past.Snapshot.Get(id), inventory.Stub(id)) }
	for _, step := range stored.Steps {
		for _, id := range step.Members() {
			r, last := resource(id), stored.StateOf(step, id)
			restorable := stored.MayHaveSent(step) && step.Action.UndoableOn(r)
			past.Rows = append(past.Rows, PastRow{
				Resource: r, Action: step.Action, State: cmp.Or(run.State(last.State), run.Waiting), Reason: last.Reason, Result: last.Result, Restorable: restorable,
				Place: placeOf(stored, step, r),
			})
		}
	}
	for _, held := range stored.Held {
		r := resource(held.ID)
		past.Rows = append(past.Rows, PastRow{Resource: r, Place: r.Place, State: run.Held, Reason: held.Reason, Tip: held.Tip})
	}
	return past, nil
}

func placeOf(stored *record.Run, step record.Step, r *inventory.Resource) string {
	if step.Action == inventory.TakeBackup && r.BacksUpIntoGroup() && stored.Backups != nil {
		return stored.Backups.Group
	}
	return cmp.Or(stored.State(step).Result.Place, r.Place)
}
