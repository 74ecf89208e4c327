package inventory

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"unmoor/internal/lists"
)

// Summary is one row of the list of clusters.
type Summary struct {
	Cluster   Cluster
	Location  string
	Created   time.Time // of the oldest resource; zero when unknown
	Machines  int
	Resources int
	State     State
	Owner     string
	// Snapshot is what the row was counted from, or nil for an early row, whose numbers are not known yet.
	// One from Cloud.Clusters is Partial: it serves for costs and previews, and no run starts from it.
	Snapshot *Snapshot
}

// Counted reports whether the row's numbers are known.
func (s Summary) Counted() bool { return s.Snapshot != nil }

// Skimmed reports whether the cluster may have more resources than the row counts.
func (s Summary) Skimmed() bool { return s.Counted() && s.Snapshot.Skimmed }

// OnlyLeftovers reports whether the cluster is proven to have neither a machine nor a managed control plane left.
func (s Summary) OnlyLeftovers() bool { return s.State == Leftovers }

// IsWaste reports whether nothing that runs is left to use the row's resources.
func (s Summary) IsWaste() bool { return s.OnlyLeftovers() || !s.Cluster.Traits().Lives }

// Summary counts the cluster's resources.
func (s *Snapshot) Summary() Summary {
	summary := Summary{Cluster: s.Cluster, Snapshot: s}
	summary.Created, _ = s.Created()
	ours := s.Deletable()
	for _, r := range ours {
		summary.Resources += 1 + r.UnlistedMachines
		summary.Machines += r.UnlistedMachines
		if r.Kind.Machine {
			summary.Machines++
		}
		if summary.Location == "" || summary.Location == "global" {
			summary.Location = r.Location
		}
	}
	if s.Cluster.Traits().Lives {
		summary.State, summary.Owner = s.state(ours), s.ownerOf(ours)
	}
	return summary
}

// ownerKeys are the usual tags for an owner, best first, in lower case and without separators.
var ownerKeys = []string{"owner", "ownedby", "owneremail", "createdby", "creator", "team", "contact"}

// ownerOf returns the commonest value of the best of the team's tags and those, or else of the cloud's own creator field.
func (s *Snapshot) ownerOf(ours []*Resource) string {
	type ownerClue struct {
		rank int
		name string
	}
	keys := append(lists.Map(s.Conventions.OwnerTags, plainKey), ownerKeys...)
	counts := map[ownerClue]int{}
	for _, r := range ours {
		for _, tag := range r.Tags {
			tag = tag.split()
			rank := slices.Index(keys, plainKey(tag.Key))
			if rank >= 0 && strings.TrimSpace(tag.Value) != "" && !slices.Contains(s.Signatures, tag) {
				counts[ownerClue{rank, strings.TrimSpace(tag.Value)}]++
			}
		}
		if r.Creator != "" {
			counts[ownerClue{len(keys), r.Creator}]++
		}
	}
	var best ownerClue
	for c, n := range counts {
		if best.name == "" || cmp.Or(c.rank-best.rank, counts[best]-n, strings.Compare(c.name, best.name)) < 0 {
			best = c
		}
	}
	return best.name
}
