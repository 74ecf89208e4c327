package azure

import (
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
	case r.is(kindAddress) && madeForService(r) && len(users) == 0:
		return "a Service's address that nothing uses"
	case r.is(kindAddress) && madeForService(r) && !slices.ContainsFunc(users, serving):
		return "a Service's address on a load balancer with no living backend"
	case r.is(kindLinkService) && r.Workload != "" && slices.ContainsFunc(x.used(r, kindBalancer), idle):
		return "a Service's link service on a load balancer with no living backend"
	case r.is(kindSnapshot):
		return x.orphanedSnapshotEvidence(r)
	case !r.is(kindDisk) || len(users) > 0:
	case hasDriversTags(r):
		return "a detached persistent volume"
	case slices.ContainsFunc(installers, func(in *installer) bool { return in.machineOfDisk(r.Name) != "" }):
		return "a detached disk that is named as an installer names a machine's"
	}
	return ""
}

// orphanedSnapshotEvidence leaves out the backups that nothing in Kubernetes made, and those of a disk in another subscription.
func (x *index) orphanedSnapshotEvidence(r *resource) string {
	const unused = " is detached or gone"
	switch backup := backupEvidence(r); {
	case !hasDriversTags(r) || len(x.Blockers(r.remote)) > 0 || r.remote != "" && arm.SubscriptionOf(r.remote) != arm.SubscriptionOf(r.ID):
	case backup == "":
		return "a snapshot of a persistent volume that" + unused
	case r.tag(veleroTag) != "":
		return backup + "; the volume" + unused
	}
	return ""
}

// noInstaller stands in for the installer of orphans.
var noInstaller = installer{
	Installer: inventory.Orphans,
	// A census can miss a new disk, and only the disk shows that a snapshot's volume is in use.
	listings: func(s *scan, r *resource) {
		if r.is(kindSnapshot) && r.remote != "" {
			s.loadKind(rowsByName[kindDisk], arm.NameOf(arm.GroupOf(r.remote)), false, nil)
		}
	},
}

// judgeOrphans finds what neither the clusters nor their records claim.
func (x *index) judgeOrphans(clusters []ledger, memory []inventory.Remembered) ledger {
	claimed := x.claims(clusters, memory)
	c := &candidate{index: x, clusterKey: clusterKey{&noInstaller, inventory.Orphans.Name}, markProves: anywhere}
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
		if now := x.byID[m.Resource.ID]; m.IsAbout(now.plain()) && !m.Cluster.IsOrphans() {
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
