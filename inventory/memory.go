package inventory

import (
	"slices"
	"time"
)

// Remembered is what an earlier run recorded about a resource. Deleting destroys evidence:
// once a server is gone, only this ties its volumes to the cluster.
type Remembered struct {
	Cluster Cluster
	// Resource has the identity, place, verdict and evidence of that time. Its Kind has only a Name.
	Resource *Resource
	Gone     bool
	// DetachedBy is the last moment at which the run's own deletes can have detached the resource.
	DetachedBy time.Time
}

// Recall gives resources their remembered verdicts where today's evidence is weaker.
// Today's facts win: a resource stays as it was judged if it is another incarnation, if its
// marks have changed, if it is known to be shared, or if someone else now uses it.
func Recall(resources []*Resource, memory []Remembered) {
	if len(memory) == 0 {
		return
	}
	g := newGraph(resources, true)
	recalled := map[ID]Remembered{}
	for _, m := range memory {
		then, now := m.Resource, g.Get(m.Resource.ID)
		if !m.Gone && now != nil && now.Verdict != Shared && now.Kind.Name == then.Kind.Name &&
			then.Incarnation != "" && now.DriftFrom(then) < Remarked {
			if other, ok := recalled[now.ID]; !ok || then.Verdict >= other.Resource.Verdict {
				recalled[now.ID] = m
			}
		}
	}

	var dropIfUsedByStranger func(r *Resource)
	dropIfUsedByStranger = func(r *Resource) {
		stranger := func(user *Resource) bool {
			_, ours := recalled[user.ID]
			// A shared subnet keeps the cluster's security group from one run to the next.
			associated := slices.ContainsFunc(user.Associations, func(a Association) bool { return a.Target == r.ID })
			return !ours && !user.Verdict.Deletable() && !associated
		}
		if _, ok := recalled[r.ID]; ok && slices.ContainsFunc(g.Blockers(r.ID), stranger) {
			delete(recalled, r.ID)
			for _, used := range g.Blocks(r.ID) {
				dropIfUsedByStranger(used)
			}
		}
	}
	for _, r := range resources {
		dropIfUsedByStranger(r)
	}

	for id, m := range recalled {
		then, now := m.Resource, g.Get(id)
		idle := len(g.Blockers(id)) == 0
		if idle && now.Detached.After(m.DetachedBy) {
			if now.Verdict == Foreign {
				now.Judge(Likely, "an earlier run recorded it as the cluster's, but it has been on a machine since")
			}
			continue
		}
		if now.Verdict < then.Verdict {
			now.Verdict, now.Evidence = then.Verdict, Evidence{FromRecord, then.Evidence.Detail}
			now.PartOf = then.PartOf
		}
		if idle && now.Pool == "" {
			now.Pool = then.Pool
		}
		// A root volume that was put to another use may hold data by now.
		if idle && !then.Data {
			now.Data, now.Role = false, then.Role
		}
	}
}
