package deleter

import (
	"context"
	"slices"

	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/internal/lists"
	"unmoor/inventory"
)

// bystander is a cluster that a sweep would never take, but on which its keeps may bear. Its snapshot is nil if it could not be scanned.
type bystander struct {
	cluster  inventory.Cluster
	snapshot *inventory.Snapshot
}

func (s Sweep) keepsByName(c inventory.Cluster) bool {
	return slices.ContainsFunc(s.Criteria.Keep, func(keep plan.Selector) bool { return keep.Names(c) })
}

// bystanders scans the clusters that a keep names, and those that match but for their installer. A later sweep may take them.
func (a account) bystanders(ctx context.Context, sweep Sweep, clusters []inventory.Cluster) (found []bystander) {
	if len(sweep.Criteria.Keep) == 0 {
		return nil
	}
	wanted := lists.Filter(clusters, func(c inventory.Cluster) bool {
		return !sweep.mayTake(c) && (sweep.matchesName(c) || sweep.keepsByName(c))
	})
	for i, answer := range a.scan(ctx, lists.Map(wanted, queryFor), nil) {
		if answer.Err != nil {
			found = append(found, bystander{cluster: wanted[i]})
		}
		for _, s := range answer.Snapshots {
			found = append(found, bystander{s.Cluster, s})
		}
	}
	return found
}

// keepsOf returns what the sweep says to keep of clusters that it does not work on.
func (s Sweep) keepsOf(clusters []bystander) (keeps []record.Keep) {
	for _, b := range clusters {
		if b.snapshot != nil {
			keeps = append(keeps, keepsOf(b.snapshot, s.Criteria.Keeping(b.snapshot))...)
		} else {
			keeps = append(keeps, unreadKeeps(b.cluster, s.Criteria.Keep)...)
		}
	}
	return keeps
}
