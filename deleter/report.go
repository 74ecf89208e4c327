package deleter

import (
	"context"
	"errors"
	"slices"
	"time"

	"unmoor/inventory"
)

// Outcome sums up a run. A greater one is more pressing.
type Outcome uint8

// The outcomes.
const (
	OutcomeDone Outcome = iota
	OutcomeHeld
	OutcomeFailed
	OutcomeInterrupted
)

func (o Outcome) String() string { return []string{"done", "held", "failed", "interrupted"}[o] }

// Report is what became of a plan.
type Report struct {
	Plan    *Plan
	RunID   string // empty if nothing had to be recorded
	Took    time.Duration
	Outcome Outcome

	Done     []*inventory.Resource // deleted or, for a restore, created
	Relinked []*inventory.Resource // detached or, for a restore, attached
	Held     []Note
	Failed   []Note
	// Unfinished is what the cloud may still be working on, and Skipped what never began.
	Unfinished, Skipped []Note
	// Recreated was deleted or about to be, and has been made anew.
	Recreated []Note
	// Appeared is the cluster's, and was not there at the review.
	Appeared []*inventory.Resource
	// Problems are failures of no one resource: a timeout, a listing, the record.
	Problems []error
	// After is the cluster as the closing scan found it, or nil without one.
	After *inventory.Snapshot
}

// finish rescans a job's cluster, sums up and closes its record. ended says why the work ended early, if it did.
func (e *Engine) finish(ctx context.Context, j *job, started time.Time, ended error) *Report {
	r := &Report{Plan: j.plan, Recreated: slices.Clone(j.plan.Replaced)}
	r.sortTasks(j.tasks)
	r.Held = append(r.Held, j.plan.HeldNotes()...)
	r.addProblem(j.err)
	r.addProblem(inventory.FirstFailure(j.plan.Snapshot.Gaps))
	if cutShort := len(r.Unfinished)+len(r.Skipped) > 0; cutShort && !errors.Is(ended, errStopped) {
		r.addProblem(ended)
	}
	if j.journal != nil && j.plan.Undoes == "" && ctx.Err() == nil {
		e.rescan(ctx, r, j.journal, ended != nil)
	}

	r.Outcome = r.judge(errors.Is(ending(ctx), errStopped))
	if j.journal != nil {
		r.RunID = j.journal.ID
		if err := j.journal.Close(r.Outcome.String()); err != nil {
			r.addProblem(err)
			r.Outcome = max(r.Outcome, OutcomeFailed)
		}
	}
	r.Took = time.Since(started)
	return r
}

func (r *Report) addProblem(err error) {
	if err != nil && !slices.ContainsFunc(r.Problems, func(known error) bool { return errors.Is(err, known) }) {
		r.Problems = append(r.Problems, err)
	}
}

func (r *Report) sortTasks(tasks []*task) {
	for _, t := range tasks {
		note := Note{t.step.Resource, t.reason}
		switch {
		case t.state == Done && len(t.step.Associations) > 0:
			r.Relinked = append(r.Relinked, t.step.Resource)
		case t.state == Done:
			r.Done = append(r.Done, t.step.Members()...)
		case t.replaced:
			r.Recreated = append(r.Recreated, note)
		case t.state == Failed:
			r.Failed = append(r.Failed, note)
		case t.state == Held:
			r.Held = append(r.Held, note)
		case t.state == Unfinished:
			r.Unfinished = append(r.Unfinished, note)
		default:
			r.Skipped = append(r.Skipped, note)
		}
	}
}

func (r *Report) judge(stopped bool) Outcome {
	switch {
	case stopped:
		return OutcomeInterrupted
	case len(r.Failed)+len(r.Recreated)+len(r.Problems) > 0 || r.Regrown():
		return OutcomeFailed
	case len(r.Held) > 0:
		return OutcomeHeld
	}
	return OutcomeDone
}

// Regrown reports whether the whole cluster was asked for and something has added to it since.
func (r *Report) Regrown() bool {
	return r.Plan.Whole() && slices.ContainsFunc(r.Appeared, Criteria{}.Admits)
}

// Restorable reports whether the run removed something that a restore can bring back.
func (r *Report) Restorable() bool {
	return r.Plan.Undoes == "" && (len(r.Relinked) > 0 || slices.ContainsFunc(r.Done, (*inventory.Resource).Restorable))
}

// leftWork reports whether another attempt could get further. It cannot with what is only held.
func (r *Report) leftWork() bool { return len(r.Failed)+len(r.Unfinished)+len(r.Skipped) > 0 }

// Retry plans what this run left undone, and nothing that was not reviewed. It is nil if there is none.
func (r *Report) Retry() *Plan {
	if !r.leftWork() {
		return nil
	}
	if r.After == nil || r.After.Unreadable() {
		return r.Plan // its guards skip what is done
	}
	selection := Selection{Delete: Set{}, Detach: Set{}}
	for _, step := range r.Plan.Steps {
		for _, reviewed := range step.Members() {
			now := r.After.Get(reviewed.ID)
			same := now != nil && now.DriftFrom(reviewed) == inventory.Unchanged
			selection.Delete[reviewed.ID] = same && step.Action == inventory.Delete
			selection.Detach[reviewed.ID] = same && step.Action == inventory.Detach
		}
	}
	plan := NewPlan(r.After, selection)
	plan.carryOver(r.Held, r.Recreated)
	return plan
}
