package plan

import (
	"cmp"
	"slices"

	"unmoor/inventory"
)

// Restore is the undoing of a run, before the cloud has said what is still needed: the same graph, walked the other way.
type Restore struct {
	p *Plan
	// answering has what had each address.
	answering map[string][]*inventory.Resource
}

// Neighbours are the runs before and after one that deleted more of the same cluster, and have not been undone.
type Neighbours struct{ Earlier, Later string }

// NewRestore reverses the steps that a run may have sent, of which those in failed are known to have failed.
func NewRestore(s *inventory.Snapshot, runID string, sent []*Step, failed Set, neighbours Neighbours) Restore {
	p, answering := empty(ToRestore, s), map[string][]*inventory.Resource{}
	p.Undoes, p.neighbours = runID, neighbours
	for _, r := range s.Resources() {
		for _, address := range r.Addresses {
			if !r.Kind.NamesAddresses {
				answering[address] = append(answering[address], r)
			}
		}
	}
	for _, done := range sent {
		inverse, exists := done.Action.Inverse()
		if !exists {
			continue
		}
		for _, r := range done.Members() {
			switch {
			case done.Action.UndoableOn(r):
				step := &Step{Action: inverse, Resource: r, Associations: done.Associations}
				p.Steps, p.stepOf[r] = append(p.Steps, step), step
			case r != done.Resource && p.stepOf[done.Resource] != nil: // the cloud makes it anew with its parent
			case !failed[done.Resource.ID]:
				p.Lost = append(p.Lost, r)
			}
		}
	}
	return Restore{p, answering}
}

// needs returns what must exist before a restoring step can be sent.
func (r Restore) needs(step *Step) []*inventory.Resource {
	p := r.p
	if step.Resource.SavedAs != "" { // a volume only waits for its group, and can do without
		if group := p.Snapshot.Get(step.Resource.Parent); p.stepOf[group] != nil {
			return []*inventory.Resource{group}
		}
		return nil
	}
	if !step.Action.Relinks() {
		return slices.Concat(p.Snapshot.Blocks(step.Resource.ID), r.pointedAt(step.Resource), p.served(step.Resource))
	}
	return slices.DeleteFunc(slices.Clone(p.Snapshot.Blocks(step.Resource.ID)), func(r *inventory.Resource) bool {
		return !slices.ContainsFunc(step.Associations, func(a inventory.Association) bool { return a.Target == r.ID })
	})
}

// pointedAt returns what had the addresses that a record names.
func (r Restore) pointedAt(record *inventory.Resource) (targets []*inventory.Resource) {
	if record.Kind.NamesAddresses {
		for _, address := range record.Addresses {
			targets = append(targets, r.answering[address]...)
		}
	}
	return targets
}

// served returns the resource that r is only a note on, as an owner record is on its DNS record.
func (p *Plan) served(r *inventory.Resource) []*inventory.Resource {
	if whole := p.Snapshot.Get(r.PartOf); whole != nil && whole.Kind == r.Kind {
		return []*inventory.Resource{whole}
	}
	return nil
}

// Narrow keeps the steps that the selectors cover, what those need, and the associations to what they create.
func (r Restore) Narrow(only []Selector) error {
	if len(only) == 0 {
		return nil
	}
	p, wanted := r.p, Set{}
	var want func(id inventory.ID)
	want = func(id inventory.ID) {
		if step := p.StepOf(id); step != nil && !wanted[id] {
			wanted[id] = true
			// A volume can do without its group, whose ownership tag would make the cluster show again.
			if step.Action.Relinks() || step.Resource.SavedAs != "" {
				return
			}
			for _, needed := range r.needs(step) {
				want(needed.ID)
			}
		}
	}
	for _, selector := range readFor(only, []*inventory.Snapshot{p.Snapshot}) {
		ids := covered(p.Snapshot, selector)
		if !slices.ContainsFunc(p.Steps, func(s *Step) bool { return ids[s.Resource.ID] }) {
			return matchesNothing(selector, inventory.Tip{Kind: inventory.PreviewRestore, Subject: p.Undoes}, "", p.Snapshot)
		}
		for id := range ids {
			want(id)
		}
	}
	for _, step := range p.Steps {
		if step.Action.Relinks() && wanted[step.Resource.ID] {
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

// ToCheck returns what the cloud must be asked about: the steps, and what they need that no step creates.
func (r Restore) ToCheck() (steps []*Step, survivors []*inventory.Resource) {
	seen := resourceSet{}
	for _, step := range r.p.Steps {
		for _, needed := range r.needs(step) {
			if r.p.stepOf[needed] == nil && !seen[needed] {
				seen[needed], survivors = true, append(survivors, needed)
			}
		}
	}
	return r.p.Steps, survivors
}

// Plan drops the steps that are in place, holds those that conflict or need what does, and links the rest.
func (r Restore) Plan(answers map[inventory.ID]inventory.Comparison) *Plan {
	p := r.p
	for _, step := range p.Steps {
		for _, needed := range r.needs(step) {
			if first := p.stepOf[needed]; first != nil && !first.Action.Relinks() {
				step.Waits = append(step.Waits, first)
			}
		}
	}
	p.order()

	p.Steps = slices.DeleteFunc(p.Steps, func(step *Step) bool {
		switch hold := r.hold(step, answers); {
		case hold != nil && !p.Snapshot.InReach(step.Resource):
			p.Stays, p.holdOf[step.Resource] = append(p.Stays, hold.Note), hold
		case hold != nil:
			p.hold(hold)
		case answers[step.Resource.ID].InPlace:
			p.InPlace = append(p.InPlace, step.Resource)
		default:
			step.Waits = slices.DeleteFunc(slices.Clone(step.Waits), func(first *Step) bool { return p.stepOf[first.Resource] == nil })
			step.Into = destination(step, answers[step.Resource.ID])
			return false
		}
		delete(p.stepOf, step.Resource)
		return true
	})
	p.order()
	return p
}

// destination returns where a step will make its volume. The cloud's answer does not reckon with a group that the restore brings back first.
func destination(step *Step, answer inventory.Comparison) string {
	switch volume := step.Resource; {
	case volume.SavedAs == "":
		return ""
	case len(step.Waits) > 0:
		return volume.Place
	default:
		return cmp.Or(answer.Result.Place, volume.Place)
	}
}

// VolumePlaces returns the place of each volume that a restore makes.
func (p *Plan) VolumePlaces() (places []string) {
	for _, step := range p.Steps {
		if step.Into != "" {
			places = append(places, step.Into)
		}
	}
	return places
}

// hold returns why a step must not be sent, or nil.
func (r Restore) hold(step *Step, answers map[inventory.ID]inventory.Comparison) *Hold {
	subject := step.Resource
	switch answer := answers[subject.ID]; {
	case answer.InPlace:
		return nil
	case !r.p.Snapshot.InReach(subject):
		return outOfReach(subject)
	case answer.Conflicts():
		return inConflict(subject, answer)
	case subject.SavedAs != "":
		return nil
	}
	for _, target := range r.pointedAt(subject) {
		if answers[target.ID].Readdressed {
			return holdBecause(subject, "points at an address that "+target.String()+" does not get back", Conflict, target, target)
		}
	}
	for _, needed := range r.needs(step) {
		blocked := r.p.holdOf[needed]
		if answer := answers[needed.ID]; answer.Conflicts() {
			blocked = inConflict(needed, answer)
		}
		if blocked != nil {
			return &Hold{Note: newNote(subject, "it needs "+needed.String()+", which cannot return: "+blocked.Reason, Conflict, blocked.Root).withTip(blocked.Tip), By: needed}
		}
	}
	return nil
}

func inConflict(r *inventory.Resource, answer inventory.Comparison) *Hold {
	return &Hold{Note: newNote(r, answer.Conflict.Error(), Conflict, r)}
}
