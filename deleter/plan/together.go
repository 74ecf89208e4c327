package plan

import (
	"slices"

	"unmoor/internal/lists"
	"unmoor/inventory"
)

// Planner plans one cluster, given what the other plans of its run delete.
type Planner func(elsewhere Set) *Plan

// Planner returns the planner of this selection from a cluster.
func (selection Selection) Planner(s *inventory.Snapshot) Planner {
	return func(elsewhere Set) *Plan {
		selection.Elsewhere = elsewhere
		return New(s, selection)
	}
}

// Together plans clusters for one run, so that none is held by what another one loses, such as
// machines in its group or network. Each round builds only on deletes that are already certain.
func Together(planners ...Planner) []*Plan {
	plans, going := make([]*Plan, len(planners)), Set{}
	for i, planner := range planners {
		plans[i] = planner(nil)
	}
	for len(plans) > 1 {
		before := len(going)
		for _, p := range plans {
			for _, r := range p.Targets() {
				going[r.ID] = true
			}
		}
		if len(going) == before {
			break
		}
		for i, p := range plans {
			if slices.ContainsFunc(p.Snapshot.Resources(), func(r *inventory.Resource) bool { return going[r.ID] && !p.Removes(r.ID) }) {
				plans[i] = planners[i](going)
			}
		}
	}
	markRepeats(plans)
	return plans
}

// markRepeats notes what a plan deletes that an earlier one does too, such as a file system that both clusters mount.
func markRepeats(plans []*Plan) {
	if len(plans) < 2 {
		return
	}
	seen := Set{}
	for _, p := range plans {
		p.repeats = Set{}
		for _, r := range p.Targets() {
			if seen[r.ID] {
				p.repeats[r.ID] = true
			}
			seen[r.ID] = true
		}
	}
}

// WithoutRepeats leaves out what an earlier plan of the same run deletes too, so that totals have it once.
func (p *Plan) WithoutRepeats(resources []*inventory.Resource) []*inventory.Resource {
	if len(p.repeats) == 0 {
		return resources
	}
	return lists.Filter(resources, func(r *inventory.Resource) bool { return !p.repeats[r.ID] })
}

// Removes reports whether a step of the plan, or of one that was made Together with it, deletes or detaches the resource.
func (p *Plan) Removes(id inventory.ID) bool { return p.elsewhere[id] || p.StepOf(id) != nil }
