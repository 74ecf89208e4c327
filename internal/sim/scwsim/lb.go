package scwsim

import (
	"cmp"
	"slices"

	"unmoor/internal/lists"
)

type loadBalancer struct {
	meta
	description string
	deleting    bool
	ip          *frontIP
	backends    []*backend
	networks    []*lbNetwork
}

// LBOptions describes a load balancer with one backend and a new, untagged IP.
type LBOptions struct {
	Place
	Name, Description string
	Tags              []string
	Servers           []string // the IDs of the servers in its backend
	Network           string   // the ID of a private network that it is attached to
}

// LoadBalancer holds the IDs of a load balancer and its address.
type LoadBalancer struct{ ID, IP string }

// AddLB adds a load balancer that belongs to no cluster.
func (c *Cloud) AddLB(opts LBOptions) LoadBalancer {
	c.lock()
	defer c.mu.Unlock()
	return c.addLB(opts, "http").ids()
}

func (c *Cloud) addLB(opts LBOptions, backendNames ...string) *loadBalancer {
	lb := store(c, &loadBalancer{meta: c.newMeta(lbKind, opts.Place, cmp.Or(opts.Name, "lb-quiet-otter"), opts.Tags...)})
	lb.description, lb.ip = opts.Description, c.addFrontIP(lbIPKind, &lb.meta)
	pool := lists.Map(opts.Servers, func(id string) string { return mustFind[*server](c, id).backendAddress() })
	for _, name := range backendNames {
		c.addBackend(lb, name, pool)
	}
	if opts.Network != "" {
		c.attachLB(lb, mustFind[*network](c, opts.Network))
	}
	return lb
}

func (c *Cloud) recreate(old *loadBalancer) {
	at := Place{Project: old.Project, Zone: old.Zone}
	lb := c.addLB(LBOptions{Place: at, Name: old.name, Description: old.description, Tags: old.tags})
	for _, b := range old.backends {
		c.addBackend(lb, b.name, b.pool)
	}
	for _, attachment := range old.networks {
		if attachment.network.exists() {
			c.attachLB(lb, attachment.network)
		}
	}
	c.trouble.recreated = append(c.trouble.recreated, lb)
}

func (lb *loadBalancer) ids() LoadBalancer     { return LoadBalancer{lb.id, lb.ip.id} }
func (lb *loadBalancer) publicAddress() string { return lb.ip.address }

func (lb *loadBalancer) status() string {
	if lb.deleting {
		return "to_delete"
	}
	return "ready"
}

func (lb *loadBalancer) matches(_ *Cloud, q query) bool { return q.allows("lb_ids", lb.id) }

// delete is accepted whatever still uses the load balancer.
func (lb *loadBalancer) delete(c *Cloud, q query) reply {
	if lb.deleting {
		return transientState(&lb.meta, lb.status())
	}
	lb.deleting = true
	c.after(c.takes.loadBalancer, func() {
		c.drop(lb)
		if q.isTrue("release_ip") {
			c.drop(lb.ip)
		}
	})
	return noContent
}

func (lb *loadBalancer) cascade(c *Cloud) {
	dropAll(c, lb.backends)
	dropAll(c, lb.networks)
	if slices.Contains(c.trouble.recreated, lb) {
		c.recreate(lb)
	}
}

func (lb *loadBalancer) serveSub(c *Cloud, r call) reply {
	switch r.Method + " " + r.sub {
	case "GET backends":
		return list(c, r, backendKind, existing(lb.backends))
	case "GET backend-stats":
		return list(c, r, backendStatsKind, lb.stats(c))
	case "GET private-networks":
		return list(c, r, lbNetworkKind, existing(lb.networks))
	case "POST detach-private-network":
		var body struct {
			Network string `json:"private_network_id"`
		}
		if !r.decode(&body) {
			return malformedBody
		}
		for _, attachment := range existing(lb.networks) {
			if attachment.network.id == body.Network {
				return c.deleteNow(attachment)
			}
		}
		return notFound(lbNetworkKind, body.Network)
	}
	return unknownPath
}

func (lb *loadBalancer) render(c *Cloud) object {
	backends := len(existing(lb.backends))
	return lb.fields().with(object{
		"description": lb.description, "status": lb.status(), "type": "lb-s", "region": lb.region(),
		"ip": renderAll(c, existing([]*frontIP{lb.ip})), "instances": []object{}, "subscriber": nil,
		"backend_count": backends, "frontend_count": backends, "private_network_count": len(existing(lb.networks)), "route_count": 0,
	})
}

// backend keeps the addresses of servers that are long gone.
type backend struct {
	meta
	lb   *loadBalancer
	pool []string
}

func (c *Cloud) addBackend(lb *loadBalancer, name string, pool []string) {
	lb.backends = append(lb.backends, store(c, &backend{c.newMeta(backendKind, lb.Place, name), lb, slices.Clone(pool)}))
}

func (b *backend) render(c *Cloud) object {
	return b.fieldsWithout("project_id", "organization_id").with(object{
		"pool": b.pool, "lb": b.lb.render(c), "forward_protocol": "tcp", "forward_port": 443,
		"health_check": object{"port": 443, "check_max_retries": 5, "tcp_config": object{}},
	})
}

type lbNetwork struct {
	meta
	port
	lb *loadBalancer
}

func (c *Cloud) attachLB(lb *loadBalancer, n *network) {
	attachment := &lbNetwork{meta: c.newMeta(lbNetworkKind, lb.Place, ""), lb: lb}
	attachment.port = c.connect(n, attachment, holder{"lb_server", lb.id, lb.name})
	lb.networks = append(lb.networks, store(c, attachment))
}

func (a *lbNetwork) render(c *Cloud) object {
	return a.fieldsWithout("id", "zone", "project_id", "organization_id").with(object{
		"lb": a.lb.render(c), "private_network_id": a.network.id, "ipam_ids": idsOf(a.leases), "status": "ready",
	})
}
