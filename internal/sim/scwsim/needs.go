package scwsim

import (
	"slices"
	"strings"

	"unmoor/internal/lists"
)

// Needs returns, for each server and managed cluster that exists now, all that it would miss.
// A server needs its volumes, its networks and its way out. A managed cluster needs its pools, its servers and all
// that those need, and what its controllers made, with the DNS records of its load balancers.
func (c *Cloud) Needs() map[string][]string {
	c.lock()
	defer c.mu.Unlock()
	needs := map[string][]string{}
	for id, r := range c.byID {
		var needed []resource
		switch r := r.(type) {
		case *server:
			needed = r.needs()
		case *kapsule:
			needed = r.needs(c)
		}
		if needed != nil && r.exists() {
			needs[id] = idsOf(slices.DeleteFunc(existing(needed), func(r resource) bool { return r.base().internal }))
		}
	}
	return needs
}

func (s *server) needs() []resource {
	needed := []resource{s.securityGroup}
	for _, v := range s.volumes {
		if s.holds(v) {
			needed = append(needed, v)
		}
	}
	for _, f := range s.fileSystems {
		needed = append(needed, f)
	}
	hasAddress := s.ip != nil && s.ip.exists()
	if hasAddress && !s.ip.dynamic {
		needed = append(needed, s.ip)
	}
	for _, card := range existing(s.nics) {
		needed = append(needed, card.network)
		for _, member := range existing(card.network.members) {
			if way, ok := member.(*gatewayNetwork); ok && !hasAddress {
				needed = append(needed, way, way.gateway, way.gateway.ip)
			}
		}
	}
	return needed
}

func (k *kapsule) needs(c *Cloud) (needed []resource) {
	for _, p := range k.pools {
		needed = append(needed, p)
		for _, n := range existing(p.nodes) {
			if n.server != nil {
				needed = append(append(needed, n.server), n.server.needs()...)
			}
		}
	}
	for _, r := range c.byID {
		if !strings.HasPrefix(r.base().name, k.id) {
			continue
		}
		needed = append(needed, r)
		if lb, ok := r.(*loadBalancer); ok {
			needed = append(append(needed, lb.ip), c.recordsOf(lb.ip.address)...)
		}
	}
	return needed
}

func (c *Cloud) recordsOf(address string) (records []resource) {
	for _, r := range c.byID {
		if record, ok := r.(*record); ok && record.exists() && record.Data == address {
			records = append(records, record)
		}
	}
	return records
}

// Dangling returns the DNS records that point at a reserved address which has been released, sorted.
func (c *Cloud) Dangling() (ids []string) {
	c.lock()
	defer c.mu.Unlock()
	for _, r := range c.byID {
		switch r := r.(type) {
		case *serverIP, *frontIP:
			if !r.exists() {
				ids = append(ids, idsOf(c.recordsOf(r.(addressed).publicAddress()))...)
			}
		}
	}
	slices.Sort(ids)
	return ids
}

// HasWayOut reports whether a server, or a managed pool's next node, can reach the internet once it runs:
// by an address of its own, or through a gateway whose route its network gets.
func (c *Cloud) HasWayOut(id string) bool {
	c.lock()
	defer c.mu.Unlock()
	var networks []*network
	if s, ok := find[*server](c, id); ok {
		if s.ip != nil && s.ip.exists() {
			return true
		}
		networks = lists.Map(existing(s.nics), func(card *nic) *network { return card.network })
	} else if p, ok := find[*pool](c, id); ok {
		if !p.isolated {
			return true
		}
		networks = []*network{mustFind[*network](c, p.networkID)}
	}
	for _, r := range c.byID {
		if a, ok := r.(*gatewayNetwork); ok && slices.ContainsFunc(networks, a.leadsOutOf) {
			return true
		}
	}
	return false
}

func (a *gatewayNetwork) leadsOutOf(n *network) bool {
	works := a.exists() && !a.detaching && !a.gateway.failed && a.gateway.ip.exists()
	return works && (a.network == n || n.takesRoutes && a.network.vpcID == n.vpcID)
}
