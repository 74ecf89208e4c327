package run

import (
	"slices"

	"unmoor/deleter/plan"
	"unmoor/inventory"
)

// Next returns what the user can do now, most pressing first.
func (r *Report) Next() (next []plan.Advice) {
	if len(r.Recreated) > 0 || r.Regrown() {
		next = append(next, plan.Advice{Kind: plan.PauseController})
	}
	// Any other failure would only recur, and names its own remedy.
	if r.mayClear || len(r.Unfinished)+len(r.Skipped) > 0 {
		next = append(next, plan.Advice{Kind: plan.RunAgain})
	}
	if r.Plan.Intent != plan.ToDelete {
		return slices.Concat(next, r.Plan.HowToMount(len(r.VolumePlaces())), r.Plan.OtherRuns())
	}
	next = append(next, r.Plan.Hints()...)
	if slices.ContainsFunc(r.Held, func(n plan.Note) bool { return n.Resource.Kind.Service }) {
		next = append(next, r.Plan.InstallerAdvice(inventory.WhenHeld)...)
	}
	if r.endedTheCluster() {
		next = append(next, r.Plan.InstallerAdvice(inventory.AfterTeardown)...)
	}
	next = slices.Concat(next, r.Plan.RecordsThatStay(), r.Plan.UnreadAdvice(), r.Plan.NearbyOrphans())
	if r.Restorable() {
		next = append(next, plan.Advice{Kind: plan.CanRestore, Run: r.RunID, Count: len(r.BackedUp)})
	}
	return next
}

// endedTheCluster reports whether all was asked for that the user does not keep, and no machine is left.
// With a kind skipped, whatever is held may be held by one.
func (r *Report) endedTheCluster() bool {
	if r.After == nil || r.Outcome > OutcomeHeld || slices.ContainsFunc(r.Plan.Stays, func(n plan.Note) bool { return n.Cause == plan.Unselected }) {
		return false
	}
	return r.After.Summary().OnlyLeftovers() && (len(r.After.Gaps) == 0 || len(r.Held) == 0)
}

// Retry plans what this run left undone, and nothing that was not reviewed. It is nil if that is only what is held.
func (r *Report) Retry() *plan.Plan {
	switch {
	case len(r.Failed)+len(r.Unfinished)+len(r.Skipped) == 0:
		return nil
	case len(r.putBack) > 0 && (r.After == nil || r.After.Unreadable()):
		return nil // only a scan finds what was put back
	case r.After == nil || r.After.Unreadable():
		return r.Plan // its guards skip what is done
	}
	putBack := slices.DeleteFunc(r.After.Deletable(), func(now *inventory.Resource) bool { return !r.isPutBack(now) })
	return r.Plan.Rest(r.After, r.Held, r.Recreated, putBack...)
}
