package inventory

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Snapshot is one cluster at one moment: its resources, and the others that bear on them.
type Snapshot struct {
	*Graph
	Cluster Cluster
	Gaps    []Gap
	// SearchedWith is the search that has said what else lies in the cluster's groups. It is nil if none was needed, or if it is among the gaps.
	SearchedWith *Kind
	// AccountsSearched counts those that the scan has covered. It is zero where the provider cannot tell.
	AccountsSearched int
	// Unfollowed are the IDs that lead from the cluster to where unmoor cannot read or never changes, such as another tenant.
	Unfollowed []ID
	// Reach are the other accounts that the user lets its plans change.
	Reach []Account
	// Unsearched is a kind that only a living managed cluster leads to, and whose slow search this scan has left out. It is nil in a scan ToPlan.
	Unsearched *Kind
	// Memory is what earlier runs recorded for the cluster, gone or not.
	Memory []Remembered
	// Scanned is when the scan ended.
	Scanned time.Time
	// Kept is what the user told an earlier run to keep, and has not named since.
	Kept map[ID]bool
	// Spared says that they told one to keep the whole cluster.
	Spared bool
	// ProtectedWhole is set if the team's file protects all of the cluster.
	ProtectedWhole *Protection
	Conventions    Conventions
	// KeepsVersion is that of the account's keeps when Kept and Spared were read.
	KeepsVersion string
	// Unmatched are the manifest's declarations that should have met a resource, and met none.
	Unmatched Declared
	// Pace is the share of a kind's typical time that this cloud takes; zero for all of it.
	Pace float64
	// Orphans lie in the cluster's groups or zones, and no cluster claims them. They are not in the graph.
	Orphans []*Resource
	Advice  []Advice
	// Signatures are tags with which the installer names itself, and which so name no owner.
	Signatures []Tag
	// ServiceGone says that the managed cluster which ran these resources is proven gone, so even machines are leftovers.
	ServiceGone bool
	// MayLive says that the cluster may have machines or a control plane that are not among its resources.
	MayLive bool
	// Partial marks an early view of a scan that is still running. No run starts from one.
	Partial bool
	// Skimmed says that whatever takes requests for each cluster was not read, so a scan may find more resources.
	Skimmed bool
}

// NewSnapshot takes judged resources, which it may change, and keeps those that bear on the
// cluster. What the cluster uses or lives in becomes shared, what holds something of its stays
// as foreign, and protection spreads to contents and parts.
func NewSnapshot(cluster Cluster, resources []*Resource, gaps []Gap) *Snapshot {
	sorted := slices.Clone(resources)
	slices.SortFunc(sorted, func(a, b *Resource) int {
		if a.Kind != b.Kind && a.Kind.Name != b.Kind.Name {
			return strings.Compare(a.Kind.Name, b.Kind.Name)
		}
		if order := strings.Compare(a.Name, b.Name); order != 0 {
			return order
		}
		return cmp.Compare(a.ID, b.ID)
	})
	g := newGraph(sorted, true)
	spreadProtection(g)
	for _, n := range g.ordered {
		if n.resource.Verdict.Deletable() {
			shareWhatItUses(g, n)
		}
	}

	unrelated := map[*Resource]bool{}
	for _, n := range g.ordered {
		if r := n.resource; r.Verdict == Foreign {
			if i := slices.IndexFunc(n.blocks, func(held *Resource) bool { return mayChange(g, held) }); i >= 0 {
				r.Evidence.Detail = cmp.Or(r.Evidence.Detail, "nothing says that it is the cluster's, and it "+relation(r, n.blocks[i])+" "+n.blocks[i].String())
			} else {
				unrelated[r] = true
			}
		}
	}
	g.remove(unrelated)
	return &Snapshot{Graph: g, Cluster: cluster, Gaps: gaps}
}

// relation says how blocker holds blocked: it "uses" or "lies in" it.
func relation(blocker, blocked *Resource) string {
	if blocker.Container() == blocked.ID {
		return "lies in"
	}
	return "uses"
}

// mayChange reports whether a plan could delete r, or detach something of the cluster's from it.
func mayChange(g *Graph, r *Resource) bool {
	return r.Verdict.Deletable() || slices.ContainsFunc(r.Associations, func(a Association) bool {
		target := g.Get(a.Target)
		return target != nil && target.Verdict.Deletable()
	})
}

func shareWhatItUses(g *Graph, user *node) {
	around := user.blocks
	if user.resource.Within != "" { // a keep or the team's file may name that group
		around = append(slices.Clip(around), g.Get(user.resource.Within))
	}
	for _, used := range around {
		for holder := user.resource; used != nil && used.Verdict == Foreign; holder, used = used, g.Get(used.Parent) {
			used.Judge(Shared, "nothing says that it is the cluster's, but "+holder.String()+" "+relation(holder, used)+" it")
		}
	}
}

func spreadProtection(g *Graph) {
	var cover func(r *Resource, reason *Protection)
	cover = func(r *Resource, reason *Protection) {
		covered := slices.Clone(g.Parts(r.ID))
		for _, blocker := range g.Blockers(r.ID) {
			if blocker.Parent == r.ID {
				covered = append(covered, blocker)
			}
		}
		for _, c := range covered {
			if c.Protection == nil {
				c.Protection = reason
				cover(c, reason)
			}
		}
	}
	sources := slices.DeleteFunc(slices.Clone(g.Resources()), func(r *Resource) bool { return r.Protection == nil })
	for _, r := range sources {
		cover(r, r.Inherited())
	}
}

// Exists reports whether anything of the cluster is left.
func (s *Snapshot) Exists() bool {
	return slices.ContainsFunc(s.Resources(), func(r *Resource) bool { return r.Verdict.Deletable() })
}

// Deletable returns what is, or is likely, the cluster's.
func (s *Snapshot) Deletable() []*Resource {
	return slices.DeleteFunc(slices.Clone(s.Resources()), func(r *Resource) bool { return !r.Verdict.Deletable() })
}

// Unreadable reports whether a listing failed. One that the user skipped does not count.
func (s *Snapshot) Unreadable() bool {
	return slices.ContainsFunc(s.Gaps, func(g Gap) bool { return g.Err != nil })
}

// FailureDomains returns the zones that the control plane spans, sorted.
func (s *Snapshot) FailureDomains() []string {
	var zones []string
	for _, r := range s.Resources() {
		if r.Verdict == Owned && r.Role == RoleControlPlane && r.Kind.Machine {
			zones = append(zones, r.Zones...)
		}
	}
	slices.Sort(zones)
	return slices.Compact(zones)
}
