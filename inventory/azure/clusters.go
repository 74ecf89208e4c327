package azure

import (
	"context"
	"slices"
	"sync"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

func (c *cloud) Names(ctx context.Context, skip inventory.Skipped) ([]inventory.Cluster, error) {
	var mu sync.Mutex
	var shown []*resource
	s := c.newScan(ctx, skip)
	s.load(inventory.Listing{}, groupRow, c.groups(), nil, nil)
	s.survey(func(found []*resource) {
		mu.Lock()
		defer mu.Unlock()
		shown = append(shown, found...)
	})
	groups, gaps := s.Wait(nil, nil)

	exists, named, listed := idsOf(groups), map[string]bool{}, map[clusterKey]bool{}
	var names []inventory.Cluster
	add := func(cluster clusterKey) {
		if !listed[cluster] {
			named[cluster.name], listed[cluster] = true, true
			names = append(names, inventory.Cluster{Account: c.account, Installer: cluster.installer.Installer, Name: cluster.name})
		}
	}
	shown = slices.DeleteFunc(append(shown, groups...), func(r *resource) bool { return !exists[arm.GroupOf(r.ID)] })
	settleMarks(shown)
	for _, r := range shown {
		for _, m := range r.marks {
			if !m.borrowed(r) {
				add(m.clusterKey)
			}
		}
	}
	for _, r := range shown {
		if name := controllerCluster(r); name != "" && name != defaultClusterName && !named[name] {
			add(clusterKey{&unknownInstaller, name})
		}
	}
	return names, inventory.FirstFailure(gaps)
}

func idsOf(resources []*resource) map[inventory.ID]bool {
	ids := make(map[inventory.ID]bool, len(resources))
	for _, r := range resources {
		ids[r.ID] = true
	}
	return ids
}

func (c *cloud) Clusters(ctx context.Context, skip inventory.Skipped, early func([]inventory.Summary)) ([]inventory.Summary, error) {
	s := c.newScan(ctx, skip)
	gaps := s.takeCensus(func(groups []*resource) {
		if rows := c.byGroupAlone(groups); early != nil && len(rows) > 0 {
			early(rows)
		}
	})
	read, _ := s.Wait(nil, nil)
	x := s.indexCensus(read)
	ledgers := x.judgeEveryCluster()

	var summaries []inventory.Summary
	for _, snapshot := range s.snapshots(append(ledgers, x.judgeOrphans(ledgers, nil)), nil, nil) {
		snapshot.Partial = true
		summaries = append(summaries, snapshot.Summary())
	}
	return summaries, inventory.FirstFailure(gaps)
}

// judgeEveryCluster knows no record.
func (x *index) judgeEveryCluster() (ledgers []ledger) {
	for name := range x.names() {
		ledgers = append(ledgers, x.judgeQuery(inventory.Query{Name: name})...)
	}
	return ledgers
}

// byGroupAlone returns the early rows: the clusters that have a group of their own.
func (c *cloud) byGroupAlone(groups []*resource) (summaries []inventory.Summary) {
	listed := map[clusterKey]bool{}
	// The scan is still reading these, so their marks are settled on copies.
	groups = slices.Clone(groups)
	for i, group := range groups {
		groups[i] = new(*group)
	}
	settleMarks(groups)
	for _, group := range groups {
		for _, m := range group.marks {
			if !m.borrowed(group) && !listed[m.clusterKey] {
				listed[m.clusterKey] = true
				cluster := inventory.Cluster{Account: c.account, Installer: m.installer.Installer, Name: m.name}
				summaries = append(summaries, inventory.Summary{Cluster: cluster, Location: group.Location})
			}
		}
	}
	return summaries
}
