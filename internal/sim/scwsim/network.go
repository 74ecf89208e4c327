package scwsim

import (
	"net/netip"
	"slices"

	"unmoor/internal/lists"
)

type network struct {
	meta
	vpcID string
	// takesRoutes gives it the default routes of the gateways in its VPC's other networks.
	takesRoutes bool
	subnets     []*subnet  // IPv4, then IPv6
	members     []resource // everything that was ever in it
}

type subnet struct {
	id     string
	prefix netip.Prefix
	last   netip.Addr // the last address given out
}

// AddNetwork adds an empty private network in the region of the zone, and returns its ID.
func (c *Cloud) AddNetwork(at Place, name string, tags ...string) string {
	c.lock()
	defer c.mu.Unlock()
	return c.addNetwork(at, name, tags...).id
}

// addNetwork gives every network the same IPv4 range, as separate VPCs may:
// a private address means nothing without its network.
func (c *Cloud) addNetwork(at Place, name string, tags ...string) *network {
	n := &network{meta: c.newMeta(networkKind, at, name, tags...), vpcID: c.newID()}
	v6 := netip.AddrFrom16([16]byte{0xfd, 0x46, 5: byte(c.serial >> 16), byte(c.serial >> 8), byte(c.serial)})
	for _, prefix := range []netip.Prefix{netip.MustParsePrefix("172.16.0.0/20"), netip.PrefixFrom(v6, 64)} {
		n.subnets = append(n.subnets, &subnet{id: c.newID(), prefix: prefix, last: prefix.Addr().Next()})
	}
	return store(c, n)
}

// AddNetworkBeside adds an empty private network to the VPC of another, with a range of its own, and returns its ID.
// The VPC routes between its networks.
func (c *Cloud) AddNetworkBeside(networkID, name string) string {
	c.lock()
	defer c.mu.Unlock()
	other := mustFind[*network](c, networkID)
	n := c.addNetwork(Place{Project: other.Project, Zone: other.Zone}, name)
	n.vpcID = other.vpcID
	c.ranges++
	v4 := n.subnets[0]
	v4.prefix = netip.PrefixFrom(netip.AddrFrom4([4]byte{172, 17 + c.ranges/16, c.ranges % 16 * 16, 0}), v4.prefix.Bits())
	v4.last = v4.prefix.Addr().Next()
	return n.id
}

// PropagateRoutes has a network take the default routes of every gateway in its VPC.
func (c *Cloud) PropagateRoutes(networkID string) bool {
	return change(c, networkID, func(n *network) { n.takesRoutes = true })
}

func (n *network) cascade(c *Cloud) {
	dropAll(c, n.members)
	if z, ok := c.findDNSZone(n.zoneName()); ok {
		dropAll(c, c.recordsIn(z.name))
		c.drop(z)
	}
}

func (n *network) matches(_ *Cloud, q query) bool {
	return q.allows("private_network_ids", n.id) && q.allows("vpc_id", n.vpcID)
}

func (n *network) delete(c *Cloud, _ query) reply {
	lingers := func(r resource) bool { return r.exists() || c.now.Sub(r.base().goneAt) < c.takes.networkRelease }
	if slices.ContainsFunc(n.members, lingers) {
		return stillInUse(&n.meta, "Private Network must be empty to be deleted")
	}
	return c.deleteNow(n)
}

func (n *network) render(*Cloud) object {
	subnets := lists.Map(n.subnets, func(s *subnet) object {
		return object{"id": s.id, "subnet": s.prefix, "private_network_id": n.id, "project_id": n.Project, "vpc_id": n.vpcID}
	})
	return n.fields().with(object{"vpc_id": n.vpcID, "subnets": subnets, "dhcp_enabled": true, "default_route_propagation_enabled": n.takesRoutes})
}
