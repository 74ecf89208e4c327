package deleter

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/inventory"
)

// Save writes the plans to one file for review, and remembers what they keep.
func (e *Engine) Save(path string, plans ...*plan.Plan) error {
	return e.SaveKeeping(path, nil, plans...)
}

// SaveKeeping is Save with keeps for clusters that have no plan, such as those that a sweep passes over.
func (e *Engine) SaveKeeping(path string, keeps []record.Keep, plans ...*plan.Plan) error {
	stored, said := make([]record.ClusterPlan, len(plans)), slices.Clone(keeps)
	for i, p := range plans {
		if err := p.Check(); err != nil {
			return err
		}
		stored[i], said = e.toSaved(p), append(said, keepsOf(p.Snapshot, p.Said)...)
		if len(p.Snapshot.Gaps) > 0 { // its resources do not show all that it keeps
			keeps = append(slices.Clip(keeps), unreadKeeps(p.Snapshot.Cluster, p.Said.Selectors)...)
		}
	}
	if err := record.NewSavedPlan(stored, keeps).Save(path); err != nil {
		return err
	}
	return e.Remember(said)
}

// toSaved adds to a plan what another machine must know of its keeps, and leaves out what serves only a run's record.
func (e *Engine) toSaved(p *plan.Plan) record.ClusterPlan {
	s := p.Snapshot
	saved := record.ClusterPlan{
		Cluster: record.NewCluster(s.Cluster), Plan: toRecord(p),
		Spared: p.Spared(), Overrules: p.OverrulesKeep(), KeepsVersion: p.KeepsVersion, Expired: p.Expired,
	}
	saved.Lapsed = nil
	for i := range saved.Resources {
		r := &saved.Resources[i]
		r.Definition, r.Tags, r.Created, r.Detached = nil, nil, time.Time{}, time.Time{}
		step := p.StepOf(r.ID)
		r.Kept, r.Named = p.Kept[r.ID], s.Kept[r.ID] && step != nil && step.Action.Destroys()
		r.Declared = s.Get(r.ID).Evidence.Source == inventory.FromManifest
	}
	costs := e.CachedCosts(s.Cluster.Account)
	if saving := p.Saving(costs); len(saving.Amounts) > 0 {
		saved.Saving = &record.Saving{Amounts: saving.Amounts, Partial: saving.Partial, Basis: costs.Basis}
	}
	return saved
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
		s.Spared, s.KeepsVersion = stored.Overrules, stored.KeepsVersion
		steps, held := make([]*plan.Step, len(stored.Steps)), make([]plan.Note, len(stored.Held))
		for i, step := range stored.Steps {
			steps[i] = storedStep(s, step)
		}
		for i, h := range stored.Held {
			held[i] = plan.Note{Resource: cmp.Or(s.Get(h.ID), inventory.Stub(h.ID)), Reason: h.Reason, Tip: h.Tip}
		}
		p := plan.Stored(s, steps, held, plan.Keeping{Cluster: stored.Spared, Resources: kept})
		p.Expired, p.Backups, plans = stored.Expired, stored.Backups.Policy(), append(plans, p)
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

	scanned, began := e.scanClusters(ctx, clusters, inventory.ToPlan, declared, nil), time.Now()
	planners, readIndex := make([]plan.Planner, len(plans)), sync.OnceValues(e.options.Store.Index)
	for i, reviewed := range plans {
		if scanned[i].Err != nil {
			return nil, scanned[i].Err
		}
		if err := dropOutdatedOverrules(reviewed, scanned[i].Snapshot, readIndex); err != nil {
			return nil, err
		}
		strangers, err := e.stillExisting(ctx, clouds[clusters[i].Account.Key()], reviewed.Unseen(scanned[i].Snapshot), began)
		if err != nil {
			return nil, fmt.Errorf("the plan's resources could not be checked: %w", err)
		}
		planners[i] = reviewed.Replan(scanned[i].Snapshot, likely, strangers)
	}
	return plan.Together(planners...), nil
}

// stillExisting asks the cloud about resources that a scan did not show. Each is gone or is a stranger's, and only the first is a success.
func (e *Engine) stillExisting(ctx context.Context, cloud inventory.Cloud, unseen []*inventory.Resource, since time.Time) (plan.Set, error) {
	if len(unseen) == 0 {
		return nil, nil
	}
	for _, r := range unseen {
		r.GuardPlan.Skipped = e.options.Skip
	}
	seen, err := cloud.Refresh(ctx, unseen, since)
	existing := plan.Set{}
	for id := range seen.Found {
		existing[id] = true
	}
	return existing, err
}
