package azure

import (
	"context"
	"maps"
	"slices"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// orphansAround returns, by group, the orphans among what a scan has read for some clusters.
func (s *scan) orphansAround(x *index, clusters []ledger) map[inventory.ID][]*inventory.Resource {
	claimed := x.claims(clusters, nil)
	if !slices.ContainsFunc(x.resources, func(r *resource) bool { return !claimed[r.ID] && x.orphanEvidence(r) != "" }) {
		return nil
	}
	// A query may have picked one of several clusters of its name, so all names are judged again.
	byGroup := map[inventory.ID][]*inventory.Resource{}
	if snapshot := x.judgeOrphans(slices.Concat(clusters, x.judgeEveryCluster()), nil).snapshot(nil, s.portal); snapshot != nil {
		for _, r := range snapshot.Deletable() {
			byGroup[arm.GroupOf(r.ID)] = append(byGroup[arm.GroupOf(r.ID)], r)
		}
	}
	return byGroup
}

func (c *candidate) orphansNearby(byGroup map[inventory.ID][]*inventory.Resource) (orphans []*inventory.Resource) {
	for _, group := range slices.Sorted(maps.Keys(c.groups)) {
		orphans = append(orphans, byGroup[group]...)
	}
	return orphans
}

// scanOrphans takes a census, and then reads around the orphans what any plan needs.
func (c *cloud) scanOrphans(ctx context.Context, search inventory.Search, query inventory.Query) inventory.Scanned {
	s := c.newScan(ctx, search.Skip)
	s.loadLocks()
	s.takeCensus(func([]*resource) {})
	for {
		read, gaps := s.Wait(search.Progress, func([]*resource, []inventory.Gap) []*inventory.Snapshot { return nil })
		if err := groupsFailure(gaps); err != nil {
			return inventory.Scanned{Err: err}
		}
		x := s.indexCensus(read)
		orphans := []ledger{x.judgeOrphans(x.judgeEveryCluster(), query.Memory)}
		if ctx.Err() == nil && s.follow(x, orphans) {
			continue
		}
		if snapshots := s.snapshots(orphans, gaps, nil); len(snapshots) > 0 {
			return inventory.Scanned{Snapshots: snapshots}
		}
		return inventory.Scanned{Err: inventory.FirstFailure(gaps)}
	}
}
