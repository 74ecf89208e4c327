package plan

import (
	"cmp"
	"slices"

	"unmoor/inventory"
)

// Unseen returns the plan's resources that a later scan does not show. Each is gone, or is a stranger's.
func (p *Plan) Unseen(today *inventory.Snapshot) (unseen []*inventory.Resource) {
	for _, step := range p.finalSteps() {
		for _, then := range step.Members() {
			if today.Get(then.ID) == nil && gapOf(today, then) == nil {
				unseen = append(unseen, then)
			}
		}
	}
	return unseen
}

func gapOf(s *inventory.Snapshot, r *inventory.Resource) *inventory.Gap {
	if i := slices.IndexFunc(s.Gaps, func(g inventory.Gap) bool { return g.Kind.Name == r.Kind.Name }); i >= 0 {
		return &s.Gaps[i]
	}
	return nil
}

// Replan plans the steps of a stored plan on a later scan. The stored plan only narrows the selection: every verdict
// is today's, so what is only likely the cluster's needs likely once more. strangers are those of Unseen that exist.
func (p *Plan) Replan(today *inventory.Snapshot, likely bool, strangers Set) Planner {
	r := &replanning{reviewed: p, today: today, likely: likely, strangers: strangers, selection: Selection{
		Delete: Set{}, Detach: Set{}, Keep: p.stillToKeep(today), Named: p.OverrulesKeep(),
	}}
	rewritten := p.rewrittenRecords(today)
	for _, step := range p.finalSteps() {
		for _, then := range step.Members() {
			if now := rewritten[ContentOf(then)]; now != nil {
				same := *then
				same.ID, same.Incarnation = now.ID, now.Incarnation
				then = &same
			}
			r.weigh(then, step.Action)
		}
	}
	r.spareRebuilt()
	p.carryInto(&r.selection, today)
	r.holdIfStarted()
	r.holdIfPostponed()
	heldThen := p.HeldNotes()
	for i := range heldThen {
		heldThen[i].Reason = "it was held at the review: " + heldThen[i].Reason
	}

	return func(elsewhere Set) *Plan {
		r.selection.Elsewhere = elsewhere
		again := New(today, r.selection)
		if again.Expired = p.Expired; again.Spared() {
			return again
		}
		for _, note := range r.refused {
			again.hold(&Hold{Note: note})
		}
		again.carryOver(heldThen, r.replaced)
		return again
	}
}

// replanning sorts the resources of a stored plan by what has become of them.
type replanning struct {
	reviewed  *Plan
	today     *inventory.Snapshot
	likely    bool
	strangers Set

	selection         Selection
	refused, replaced []Note
}

func (r *replanning) refuse(resource *inventory.Resource, cause Cause, reason string) {
	r.refuseWithTip(resource, cause, reason, inventory.Tip{})
}

func (r *replanning) refuseWithTip(resource *inventory.Resource, cause Cause, reason string, tip inventory.Tip) {
	r.refused = append(r.refused, newNote(resource, reason, cause, resource).withTip(tip))
}

// holdAll holds all that is still selected, since what picked the cluster has changed.
func (r *replanning) holdAll(reason string, root *inventory.Resource) {
	for _, now := range r.today.Resources() {
		if r.selection.Delete[now.ID] || r.selection.Detach[now.ID] {
			r.refused = append(r.refused, newNote(now, reason, Changed, root))
		}
	}
	r.selection.Delete, r.selection.Detach = Set{}, Set{}
}

var driftReasons = map[inventory.Drift]string{
	inventory.BecameData:   "it counts as data now, and was not reviewed as such",
	inventory.Doubted:      "it is no longer proven to be the cluster's",
	inventory.MarksChanged: "its ownership tags have changed since the review",
	inventory.Replaced:     "it has been created again since the review",
}

func (r *replanning) weigh(then *inventory.Resource, action inventory.Action) {
	now, drift := r.today.Get(then.ID), inventory.Replaced
	if now != nil {
		reviewed := *then
		if inventory.SameIncarnation(then.Incarnation, now.Incarnation) {
			reviewed.Incarnation = now.Incarnation
		}
		drift = now.DriftFrom(&reviewed)
	}
	switch gap := gapOf(r.today, then); {
	case gap != nil && drift == inventory.Replaced:
		r.refuseWithTip(cmp.Or(now, then), Unreadable, gap.String(), gap.Tip())
	case r.strangers[then.ID]:
		r.refuse(then, Stranger, "it is not the cluster's")
	case now == nil:
	case drift == inventory.Replaced:
		r.replaced = append(r.replaced, newNote(now, driftReasons[drift], Changed, now))
	case action.Unlinks():
		r.selection.Detach[now.ID] = true
	case !now.Verdict.Deletable():
		r.refused = append(r.refused, staying(now, nil))
	case keptSince(r.reviewed.Snapshot, r.today, now.ID):
	case now.Verdict == inventory.Likely && !r.likely && drift != inventory.Doubted:
		r.refuseWithTip(now, Unproven, "it is not proven to be the cluster's", inventory.Tip{Kind: inventory.AdmitLikely})
	case drift == inventory.Doubted:
		r.refuseWithTip(now, Changed, driftReasons[drift], inventory.Tip{Kind: inventory.ReviewLikely})
	case drift != inventory.Unchanged:
		r.refuse(now, Changed, driftReasons[drift])
	default:
		r.selection.Delete[now.ID] = true
	}
}

// spareRebuilt leaves to a rebuilt cluster its parts, and what has no incarnation to tell it by.
func (r *replanning) spareRebuilt() {
	if len(r.replaced) == 0 {
		return
	}
	replaced := Subjects(r.replaced)
	for _, now := range r.today.Resources() {
		if r.selection.Delete[now.ID] && (now.Incarnation == "" || replaced[now.PartOf]) {
			delete(r.selection.Delete, now.ID)
			r.refuse(now, Changed, "it may be part of something that has been created again since the review")
		}
	}
}

// Rest plans what a run of p left undone, as its closing scan shows it, and nothing that was not reviewed.
// putBack is what the run deleted and then made again itself.
func (p *Plan) Rest(after *inventory.Snapshot, held, replaced []Note, putBack ...*inventory.Resource) *Plan {
	selection := Selection{Delete: Set{}, Detach: Set{}, Named: p.OverrulesKeep()}
	for _, step := range p.finalSteps() {
		for _, reviewed := range step.Members() {
			now := after.Get(reviewed.ID)
			same := now != nil && now.DriftFrom(reviewed) == inventory.Unchanged && !keptSince(p.Snapshot, after, reviewed.ID)
			selection.Delete[reviewed.ID] = same && step.Action.Destroys()
			selection.Detach[reviewed.ID] = same && step.Action.Unlinks()
		}
	}
	for _, r := range putBack {
		selection.Delete[r.ID] = true
	}
	p.carryInto(&selection, after)
	if p.StartedIn(after) != nil {
		selection.Delete, selection.Detach = Set{}, Set{}
	}
	rest := New(after.Reaching(p.Snapshot.Reach...), selection)
	rest.KeepsVersion, rest.Expired = p.KeepsVersion, p.Expired
	rest.carryOver(held, replaced)
	return rest
}

// carryOver keeps in view what an earlier review asked for in vain: what was held and is still there, and
// what has been made anew. None of it is deleted even if it could go now, since nobody confirmed that.
func (p *Plan) carryOver(held, replaced []Note) {
	for _, note := range held {
		if now := p.Snapshot.Get(note.Resource.ID); now != nil && p.stepOf[now] == nil && p.holdOf[now] == nil && !p.Kept[now.ID] {
			note.Resource = now
			p.hold(&Hold{Note: note})
		}
	}
	p.Replaced = replaced
	isHeld, isReplaced := Subjects(p.HeldNotes()), Subjects(replaced)
	p.Stays = slices.DeleteFunc(p.Stays, func(n Note) bool { return isHeld[n.Resource.ID] || isReplaced[n.Resource.ID] })
}
