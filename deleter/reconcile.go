package deleter

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"unmoor/inventory"
)

// probe asks the cloud about every step, and about everything else that the steps need.
func (p *Plan) probe(ctx context.Context, cloud inventory.Cloud) (map[inventory.ID]inventory.Comparison, error) {
	probed, seen := []*inventory.Resource{}, Set{}
	for _, step := range p.Steps {
		for _, r := range append([]*inventory.Resource{step.Resource}, p.needs(step)...) {
			if !seen[r.ID] {
				seen[r.ID], probed = true, append(probed, r)
			}
		}
	}
	findings := make([]inventory.Comparison, len(probed))
	probing, ctx := errgroup.WithContext(ctx)
	probing.SetLimit(DefaultParallel)
	for i, r := range probed {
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
	byID := make(map[inventory.ID]inventory.Comparison, len(probed))
	for i, r := range probed {
		byID[r.ID] = findings[i]
	}
	return byID, nil
}

// probeSurvivor checks that something which the restore does not create is still what it was.
func probeSurvivor(ctx context.Context, cloud inventory.Cloud, r *inventory.Resource) (inventory.Comparison, error) {
	seen, err := cloud.Refresh(ctx, []*inventory.Resource{r}, time.Now().Add(-reusableRead))
	switch now := seen.Found[r.ID]; {
	case err != nil:
		return inventory.Comparison{}, err
	case now == nil:
		return inventory.Comparison{Conflict: "it is gone, and this restore cannot bring it back"}, nil
	case now.Incarnation == r.Incarnation:
		return inventory.Comparison{InPlace: true}, nil
	case r.Restorable(): // another restore may have made it again
		return cloud.Probe(ctx, inventory.Change{Action: inventory.Create, Resources: []*inventory.Resource{r}})
	}
	return inventory.Comparison{Conflict: "a different resource has taken its name"}, nil
}

// reconcile drops the steps that are in place, holds those that conflict or need what does, and links the rest.
func (p *Plan) reconcile(findings map[inventory.ID]inventory.Comparison) {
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
			return false
		}
		delete(p.stepOf, r)
		return true
	})
	p.order()
}

func (p *Plan) restoreHold(step *Step, findings map[inventory.ID]inventory.Comparison) *Hold {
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
