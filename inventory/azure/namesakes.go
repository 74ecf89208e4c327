package azure

import (
	"maps"
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// The traits that every installer's clusters have.
const (
	traitHome    = "main group"
	traitNetwork = "network"
)

// territory is a set of groups that references between owned resources, or a run record, tie together.
type territory struct {
	home inventory.ID // the group that --group names it by
	// anchors counts the things of which a cluster has only one.
	anchors map[string]int
	// traits are what only one of a cluster's territories can have.
	traits map[string]bool
	marked bool // something in it is the cluster's
	// recorded says that it holds what is left of a cluster that was deleted without --group.
	recorded bool
}

// tangled reports whether the territory holds several clusters, which no group can tell apart.
func (t *territory) tangled() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(t.anchors)), func(n int) bool { return n > 1 })
}

// territories maps each group that holds an installer's marks for one name to its territory.
// Tags cannot tell same-named clusters apart, but two territories with one trait are two clusters.
type territories map[inventory.ID]*territory

func findTerritories(w *graph, in *installer, cluster inventory.Cluster, memory []inventory.Remembered) territories {
	j := &judge{graph: w, installer: in, cluster: cluster, ceiling: everywhere}
	j.judgeMarks()

	ts := territories{}
	var owned []*resource
	for _, it := range w.resources {
		if it.Verdict.Deletable() {
			ts.of(arm.GroupOf(it.ID)).marked = true
		}
		if it.Verdict == inventory.Owned && settled(it) {
			owned = append(owned, it)
			ts.joinByReferences(w, it)
		}
	}
	ts.joinByRecords(w, cluster.Account, memory)

	// Installers derive names from the cluster's, so namesakes have twins.
	twins := map[[2]string]*territory{}
	for _, it := range owned {
		t := ts[arm.GroupOf(it.ID)]
		if anchor := in.anchor(cluster.Name, it); anchor != "" {
			t.anchors[anchor]++
		}
		if it.is(kindNetwork) {
			t.traits[traitNetwork] = true
		}
		if in.atHome(cluster.Name, it) {
			t.home, t.traits[traitHome] = arm.GroupOf(it.ID), true
		}
		key := [2]string{it.Kind.Name, arm.NameOf(it.ID)}
		if twin := twins[key]; twin != nil && twin != t {
			t.traits[it.String()], twin.traits[it.String()] = true, true
		}
		twins[key] = t
	}
	return ts
}

func everywhere(inventory.ID) inventory.Verdict { return inventory.Owned }

// settled reports whether it lies where its cluster lives. DNS, peerings and role assignments reach into groups of others.
func settled(it *resource) bool {
	return it.row == groupRow || it.ID == arm.TopLevel(it.ID) && !it.is(kindZone, kindAssignment)
}

func (ts territories) joinByReferences(w *graph, it *resource) {
	uses := slices.Clone(it.Uses)
	for _, id := range it.Cascades {
		if subnet := w.byID[id]; subnet != nil && subnet.is(kindSubnet) {
			uses = append(uses, subnet.Uses...)
		}
	}
	for _, id := range uses {
		switch t, used := ts.of(arm.GroupOf(it.ID)), w.byID[arm.TopLevel(id)]; {
		case used == nil:
		case used.Verdict == inventory.Owned:
			ts.join(t, ts.of(arm.GroupOf(id)))
		case used.is(kindNetwork):
			t.traits[traitNetwork] = true
		}
	}
}

// joinByRecords keeps together what is left of a recorded cluster, so that it neither falls
// apart as its references go nor passes for the property of a namesake.
func (ts territories) joinByRecords(w *graph, account inventory.Account, memory []inventory.Remembered) {
	homes := map[string]inventory.ID{} // by the record's --group
	for _, onlyMarked := range []bool{true, false} {
		for _, m := range memory {
			now, group := w.byID[m.Resource.ID], m.Cluster.Group
			if m.Gone || now == nil || now.Incarnation != m.Resource.Incarnation || now.Fingerprint != m.Resource.Fingerprint {
				continue
			}
			proven := m.Resource.Verdict == inventory.Owned && settled(now) && (!onlyMarked || now.Verdict == inventory.Owned)
			if group != "" {
				homes[group] = groupID(account, group)
			} else if proven && homes[group] == "" {
				homes[group] = arm.GroupOf(now.ID)
			}
			if proven && onlyMarked {
				ts.join(ts.of(homes[group]), ts.of(arm.GroupOf(now.ID)))
			}
		}
	}
	for _, m := range memory {
		if home := homes[m.Cluster.Group]; home != "" {
			t, kind, toldApart := ts.of(home), m.Resource.Kind.Name, m.Cluster.Group != ""
			t.marked, t.recorded = true, t.recorded || !toldApart
			if toldApart || kind == kindNetwork {
				t.traits[traitNetwork] = true
			}
			if toldApart || kind == kindVM || kind == kindScaleSet || kind == kindBalancer {
				t.traits[traitHome] = true
			}
		}
	}
}

func groupID(account inventory.Account, name string) inventory.ID {
	return arm.ID("/subscriptions/" + account.ID + "/resourceGroups/" + name)
}

func (ts territories) of(group inventory.ID) *territory {
	if ts[group] == nil {
		ts[group] = &territory{home: group, anchors: map[string]int{}, traits: map[string]bool{}}
	}
	return ts[group]
}

// join must come before anchors are counted.
func (ts territories) join(into, from *territory) {
	if into == from {
		return
	}
	maps.Copy(into.traits, from.traits)
	into.marked = into.marked || from.marked
	for group, t := range ts {
		if t == from {
			ts[group] = into
		}
	}
}

// distinct returns the territories that could be a cluster each, in a stable order.
func (ts territories) distinct() []*territory {
	var found []*territory
	for _, group := range slices.Sorted(maps.Keys(ts)) {
		if t := ts[group]; len(t.traits) > 0 && !slices.Contains(found, t) {
			found = append(found, t)
		}
	}
	return found
}

// ambiguous reports whether the territories hold more than one cluster.
func (ts territories) ambiguous() bool {
	seen := map[string]bool{}
	for _, t := range ts.distinct() {
		for trait := range t.traits {
			if seen[trait] || t.tangled() {
				return true
			}
			seen[trait] = true
		}
	}
	return false
}

// ceiling returns the most that a mark proves in each group for the cluster of territory mine.
func (ts territories) ceiling(mine *territory) func(inventory.ID) inventory.Verdict {
	tangled := mine.tangled()
	return func(group inventory.ID) inventory.Verdict {
		switch t := ts[group]; {
		case t == mine && !tangled:
			return inventory.Owned
		case t != mine && t != nil && len(t.traits) > 0:
			return inventory.Foreign
		}
		return inventory.Likely
	}
}
