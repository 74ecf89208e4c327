package owner

import (
	"cmp"
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
)

// judgedCluster is one cluster that a query could mean, before it is judged.
type judgedCluster struct {
	*Index
	ClusterKey
	// Managed is set for a managed cluster.
	Managed ManagedIDs
	// GroupName is set where it takes a group to pick the cluster.
	GroupName string
	declared  inventory.Declared
	memory    []inventory.Remembered
	// Groups are those in which the cluster has, or had, something.
	Groups map[inventory.ID]bool

	// markProves is the most that a mark proves in a group, given the other clusters of this name.
	markProves func(group inventory.ID) inventory.Verdict
	// nameProves is the most that the cluster's name in the cloud provider's tags proves.
	nameProves inventory.Verdict
	// namesake says that another cluster has this name.
	namesake bool
	// Inseparable says that it is really several clusters which share their groups.
	Inseparable bool
}

// JudgeQuery judges each cluster that has the query's name.
func (x *Index) JudgeQuery(query inventory.Query) []Ledger {
	var all []*judgedCluster
	for _, in := range x.book.Installers {
		c := &judgedCluster{Index: x, ClusterKey: ClusterKey{in, query.Name}, markProves: anywhere}
		c.memory = slices.DeleteFunc(slices.Clone(query.Memory), func(m inventory.Remembered) bool { return m.Cluster.Installer.Name != in.Name })
		if len(c.memory) > 0 || len(x.marked[c.ClusterKey]) > 0 {
			all = append(all, c.split(query.Group)...)
		}
	}
	// A memory may be from before the one installer was told from the other.
	for _, c := range slices.Clone(all) {
		if len(x.marked[c.ClusterKey]) > 0 {
			all = slices.DeleteFunc(all, func(other *judgedCluster) bool { return other.Installer.Name == c.Installer.outranks })
		}
	}
	if len(all) == 0 {
		all = x.leftovers(query)
	}

	var ledgers []Ledger
	severalInstallers := slices.ContainsFunc(all, func(c *judgedCluster) bool { return c.Installer != all[0].Installer })
	for _, c := range all {
		if query.Installer == "" || query.Installer == c.Installer.Name {
			c.namesake, c.declared = c.namesake || severalInstallers, query.Declared
			c.locate()
			ledgers = append(ledgers, c.judge())
		}
	}
	return ledgers
}

// split returns each cluster that carries c's marks, or the one that group picks.
func (c *judgedCluster) split(group string) []*judgedCluster {
	if c.IsManaged() {
		return c.splitManaged(group)
	}
	prints := c.footprints()
	if group == "" && !prints.ambiguous() {
		return []*judgedCluster{c}
	}

	distinct := prints.distinct()
	picked := distinct
	if group != "" {
		picked = []*footprint{prints.of(c.GroupID(group))}
	}
	var clusters []*judgedCluster
	for _, mine := range picked {
		one := *c
		one.markProves, one.Inseparable = prints.markProves(mine), mine.inseparable()
		one.namesake = one.Inseparable || slices.ContainsFunc(distinct, func(f *footprint) bool { return f != mine })
		one.GroupName = c.spelledGroup(cmp.Or(group, arm.NameOf(mine.home)))
		one.memory = slices.DeleteFunc(slices.Clone(c.memory), func(m inventory.Remembered) bool {
			if m.Cluster.Group != "" {
				return prints[c.GroupID(m.Cluster.Group)] != mine
			}
			place := arm.GroupOf(m.Resource.ID)
			mayBeMine := prints[place] == mine || mine.remembered && one.markProves(place) != inventory.Foreign
			return one.namesake && !mayBeMine
		})
		remembered := slices.ContainsFunc(one.memory, func(m inventory.Remembered) bool {
			return m.Cluster.Group != "" || prints[arm.GroupOf(m.Resource.ID)] == mine
		})
		if mine.marked || remembered {
			clusters = append(clusters, &one)
		}
	}
	return clusters
}

// locate finds the cluster's groups, and whether anything but its name shows that it ever was.
func (c *judgedCluster) locate() {
	c.Groups = map[inventory.ID]bool{}
	if c.IsManaged() {
		c.Groups[arm.GroupOf(c.Managed.Cluster)] = true
		if c.Managed.nodeGroup != "" {
			c.Groups[c.Managed.nodeGroup] = true
		}
		return
	}
	established := slices.ContainsFunc(c.memory, func(m inventory.Remembered) bool { return m.Resource.Verdict == inventory.Owned })
	for _, r := range slices.Concat(c.marked[c.ClusterKey], c.controllerMade()) {
		if group := arm.GroupOf(r.ID); c.markProves(group) != inventory.Foreign && isLocal(r) {
			c.Groups[group] = true
			established = established || c.hasMark(r) && !c.Borrowed(r)
		}
	}
	for _, m := range c.memory {
		if arm.TopLevel(m.Resource.ID) == m.Resource.ID && m.Resource.Kind.Name != model.Assignment {
			c.Groups[arm.GroupOf(m.Resource.ID)] = true
		}
	}
	switch {
	case established:
		c.nameProves = inventory.Owned
	case !c.stillServes(c.Name):
		c.nameProves = inventory.Likely
	}
}

// JudgeEveryCluster judges each cluster that a mark or a tag names, without run records.
func (x *Index) JudgeEveryCluster() (ledgers []Ledger) {
	for name := range x.names() {
		ledgers = append(ledgers, x.JudgeQuery(inventory.Query{Name: name})...)
	}
	return ledgers
}
