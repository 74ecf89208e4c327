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

// footprint is a set of groups that references between owned resources, or a run record, tie together.
type footprint struct {
	home inventory.ID // the group that --group names it by
	// singles counts the things of which a cluster has only one.
	singles map[string]int
	// networks are those that its resources are, or that its machines are in. A cluster has one.
	networks map[inventory.ID]bool
	// traits are what only one of a cluster's footprints can have.
	traits map[string]bool
	marked bool // something in it is the cluster's
	// recorded says that it holds what is left of a cluster that was deleted without --group.
	recorded bool
}

// inseparable reports whether the footprint holds several clusters, which no group can tell apart.
func (f *footprint) inseparable() bool {
	return len(f.networks) > 1 || slices.ContainsFunc(slices.Collect(maps.Values(f.singles)), func(n int) bool { return n > 1 })
}

// count notes a resource that is proven to be the cluster's. single names it if a cluster has only one such.
func (f *footprint) count(r *resource, single string) {
	if single != "" {
		f.singles[single]++
	}
	if r.is(kindNetwork) {
		f.networks[r.ID] = true
	}
	for _, subnet := range subnetsOf(r) {
		f.networks[arm.TopLevel(subnet)] = true
	}
}

// footprints maps each group that holds an installer's marks for one name to its footprint.
// Tags cannot tell same-named clusters apart, but two footprints with one trait are two clusters.
type footprints map[inventory.ID]*footprint

func (c *candidate) footprints() footprints {
	l := (&candidate{index: c.index, clusterKey: c.clusterKey, markProves: anywhere}).run([]rule{judgeMarks}, []rule{proveByReferences}, nil)
	prints := footprints{}
	var owned []*resource
	for _, r := range c.marked[c.clusterKey] {
		if l.deletable(r) {
			prints.of(arm.GroupOf(r.ID)).marked = true
		}
		if l.owned(r) && isLocal(r) {
			owned = append(owned, r)
			prints.joinByReferences(l, r)
		}
	}
	prints.joinByRecords(l, c.memory)

	// Installers derive names from the cluster's, so same-named clusters have twins. A disk's twin is a backup.
	twins := map[[2]string]*footprint{}
	for _, r := range owned {
		f := prints[arm.GroupOf(r.ID)]
		if c.installer.onlyOne != nil {
			f.count(r, c.installer.onlyOne(c.name, r))
		}
		if r.is(kindNetwork) {
			f.traits[traitNetwork] = true
		}
		if c.installer.atHome(c.name, r) {
			f.home, f.traits[traitHome] = arm.GroupOf(r.ID), true
		}
		key := [2]string{r.Kind.Name, arm.NameOf(r.ID)}
		if twin := twins[key]; twin != nil && twin != f && !r.is(kindDisk) {
			f.traits[r.String()], twin.traits[r.String()] = true, true
		}
		twins[key] = f
	}
	return prints
}

func anywhere(inventory.ID) inventory.Verdict { return inventory.Owned }

// isLocal reports whether a resource lies where its cluster lives. DNS, peerings and role assignments reach into groups of others.
func isLocal(r *resource) bool {
	return r.row == groupRow || r.ID == arm.TopLevel(r.ID) && !r.is(kindZone, kindAssignment)
}

func (prints footprints) joinByReferences(l ledger, r *resource) {
	uses := slices.Clone(r.Uses)
	for _, id := range r.Cascades {
		if subnet := l.byID[id]; subnet != nil && subnet.is(kindSubnet) {
			uses = append(uses, subnet.Uses...)
		}
	}
	for _, id := range uses {
		switch f, used := prints.of(arm.GroupOf(r.ID)), l.byID[arm.TopLevel(id)]; {
		case used == nil:
		case l.owned(used):
			prints.join(f, prints.of(arm.GroupOf(id)))
		case used.is(kindNetwork):
			f.traits[traitNetwork] = true
		}
	}
}

// joinByRecords keeps together what is left of a recorded cluster, so that it neither falls
// apart as its references go nor passes for the property of a namesake.
func (prints footprints) joinByRecords(l ledger, memory []inventory.Remembered) {
	homes := map[string]inventory.ID{} // by the record's --group
	for _, onlyMarked := range []bool{true, false} {
		for _, m := range memory {
			now, group := l.byID[m.Resource.ID], m.Cluster.Group
			if m.Gone || now == nil || now.DriftFrom(m.Resource) >= inventory.Remarked {
				continue
			}
			// What the installer may only have adopted is doubted, but still shows where the cluster's home was.
			adopted := l.owned(now) && group == "" && l.installer.atHome(l.name, now)
			proven := (m.Resource.Verdict == inventory.Owned || adopted) && isLocal(now) && (!onlyMarked || l.owned(now))
			if group != "" {
				homes[group] = l.groupID(group)
			} else if proven && homes[group] == "" {
				homes[group] = arm.GroupOf(now.ID)
			}
			if proven && onlyMarked {
				prints.join(prints.of(homes[group]), prints.of(arm.GroupOf(now.ID)))
			}
		}
	}
	for _, m := range memory {
		if home := homes[m.Cluster.Group]; home != "" {
			f, kind, toldApart := prints.of(home), m.Resource.Kind.Name, m.Cluster.Group != ""
			f.marked, f.recorded = true, f.recorded || !toldApart
			if toldApart || kind == kindNetwork {
				f.traits[traitNetwork] = true
			}
			if toldApart || kind == kindVM || kind == kindScaleSet || kind == kindBalancer {
				f.traits[traitHome] = true
			}
		}
	}
}

func (prints footprints) of(group inventory.ID) *footprint {
	if prints[group] == nil {
		prints[group] = &footprint{home: group, singles: map[string]int{}, networks: map[inventory.ID]bool{}, traits: map[string]bool{}}
	}
	return prints[group]
}

// join must come before singles are counted.
func (prints footprints) join(into, from *footprint) {
	if into == from {
		return
	}
	maps.Copy(into.traits, from.traits)
	into.marked = into.marked || from.marked
	for group, f := range prints {
		if f == from {
			prints[group] = into
		}
	}
}

// distinct returns the footprints that could be a cluster each, in a stable order.
func (prints footprints) distinct() []*footprint {
	var found []*footprint
	for _, group := range slices.Sorted(maps.Keys(prints)) {
		if f := prints[group]; len(f.traits) > 0 && !slices.Contains(found, f) {
			found = append(found, f)
		}
	}
	return found
}

// ambiguous reports whether the footprints hold more than one cluster.
func (prints footprints) ambiguous() bool {
	seen := map[string]bool{}
	for _, f := range prints.distinct() {
		for trait := range f.traits {
			if seen[trait] || f.inseparable() {
				return true
			}
			seen[trait] = true
		}
	}
	return false
}

// markProves returns the most that a mark proves in each group for the cluster of footprint mine.
func (prints footprints) markProves(mine *footprint) func(inventory.ID) inventory.Verdict {
	inseparable := mine.inseparable()
	return func(group inventory.ID) inventory.Verdict {
		switch f := prints[group]; {
		case f == mine && !inseparable:
			return inventory.Owned
		case f != mine && f != nil && len(f.traits) > 0:
			return inventory.Foreign
		}
		return inventory.Likely
	}
}
