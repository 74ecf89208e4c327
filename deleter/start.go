package deleter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/deleter/run"
	"unmoor/inventory"
)

// Start records the plans and begins to carry them out. Cancelling ctx stops the run, and its deadline times the
// run out; either way there are reports. A plan that cannot begin gets a failed report; if that goes for all of
// them, Start fails instead.
func (e *Engine) Start(ctx context.Context, plans ...*plan.Plan) (*run.Run, error) {
	if e.options.ReadOnly {
		return nil, inventory.Usage(inventory.ErrReadOnly.Error(), "").WithTip(inventory.AllowChanges, "")
	}
	if err := plan.CheckBackups(plans...); err != nil {
		return nil, err
	}
	jobs, unlock := e.begin(plans)
	var refusals []error
	for _, j := range jobs {
		if j.Err != nil {
			refusals = append(refusals, j.Err)
		}
	}
	if len(refusals) > 0 && len(refusals) == len(plans) {
		unlock()
		return nil, errors.Join(refusals...)
	}
	return run.Start(ctx, jobs, run.Options{Parallel: e.options.Parallel, Timeout: e.options.Timeout, Rescan: e.rescan, Release: unlock}), nil
}

func (e *Engine) rescan(ctx context.Context, clusters []inventory.Cluster) []Scanned {
	return e.scanClusters(ctx, clusters, inventory.ToVerify, nil, nil)
}

// begin locks the plans' clusters and records the plans. Same-named clusters share one lock.
func (e *Engine) begin(plans []*plan.Plan) (jobs []*run.Job, unlock func()) {
	locks := map[string]func(){}
	var admitted []*run.Job
	for _, p := range plans {
		j, key := &run.Job{Plan: p, Protect: e.options.Team.Protect}, p.Snapshot.Cluster.Key()
		jobs, j.Err = append(jobs, j), e.admit(j)
		if hasNothingToRecord := len(p.Steps)+len(keepsOf(p.Snapshot, p.Said)) == 0; j.Err != nil || hasNothingToRecord {
			continue
		}
		if locks[key] == nil && len(p.Steps) > 0 {
			locks[key], j.Err = e.options.Store.Lock(p.Snapshot.Cluster)
		}
		admitted = append(admitted, j) // even without the lock, what it says to keep counts
	}
	e.openJournals(admitted)
	return jobs, func() {
		for _, unlock := range locks {
			if unlock != nil {
				unlock()
			}
		}
	}
}

func (e *Engine) admit(j *run.Job) (err error) {
	if j.Plan.Snapshot.Partial {
		return errors.New("the scan has not finished")
	}
	if j.Cloud, err = e.cloud(j.Plan.Snapshot.Cluster.Account); err != nil {
		return err
	}
	j.Cloud = confined{j.Cloud, j.Plan.Snapshot}
	return j.Plan.Check()
}

// openJournals reads the store again, now that no other run can work on these clusters, and starts a journal for each plan that still stands.
func (e *Engine) openJournals(jobs []*run.Job) {
	if len(jobs) == 0 {
		return
	}
	index, err := e.options.Store.Index()
	if err != nil {
		refuse(jobs, fmt.Errorf("the run record cannot be written: %w", err))
		return
	}
	removals := slices.DeleteFunc(slices.Clone(jobs), func(j *run.Job) bool { return j.Plan.Intent != plan.ToDelete })
	for _, group := range byAccount(removals, func(j *run.Job) inventory.Account { return j.Cloud.Account() }) {
		account := group[0].Cloud.Account()
		records := index.Account(account)
		for _, j := range group {
			j.Err = cmp.Or(j.Err, records.DamageTo(j.Plan.Snapshot.Cluster))
		}
		refuse(group, index.UpdateKeeps(account, func(keeps *record.Keeps) { settleKeeps(group, keeps) }))
		for _, j := range group {
			if err := settleKeepsElsewhere(index, j); j.Err == nil {
				j.Err = err
			}
		}
	}
	for _, j := range jobs {
		if j.Err != nil || len(j.Plan.Steps) == 0 {
			continue
		}
		if len(j.Plan.BackedUp()) > 0 {
			j.EndedBackups = index.EndedBackups(j.Plan.Snapshot.Cluster)
		}
		j.Journal, j.Err = index.Begin(j.Plan.Snapshot.Cluster, j.Plan.Intent, j.Plan.Undoes, toRecord(j.Plan))
	}
}

// refuse gives err, which may be nil, to the jobs that have no error yet.
func refuse(jobs []*run.Job, err error) {
	for _, j := range jobs {
		j.Err = cmp.Or(j.Err, err)
	}
}
