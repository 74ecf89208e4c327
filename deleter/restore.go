package deleter

import (
	"context"
	"fmt"
	"slices"

	"unmoor/deleter/record"
	"unmoor/inventory"
)

// PlanRestore plans the undoing of a run: the same graph, walked the other way. Selectors
// narrow it, and bring in what their matches need. A restore's ID stands for the run it undid.
func (e *Engine) PlanRestore(ctx context.Context, scope inventory.Scope, runID string, only []Selector) (*Plan, error) {
	run, err := e.options.Store.Run(runID)
	if err == nil && run.Undoes != "" {
		run, err = e.options.Store.Run(run.Undoes)
	}
	if err != nil {
		return nil, err
	}
	cluster := run.Cluster.Cluster()
	cluster.Installer = e.Installer(cluster.Installer.Name)
	cloud, err := e.openStored(ctx, scope, cluster.Account)
	if err != nil {
		return nil, fmt.Errorf("run %s cannot be restored: %w", run.ID, err)
	}
	p := &Plan{
		Snapshot: &inventory.Snapshot{Graph: e.storedGraph(run.Cluster, run.Resources), Cluster: cluster},
		Undoes:   run.ID, stepOf: map[*inventory.Resource]*Step{}, holdOf: map[*inventory.Resource]*Hold{},
	}
	p.reverse(run)
	if err := p.narrow(only); err != nil {
		return nil, err
	}
	findings, err := p.probe(ctx, cloud)
	if err != nil {
		return nil, err
	}
	p.reconcile(findings)
	p.earlierRun, p.laterRun = e.options.Store.Neighbours(run)
	return p, nil
}

// reverse adds a step for whatever the run may have removed. A run that died did not record
// all it sent, so only what it is known to have left alone is passed over.
func (p *Plan) reverse(run *record.Run) {
	for _, done := range run.Steps {
		if state := run.States[done.ID].State; state == record.StateHeld || state == record.StateSkipped {
			continue
		}
		for _, id := range done.Members() {
			step := &Step{Action: inventory.Create, Resource: p.Snapshot.Get(id)}
			for _, a := range done.Associations {
				step.Action, step.Associations = inventory.Attach, append(step.Associations, inventory.Association(a))
			}
			switch {
			case step.Resource == nil:
			case step.Action == inventory.Attach || step.Resource.Restorable():
				p.Steps, p.stepOf[step.Resource] = append(p.Steps, step), step
			case id != done.ID && p.StepOf(done.ID) != nil: // the cloud makes it anew with its parent
			case run.States[done.ID].State != record.StateFailed:
				p.Lost = append(p.Lost, step.Resource)
			}
		}
	}
}

// needs returns what must exist before a restoring step can be sent.
func (p *Plan) needs(step *Step) []*inventory.Resource {
	if step.Action == inventory.Create {
		return p.Snapshot.Blocks(step.Resource.ID)
	}
	return slices.DeleteFunc(slices.Clone(p.Snapshot.Blocks(step.Resource.ID)), func(r *inventory.Resource) bool {
		return !slices.ContainsFunc(step.Associations, func(a inventory.Association) bool { return a.Target == r.ID })
	})
}

// narrow keeps the steps that the selectors cover, what those need, and the associations to what they create.
func (p *Plan) narrow(only []Selector) error {
	if len(only) == 0 {
		return nil
	}
	wanted := Set{}
	var want func(id inventory.ID)
	want = func(id inventory.ID) {
		if step := p.StepOf(id); step != nil && !wanted[id] {
			wanted[id] = true
			if step.Action == inventory.Attach {
				return
			}
			for _, needed := range p.needs(step) {
				want(needed.ID)
			}
		}
	}
	for _, selector := range only {
		ids := covered(p.Snapshot, selector)
		if !slices.ContainsFunc(p.Steps, func(s *Step) bool { return ids[s.Resource.ID] }) {
			return matchesNothing(selector, "`unmoor restore "+p.Undoes+" --dry-run` shows what can be restored")
		}
		for id := range ids {
			want(id)
		}
	}
	for _, step := range p.Steps {
		if step.Action == inventory.Attach && wanted[step.Resource.ID] {
			for _, a := range step.Associations {
				want(a.Target)
			}
		}
	}
	p.Steps = slices.DeleteFunc(p.Steps, func(step *Step) bool {
		step.Associations = slices.DeleteFunc(step.Associations, func(a inventory.Association) bool { return !wanted[a.Target] })
		unwanted := !wanted[step.Resource.ID] && len(step.Associations) == 0
		if unwanted {
			delete(p.stepOf, step.Resource)
		}
		return unwanted
	})
	p.Lost = nil
	return nil
}
