// Package deleter turns a selection into a plan and runs it through a bounded pool,
// checking every guard again just before each write. It knows no cloud and no screen.
package deleter

import (
	"slices"
	"time"

	"unmoor/inventory"
)

// Step is one request to the cloud.
type Step struct {
	Action   inventory.Action
	Resource *inventory.Resource
	// Along is what the cloud deletes with Resource, each parent before its children.
	Along []*inventory.Resource
	// Associations is what a Detach removes or an Attach puts back.
	Associations []inventory.Association
	// Waits are the steps that must end first.
	Waits []*Step

	// guarded are other steps' resources, whose guards must pass for this step to make sense.
	guarded []*inventory.Resource
	// remaining is the length of the longest chain that begins with this step.
	remaining time.Duration
}

// Members returns Resource and what goes along with it.
func (s *Step) Members() []*inventory.Resource {
	return append([]*inventory.Resource{s.Resource}, s.Along...)
}

// Plan is what a run will do. Nothing changes it once it is made.
type Plan struct {
	Snapshot *inventory.Snapshot
	// Steps come after the steps that they wait for.
	Steps []*Step
	// Held was asked for and stays. No request is sent for it.
	Held []*Hold
	// Stays is the cluster's but was not asked for.
	Stays []Note
	// Replaced is what an earlier review named and the cloud has since made anew. It stays.
	Replaced []Note
	// Expected is the longest chain of typical times.
	Expected time.Duration

	// Undoes is set for a restore, and names the run that it undoes.
	Undoes string
	// InPlace is what a restore finds already as it should be.
	InPlace []*inventory.Resource
	// Lost is what a restore cannot bring back.
	Lost []*inventory.Resource
	// earlierRun and laterRun deleted more of the same cluster, and have not been undone.
	earlierRun, laterRun string

	stepOf map[*inventory.Resource]*Step
	holdOf map[*inventory.Resource]*Hold
}

// NewPlan plans the deletion of a selection. Whatever is shared or foreign is ignored.
func NewPlan(s *inventory.Snapshot, selection Selection) *Plan {
	asked, detaching := make(resourceSet, len(selection.Delete)), resourceSet{}
	for _, r := range s.Resources() {
		if r.Verdict.Deletable() && selection.Delete[r.ID] {
			asked[r] = true
		} else if !r.Verdict.Deletable() && selection.Detach[r.ID] {
			detaching[r] = true
		}
	}

	p := &Plan{Snapshot: s, holdOf: findHolds(s.Graph, asked, detaching), stepOf: make(map[*inventory.Resource]*Step, len(asked))}
	var going []*inventory.Resource
	for _, r := range s.Resources() {
		switch hold := p.holdOf[r]; {
		case asked[r] && hold != nil:
			p.Held = append(p.Held, hold)
		case asked[r]:
			going = append(going, r)
		case r.Verdict.Deletable():
			p.Stays = append(p.Stays, Note{r, "it " + standing(r)})
		}
	}
	p.addDeletes(going)
	p.addDetaches(detaching)
	p.linkSteps()
	p.order()
	return p
}

// StepOf returns the step that changes the resource or takes it along, or nil.
func (p *Plan) StepOf(id inventory.ID) *Step { return p.stepOf[p.Snapshot.Get(id)] }

// HoldOf returns why the resource is held, or nil. Following By leads to the root cause.
func (p *Plan) HoldOf(id inventory.ID) *Hold { return p.holdOf[p.Snapshot.Get(id)] }

// Targets returns every resource that the plan deletes or creates.
func (p *Plan) Targets() []*inventory.Resource {
	var targets []*inventory.Resource
	for _, step := range p.Steps {
		if step.Action == inventory.Delete || step.Action == inventory.Create {
			targets = append(append(targets, step.Resource), step.Along...)
		}
	}
	return targets
}

// Whole reports whether everything that is owned and not data was asked for.
func (p *Plan) Whole() bool {
	return p.Undoes == "" && !slices.ContainsFunc(p.Stays, func(n Note) bool { return Criteria{}.Admits(n.Resource) })
}

// DetachHelps reports whether detaching would free something that the plan holds.
func (p *Plan) DetachHelps() bool {
	if p.Undoes != "" || len(p.Held) == 0 {
		return false
	}
	detachable := Detachable(p.Snapshot)
	if len(detachable) == 0 {
		return false
	}
	asked := Set{}
	for _, r := range p.Targets() {
		asked[r.ID] = true
	}
	for _, hold := range p.Held {
		asked[hold.Resource.ID] = true
	}
	return len(NewPlan(p.Snapshot, Selection{asked, detachable}).Held) < len(p.Held)
}

// addDeletes makes one step of each resource and whatever it takes along.
func (p *Plan) addDeletes(going []*inventory.Resource) {
	taken := Set{}
	for _, r := range going {
		for _, id := range r.Cascades {
			taken[id] = true
		}
	}
	var gather func(step *Step, r *inventory.Resource)
	gather = func(step *Step, r *inventory.Resource) {
		p.stepOf[r] = step
		for _, id := range r.Cascades {
			if along := p.Snapshot.Get(id); p.stepOf[along] == nil {
				step.Along = append(step.Along, along)
				gather(step, along)
			}
		}
	}
	// The second pass is for resources that take each other along.
	for _, evenIfTaken := range []bool{false, true} {
		for _, r := range going {
			if p.stepOf[r] == nil && (evenIfTaken || !taken[r.ID]) {
				step := &Step{Action: inventory.Delete, Resource: r}
				p.Steps = append(p.Steps, step)
				gather(step, r)
			}
		}
	}
}

func (p *Plan) addDetaches(detaching resourceSet) {
	for _, r := range p.Snapshot.Resources() {
		if !detaching[r] || p.holdOf[r] != nil {
			continue
		}
		step := &Step{Action: inventory.Detach, Resource: r}
		for _, a := range r.Associations {
			if p.StepOf(a.Target) != nil {
				step.Associations = append(step.Associations, a)
				step.guarded = append(step.guarded, p.Snapshot.Get(a.Target))
			}
		}
		if len(step.Associations) > 0 {
			p.Steps, p.stepOf[r] = append(p.Steps, step), step
		}
	}
}

// linkSteps makes each step wait for the steps of its members' blockers.
func (p *Plan) linkSteps() {
	lastWaiter := make(map[*Step]*Step, len(p.Steps))
	for _, step := range p.Steps {
		for _, member := range step.Members() {
			for _, blocker := range p.Snapshot.Blockers(member.ID) {
				if first := p.stepOf[blocker]; first != step && lastWaiter[first] != step {
					lastWaiter[first] = step
					step.Waits = append(step.Waits, first)
				}
			}
		}
	}
	// A role assignment goes when its machine is free to go, and under its machine's guards.
	for _, step := range p.Steps {
		if machine := p.StepOf(step.Resource.Follows); machine != nil {
			step.Waits = append(step.Waits, slices.DeleteFunc(slices.Clone(machine.Waits), (*Step).onlyPrecedes)...)
			step.guarded = machine.Members()
			machine.Waits = append(machine.Waits, step)
		}
	}
}

// onlyPrecedes reports whether the steps that wait for this one go ahead however it ends.
// A role assignment that cannot be deleted must not keep its machine running.
func (s *Step) onlyPrecedes() bool { return s.Resource.Follows != "" }

// carryOver keeps in view what an earlier review asked for in vain: what was held and is still there, and
// what has been made anew. None of it is deleted even if it could go now, since nobody confirmed that.
func (p *Plan) carryOver(held, replaced []Note) {
	for _, note := range held {
		if now := p.Snapshot.Get(note.Resource.ID); now != nil && p.stepOf[now] == nil && p.holdOf[now] == nil {
			p.hold(&Hold{Note: Note{now, note.Reason}})
		}
	}
	p.Replaced = replaced
	isReplaced := subjects(replaced)
	p.Stays = slices.DeleteFunc(p.Stays, func(n Note) bool { return p.holdOf[n.Resource] != nil || isReplaced[n.Resource.ID] })
}

// HeldNotes returns Held without the links between the holds.
func (p *Plan) HeldNotes() []Note {
	notes := make([]Note, len(p.Held))
	for i, hold := range p.Held {
		notes[i] = hold.Note
	}
	return notes
}

func (p *Plan) hold(hold *Hold) {
	p.Held, p.holdOf[hold.Resource] = append(p.Held, hold), hold
}
