package deleter

import (
	"context"
	"errors"
	"slices"
	"time"

	"unmoor/deleter/record"
	"unmoor/inventory"
)

// overtime is how long the closing scan may take once the run has timed out.
const overtime = time.Minute

// rescan holds what a run believes against a closing scan, and corrects its report and its record.
// The journal keeps a failed write for Close to report.
func (e *Engine) rescan(ctx context.Context, r *Report, journal *record.Journal, timedOut bool) {
	scanning := ctx
	if timedOut {
		var cancel context.CancelFunc
		scanning, cancel = context.WithTimeout(ctx, overtime)
		defer cancel()
	}
	after, err := e.Scan(scanning, r.Plan.Snapshot.Cluster, nil)
	if err == nil {
		r.After, err = after, inventory.FirstFailure(after.Gaps)
		r.confirmDone(journal)
		r.findNewcomers()
	} else if scanning.Err() != nil {
		err = errors.New("it took longer than " + overtime.String())
	}
	if err != nil && ctx.Err() == nil && !r.Plan.Snapshot.Unreadable() {
		r.addProblem(errors.New("the closing scan is incomplete: " + err.Error()))
	}
}

// confirmDone fails what outlived its deletion, and records as gone what only went along with a step.
func (r *Report) confirmDone(journal *record.Journal) {
	const survived = "the cloud reported it deleted, but it is still there"
	complete := !r.After.Unreadable()
	r.Done = slices.DeleteFunc(r.Done, func(deleted *inventory.Resource) bool {
		if now := r.After.Get(deleted.ID); now != nil && now.Incarnation == deleted.Incarnation {
			r.Failed = append(r.Failed, Note{deleted, survived})
			_ = journal.Append(record.Entry{At: time.Now(), ID: deleted.ID, State: record.StateFailed, Reason: survived})
			return true
		}
		if complete && r.Plan.stepOf[deleted].Resource != deleted {
			_ = journal.Append(record.Entry{At: time.Now(), ID: deleted.ID, State: record.StateDone})
		}
		return false
	})
}

// findNewcomers notes what is the cluster's and was not there at the review.
func (r *Report) findNewcomers() {
	// Scaleway gives a resource that is made anew another ID, so names have to do.
	deleted, noted := map[[2]string]bool{}, subjects(r.Recreated)
	for _, d := range r.Done {
		deleted[[2]string{d.Kind.Name, d.Name}] = true
	}
	for _, now := range r.After.Resources() {
		then := r.Plan.Snapshot.Get(now.ID)
		switch {
		case !now.Verdict.Deletable() || noted[now.ID] || then != nil && then.Incarnation == now.Incarnation:
		case deleted[[2]string{now.Kind.Name, now.Name}]:
			r.Recreated = append(r.Recreated, Note{now, "it was deleted, and has been created again"})
		default:
			r.Appeared = append(r.Appeared, now)
		}
	}
}
