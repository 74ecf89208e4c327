package owner

import (
	"maps"
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/judge"
)

// OrphanKinds are those of which an orphan can be.
var OrphanKinds = []string{model.Disk, model.Snapshot, model.Balancer, model.Address, model.LinkService}

// orphanEvidence says why a resource is an orphan unless a cluster claims it.
func (x *Index) orphanEvidence(r *model.Resource) (evidence string, isOrphan bool) {
	if r.Is(MonitoringKinds...) && r.Exists() {
		return x.orphanedMonitoringEvidence(r)
	}
	if !r.Is(OrphanKinds...) || !r.Exists() {
		return "", false
	}
	idle := func(balancer *model.Resource) bool {
		return balancer.Balancer().ForServices && !x.HasLivingBackends(balancer)
	}
	serving := func(balancer *model.Resource) bool { return !idle(balancer) }
	switch users := x.Users(r); {
	case r.Is(model.Balancer) && idle(r):
		return "a Service's load balancer with no living backend", true
	case r.Is(model.Address) && madeForService(r) && len(users) == 0:
		return "a Service's address that nothing uses", true
	case r.Is(model.Address) && madeForService(r) && !slices.ContainsFunc(users, serving):
		return "a Service's address on a load balancer with no living backend", true
	case r.Is(model.LinkService) && r.Workload != "" && slices.ContainsFunc(x.Used(r, model.Balancer), idle):
		return "a Service's link service on a load balancer with no living backend", true
	case r.BackupLabel != nil:
		return r.BackupLabel.Evidence(), true
	case r.Is(model.Snapshot):
		return x.orphanedSnapshotEvidence(r)
	case !r.Is(model.Disk) || len(users) > 0:
	case hasDriversTags(r):
		return "a detached persistent volume", true
	case slices.ContainsFunc(x.book.Installers, func(in *Installer) bool { return in.machineOfDisk(r.Name) != "" }):
		return "a detached disk that is named like a node's system disk", true
	}
	return "", false
}

// orphanedSnapshotEvidence leaves out the backups that nothing in Kubernetes made, and those of a disk in another subscription.
func (x *Index) orphanedSnapshotEvidence(r *model.Resource) (evidence string, isOrphan bool) {
	const unused = " is detached or gone"
	disk := r.SourceDisk()
	diskInUse, diskElsewhere := len(x.Blockers(disk)) > 0, disk != "" && arm.SubscriptionOf(disk) != arm.SubscriptionOf(r.ID)
	switch backup, isBackup := backupEvidence(r); {
	case !hasDriversTags(r) || diskInUse || diskElsewhere:
	case !isBackup:
		return "a snapshot of a persistent volume that" + unused, true
	case r.Tag(veleroTag) != "":
		return backup + "; the volume" + unused, true
	}
	return "", false
}

// noInstaller stands in for the installer of orphans.
var noInstaller = Installer{
	Installer: inventory.Orphans,
	// The whole account's listings can miss a new disk, and only the disk shows that a snapshot's volume is in use.
	needs: func(r *model.Resource) []Need {
		if r.Is(model.Snapshot) && r.SourceDisk() != "" {
			return []Need{{Kind: model.Disk, Scope: arm.GroupOf(r.SourceDisk())}}
		}
		if r.Is(model.CollectionEndpoint) {
			return []Need{{Kind: model.CollectionRule}}
		}
		return nil
	},
}

// JudgeOrphans finds what neither the clusters nor their memories claim.
func (x *Index) JudgeOrphans(clusters []Ledger, memory []inventory.Remembered) Ledger {
	claimed := x.claims(clusters, memory)
	c := &judgedCluster{Index: x, ClusterKey: ClusterKey{&noInstaller, inventory.Orphans.Name}, markProves: anywhere}
	return c.run([]Rule{func(l Ledger) {
		neighbours := x.livingClusters(clusters)
		for _, r := range x.All {
			evidence, isOrphan := x.orphanEvidence(r)
			if !isOrphan || claimed[r.ID] {
				continue
			}
			if r.BackupLabel != nil {
				l.raise(r, inventory.Owned, evidence)
				continue
			}
			evidence += ", and no cluster claims it"
			for _, place := range [][2]string{{string(arm.GroupOf(r.ID)), "group"}, {r.Location, "region"}} {
				if cluster := neighbours[place[0]]; cluster != "" && !r.Is(MonitoringKinds...) {
					evidence += "; " + cluster + " lives in the same " + place[1] + " and may still want it"
					break
				}
			}
			l.raise(r, inventory.Likely, evidence)
			l.describe(r, judge.Description{System: r.Is(MonitoringKinds...)})
		}
	}}, []Rule{adoptNICs, judgeDNSRecords}, nil)
}

func (x *Index) claims(clusters []Ledger, memory []inventory.Remembered) map[inventory.ID]bool {
	claimed := map[inventory.ID]bool{}
	for _, l := range clusters {
		for _, r := range l.entries.Ours() {
			claimed[r.ID] = true
		}
	}
	remembered := inventory.ClaimsOf(memory)
	for id := range remembered {
		if now := x.ByID[id]; now != nil && remembered.Covers(now.Common()) {
			claimed[id] = true
		}
	}
	return claimed
}

// livingClusters names one cluster with machines for each group's ID and each region that has any.
// One of an unknown installer shows by a volume that is attached or a Service that has backends.
func (x *Index) livingClusters(clusters []Ledger) map[string]string {
	names := map[string]string{}
	note := func(r *model.Resource, name string) {
		for _, place := range []string{string(arm.GroupOf(r.ID)), r.Location} {
			if place != "" && (names[place] == "" || name < names[place]) {
				names[place] = name
			}
		}
	}
	for _, l := range clusters {
		for _, machine := range l.Ours(model.VM, model.ScaleSet) {
			note(machine, "cluster "+l.Name)
		}
	}
	for _, r := range x.All {
		if (r.Is(model.Disk) && hasDriversTags(r) || r.Balancer().ForServices) && len(x.Backends(r)) > 0 {
			note(r, "some cluster")
		}
	}
	return names
}

// OrphansAround returns, by group, the orphans among what a scan has read for some clusters.
func (x *Index) OrphansAround(clusters []Ledger, portal string) map[inventory.ID][]*inventory.Resource {
	claimed := x.claims(clusters, nil)
	isUnclaimedOrphan := func(r *model.Resource) bool {
		_, isOrphan := x.orphanEvidence(r)
		return isOrphan && !claimed[r.ID]
	}
	if !slices.ContainsFunc(x.All, isUnclaimedOrphan) {
		return nil
	}
	// A query may have picked one of several clusters of its name, so all names are judged again.
	byGroup := map[inventory.ID][]*inventory.Resource{}
	if snapshot := x.JudgeOrphans(slices.Concat(clusters, x.JudgeEveryCluster()), nil).Snapshot(nil, portal); snapshot != nil {
		for _, r := range snapshot.Deletable() {
			group := arm.GroupOf(servedOrphan(snapshot, r).ID)
			byGroup[group] = append(byGroup[group], r)
		}
	}
	return byGroup
}

// servedOrphan returns the orphan that a DNS record or its owner record leads to, or else r. They are shown where that is.
func servedOrphan(orphans *inventory.Snapshot, r *inventory.Resource) *inventory.Resource {
	if i := slices.IndexFunc(r.StaysWith, func(id inventory.ID) bool { return orphans.Get(id) != nil }); i >= 0 && r.DNS != nil {
		return servedOrphan(orphans, orphans.Get(r.StaysWith[i]))
	}
	return r
}

// OrphansNearby picks from what OrphansAround returns those in the cluster's groups.
func (c *judgedCluster) OrphansNearby(byGroup map[inventory.ID][]*inventory.Resource) (orphans []*inventory.Resource) {
	for _, group := range slices.Sorted(maps.Keys(c.Groups)) {
		orphans = append(orphans, byGroup[group]...)
	}
	return orphans
}
