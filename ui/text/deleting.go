package text

import (
	"slices"

	"unmoor/deleter/plan"
	"unmoor/inventory"
)

// Deleting says without counts what plans that have steps delete. For several, it counts the clusters as Confirmation does.
func Deleting(plans ...*plan.Plan) string {
	p := plans[0]
	switch inPart := slices.ContainsFunc(plans, func(each *plan.Plan) bool { return !each.Whole() }); {
	case !p.Snapshot.Cluster.Traits().Whole:
		return "Delete " + Count(len(p.Targets()), WordingOf(p.Snapshot.Cluster).Item)
	case len(plans) > 1 && inPart:
		return "Delete parts of " + Count(len(plans), "cluster")
	case len(plans) > 1:
		return "Delete " + Count(len(plans), "cluster")
	case inPart:
		return "Delete part of " + Cluster(p.Snapshot.Cluster)
	case leavesNothing(p):
		return "Delete all of " + Cluster(p.Snapshot.Cluster)
	}
	return "Delete " + Cluster(p.Snapshot.Cluster)
}

// leavesNothing reports whether it is known that nothing of the cluster stays. A saved plan's file does not tell.
func leavesNothing(p *plan.Plan) bool {
	s := p.Snapshot
	sawEverything := !s.Partial && len(s.Gaps)+len(s.Unfollowed) == 0
	namesLeftover := len(p.RecordsThatStay()) > 0 || slices.ContainsFunc(s.Advice, func(a inventory.Advice) bool { return a.NamesLeftover })
	return sawEverything && !namesLeftover && len(p.Held)+len(p.Stays)+len(p.Replaced) == 0
}
