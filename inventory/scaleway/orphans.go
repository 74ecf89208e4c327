package scaleway

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/judge"
)

// rootSuffix ends the name that Block gives any server's root volume.
const rootSuffix = "_sbs_volume_0"

var csiSnapshot = regexp.MustCompile(`^snapshot-` + uuidPattern + `$`)

// nobody stands in for the owner of what Kubernetes or an installer made and no cluster claims. It has no marks.
type nobody struct{}

// orphans returns the stand-in for a cluster. What a memory ties to a real one is no orphan.
func (p *reading) orphans(memory []inventory.Remembered) possibleCluster {
	own := lists.Filter(memory, func(m inventory.Remembered) bool { return m.Cluster.IsOrphans() })
	c := possibleCluster{owner: nobody{}, cluster: inventory.OrphansOf(p.account), memory: own, claimed: map[inventory.ID]bool{}}
	claims := inventory.ClaimsOf(memory)
	for id := range claims {
		if now := p.byID[id]; now != nil && claims.Covers(&now.Resource) {
			c.claimed[id] = true
		}
	}
	return c
}

func (nobody) rules(j *judgement) []judge.Rule {
	living := j.clustersByRegion(func(*resource) bool { return true })
	stopped := j.clustersByRegion(func(s *resource) bool { return s.stopped && len(s.addresses) == 0 })
	return []judge.Rule{j.dns.Rule(), func(l *judge.Ledger) {
		for _, o := range j.all {
			if o.BackupLabel != nil {
				l.Raise(&o.Resource, inventory.Owned, o.BackupLabel.Evidence())
				continue
			}
			sign, isOrphan := j.orphanSignOf(o)
			if !isOrphan {
				continue
			}
			if cluster, found := stopped[o.Location]; found && sign.mayBeWanted && len(o.unknownBackends) > 0 {
				sign.evidence += "; " + cluster + " has stopped servers in the same region, which gave their addresses back, and may still want it"
			} else if cluster, found := living[o.Location]; found && sign.mayBeWanted {
				sign.evidence += "; " + cluster + " runs in the same region and may still want it, as for a workload that is scaled to zero"
			}
			l.Raise(&o.Resource, inventory.Likely, sign.evidence)
		}
	}}
}

// orphanSign is why a resource is an orphan.
type orphanSign struct {
	evidence string
	// mayBeWanted says that a living cluster could come back for it.
	mayBeWanted bool
}

func (p *reading) orphanSignOf(o *resource) (sign orphanSign, isOrphan bool) {
	switch records := p.dns.PointingAt(&o.Resource); {
	// The controller leaves no mark on an address, so only a DNS record can tell a Service's from one made by hand.
	case o.kind == lbIP && len(o.UsedBy) == len(records) && slices.ContainsFunc(records, p.dns.HasOwnerRecord):
		return orphanSign{evidence: "external-dns published it for a Service, and no load balancer has it any more", mayBeWanted: true}, true
	case len(o.UsedBy) > 0 || o.Busy:
	case o.isCLINetwork() && len(o.owners) == 0:
		if !p.lacksAny(slices.Concat(p.listingsFor(o), managedCluster.listings(o.Location))) {
			return orphanSign{evidence: "the scw command made it along with a cluster, and nothing is in it any more"}, true
		}
	case o.isRestored():
		return orphanSign{evidence: "unmoor restored it from a snapshot, and it is attached to nothing", mayBeWanted: true}, true
	case o.pvName != "":
		return orphanSign{evidence: "the CSI driver named it, it is attached to nothing, and no cluster claims it", mayBeWanted: true}, true
	case o.kind == blockVolume && strings.HasSuffix(o.Name, rootSuffix):
		return orphanSign{evidence: "it was a server's root volume and is attached to nothing, but its origin is unknown: any server leaves one"}, true
	case (o.kind == snapshot || o.kind == blockSnapshot) && csiSnapshot.MatchString(o.Name) && p.byID[o.origin] == nil:
		volumesUnread := slices.ContainsFunc(p.gaps, func(gap inventory.Gap) bool { return gap.Kind.Role == inventory.RoleData && gap.Place == o.Place })
		if !volumesUnread {
			return orphanSign{evidence: "the CSI driver named it, and the volume that it was taken of is gone", mayBeWanted: true}, true
		}
	case o.kind == loadBalancer && o.hasTag(controllerTag) && len(o.outsiders()) == 0:
		inClustersNetwork := slices.ContainsFunc(p.resolve(o.networks, privateNetwork), func(network *resource) bool { return len(network.owners) > 0 })
		if !inClustersNetwork && !p.lacksAny(p.listingsFor(o)) {
			return orphanSign{evidence: "the cloud controller made it for a Service, and no server of this project is among its backends", mayBeWanted: true}, true
		}
	}
	return orphanSign{}, false
}

// clustersByRegion words, for each region, one cluster that has such a server there. A server with a persistent volume is some cluster's.
func (p *reading) clustersByRegion(counts func(server *resource) bool) map[string]string {
	living := map[string]string{}
	for _, s := range lists.Filter(p.byKind[server], counts) {
		var name string
		if who, ok := cmp.Or(s.owners...).(selfManaged); ok {
			name = "the cluster " + who.cluster().FullName()
		} else if cluster := p.byID[s.service]; cluster != nil {
			name = "the cluster " + cluster.Name
		} else if slices.ContainsFunc(p.resolve(s.Uses, blockVolume, fileSystem), func(v *resource) bool { return v.pvName != "" }) {
			name = "a cluster of an unknown installer"
		} else {
			continue
		}
		living[s.Location] = max(living[s.Location], name)
	}
	return living
}

// orphansNear returns the orphans in the zones of a cluster, and the DNS records for those.
func (p *reading) orphansNear(s *inventory.Snapshot, orphans []*inventory.Resource) []*inventory.Resource {
	zonesIn := map[string][]string{}
	for _, r := range s.Deletable() {
		zonesIn[r.Location] = lists.SortedSet(append(zonesIn[r.Location], r.Zones...))
	}
	claims := func(r *inventory.Resource) bool { return s.Get(r.ID) != nil && s.Get(r.ID).Verdict.Deletable() }
	var isNear func(*resource) bool
	isNear = func(o *resource) bool {
		if o.DNS != nil {
			return slices.ContainsFunc(o.StaysWith, func(id inventory.ID) bool { return p.byID[id] != nil && isNear(p.byID[id]) })
		}
		// Where only a network or the like is left, the cluster may have had any zone of the region.
		zones, inRegion := zonesIn[o.Location]
		return inRegion && (len(zones) == 0 || len(o.Zones) == 0 || slices.Contains(zones, o.Place))
	}
	return lists.Filter(orphans, func(r *inventory.Resource) bool { return isNear(p.byID[r.ID]) && !claims(r) })
}

func (nobody) makes(*kind) bool                               { return false }
func (nobody) evidence(*resource) string                      { return "" }
func (nobody) doubt(*judgement, *resource) (string, bool)     { return "", false }
func (nobody) describe(*reading, *resource) judge.Description { return judge.Description{} }
func (nobody) outlivesServer(*resource) bool                  { return false }
func (nobody) needs(inventory.Listing) bool                   { return false }
func (nobody) annotate(*inventory.Snapshot)                   {}
