package azure

import (
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// site is where one managed cluster lies. Either ID may be of something that is gone, and nodeGroup may be unknown.
type site struct{ service, nodeGroup inventory.ID }

// sites returns the managed clusters of c's name: by their resources, by their node groups and, failing both, by a record.
func (c *candidate) sites() (all []site) {
	add := func(s site) {
		if !slices.ContainsFunc(all, func(other site) bool { return other == s || other.service == s.service && s.nodeGroup == "" }) {
			all = append(all, s)
		}
	}
	for _, r := range c.marked[c.clusterKey] {
		if r.manager != "" {
			add(site{r.manager, r.ID})
		}
	}
	for _, r := range c.marked[c.clusterKey] {
		if r.cluster != nil {
			add(site{r.ID, r.cluster.nodeGroup})
		} else if r.Kind.Service {
			add(site{service: r.ID})
		}
	}
	for _, m := range c.memory {
		for _, id := range []inventory.ID{m.Resource.ID, m.Resource.Follows} {
			if serviceOf(id) == c.installer {
				add(site{service: id})
			}
		}
	}
	return all
}

// splitBySite returns a candidate for each managed cluster of c's name, or for those that group picks.
func (c *candidate) splitBySite(group string) (candidates []*candidate) {
	sites := c.sites()
	for _, s := range sites {
		one := *c
		one.site = s
		// --group takes the cluster's own group, or the node group where the cluster has gone on with another.
		label := arm.GroupOf(s.service)
		if one.isSuperseded() {
			label = s.nodeGroup
		}
		picks := func(name string) bool { return c.groupID(name) == label || c.groupID(name) == s.nodeGroup }
		if group != "" && !picks(group) {
			continue
		}
		if group != "" || len(sites) > 1 {
			one.groupName = c.spelledGroup(arm.NameOf(label))
			one.memory = slices.DeleteFunc(slices.Clone(c.memory), func(m inventory.Remembered) bool { return len(sites) > 1 && !one.wasHere(m, picks) })
		}
		candidates = append(candidates, &one)
	}
	return candidates
}

// wasHere reports whether a record is about this one of several same-named managed clusters.
func (c *candidate) wasHere(m inventory.Remembered, picks func(group string) bool) bool {
	then := m.Resource
	if m.Cluster.Group != "" {
		return picks(m.Cluster.Group)
	}
	return arm.GroupOf(then.ID) == c.site.nodeGroup && c.site.nodeGroup != "" ||
		!c.isSuperseded() && (arm.Within(then.ID, c.site.service) || then.Follows == c.site.service)
}

// living returns the managed cluster itself, or nil unless it has been read.
func (c *candidate) living() *resource {
	if r := c.byID[c.site.service]; r != nil && r.cluster != nil && !c.isSuperseded() {
		return r
	}
	return nil
}

// isSuperseded reports whether the cluster's ID is now that of a cluster with another node group.
func (c *candidate) isSuperseded() bool {
	group := c.byID[c.site.nodeGroup]
	return group != nil && group.manager == c.site.service && c.byID[c.site.service] != nil && c.isAbandoned(group)
}

// serviceGone reports whether only what a managed cluster has left behind remains.
func (c *candidate) serviceGone() bool {
	return c.site.service != "" && (c.isAbsent(c.site.service) || c.isSuperseded())
}

func (c *candidate) inNodeGroup(r *resource) bool {
	return c.site.nodeGroup != "" && arm.GroupOf(r.ID) == c.site.nodeGroup
}

// isOtherService reports whether a resource is, or lies in the node group of, another managed cluster.
// A role is its holder's wherever its scope is.
func (c *candidate) isOtherService(r *resource) bool {
	if r.Kind.Service {
		return r.ID != c.site.service || c.isSuperseded()
	}
	return c.group(r).manager != "" && !c.inNodeGroup(r) && !r.is(kindAssignment)
}
