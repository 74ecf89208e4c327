package scwsim

const privateDomain = "privatedns"

func (n *network) zoneName() string { return n.id + "." + n.vpcID + "." + privateDomain }

// PrivateZone returns the name of a network's own DNS zone, and has the zone listed from now on. It holds
// a record for each server and load balancer that is in the network now, which goes when that does.
func (c *Cloud) PrivateZone(networkID string) string {
	c.lock()
	defer c.mu.Unlock()
	return c.privateZone(mustFind[*network](c, networkID)).name
}

func (c *Cloud) privateZone(n *network) *dnsZone {
	z := c.ensureDNSZone(n.Place, n.zoneName())
	for _, r := range c.recordsIn(z.name) {
		r.internal = r.internal || r.Type == "NS"
	}
	for _, member := range existing(n.members) {
		if p := portOf(member); p != nil && len(p.records) == 0 {
			automatic := c.addRecord(z, Record{Name: p.leases[0].holder.name, Type: "A", Data: p.address(), TTL: 60})
			automatic.internal, p.records = true, []*record{automatic}
		}
	}
	return z
}

func portOf(member resource) *port {
	switch member := member.(type) {
	case *nic:
		return &member.port
	case *lbNetwork:
		return &member.port
	}
	return nil
}

// PrivateAddress returns the IPv4 address of a server or a load balancer in its first network.
func (c *Cloud) PrivateAddress(id string) string {
	c.lock()
	defer c.mu.Unlock()
	if s, ok := find[*server](c, id); ok {
		return s.nics[0].address()
	}
	return mustFind[*loadBalancer](c, id).networks[0].address()
}
