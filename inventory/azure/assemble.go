package azure

import (
	"cmp"
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// candidate is one cluster that a query could mean, judged.
type candidate struct {
	*judge
	// tangled says that it is really several clusters which share their groups.
	tangled bool
}

// candidates judges what was read once for each cluster that has the query's name.
func (c *cloud) candidates(query inventory.Query, read []*resource) []candidate {
	var all []candidate
	for _, in := range installers {
		cluster := inventory.Cluster{Account: c.account, Installer: in.name, Name: query.Name}
		memory := slices.DeleteFunc(slices.Clone(query.Memory), func(m inventory.Remembered) bool { return m.Cluster.Installer.Name != in.name.Name })
		if len(memory) == 0 && !slices.ContainsFunc(read, func(it *resource) bool { return in.marks(query.Name, it) }) {
			continue
		}
		all = append(all, split(read, in, cluster, query.Group, memory)...)
	}

	everyInstaller := slices.ContainsFunc(all, func(k candidate) bool { return k.installer != all[0].installer })
	all = slices.DeleteFunc(all, func(k candidate) bool { return query.Installer != "" && k.installer.name.Name != query.Installer })
	for _, k := range all {
		k.namesake, k.declared = k.namesake || everyInstaller, query.Declared
		k.judgeAll()
	}
	return all
}

// split returns a candidate for each cluster that carries one installer's marks, or the one that group picks.
func split(read []*resource, in *installer, cluster inventory.Cluster, group string, memory []inventory.Remembered) []candidate {
	ts := findTerritories(newGraph(read), in, cluster, memory)
	if group == "" && !ts.ambiguous() {
		return []candidate{{judge: &judge{graph: newGraph(read), installer: in, cluster: cluster, memory: memory, ceiling: everywhere}}}
	}

	distinct := ts.distinct()
	picked := distinct
	if group != "" {
		picked = []*territory{ts.of(groupID(cluster.Account, group))}
	}
	var candidates []candidate
	for _, mine := range picked {
		j := &judge{graph: newGraph(read), installer: in, cluster: cluster, ceiling: ts.ceiling(mine)}
		j.namesake = mine.tangled() || slices.ContainsFunc(distinct, func(t *territory) bool { return t != mine })
		j.cluster.Group = cmp.Or(group, arm.NameOf(mine.home))
		if home := j.byID[groupID(cluster.Account, j.cluster.Group)]; home != nil {
			j.cluster.Group = home.Name
		}
		j.memory = slices.DeleteFunc(slices.Clone(memory), func(m inventory.Remembered) bool {
			if place := arm.GroupOf(m.Resource.ID); m.Cluster.Group == "" {
				return j.namesake && ts[place] != mine && (!mine.recorded || j.ceiling(place) == inventory.Foreign)
			}
			return ts[groupID(cluster.Account, m.Cluster.Group)] != mine
		})
		remembered := slices.ContainsFunc(j.memory, func(m inventory.Remembered) bool {
			return m.Cluster.Group != "" || ts[arm.GroupOf(m.Resource.ID)] == mine
		})
		if mine.marked || remembered {
			candidates = append(candidates, candidate{j, mine.tangled()})
		}
	}
	return candidates
}

// snapshots turns the candidates of which something is left into snapshots.
func (c *cloud) snapshots(candidates []candidate, gaps []inventory.Gap) []*inventory.Snapshot {
	var snapshots []*inventory.Snapshot
	for _, k := range candidates {
		for _, it := range k.resources {
			if it.Verdict.Deletable() || len(it.Associations) > 0 {
				if unknown := k.unknown(it, gaps); unknown != "" {
					it.Obstacle = cmp.Or(it.Obstacle, inventory.Unknown(unknown))
				}
			}
			it.URL = c.portal + "/#resource" + it.Ref
		}
		if s := inventory.NewSnapshot(k.cluster, k.plain(), gaps); s.Exists() {
			s.Advice = k.installer.advice(k.cluster.Name)
			snapshots = append(snapshots, s)
		}
	}
	return snapshots
}
