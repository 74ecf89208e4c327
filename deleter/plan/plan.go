// Package plan turns a selection into the steps that carry it out, and says why the rest stays.
// It reads no cloud, no file and no clock.
package plan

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
	// Tag is what a Retag does.
	Tag inventory.TagEdit
	// Into is the place in which a Create is expected to make a volume.
	Into string
	// Waits are the steps that must end first.
	Waits []*Step
	// After is what another plan of the same run must have deleted first.
	After []*inventory.Resource
	// Follows is the one of Waits, if any, that the cloud only has to accept.
	Follows *Step
	// Precedes is the step of the managed cluster for which this one only clears the way, if any.
	Precedes *Step
	// Guarded are other steps' resources, whose guards must pass for this step to make sense.
	Guarded []*inventory.Resource

	typical, remaining time.Duration
}

// Members returns Resource and what goes along with it.
func (s *Step) Members() []*inventory.Resource {
	return append([]*inventory.Resource{s.Resource}, s.Along...)
}

// Typical is how long the cloud usually takes over this step.
func (s *Step) Typical() time.Duration { return s.typical }

// Remaining is the typical time from this step's start to the end of all that waits for it.
func (s *Step) Remaining() time.Duration { return s.remaining }

// Plan is what a run will do. Nothing changes it once it is made.
type Plan struct {
	Intent   Intent
	Snapshot *inventory.Snapshot
	// Steps come after the steps that they wait for.
	Steps []*Step
	// Held was asked for and stays. No request is sent for it.
	Held []*Hold
	// Stays is the cluster's and was not asked for, or stays only for the sake of what the user keeps.
	Stays []Note
	// Kept is what the user has said to keep, now or in an earlier run.
	Kept Set
	// Said is what this command says to keep, for later ones to remember.
	Said Keeping
	// KeepsVersion is that of the keeps which the user saw at the review. The plan overrules none that is said later.
	KeepsVersion string
	named        bool
	repeats      Set
	// Expired says that the cluster was picked because its date had passed, so it goes only while that holds.
	Expired bool
	// Replaced is what an earlier review named and the cloud has since made anew. It stays.
	Replaced []Note
	// Expected is the longest chain of typical times.
	Expected time.Duration

	// Backups is set if a volume that can have a backup goes only once it has one.
	Backups *inventory.BackupPolicy
	// Asked is the date that a plan ToExpire gives, or zero for none.
	Asked time.Time

	// Undoes names the run that a restore undoes.
	Undoes string
	// InPlace is what a restore finds already as it should be.
	InPlace []*inventory.Resource
	// Lost is what a restore cannot bring back.
	Lost       []*inventory.Resource
	neighbours Neighbours

	// elsewhere is the part of the snapshot that is left to the other plans of the run.
	elsewhere Set
	// stepOf has each resource's last step, and preparationsOf those before it.
	stepOf         map[*inventory.Resource]*Step
	preparationsOf map[*inventory.Resource][]*Step
	holdOf         map[*inventory.Resource]*Hold
}

func empty(intent Intent, s *inventory.Snapshot) *Plan {
	return &Plan{
		Intent: intent, Snapshot: s, KeepsVersion: s.KeepsVersion, Kept: Set{}, elsewhere: Set{},
		stepOf: map[*inventory.Resource]*Step{}, preparationsOf: map[*inventory.Resource][]*Step{}, holdOf: map[*inventory.Resource]*Hold{},
	}
}

// New plans the deletion of a selection. Whatever is shared or foreign is ignored.
func New(s *inventory.Snapshot, selection Selection) *Plan {
	p := empty(ToDelete, s)
	p.Backups = selection.Backups
	if p.Said, p.named = selection.Keep, selection.Named; p.Spared() {
		p.spareAll()
		return p
	}
	asked, detaching := make(resourceSet, len(selection.Delete)), resourceSet{}
	for _, r := range s.Resources() {
		switch {
		case r.Verdict.Deletable() && selection.Delete[r.ID]:
			asked[r] = true
		case selection.Elsewhere[r.ID]:
			p.elsewhere[r.ID] = true
		case selection.Keep.Resources[r.ID] || s.Kept[r.ID] && r.Verdict.Deletable():
			p.Kept[r.ID] = true
		case r.Verdict != inventory.Owned && selection.Detach[r.ID]:
			detaching[r] = true
		}
	}

	p.holdOf = findHolds(p, selection, asked, detaching)
	var going []*inventory.Resource
	for _, r := range s.Resources() {
		switch hold := p.holdOf[r]; {
		case asked[r] && hold == nil:
			going = append(going, r)
		case asked[r] && !s.InReach(r) && selection.Elsewhere[r.ID]: // a cluster of that account takes it
		case asked[r] && (hold.Cause.isIntended() || !s.InReach(r)):
			p.Stays = append(p.Stays, hold.Note)
		case asked[r]:
			hold.Note = p.withReach(hold.Note)
			p.Held = append(p.Held, hold)
		case r.Verdict.Deletable() && !p.elsewhere[r.ID]:
			p.Stays = append(p.Stays, p.withReach(staying(r, p.Kept)))
		}
	}
	p.addPreparations(going, selection.Prepare)
	p.addDeletes(going)
	p.addDetaches(detaching)
	p.linkSteps()
	p.order()
	return p
}

// StepOf returns the step that changes the resource or takes it along, or nil. Preparations returns any others.
func (p *Plan) StepOf(id inventory.ID) *Step { return p.stepOf[p.Snapshot.Get(id)] }

// HoldOf returns why a resource that was asked for stays, or nil. Following By leads to the root cause.
func (p *Plan) HoldOf(id inventory.ID) *Hold { return p.holdOf[p.Snapshot.Get(id)] }

// Targets returns every resource to which the plan does its intent's action.
func (p *Plan) Targets() []*inventory.Resource {
	var targets []*inventory.Resource
	action := p.Intent.Action()
	for _, step := range p.Steps {
		if step.Action == action {
			targets = append(append(targets, step.Resource), step.Along...)
		}
	}
	return targets
}

// Whole reports whether everything that is owned and not data was asked for.
func (p *Plan) Whole() bool {
	return p.Intent == ToDelete && !slices.ContainsFunc(p.Stays, func(n Note) bool {
		return p.holdOf[n.Resource] == nil && n.Cause != Unreached && Criteria{}.Admits(n.Resource)
	})
}

// Incomplete returns the first failed read for which the plan may not do all that was asked, or nil.
// A date needs no more than its own tag: the latest one wins, so no tag that was missed can make a cluster go sooner.
func (p *Plan) Incomplete() error {
	if p.Intent == ToExpire {
		return nil
	}
	return inventory.FirstFailure(p.Snapshot.Gaps)
}

// HeldNotes returns Held without the links between the holds.
func (p *Plan) HeldNotes() []Note {
	notes := make([]Note, len(p.Held))
	for i, hold := range p.Held {
		notes[i] = hold.Note
	}
	return notes
}

// RootCauses returns the root of each note with that cause, on what stays or is held. Several notes can name the same one.
func (p *Plan) RootCauses(cause Cause) (roots []*inventory.Resource) {
	for _, n := range slices.Concat(p.Stays, p.HeldNotes()) {
		if n.Cause == cause {
			roots = append(roots, n.Root)
		}
	}
	return roots
}

func (p *Plan) hold(hold *Hold) {
	p.Held, p.holdOf[hold.Resource] = append(p.Held, hold), hold
}

// Describe names a resource that the plan may never have seen.
func (p *Plan) Describe(id inventory.ID) string {
	if r := p.Snapshot.Get(id); r != nil {
		return r.String()
	}
	return string(id)
}
