package scwsim

import (
	"slices"
	"time"

	"unmoor/internal/lists"
)

type gateway struct {
	meta
	deleting bool
	failed   bool
	ip       *frontIP
	networks []*gatewayNetwork
}

// PublicGateway holds the IDs of a gateway, its address, and the gateway network that attaches it.
type PublicGateway struct{ ID, IP, Attachment string }

// AddGateway adds a public gateway that belongs to no cluster to a private network.
func (c *Cloud) AddGateway(at Place, name, networkID string) PublicGateway {
	c.lock()
	defer c.mu.Unlock()
	return c.addGateway(at, name, mustFind[*network](c, networkID))
}

func (c *Cloud) addGateway(at Place, name string, n *network, tags ...string) PublicGateway {
	g := store(c, &gateway{meta: c.newMeta(gatewayKind, at, name, tags...)})
	g.ip = c.addFrontIP(gatewayIPKind, &g.meta)
	return PublicGateway{g.id, g.ip.id, c.attachGateway(g, n)}
}

// AttachGateway attaches a gateway to a further private network, and returns the ID of the gateway network.
func (c *Cloud) AttachGateway(gatewayID, networkID string) string {
	c.lock()
	defer c.mu.Unlock()
	return c.attachGateway(mustFind[*gateway](c, gatewayID), mustFind[*network](c, networkID))
}

func (c *Cloud) attachGateway(g *gateway, n *network) string {
	attachment := &gatewayNetwork{meta: c.newMeta(gatewayNetworkKind, g.Place, ""), gateway: g}
	attachment.port = c.connect(n, attachment, holder{"vpc_gateway_network", attachment.id, g.name})
	g.networks = append(g.networks, store(c, attachment))
	return attachment.id
}

// BreakGateway leaves a gateway failed, so that it carries no traffic.
func (c *Cloud) BreakGateway(gatewayID string) bool {
	return change(c, gatewayID, func(g *gateway) { g.failed = true })
}

func (g *gateway) status() string {
	switch {
	case g.deleting:
		return "deleting"
	case g.failed:
		return "failed"
	case slices.ContainsFunc(existing(g.networks), func(a *gatewayNetwork) bool { return a.detaching }):
		return "configuring"
	}
	return "running"
}

// deleteTime includes detaching its networks, which a DELETE does without asking.
func (g *gateway) deleteTime(c *Cloud) time.Duration {
	if len(existing(g.networks)) > 0 {
		return c.takes.gatewayNetwork + c.takes.gateway
	}
	return c.takes.gateway
}

func (g *gateway) delete(c *Cloud, q query) reply {
	if status := g.status(); status != "running" && status != "failed" {
		return transientState(&g.meta, status)
	}
	g.deleting = true
	for _, attachment := range existing(g.networks) {
		attachment.detach(c)
	}
	c.after(g.deleteTime(c), func() {
		c.drop(g)
		if q.isTrue("delete_ip") {
			c.drop(g.ip)
		}
	})
	return success(g.render(c))
}

func (g *gateway) cascade(c *Cloud) { dropAll(c, g.networks) }

func (g *gateway) matches(_ *Cloud, q query) bool {
	networks := lists.Map(existing(g.networks), func(a *gatewayNetwork) string { return a.network.id })
	return q.allows("private_network_ids", networks...) && q.allows("status", g.status())
}

func (g *gateway) render(c *Cloud) object {
	o := g.fields().with(object{
		"type": "VPC-GW-S", "bandwidth": 100, "status": g.status(), "version": "0.7.4", "is_legacy": false,
		"gateway_networks": renderAll(c, existing(g.networks)), "ipv4": nil,
	})
	if g.ip.exists() {
		o["ipv4"] = g.ip.render(c)
	}
	return o
}

type gatewayNetwork struct {
	meta
	port
	gateway   *gateway
	detaching bool
}

func (a *gatewayNetwork) status() string {
	if a.detaching {
		return "detaching"
	}
	return "ready"
}

func (a *gatewayNetwork) detach(c *Cloud) {
	a.detaching = true
	c.after(c.takes.gatewayNetwork, func() { c.drop(a) })
}

func (a *gatewayNetwork) delete(c *Cloud, _ query) reply {
	if a.detaching {
		return transientState(&a.meta, a.status())
	}
	a.detach(c)
	return success(a.render(c))
}

func (a *gatewayNetwork) matches(_ *Cloud, q query) bool {
	return q.allows("gateway_ids", a.gateway.id) && q.allows("private_network_ids", a.network.id) && q.allows("status", a.status())
}

func (a *gatewayNetwork) render(*Cloud) object {
	return a.fieldsWithout("project_id", "organization_id").with(object{
		"gateway_id": a.gateway.id, "private_network_id": a.network.id, "ipam_ip_id": a.leases[0].id,
		"mac_address": a.mac, "status": a.status(), "masquerade_enabled": true, "push_default_route": true,
	})
}
