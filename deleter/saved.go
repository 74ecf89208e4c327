package deleter

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/inventory"
)

// Save writes the plans to one file for review.
func (e *Engine) Save(path string, plans ...*plan.Plan) error {
	stored := make([]record.ClusterPlan, len(plans))
	for i, p := range plans {
		if err := p.Check(); err != nil {
			return err
		}
		stored[i] = record.ClusterPlan{Cluster: record.NewCluster(p.Snapshot.Cluster), Plan: toRecord(p)}
		for j := range stored[i].Resources {
			r := &stored[i].Resources[j] // these serve only a run's record
			r.Definition, r.Tags, r.Created, r.Detached = nil, nil, time.Time{}, time.Time{}
		}
		costs := e.CachedCosts(p.Snapshot.Cluster.Account)
		if saving := p.Saving(costs); len(saving.Amounts) > 0 {
			stored[i].Saving = &record.Saving{Amounts: saving.Amounts, Partial: saving.Partial, Basis: costs.Basis}
		}
	}
	return record.NewSavedPlan(stored).Save(path)
}

// View returns the plans of a file that record.LoadPlan has read, in the order of saved.All. It needs no credentials.
// They are for showing: no run starts from one.
func (e *Engine) View(saved record.SavedPlan) []*plan.Plan {
	var plans []*plan.Plan
	for _, stored := range saved.All() {
		s, kept := e.storedSnapshot(stored.Cluster, stored.Plan), plan.Set{}
		for _, r := range stored.Resources {
			// The file leaves out the definitions that the run's record will keep.
			if s.Get(r.ID).Raw = []byte("{}"); r.Kept {
				kept[r.ID] = true
			}
		}
		steps, held := make([]*plan.Step, len(stored.Steps)), make([]plan.Note, len(stored.Held))
		for i, step := range stored.Steps {
			steps[i] = storedStep(s, step)
		}
		for i, h := range stored.Held {
			held[i] = plan.Note{Resource: cmp.Or(s.Get(h.ID), inventory.Stub(h.ID)), Reason: h.Reason}
		}
		plans = append(plans, plan.Stored(s, steps, held, kept))
	}
	return plans
}

// Reopen plans the steps of a saved plan on a fresh scan. The file only narrows the selection:
// every verdict is today's, so what is only likely the cluster's needs likely once more.
func (e *Engine) Reopen(ctx context.Context, scope inventory.Scope, saved record.SavedPlan, likely bool) ([]*plan.Plan, error) {
	plans, clouds := e.View(saved), map[string]inventory.Cloud{}
	clusters, declared := make([]inventory.Cluster, len(plans)), make([]inventory.Declared, len(plans))
	for i, stored := range saved.All() {
		clusters[i], declared[i] = plans[i].Snapshot.Cluster, stored.Declared()
		key := clusters[i].Account.Key()
		if clouds[key] == nil {
			cloud, err := e.openStored(ctx, scope, clusters[i].Account)
			if err != nil {
				return nil, fmt.Errorf("the plan cannot be used: %w", err)
			}
			clouds[key] = cloud
		}
		clusters[i].Account = clouds[key].Account()
	}

	scanned, began := e.scanClusters(ctx, clusters, declared, nil), time.Now()
	planners := make([]plan.Planner, len(plans))
	for i, reviewed := range plans {
		if scanned[i].Err != nil {
			return nil, scanned[i].Err
		}
		// The scan shows neither what is gone nor what is a stranger's, and only the first is a success.
		strangers := plan.Set{}
		if unseen := reviewed.Unseen(scanned[i].Snapshot); len(unseen) > 0 {
			seen, err := clouds[clusters[i].Account.Key()].Refresh(ctx, unseen, began)
			if err != nil {
				return nil, fmt.Errorf("the plan's resources could not be checked: %w", err)
			}
			for id := range seen.Found {
				strangers[id] = true
			}
		}
		planners[i] = reviewed.Replan(scanned[i].Snapshot, likely, strangers)
	}
	return plan.Together(planners...), nil
}
