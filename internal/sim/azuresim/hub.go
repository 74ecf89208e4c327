package azuresim

// Hub is what a platform team keeps in a subscription of its own, for clusters elsewhere to join. Its fields are IDs.
type Hub struct {
	Group, Vnet, Zone, Registry string
	site                        site
}

// AddHub builds a network, a public zone and a registry in the group "hub" of a subscription.
func (c *Cloud) AddHub(subscription, zone string) *Hub {
	c.lock()
	defer c.mu.Unlock()
	s := c.siteAt(c.groupID(subscription, "hub"), c.now)
	return &Hub{
		Group: s.group.key, Vnet: s.vnet("hub-vnet", nil, "172.16.0.0/16").key,
		Zone: s.ensurePlain(TypePublicZone, zone, global).key, Registry: s.ensurePlain(TypeRegistry, "hubimages").key, site: s,
	}
}

// Peer joins a cluster's network to the hub's, and returns both halves. They count as the cluster's, and are named as Cluster API would.
func (h *Hub) Peer(in *Installation) (near, far string) {
	c := h.site.cloud
	c.lock()
	defer c.mu.Unlock()
	spoke, hub := c.mustFind(in.Vnet), in.borrow(c.mustFind(h.Vnet))
	return in.home.peer(spoke, hub).key, in.home.peer(hub, spoke).key
}

// GrantPull lets the identity of one of a cluster's resources pull from the hub's registry, and returns the assignment's ID.
func (h *Hub) GrantPull(in *Installation, holder string) string {
	c := h.site.cloud
	c.lock()
	defer c.mu.Unlock()
	in.assignRole(in.borrow(c.mustFind(h.Registry)).id, c.mustFind(holder), roleAcrPull)
	return in.RoleAssignments[len(in.RoleAssignments)-1]
}
