package owner

import (
	"slices"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
)

// ManagedIDs is where one managed cluster lies. Either ID may be of something that is gone, and nodeGroup may be unknown.
type ManagedIDs struct{ Cluster, nodeGroup inventory.ID }

// managedClusters returns the managed clusters of c's name: by their resources, by their node groups and, failing both, by a memory.
func (c *judgedCluster) managedClusters() (all []ManagedIDs) {
	add := func(s ManagedIDs) {
		if !slices.ContainsFunc(all, func(other ManagedIDs) bool { return other == s || other.Cluster == s.Cluster && s.nodeGroup == "" }) {
			all = append(all, s)
		}
	}
	for _, r := range c.marked[c.ClusterKey] {
		if r.Manager() != "" {
			add(ManagedIDs{r.Manager(), r.ID})
		}
	}
	for _, r := range c.marked[c.ClusterKey] {
		if r.ManagedCluster() != nil {
			add(ManagedIDs{r.ID, r.ManagedCluster().NodeGroup})
		} else if r.Kind.Service {
			add(ManagedIDs{Cluster: r.ID})
		}
	}
	for _, m := range c.memory {
		for _, id := range []inventory.ID{m.Resource.ID, m.Resource.Follows} {
			if id != "" && model.KindOf(id).Name == c.Installer.service.kind {
				add(ManagedIDs{Cluster: id})
			}
		}
	}
	return all
}

// splitManaged returns each managed cluster of c's name, or only those that group picks.
func (c *judgedCluster) splitManaged(group string) (clusters []*judgedCluster) {
	managed := c.managedClusters()
	for _, s := range managed {
		one := *c
		one.Managed = s
		// A query picks it by the cluster's own group, or the node group where the cluster has gone on with another.
		label := arm.GroupOf(s.Cluster)
		if one.isSuperseded() {
			label = s.nodeGroup
		}
		picks := func(name string) bool { return c.GroupID(name) == label || c.GroupID(name) == s.nodeGroup }
		if group != "" && !picks(group) {
			continue
		}
		if group != "" || len(managed) > 1 {
			one.GroupName = c.spelledGroup(arm.NameOf(label))
			one.memory = slices.DeleteFunc(slices.Clone(c.memory), func(m inventory.Remembered) bool { return len(managed) > 1 && !one.wasHere(m, picks) })
		}
		clusters = append(clusters, &one)
	}
	return clusters
}

// wasHere reports whether a memory is about this one of several same-named managed clusters.
func (c *judgedCluster) wasHere(m inventory.Remembered, picks func(group string) bool) bool {
	then := m.Resource
	if m.Cluster.Group != "" {
		return picks(m.Cluster.Group)
	}
	inNodeGroup := c.Managed.nodeGroup != "" && arm.GroupOf(then.ID) == c.Managed.nodeGroup
	partOfCluster := arm.Within(then.ID, c.Managed.Cluster) || then.Follows == c.Managed.Cluster
	return inNodeGroup || partOfCluster && !c.isSuperseded()
}

// IsManaged reports whether Azure runs the cluster.
func (c *judgedCluster) IsManaged() bool { return c.Installer.service != nil }

// Living returns the managed cluster itself, or nil unless it has been read.
func (c *judgedCluster) Living() *model.Resource {
	if r := c.ByID[c.Managed.Cluster]; r != nil && r.ManagedCluster() != nil && !c.isSuperseded() {
		return r
	}
	return nil
}

// isSuperseded reports whether the cluster's ID is now that of a cluster with another node group.
func (c *judgedCluster) isSuperseded() bool {
	group := c.ByID[c.Managed.nodeGroup]
	return group != nil && group.Manager() == c.Managed.Cluster && c.ByID[c.Managed.Cluster] != nil && c.IsAbandoned(group)
}

// managedClusterGone reports whether only what a managed cluster has left behind remains.
func (c *judgedCluster) managedClusterGone() bool {
	return c.IsManaged() && (c.IsAbsent(c.Managed.Cluster) || c.isSuperseded())
}

func (c *judgedCluster) inNodeGroup(r *model.Resource) bool {
	return c.Managed.nodeGroup != "" && arm.GroupOf(r.ID) == c.Managed.nodeGroup
}

// belongsToOtherManagedCluster reports whether a resource is, or lies in the node group of, another managed cluster.
// A role is its holder's wherever its scope is.
func (c *judgedCluster) belongsToOtherManagedCluster(r *model.Resource) bool {
	if r.Kind.Service {
		return r.ID != c.Managed.Cluster || c.isSuperseded()
	}
	return c.GroupOf(r).Manager() != "" && !c.inNodeGroup(r) && !r.Is(model.Assignment)
}

// WatchedWith returns the clusters that the managed cluster shares an alert or a rule with.
func (c *judgedCluster) WatchedWith() (clusters []inventory.ID) {
	for _, watcher := range c.watching[c.Managed.Cluster] {
		clusters = append(clusters, lists.Filter(watcher.Watcher().Scopes, isCluster)...)
	}
	return clusters
}
