package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/inventory"
)

// longestRescan keeps a silent cloud from holding back the report.
const longestRescan = 2 * time.Minute

// Scanner scans clusters again, and answers for each in their order.
type Scanner func(context.Context, []inventory.Cluster) []Scanned

// Scanned is what a scan found of one cluster.
type Scanned struct {
	Snapshot *inventory.Snapshot
	Err      error
}

// rescan compares what a run believes with one closing scan of all its clusters, and corrects the reports and the
// records. A journal keeps a failed write for Close to report.
func rescan(ctx context.Context, scan Scanner, jobs []*job, reports []*Report) {
	var clusters []inventory.Cluster
	var indexes []int
	for i, j := range jobs {
		if len(j.tasks) > 0 && j.Plan.Intent == plan.ToDelete {
			clusters, indexes = append(clusters, j.Plan.Snapshot.Cluster), append(indexes, i)
		}
	}
	scanning, cancel := context.WithTimeoutCause(ctx, longestRescan, errors.New("it took over "+longestRescan.String()))
	defer cancel()
	for n, scanned := range scan(scanning, clusters) {
		r, journal, err := reports[indexes[n]], jobs[indexes[n]].Journal, scanned.Err
		if err == nil {
			r.After, err = scanned.Snapshot, inventory.FirstFailure(scanned.Snapshot.Gaps)
			r.confirmDone(journal)
			r.noteDetached(journal)
			r.findNewcomers()
		}
		if err != nil && !errors.Is(ctx.Err(), context.Canceled) && !r.Plan.Snapshot.Unreadable() {
			r.addProblem(fmt.Errorf("the scan after the run is incomplete: %s", err.Error()))
		}
	}
}

// confirmDone fails what outlived its deletion, and records as gone what only went along with a step.
func (r *Report) confirmDone(journal *record.Journal) {
	const survived = "the cloud reported it deleted, but it is still there"
	complete := !r.After.Unreadable()
	r.Done = slices.DeleteFunc(r.Done, func(deleted *inventory.Resource) bool {
		if now := r.After.Get(deleted.ID); now != nil && now.DriftFrom(deleted) != inventory.Replaced {
			r.Failed, r.mayClear = append(r.Failed, plan.Note{Resource: deleted, Reason: survived}), true
			_ = journal.Append(record.Entry{At: time.Now(), ID: deleted.ID, State: record.StateFailed, Reason: survived})
			return true
		}
		if complete && r.Plan.StepOf(deleted.ID).Resource != deleted {
			_ = journal.Append(record.Entry{At: time.Now(), ID: deleted.ID, State: record.StateDone})
		}
		return false
	})
}

// noteDetached records when each volume that is left came off its machine, so that a later run notices any use since.
func (r *Report) noteDetached(journal *record.Journal) {
	for _, now := range r.After.Deletable() {
		if !now.Detached.IsZero() && len(r.After.Blockers(now.ID)) == 0 {
			_ = journal.Append(record.Entry{At: time.Now(), ID: now.ID, State: record.StateLeft, Detached: now.Detached.UTC()})
		}
	}
}

// findNewcomers notes what is the cluster's and was not there at the review.
func (r *Report) findNewcomers() {
	// Scaleway gives a resource that is made anew another ID, so names have to do.
	deleted, noted := map[[2]string]bool{}, plan.Subjects(r.Recreated)
	for _, d := range r.Done {
		deleted[[2]string{d.Kind.Name, d.Name}] = true
	}
	stays := func(pool inventory.ID) bool { return r.Plan.Snapshot.Get(pool) != nil && r.After.Get(pool) != nil }
	for _, now := range r.After.Resources() {
		then := r.Plan.Snapshot.Get(now.ID)
		switch wasReviewed := then != nil && now.DriftFrom(then) != inventory.Replaced; {
		case !now.Verdict.Deletable() || wasReviewed || noted[now.ID] || r.isPutBack(now):
		case r.Plan.Gained(now, stays):
		case then == nil && r.After.Kept[now.ID]: // a namesake's, which has the name to itself now
		case deleted[[2]string{now.Kind.Name, now.Name}]:
			r.Recreated = append(r.Recreated, plan.Note{Resource: now, Reason: "it was deleted, and has been created again", Cause: plan.Changed, Root: now})
		default:
			r.Appeared = append(r.Appeared, now)
		}
	}
}
