package azure

import (
	"context"
	"maps"
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

var orphanKinds = []string{kindDisk, kindSnapshot, kindBalancer, kindAddress, kindLinkService}

// orphanEvidence says why a resource is an orphan unless a cluster claims it, or returns "".
func (x *index) orphanEvidence(r *resource) string {
	if !r.is(orphanKinds...) || r.presence != present {
		return ""
	}
	idle := func(balancer *resource) bool { return balancer.byController && !x.hasLivingBackends(balancer) }
	serving := func(balancer *resource) bool { return !idle(balancer) }
	switch users := x.users(r); {
	case r.is(kindBalancer) && idle(r):
		return "a Service's load balancer with no living backend"
	case r.is(kindAddress) && r.Workload != "" && len(users) == 0:
		return "a Service's address that nothing uses"
	case r.is(kindAddress) && r.Workload != "" && !slices.ContainsFunc(users, serving):
		return "a Service's address on a load balancer with no living backend"
	case r.is(kindLinkService) && r.Workload != "" && slices.ContainsFunc(x.used(r, kindBalancer), idle):
		return "a Service's link service on a load balancer with no living backend"
	case r.is(kindSnapshot) && hasDriversTags(r) && backupEvidence(r) == "" && len(x.Blockers(r.remote)) == 0:
		return "a snapshot of a persistent volume that is detached or gone"
	case !r.is(kindDisk) || len(users) > 0:
	case hasDriversTags(r):
		return "a detached persistent volume"
	case slices.ContainsFunc(installers, func(in *installer) bool { return in.machineOfDisk != nil && in.machineOfDisk(r.Name) != "" }):
		return "a detached disk that is named as an installer names a machine's"
	}
	return ""
}

// judgeOrphans finds what neither the clusters nor their records claim.
func (x *index) judgeOrphans(clusters []ledger, memory []inventory.Remembered) ledger {
	claimed := x.claims(clusters, memory)
	c := &candidate{index: x, clusterKey: clusterKey{&installer{Installer: inventory.Orphans}, inventory.Orphans.Name}, markProves: anywhere}
	return c.run([]rule{func(l ledger) {
		neighbours := x.livingClusters(clusters)
		for _, r := range x.resources {
			evidence := x.orphanEvidence(r)
			if evidence == "" || claimed[r.ID] {
				continue
			}
			evidence += ", and no cluster claims it"
			for _, place := range [][2]string{{string(arm.GroupOf(r.ID)), "group"}, {r.Location, "region"}} {
				if cluster := neighbours[place[0]]; cluster != "" {
					evidence += "; " + cluster + " lives in the same " + place[1] + " and may still want it"
					break
				}
			}
			l.raise(r, inventory.Likely, evidence)
		}
	}}, []rule{adoptNICs, judgeRecords}, nil)
}

func (x *index) claims(clusters []ledger, memory []inventory.Remembered) map[inventory.ID]bool {
	claimed := map[inventory.ID]bool{}
	for _, l := range clusters {
		for _, r := range l.entries.Ours() {
			claimed[r.ID] = true
		}
	}
	for _, m := range memory {
		if now := x.byID[m.Resource.ID]; now != nil && !m.Gone && !m.Cluster.IsOrphans() && now.DriftFrom(m.Resource) < inventory.Remarked {
			claimed[now.ID] = true
		}
	}
	return claimed
}

// livingClusters names one cluster with machines for each group's ID and each region that has any.
// One of an unknown installer shows by a volume that is attached or a Service that has backends.
func (x *index) livingClusters(clusters []ledger) map[string]string {
	names := map[string]string{}
	note := func(r *resource, name string) {
		for _, place := range []string{string(arm.GroupOf(r.ID)), r.Location} {
			if place != "" && (names[place] == "" || name < names[place]) {
				names[place] = name
			}
		}
	}
	for _, l := range clusters {
		for _, machine := range l.ours(kindVM, kindScaleSet) {
			note(machine, "cluster "+l.name)
		}
	}
	for _, r := range x.resources {
		if (r.is(kindDisk) && hasDriversTags(r) || r.byController) && len(x.backends(r)) > 0 {
			note(r, "some cluster")
		}
	}
	return names
}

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
