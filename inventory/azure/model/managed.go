package model

import (
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// inventory.Kind.Service says what a managed cluster is. On Azure, what it runs is all that lies in its node group.

// NodeGroupRules say how a service treats what lies in its clusters' node groups. Any of them may be nil.
type NodeGroupRules struct {
	// PoolOf returns the name of the pool that a machine or scale set belongs to, or "".
	PoolOf func(r *Resource) string
	// ScaledBy returns the pool, or else the cluster, that adds and removes a VM or a scale set's machines at will; or "".
	ScaledBy func(cluster, r *Resource) inventory.ID
	// Releases reports whether the service itself takes an outside user off something in the node group.
	Releases func(cluster, r *Resource, user inventory.ID) bool
}

// ManagedCluster is what a service's resource says of its cluster.
type ManagedCluster struct {
	NodeGroup inventory.ID
	// Made is what the service says that it made, in the node group or elsewhere.
	Made []inventory.ID
	// Brought is what it says that the user gave it, and Reaches what it uses through a private endpoint of its own.
	Brought, Reaches []inventory.ID
	// Identities has the principal of each identity that it made in the node group.
	Identities map[inventory.ID]string
	// APIRecord is the record of its API, if the zone for that is in the node group.
	APIRecord inventory.ID
	// Private says that private endpoints can lead to its API.
	Private bool
	// Issuer is the URL that federated credentials trust.
	Issuer string
	// DNSOwner is the name that its external-dns signs records with.
	DNSOwner string
	// Locked says that a deny assignment keeps users from changing the node group, and Unlockable that they can have it lifted.
	Locked, Unlockable bool
}

// runs notes a service's node group.
func (r *Resource) runs(nodeGroup string, cluster ManagedCluster) {
	cluster.NodeGroup = arm.GroupOf(arm.ID(nodeGroup))
	r.properties, r.Cascades = &cluster, appendID(r.Cascades, cluster.NodeGroup)
	r.addToFingerprint(string(cluster.NodeGroup))
	r.AddFact("Node group", arm.NameOf(nodeGroup))
	if cluster.NodeGroup == "" {
		r.Obstacle = inventory.Unknown("Azure does not say which node group would be deleted with it")
	}
}

// readManager notes the managed cluster that a group names in ManagedBy.
func (r *Resource) readManager() {
	if r.Is(Group) && r.ManagedBy != "" && KindOf(r.ManagedBy).Service {
		r.properties = manager(arm.ID(r.ManagedBy))
		r.addToFingerprint(string(r.Manager()))
	}
}

// IsAbandoned reports whether a node group's cluster is proven gone, or to have another. A cluster that was not read proves nothing.
func (g *Graph) IsAbandoned(group *Resource) bool {
	if now := g.ByID[group.Manager()]; now != nil && now.ManagedCluster() != nil {
		return now.ManagedCluster().NodeGroup != group.ID && now.ManagedCluster().NodeGroup != ""
	}
	return g.IsAbsent(group.Manager())
}

// linkNodeGroups hands all that lies in a node group to the cluster that runs it.
func (g *Graph) linkNodeGroups() {
	running := map[inventory.ID]*Resource{}
	for _, group := range g.All {
		if group.Manager() != "" && !g.IsAbandoned(group) {
			running[group.ID] = group
		}
	}
	if len(running) == 0 {
		return
	}
	for _, r := range g.All {
		group := running[arm.GroupOf(r.ID)]
		if group == nil {
			continue
		}
		r.RunBy = group.Manager()
		// Nobody lists all role assignments, and one that is being deleted is only waited for.
		if r != group && !r.AzureKind.Extension && !r.Deleting {
			group.Cascades = append(group.Cascades, r.ID)
		}
		if cluster := g.ByID[group.Manager()]; cluster != nil && cluster.ManagedCluster() != nil {
			service := g.makers.Service(cluster.AzureKind)
			g.linkToPool(r, cluster, service)
			// Every volume of a stopped cluster is detached.
			r.Separable = r.Is(Snapshot) || r.Is(Disk) && len(r.UsedBy) == 0 && cluster.Running
			g.release(r, func(user inventory.ID) bool { return service.Releases != nil && service.Releases(cluster, r, user) })
		}
	}
}

func (g *Graph) linkToPool(r, cluster *Resource, service NodeGroupRules) {
	if service.PoolOf == nil || !r.Is(ScaleSet, VM) {
		return
	}
	if i := slices.IndexFunc(cluster.Inline, func(pool *Resource) bool { return pool.Kind.ViaService && arm.OneOf(pool.Name, service.PoolOf(r)) }); i >= 0 {
		if pool := g.ByID[cluster.Inline[i].ID]; pool != nil {
			pool.Cascades = append(pool.Cascades, r.ID)
		}
	}
}

// release ends the holds on r that its service lifts by itself.
func (g *Graph) release(r *Resource, released func(user inventory.ID) bool) {
	r.UsedBy = slices.DeleteFunc(r.UsedBy, func(id inventory.ID) bool {
		if arm.Within(id, arm.GroupOf(r.ID)) || !released(id) {
			return false
		}
		if user := g.ByID[id]; user != nil {
			user.Uses = slices.DeleteFunc(slices.Clone(user.Uses), func(used inventory.ID) bool { return used == r.ID })
			user.Associations = slices.DeleteFunc(slices.Clone(user.Associations), func(a inventory.Association) bool { return a.Target == r.ID })
		}
		if arm.IsSubnet(id) {
			r.SideEffects = append(slices.Clip(r.SideEffects), r.String()+" is taken off subnet "+arm.NameOf(id))
		}
		return true
	})
}

// linkTies has each managed cluster use the roles, credentials and monitoring that serve it, so that they outlive it.
func (g *Graph) linkTies() {
	byPrincipal, byIssuer := map[string]*Resource{}, map[string]*Resource{}
	for _, r := range g.All {
		switch {
		case r.ManagedCluster() != nil:
			byPrincipal[r.Principal], byIssuer[r.ManagedCluster().Issuer], r.Uses = r, r, slices.Clip(r.Uses)
			for _, principal := range r.ManagedCluster().Identities {
				byPrincipal[principal] = r
			}
		case r.RunBy != "" && r.Is(Identity):
			byPrincipal[r.Principal] = g.ByID[r.RunBy]
		}
	}
	delete(byPrincipal, "")
	delete(byIssuer, "")
	for _, r := range g.All {
		serves := func(cluster *Resource) {
			if cluster != nil && cluster.ManagedCluster() != nil {
				cluster.Uses = append(cluster.Uses, r.ID)
			}
		}
		serves(byPrincipal[r.Grantee()])
		serves(byIssuer[r.TrustedIssuer()])
		for _, scope := range r.Watcher().Scopes {
			serves(g.ByID[scope])
		}
		if r.Is(MonitorLink) {
			for _, id := range r.Uses {
				if used := g.ByID[id]; used != nil {
					used.UsedBy = append(used.UsedBy, r.ID)
				}
			}
		}
	}
}

// linkNetworkTies has peerings and DNS links stay with a node group's network, and links from other groups with any. Whoever still lives in that needs them.
func (g *Graph) linkNetworkTies() {
	for _, r := range g.All {
		if !r.Is(Peering, ZoneLink) {
			continue
		}
		for _, id := range []inventory.ID{r.Parent, r.LinkedNetwork()} {
			network, linksFromOutside := g.ByID[id], r.Is(ZoneLink) && !arm.Within(r.ID, arm.GroupOf(id))
			if network != nil && network.Is(Network) && (linksFromOutside || g.GroupOf(network).Manager() != "") {
				r.StaysWith = append(slices.Clip(r.StaysWith), id)
			}
		}
	}
}
