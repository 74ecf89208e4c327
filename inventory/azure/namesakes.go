package azure

import (
	"maps"
	"slices"

	"unmoor/inventory"
)

// territory is a set of groups that references between owned resources tie together.
type territory struct {
	home inventory.ID // the group that --group names it by
	// anchors counts the things of which a cluster has only one.
	anchors map[string]int
	marked  bool // something in it is the cluster's
}

// tangled reports whether the territory holds several clusters, which no group can tell apart.
func (t *territory) tangled() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(t.anchors)), func(n int) bool { return n > 1 })
}

// territories maps each group that holds an installer's marks for one name to its territory.
// Tags cannot tell same-named clusters apart, but two anchored territories are two clusters.
type territories map[inventory.ID]*territory

func findTerritories(w *world, in *installer, cluster inventory.Cluster, memory []inventory.Remembered) territories {
	j := &judge{world: w, installer: in, cluster: cluster, ceiling: func(inventory.ID) inventory.Verdict { return inventory.Owned }}
	j.judgeMarks()

	ts := territories{}
	for _, it := range w.items {
		if !it.Verdict.Deletable() {
			continue
		}
		t := ts.of(groupOf(it.ID))
		t.marked = true
		if it.Verdict != inventory.Owned {
			continue
		}
		if anchor := in.anchor(cluster.Name, it); anchor != "" {
			if t.anchors[anchor]++; it.is(kindBalancer) {
				t.home = groupOf(it.ID)
			}
		}
		// A DNS link reaches across to networks of others.
		for _, id := range it.Uses {
			if used := w.byID[topLevel(id)]; used != nil && used.Verdict == inventory.Owned && !it.is(kindZoneLink) {
				ts.join(ts.of(groupOf(it.ID)), ts.of(groupOf(id)))
			}
		}
	}
	// What is left of a cluster that was once told apart must not pass for its namesake's.
	for _, m := range memory {
		if now := w.byID[m.Resource.ID]; m.Cluster.Group != "" && !m.Gone && now != nil && now.Incarnation == m.Resource.Incarnation {
			t := ts.of(groupID(cluster.Account, m.Cluster.Group))
			t.marked, t.anchors["record"] = true, 1
		}
	}
	return ts
}

func groupID(account inventory.Account, name string) inventory.ID {
	return toID("/subscriptions/" + account.ID + "/resourceGroups/" + name)
}

func (ts territories) of(group inventory.ID) *territory {
	if ts[group] == nil {
		ts[group] = &territory{home: group, anchors: map[string]int{}}
	}
	return ts[group]
}

func (ts territories) join(into, from *territory) {
	if into == from {
		return
	}
	for anchor, n := range from.anchors {
		into.anchors[anchor] += n
	}
	for group, t := range ts {
		if t == from {
			ts[group] = into
		}
	}
}

// anchored returns the territories that are a cluster each, in a stable order.
func (ts territories) anchored() []*territory {
	var found []*territory
	for _, group := range slices.Sorted(maps.Keys(ts)) {
		if t := ts[group]; len(t.anchors) > 0 && !slices.Contains(found, t) {
			found = append(found, t)
		}
	}
	return found
}

// ceiling returns the most that a mark proves in each group for the cluster of territory mine.
func (ts territories) ceiling(mine *territory) func(inventory.ID) inventory.Verdict {
	tangled := mine.tangled()
	return func(group inventory.ID) inventory.Verdict {
		switch t := ts[group]; {
		case t == mine && !tangled:
			return inventory.Owned
		case t != mine && t != nil && len(t.anchors) > 0:
			return inventory.Foreign
		}
		return inventory.Likely
	}
}
