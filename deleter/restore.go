package deleter

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/inventory"
)

// PlanRestore plans the undoing of a run. Selectors narrow it, and bring in what their
// matches need; plan.Exactly makes one of IDs. A restore's ID stands for the run it undid.
func (e *Engine) PlanRestore(ctx context.Context, scope inventory.Scope, runID string, only []plan.Selector) (*plan.Plan, error) {
	index, err := e.options.Store.Index()
	if err != nil {
		return nil, err
	}
	run, err := index.Run(runID)
	if err == nil && run.Undoes != "" {
		run, err = index.Run(run.Undoes)
	}
	if err != nil {
		return nil, err
	}
	s := e.storedSnapshot(run.Cluster, run.Plan)
	cloud, err := e.openStored(ctx, scope, s.Cluster.Account)
	if err != nil {
		return nil, fmt.Errorf("run %s cannot be restored: %w", run.ID, err)
	}

	var sent []*plan.Step
	failed := plan.Set{}
	for _, stored := range run.Steps {
		if step := storedStep(s, stored); step != nil && mayHaveSent(run, stored) {
			sent, failed[stored.ID] = append(sent, step), run.States[stored.ID].State == record.StateFailed
		}
	}
	var neighbours plan.Neighbours
	neighbours.Earlier, neighbours.Later = index.Neighbours(run)
	restore := plan.NewRestore(s, run.ID, sent, failed, neighbours)
	if err := restore.Narrow(only); err != nil {
		return nil, err
	}
	answers, err := probe(ctx, cloud, restore)
	if err != nil {
		return nil, err
	}
	return restore.Plan(answers), nil
}

// probe asks the cloud about every step, and about everything else that the steps need.
func probe(ctx context.Context, cloud inventory.Cloud, restore plan.Restore) (map[inventory.ID]inventory.Comparison, error) {
	var mu sync.Mutex
	answers := map[inventory.ID]inventory.Comparison{}
	probing, ctx := errgroup.WithContext(ctx)
	probing.SetLimit(DefaultParallel)
	ask := func(r *inventory.Resource, compare func() (inventory.Comparison, error)) {
		probing.Go(func() error {
			defer inventory.Waiting(ctx, "the check of "+r.String())()
			answer, err := compare()
			if err != nil {
				return fmt.Errorf("%s could not be checked: %w", r, err)
			}
			mu.Lock()
			defer mu.Unlock()
			answers[r.ID] = answer
			return nil
		})
	}
	steps, survivors := restore.ToCheck()
	for _, step := range steps {
		ask(step.Resource, func() (inventory.Comparison, error) { return cloud.Probe(ctx, changeOf(step)) })
	}
	for _, r := range survivors {
		ask(r, func() (inventory.Comparison, error) { return probeSurvivor(ctx, cloud, r) })
	}
	return answers, probing.Wait()
}

// probeSurvivor checks that something which the restore does not create is still what it was.
func probeSurvivor(ctx context.Context, cloud inventory.Cloud, r *inventory.Resource) (inventory.Comparison, error) {
	seen, err := cloud.Refresh(ctx, []*inventory.Resource{r}, time.Now().Add(-reusableRead))
	switch now := seen.Found[r.ID]; {
	case err != nil:
		return inventory.Comparison{}, err
	case now == nil:
		return inventory.Comparison{Conflict: "it is gone, and this restore cannot bring it back"}, nil
	case now.DriftFrom(r) != inventory.Replaced:
		return inventory.Comparison{InPlace: true}, nil
	case r.Restorable(): // another restore may have made it again
		return cloud.Probe(ctx, inventory.Change{Action: inventory.Create, Resources: []*inventory.Resource{r}})
	}
	return inventory.Comparison{Conflict: "a different resource has taken its name"}, nil
}
