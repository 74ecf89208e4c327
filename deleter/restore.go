package deleter

import (
	"context"
	"fmt"

	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/deleter/run"
	"unmoor/inventory"
)

// PlanRestore plans the undoing of a run. Selectors narrow it, and bring in what their
// matches need; plan.Exactly makes one of IDs. A restore's ID stands for the run it undid,
// and a cluster's name for its last delete.
// reach adds to the accounts of Options.Reach.
func (e *Engine) PlanRestore(ctx context.Context, scope inventory.Scope, name string, only []plan.Selector, reach ...inventory.Account) (*plan.Plan, error) {
	u, err := e.undoing(ctx, scope, name, reach...)
	if err != nil {
		return nil, err
	}
	if err := u.restore.Narrow(only); err != nil {
		return nil, err
	}
	answers, err := run.Probe(ctx, u.cloud, u.restore)
	if err != nil {
		return nil, err
	}
	return u.restore.Plan(answers), nil
}

// undoing is a past run in reverse, before its cloud has been asked about it.
type undoing struct {
	snapshot *inventory.Snapshot
	restore  plan.Restore
	cloud    inventory.Cloud
}

func (e *Engine) undoing(ctx context.Context, scope inventory.Scope, name string, reach ...inventory.Account) (*undoing, error) {
	index, err := e.options.Store.Index()
	if err != nil {
		return nil, err
	}
	past, err := index.RunOrLastDelete(name)
	if err == nil && past.Intent == plan.ToRestore {
		past, err = index.Run(past.Undoes)
	}
	if err != nil {
		return nil, err
	}
	if past.Intent == plan.ToExpire {
		return nil, inventory.Usage("run "+past.ID+" only changed a date, so there is nothing to restore", "name a run that deleted something")
	}
	s := e.recordedSnapshot(past)
	cloud, err := e.openStored(ctx, scope, s.Cluster.Account)
	if err != nil {
		return nil, fmt.Errorf("run %s cannot be restored: %w", past.ID, err)
	}

	s.Reach = append(e.reached(), reach...)
	var sent []*plan.Step
	failed := plan.Set{}
	for _, stored := range past.Steps {
		if step := storedStep(s, stored); step != nil && past.MayHaveSent(stored) && !past.Intent.Prepares(stored.Action) {
			sent, failed[stored.ID] = append(sent, step), past.State(stored).State == record.StateFailed
		}
	}
	var neighbours plan.Neighbours
	neighbours.Earlier, neighbours.Later = index.Neighbours(past)
	return &undoing{s, plan.NewRestore(s, past.ID, sent, failed, neighbours), cloud}, nil
}
