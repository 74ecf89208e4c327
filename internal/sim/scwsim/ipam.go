package scwsim

import (
	"net/netip"
	"time"
)

// holder is how IPAM names the user of an address. It is zero for a bare reservation.
type holder struct{ resourceType, id, name string }

// port is a member's place in a private network.
type port struct {
	network *network
	mac     string
	leases  []*lease // IPv4, then IPv6
	// records are those that Scaleway keeps for it in the network's zone.
	records []*record
}

func (c *Cloud) connect(n *network, member resource, h holder) port {
	p := port{network: n, mac: c.newMAC()}
	for _, s := range n.subnets {
		l := c.newLease(member.base().Place, n, s)
		l.holder, l.mac = h, p.mac
		p.leases = append(p.leases, store(c, l))
	}
	n.members = append(n.members, member)
	return p
}

// cascade gives the addresses back. One that was booked stays, and IPAM takes a moment to show that it is free.
func (p *port) cascade(c *Cloud) {
	for _, l := range p.leases {
		if l.internal {
			c.drop(l)
		} else {
			c.after(c.takes.networkRelease, func() { l.holder, l.mac = holder{}, "" })
		}
	}
	dropAll(c, p.records)
}

// lease is a private address in IPAM. It is in its holder's project, which need not be the network's.
type lease struct {
	meta
	network *network
	subnet  *subnet
	address netip.Prefix
	holder  holder
	mac     string
}

func (c *Cloud) newLease(at Place, n *network, s *subnet) *lease {
	at.Zone, s.last = n.Zone, s.last.Next()
	return &lease{meta: c.newMeta(leaseKind, at, ""), network: n, subnet: s, address: netip.PrefixFrom(s.last, s.prefix.Bits())}
}

// BookAddressOf makes a load balancer's private address one that was booked a minute before the load balancer was made, as
// the annotation private-ip-ids has it. It returns the address's ID.
func (c *Cloud) BookAddressOf(lbID string) string {
	c.lock()
	defer c.mu.Unlock()
	l := mustFind[*loadBalancer](c, lbID).networks[0].leases[0]
	l.internal, l.Created = false, l.Created.Add(-time.Minute)
	l.network.members = append(l.network.members, l)
	return l.id
}

// ReserveAddress books a private address that nothing uses, and returns its ID. It keeps the network in use.
func (c *Cloud) ReserveAddress(networkID string) string {
	c.lock()
	defer c.mu.Unlock()
	n := mustFind[*network](c, networkID)
	l := c.newLease(n.Place, n, n.subnets[0])
	l.internal = false
	n.members = append(n.members, l)
	return store(c, l).id
}

func (l *lease) matches(_ *Cloud, q query) bool {
	h := l.holder
	return q.allows("private_network_id", l.network.id) && q.allows("subnet_id", l.subnet.id) &&
		q.allows("vpc_id", l.network.vpcID) && q.allows("ip_ids", l.id) && !q.Has("zonal") &&
		q.allows("resource_id", h.id) && q.allows("resource_ids", h.id) && q.allows("resource_name", h.name) &&
		q.allows("resource_type", h.resourceType) && q.allows("resource_types", h.resourceType) &&
		q.allows("mac_address", l.mac) && q.allowsBool("attached", h.id != "") && q.allowsBool("is_ipv6", l.address.Addr().Is6())
}

func (l *lease) delete(c *Cloud, _ query) reply {
	if l.holder.id != "" {
		return stillInUse(&l.meta, "IP is attached to a resource")
	}
	return c.deleteNow(l)
}

// render names the subnet and not the network, as the real API does.
func (l *lease) render(*Cloud) object {
	o := l.fieldsWithout("organization_id").with(object{
		"address": l.address, "is_ipv6": l.address.Addr().Is6(), "source": object{"subnet_id": l.subnet.id},
		"resource": nil, "reverses": []object{}, "zone": nil,
	})
	if h := l.holder; h.id != "" {
		o["resource"] = object{"type": h.resourceType, "id": h.id, "name": h.name, "mac_address": l.mac}
	}
	return o
}

// occupant is a resource of a product that is not simulated.
type occupant struct {
	meta
	port
}

// AddOccupant puts a resource that only IPAM shows into a private network, and returns its ID.
// The type is IPAM's, such as "rdb_instance". A listing filtered by another project misses it.
func (c *Cloud) AddOccupant(networkID, projectID, resourceType, name string) string {
	c.lock()
	defer c.mu.Unlock()
	o := &occupant{meta: c.newMeta(occupantKind, Place{Project: projectID}, name)}
	o.port = c.connect(mustFind[*network](c, networkID), o, holder{resourceType, o.id, name})
	return store(c, o).id
}

func (o *occupant) render(*Cloud) object { return o.summary() }

func (p *port) address() string { return p.leases[0].address.Addr().String() }
