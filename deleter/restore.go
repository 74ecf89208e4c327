package deleter

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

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
	return p, nil
}

// reverse adds a step for whatever the run may have removed. A run that died did not record
// all it sent, so only what it is known to have left alone is passed over.
func (p *Plan) reverse(run *record.Run) {
	for _, done := range run.Steps {
		if state := run.States[done.ID].State; state == record.StateHeld || state == record.StateSkipped {
			continue
		}
		for _, id := range append([]inventory.ID{done.ID}, done.Along...) {
			step := &Step{Action: inventory.Create, Resource: p.Snapshot.Get(id)}
			for _, a := range done.Associations {
				step.Action, step.Associations = inventory.Attach, append(step.Associations, inventory.Association(a))
			}
			switch {
			case step.Resource == nil:
			case step.Action == inventory.Attach || step.Resource.Restorable():
				p.Steps, p.stepOf[step.Resource] = append(p.Steps, step), step
			case id != done.ID && p.StepOf(done.ID) != nil: // the cloud makes it anew with its parent
			case run.States[done.ID].State != string(Failed):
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
		ids := covered(p.Snapshot.Graph, selector)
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

// probe asks the cloud about every step, and about everything else that the steps need.
func (p *Plan) probe(ctx context.Context, cloud inventory.Cloud) (map[inventory.ID]inventory.Finding, error) {
	subjects, seen := []*inventory.Resource{}, Set{}
	for _, step := range p.Steps {
		for _, r := range append([]*inventory.Resource{step.Resource}, p.needs(step)...) {
			if !seen[r.ID] {
				seen[r.ID], subjects = true, append(subjects, r)
			}
		}
	}
	findings := make([]inventory.Finding, len(subjects))
	probing, ctx := errgroup.WithContext(ctx)
	probing.SetLimit(DefaultParallel)
	for i, r := range subjects {
		probing.Go(func() (err error) {
			if step := p.stepOf[r]; step != nil {
				findings[i], err = cloud.Probe(ctx, step.change())
			} else {
				findings[i], err = probeSurvivor(ctx, cloud, r)
			}
			if err != nil {
				return fmt.Errorf("%s could not be checked: %w", r, err)
			}
			return nil
		})
	}
	if err := probing.Wait(); err != nil {
		return nil, err
	}
	byID := make(map[inventory.ID]inventory.Finding, len(subjects))
	for i, r := range subjects {
		byID[r.ID] = findings[i]
	}
	return byID, nil
}

// probeSurvivor checks that something which the restore does not create is still what it was.
func probeSurvivor(ctx context.Context, cloud inventory.Cloud, r *inventory.Resource) (inventory.Finding, error) {
	seen, err := cloud.Look(ctx, []*inventory.Resource{r}, time.Now().Add(-reusableRead))
	switch now := seen.Found[r.ID]; {
	case err != nil:
		return inventory.Finding{}, err
	case now == nil:
		return inventory.Finding{Conflict: "it is gone, and this restore cannot bring it back"}, nil
	case now.Incarnation == r.Incarnation:
		return inventory.Finding{InPlace: true}, nil
	case r.Restorable(): // another restore may have made it again
		return cloud.Probe(ctx, inventory.Change{Action: inventory.Create, Resources: []*inventory.Resource{r}})
	}
	return inventory.Finding{Conflict: "a different resource has taken its name"}, nil
}

// reconcile drops the steps that are in place, holds those that conflict or need what does, and links the rest.
func (p *Plan) reconcile(findings map[inventory.ID]inventory.Finding) {
	for _, step := range p.Steps {
		for _, needed := range p.needs(step) {
			if first := p.stepOf[needed]; first != nil && first.Action == inventory.Create {
				step.Waits = append(step.Waits, first)
			}
		}
	}
	p.order()

	p.Steps = slices.DeleteFunc(p.Steps, func(step *Step) bool {
		r := step.Resource
		if hold := p.restoreHold(step, findings); hold != nil {
			p.hold(hold)
		} else if findings[r.ID].InPlace {
			p.InPlace = append(p.InPlace, r)
		} else {
			step.Waits = slices.DeleteFunc(slices.Clone(step.Waits), func(first *Step) bool { return p.stepOf[first.Resource] == nil })
			step.remaining = 0
			return false
		}
		delete(p.stepOf, r)
		return true
	})
	p.Expected = 0
	p.order()
}

func (p *Plan) restoreHold(step *Step, findings map[inventory.ID]inventory.Finding) *Hold {
	r := step.Resource
	switch finding := findings[r.ID]; {
	case finding.InPlace:
		return nil
	case finding.Conflict != "":
		return &Hold{Note{r, finding.Conflict}, nil, r.String() + ": " + finding.Conflict}
	}
	for _, needed := range p.needs(step) {
		cause := findings[needed.ID].Conflict
		if cause != "" {
			cause = needed.String() + ": " + cause
		} else if hold := p.holdOf[needed]; hold != nil {
			cause = hold.cause
		}
		if cause != "" {
			return &Hold{Note{r, "it needs " + cause}, needed, cause}
		}
	}
	return nil
}
