package run

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"unmoor/deleter/plan"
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
	Plan    *plan.Plan
	RunID   string // empty if nothing had to be recorded
	Took    time.Duration
	Outcome Outcome

	Done     []*inventory.Resource // by the action of the plan's intent
	Relinked []*inventory.Resource // by the intent's Relink
	BackedUp []*inventory.Resource // the volumes that have a whole backup
	// Results has what was made for a volume: its backup, or the volume anew.
	Results map[inventory.ID]inventory.Result
	Held    []plan.Note
	Failed  []plan.Note
	// Unfinished is what the cloud may still be working on, and Skipped what never began.
	Unfinished, Skipped []plan.Note
	// Recreated was deleted or about to be, and has been made anew.
	Recreated []plan.Note
	// Appeared is the cluster's, and was not there at the review.
	Appeared []*inventory.Resource
	// Problems are failures of no one resource: a timeout, a listing, the record.
	Problems []error
	// After is the cluster as the closing scan found it, or nil without one.
	After *inventory.Snapshot

	// mayClear says that one of the failures may not recur.
	mayClear bool
	// putBack is what the run deleted and made again, as it was reviewed.
	putBack []*inventory.Resource
}

// newReport sums up a job's tasks. ended says why any of them was skipped or left unfinished.
func newReport(j *job, ended error) *Report {
	r := &Report{Plan: j.Plan, Results: map[inventory.ID]inventory.Result{}, Recreated: slices.Clone(j.Plan.Replaced)}
	r.sortTasks(j.tasks)
	r.Held = append(r.Held, j.Plan.HeldNotes()...)
	r.addProblem(j.Err)
	r.addProblem(j.Plan.Incomplete())
	if len(r.Unfinished)+len(r.Skipped) > 0 && !errors.Is(ended, errStopped) {
		r.addProblem(ended)
	}
	return r
}

// conclude gives the report its outcome, and closes the record if there is one.
func (r *Report) conclude(journal *record.Journal, stopped bool, started time.Time) {
	r.Outcome = r.outcome(stopped)
	if journal != nil {
		r.RunID = journal.ID
		if err := journal.Close(r.Outcome.String()); err != nil {
			r.addProblem(err)
			r.Outcome = max(r.Outcome, OutcomeFailed)
		}
	}
	r.Took = time.Since(started)
}

func (r *Report) addProblem(err error) {
	if err != nil && !slices.ContainsFunc(r.Problems, func(known error) bool { return errors.Is(err, known) }) {
		r.Problems = append(r.Problems, err)
	}
}

func (r *Report) sortTasks(tasks []*task) {
	for _, t := range tasks {
		note := plan.Note{Resource: t.step.Resource, Reason: t.reason, Cause: t.cause, Root: t.root}
		if t.result.Made != "" {
			r.Results[t.step.Resource.ID] = t.result
		}
		switch {
		case t.state == Done && t.step.Action == inventory.TakeBackup && t.result.Made != "":
			r.BackedUp = append(r.BackedUp, t.step.Resource)
		case r.Plan.Prepares(t.step) && t.state != Failed && t.state != Unfinished: // the resource's last step speaks for it
		case t.state == Done && t.step.Action.Relinks():
			r.Relinked = append(r.Relinked, t.step.Resource)
		case t.state == Done:
			r.Done = append(r.Done, t.step.Members()...)
		case t.replaced:
			r.Recreated = append(r.Recreated, note)
		case t.state == Failed:
			r.Failed, r.mayClear = append(r.Failed, note), r.mayClear || t.mayClear
		case t.state == Held:
			if r.Held = append(r.Held, note); t.putBack && t.step.Action.Destroys() {
				r.putBack = append(r.putBack, t.step.Members()...)
			}
		case t.state == Unfinished:
			r.Unfinished = append(r.Unfinished, note)
		default:
			r.Skipped = append(r.Skipped, note)
		}
	}
}

func (r *Report) outcome(stopped bool) Outcome {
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
// The nodes of a stopped cluster that was started do not count: that is a hold.
func (r *Report) Regrown() bool {
	wouldGo := func(now *inventory.Resource) bool { return plan.Criteria{}.Admits(now) && r.Plan.Snapshot.InReach(now) }
	return r.Plan.Whole() && slices.ContainsFunc(r.Appeared, wouldGo) && r.Plan.StartedIn(r.After) == nil
}

// VolumePlaces returns the place of each volume that a restore has made.
func (r *Report) VolumePlaces() (places []string) {
	for _, back := range r.Done {
		if r.Plan.Intent == plan.ToRestore && back.SavedAs != "" {
			places = append(places, cmp.Or(r.Results[back.ID].Place, back.Place))
		}
	}
	return places
}

// Restorable reports whether the run removed something that a restore can bring back.
func (r *Report) Restorable() bool {
	return r.Plan.Intent == plan.ToDelete && (len(r.Relinked) > 0 || len(r.BackedUp) > 0 && len(r.Done) > 0 || slices.ContainsFunc(r.Done, (*inventory.Resource).Restorable))
}
