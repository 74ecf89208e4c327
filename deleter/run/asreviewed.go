package run

import (
	"context"
	"slices"
	"time"

	"unmoor/deleter/plan"
	"unmoor/inventory"
)

// guardAsReviewed passes the steps whose resources are still what was reviewed, and free to go.
func guardAsReviewed(ctx context.Context, job *job, findings []finding, since time.Time) (inventory.Change, time.Time) {
	var wanted []*inventory.Resource
	for _, f := range findings {
		wanted = append(append(wanted, f.task.step.Members()...), f.task.step.Guarded...)
	}
	seen, nodes, err := refreshWithNodes(ctx, job, wanted, since)
	seen.Found = job.Protect.AtGuard(job.Plan.Snapshot, seen.Found)

	var change inventory.Change
	for i := range findings {
		f, step := &findings[i], findings[i].task.step
		if err != nil {
			f.err = checkFailed(ctx, err)
			continue
		}
		members := ownRequests(step, seen.Found)
		first := slices.IndexFunc(members, func(m *inventory.Resource) bool { return seen.Found[m.ID] != nil })
		if first < 0 {
			continue
		}
		target := seen.Found[members[first].ID]
		associations := slices.DeleteFunc(slices.Clone(step.Associations), func(a inventory.Association) bool {
			return !slices.Contains(target.Associations, a)
		})
		if step.Action.Unlinks() && len(associations) == 0 {
			continue
		}
		if f.refused = compareWithReview(job.Plan, step, seen.Found, nodes); f.refused != nil {
			continue
		}
		refused, at, err := checkBackups(ctx, job, step, seen.Found, since)
		if err != nil {
			f.err = checkFailed(ctx, err)
			continue
		}
		if f.refused, seen.At = refused, earlier(seen.At, at); refused != nil {
			continue
		}
		if target.Busy {
			f.busy = target
			continue
		}
		f.sent, f.partial = true, leavesAny(target, members, seen.Found)
		change = inventory.Change{Action: step.Action, Resources: append(change.Resources, target), Associations: associations}
	}
	return change, seen.At
}

// ownRequests returns the members that get a request once those before them have vanished.
// That is all of them, but for those that a managed service is still to delete.
func ownRequests(step *plan.Step, found map[inventory.ID]*inventory.Resource) []*inventory.Resource {
	if !step.Resource.Kind.IsServiceOrPool() {
		return step.Members()
	}
	return slices.DeleteFunc(step.Members(), func(member *inventory.Resource) bool {
		now := found[member.ID]
		return member != step.Resource && (now == nil || !now.LeftBehind)
	})
}

// leavesAny reports whether deleting target, as it is now, would leave one of the members behind.
func leavesAny(target *inventory.Resource, members []*inventory.Resource, found map[inventory.ID]*inventory.Resource) bool {
	taken := plan.Set{target.ID: true}
	for _, member := range members { // parents first
		if now := found[member.ID]; now != nil {
			if !taken[now.ID] {
				return true
			}
			for _, id := range now.Cascades {
				taken[id] = true
			}
		}
	}
	return false
}

// compareWithReview compares what was reviewed with what the cloud says now. A node that one of the pools has gained counts as reviewed.
func compareWithReview(p *plan.Plan, step *plan.Step, found map[inventory.ID]*inventory.Resource, nodes []*inventory.Resource) *refusal {
	members := step.Members()
	checked := slices.Concat(members, step.Guarded)
	together := make(plan.Set, len(checked))
	for _, r := range checked {
		together[r.ID] = true
	}
	// A member's blockers must be gone by now. Those of a guarded resource may still have their turn to come.
	goesNow := func(id inventory.ID) bool { return together[id] }
	goesInTime := func(id inventory.ID) bool { return together[id] || p.Removes(id) }
	for _, node := range nodes {
		if p.Gained(node, goesNow) {
			together[node.ID], checked = true, append(checked, node)
		}
	}

	for i, reviewed := range checked {
		now := found[reviewed.ID]
		if now == nil {
			continue
		}
		goes := goesNow
		if i >= len(members) {
			goes = goesInTime
		}
		if refused := checkResource(p, reviewed, now, goes); refused != nil {
			return refused.about(reviewed, step)
		}
	}
	return nil
}

// about completes a refusal of checkResource with its subject, which is one of a step's resources.
func (r *refusal) about(root *inventory.Resource, step *plan.Step) *refusal {
	subject := root.String()
	if root == step.Resource {
		subject = "it"
	}
	r.root, r.reason = root, subject+" "+r.reason
	return r
}

// checkResource returns why a resource may no longer go, or nil. goes says what else is deleted in time.
func checkResource(p *plan.Plan, reviewed, now *inventory.Resource, goes func(inventory.ID) bool) *refusal {
	switch {
	case now.Protection != nil:
		return &refusal{reason: "is now protected: " + now.Protection.String(), cause: plan.Protected}
	case now.RunBy != "" && now.RunBy != reviewed.RunBy:
		return &refusal{reason: "is now run by " + p.Describe(now.RunBy), cause: plan.Managed}
	case now.Obstacle != nil && now.Obstacle.Cause == inventory.InUse:
		return &refusal{reason: "is now in use: " + now.Obstacle.String(), cause: plan.InUse}
	case now.Obstacle != nil && now.Obstacle.Cause == inventory.ServiceStopped && !goes(now.RunBy):
		return &refusal{reason: "cannot go now: " + now.Obstacle.String(), cause: plan.InUse}
	case now.DriftFrom(reviewed) == inventory.Replaced:
		return &refusal{reason: "has been created again since the review", cause: plan.Changed, replaced: true}
	case now.DriftFrom(reviewed) == inventory.MarksChanged:
		return &refusal{reason: "has changed its ownership tags since the review", cause: plan.Changed}
	}
	for _, id := range now.Cascades {
		if !goes(id) {
			return &refusal{reason: "would now also delete " + p.Describe(id) + ", which was not in the plan", cause: plan.Changed}
		}
	}
	for _, id := range now.UsedBy {
		if !goes(id) {
			return &refusal{reason: "is now used by " + p.Describe(id), cause: plan.Stranger}
		}
	}
	return nil
}
