package deleter

import (
	"context"
	"errors"
	"slices"
	"time"

	"unmoor/deleter/record"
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
	for _, hold := range j.plan.Held {
		r.Held = append(r.Held, hold.Note)
	}
	cutShort := len(r.Unfinished)+len(r.Skipped) > 0
	r.addProblem(j.err)
	r.addProblem(inventory.FirstFailure(j.plan.Snapshot.Gaps))
	if cutShort && !errors.Is(ended, errStopped) {
		r.addProblem(ended)
	}

	if j.journal != nil && j.plan.Undoes == "" && ctx.Err() == nil {
		after, err := e.Scan(ctx, j.plan.Snapshot.Cluster, nil)
		if err == nil {
			err = inventory.FirstFailure(after.Gaps)
			r.compare(after)
			r.addProblem(r.recordAlong(j))
		}
		if err != nil && ctx.Err() == nil && !j.plan.Snapshot.Unreadable() {
			r.addProblem(&inventory.Error{Message: "the closing scan is incomplete: " + err.Error()})
		}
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
	if err != nil {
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

// compare holds what the run believes against the closing scan.
func (r *Report) compare(after *inventory.Snapshot) {
	r.After = after
	before := r.Plan.Snapshot
	r.Done = slices.DeleteFunc(r.Done, func(deleted *inventory.Resource) bool {
		now := after.Get(deleted.ID)
		survived := now != nil && now.Incarnation == deleted.Incarnation
		if survived {
			r.Failed = append(r.Failed, Note{deleted, "the cloud reported it deleted, but it is still there"})
		}
		return survived
	})

	// Scaleway gives a resource that is made anew another ID, so names have to do.
	deleted, noted := map[[2]string]bool{}, Set{}
	for _, d := range r.Done {
		deleted[[2]string{d.Kind.Name, d.Name}] = true
	}
	for _, note := range r.Recreated {
		noted[note.Resource.ID] = true
	}
	for _, now := range after.Resources() {
		then := before.Get(now.ID)
		switch {
		case !now.Verdict.Deletable() || noted[now.ID] || then != nil && then.Incarnation == now.Incarnation:
		case deleted[[2]string{now.Kind.Name, now.Name}]:
			r.Recreated = append(r.Recreated, Note{now, "it was deleted, and has been created again"})
		default:
			r.Appeared = append(r.Appeared, now)
		}
	}
}

// recordAlong notes that what went along with a step is gone, now that a complete scan has confirmed it.
func (r *Report) recordAlong(j *job) error {
	if r.After.Unreadable() {
		return nil
	}
	for _, gone := range r.Done {
		if j.plan.StepOf(gone.ID).Resource != gone {
			if err := j.journal.Append(record.Entry{At: time.Now(), ID: gone.ID, State: record.StateDone}); err != nil {
				return err
			}
		}
	}
	return nil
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

// Retry plans what this run left undone, and nothing that was not reviewed. It is nil if there is none.
func (r *Report) Retry() *Plan {
	if len(r.Failed)+len(r.Unfinished)+len(r.Skipped) == 0 {
		return nil
	}
	if r.After == nil {
		return r.Plan // its guards skip what is done
	}
	selection := Selection{Delete: Set{}, Detach: Set{}}
	for _, step := range r.Plan.Steps {
		for _, reviewed := range step.Members() {
			now := r.After.Get(reviewed.ID)
			same := now != nil && now.Incarnation == reviewed.Incarnation && now.Verdict >= reviewed.Verdict && (reviewed.Data || !now.Data)
			selection.Delete[reviewed.ID] = same && step.Action == inventory.Delete
			selection.Detach[reviewed.ID] = same && step.Action == inventory.Detach
		}
	}
	plan := NewPlan(r.After, selection)
	plan.carryHolds(r.Plan.Held)
	return plan
}
