package deleter

import (
	"errors"
	"fmt"

	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/inventory"
)

// job is one plan in a run.
type job struct {
	plan    *plan.Plan
	cloud   inventory.Cloud
	journal *record.Journal // nil if the plan has nothing to record, or could not begin
	tasks   []*task
	err     error // why it could not begin
}

// begin locks the plans' clusters and records the plans. Same-named clusters share one lock.
func (e *Engine) begin(plans []*plan.Plan) (jobs []*job, unlock func()) {
	locks := map[string]func(){}
	var locked []*job
	for _, p := range plans {
		j, key := &job{plan: p}, p.Snapshot.Cluster.Key()
		if jobs, j.err = append(jobs, j), e.admit(j); j.err != nil || len(p.Steps) == 0 && !keepsMore(p) {
			continue
		}
		if locks[key] == nil {
			locks[key], j.err = e.options.Store.Lock(p.Snapshot.Cluster)
		}
		if j.err == nil {
			locked = append(locked, j)
		}
	}
	e.record(locked)
	return jobs, func() {
		for _, unlock := range locks {
			if unlock != nil {
				unlock()
			}
		}
	}
}

func (e *Engine) admit(j *job) (err error) {
	if j.plan.Snapshot.Partial {
		return errors.New("the scan has not finished")
	}
	if j.cloud, err = e.cloud(j.plan.Snapshot.Cluster.Account); err != nil {
		return err
	}
	return j.plan.Check()
}

// keepsMore reports whether the plan is the first to keep something of the cluster's, which a record must then say.
func keepsMore(p *plan.Plan) bool {
	for id := range p.Kept {
		if !p.Snapshot.Kept[id] && p.Snapshot.Get(id).Verdict.Deletable() {
			return true
		}
	}
	return false
}

// record reads the records again, now that no other run can add to them, and starts a journal for each plan that still stands.
func (e *Engine) record(jobs []*job) {
	if len(jobs) == 0 {
		return
	}
	index, err := e.options.Store.Index()
	if err != nil {
		for _, j := range jobs {
			j.err = fmt.Errorf("the run record cannot be written: %w", err)
		}
		return
	}
	accounts := map[string]*record.Account{}
	for _, j := range jobs {
		account := j.cloud.Account()
		if accounts[account.Key()] == nil {
			accounts[account.Key()] = index.Account(account)
		}
		j.err = stillStands(j.plan, accounts[account.Key()])
	}
	for _, j := range jobs {
		if j.err != nil {
			continue
		}
		if j.journal, j.err = index.Begin(j.plan.Snapshot.Cluster, j.plan.Undoes, toRecord(j.plan)); j.err == nil {
			j.tasks = newTasks(j)
		}
	}
}

// stillStands refuses a plan if another run has, since the scan, recorded a part of the cluster as borrowed, or kept what the plan changes.
func stillStands(p *plan.Plan, records *record.Account) error {
	if p.Undoes != "" {
		return nil
	}
	history, err := records.History(p.Snapshot.Cluster)
	if err != nil {
		return err
	}
	outdated := func(r *inventory.Resource, what string) error {
		return &inventory.Error{Message: fmt.Sprintf("since the review, another run has recorded that %s is %s", r, what), Advice: "review the plan again"}
	}
	for _, r := range p.Snapshot.Deletable() { // even if it stays, the verdicts of its parts rest on its own
		if history.Declared.Covers(r) {
			return outdated(r, "borrowed")
		}
	}
	kept := keptIn(p.Snapshot, records.Kept())
	for _, step := range p.Steps {
		for _, r := range step.Members() {
			if kept[r.ID] && !p.Snapshot.Kept[r.ID] {
				return outdated(r, "to be kept")
			}
		}
	}
	return nil
}
