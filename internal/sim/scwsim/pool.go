package scwsim

import (
	"fmt"
	"slices"
)

// pool is in its cluster's region, wherever its servers are.
type pool struct {
	meta
	cluster        *kapsule
	zone, nodeType string
	networkID      string
	isolated       bool // its nodes get no public address
	deleting       bool
	nodes          []*node
}

func (c *Cloud) addPool(k *Cluster, cluster *kapsule, name, nodeType string) *pool {
	p := store(c, &pool{meta: c.newMeta(poolKind, cluster.Place, name), cluster: cluster, zone: k.Place.Zone, nodeType: nodeType, networkID: k.Network})
	cluster.pools = append(cluster.pools, p)
	k.made(p.id)
	k.Pools[name] = []string{p.id}
	return p
}

// AddPoolIn adds a pool of one node to a managed cluster, in another network of its VPC, which it borrows.
func (c *Cloud) AddPoolIn(k *Cluster, name, networkID string) Server {
	c.lock()
	defer c.mu.Unlock()
	p := c.addPool(k, mustFind[*kapsule](c, k.KapsuleID), name, "pro2_s")
	p.networkID = networkID
	k.borrowed(networkID)
	return c.addNode(k, p, SBS)
}

// ScaleUp adds a node to a pool of a managed cluster, as its autoscaler would.
func (c *Cloud) ScaleUp(k *Cluster, poolName string) Server {
	c.lock()
	defer c.mu.Unlock()
	return c.addNode(k, mustFind[*pool](c, k.Pools[poolName][0]), SBS)
}

// HoldJoining leaves the node of a server registering, with no provider ID yet.
func (c *Cloud) HoldJoining(serverID string) bool {
	return change(c, serverID, func(s *server) {
		for _, p := range s.runBy.pools {
			for _, n := range p.nodes {
				n.joining = n.joining || n.server == s
			}
		}
	})
}

func (c *Cloud) addNode(k *Cluster, p *pool, root VolumeType) Server {
	n := store(c, &node{meta: c.newMeta(nodeKind, p.Place, ""), pool: p})
	n.name = fmt.Sprintf("scw-%.17s-%.17s-%.6s", k.Name, p.name, n.id)
	opts, clusterTag := ServerOptions{Name: n.name, Root: root, Network: p.networkID, NoPublicIP: p.isolated}, "kapsule="+k.KapsuleID
	if p.cluster.clusterType == "kapsule" {
		opts.FlexibleIP = !p.isolated
		opts.Tags = slices.Concat([]string{clusterTag, "pool=" + p.id, "pool-name=" + p.name, "runtime=containerd", "managed=true", "node=" + n.id}, p.cluster.tags)
	}
	s := c.addMachine(k, opts, clusterTag, "node-name="+n.name)
	n.server, n.runBy, p.nodes = mustFind[*server](c, s.ID), p.cluster, append(p.nodes, n)
	for _, id := range s.IDs() {
		n.parts = append(n.parts, c.byID[id])
		c.byID[id].base().runBy = p.cluster
	}
	k.Nodes, k.Pools[p.name] = append(k.Nodes, s), append(k.Pools[p.name], s.IDs()...)
	return s
}

func (p *pool) status() string {
	if p.deleting {
		return "deleting"
	}
	return "ready"
}

func (p *pool) delete(c *Cloud, _ query) reply {
	if p.deleting {
		return transientState(&p.meta, p.status())
	}
	p.deleting = true
	c.after(c.takes.kapsulePool, func() { c.drop(p) })
	return success(p.render(c))
}

func (p *pool) cascade(c *Cloud) { dropAll(c, p.nodes) }

func (p *pool) render(*Cloud) object {
	ownNetwork := p.networkID
	if ownNetwork == p.cluster.networkID {
		ownNetwork = ""
	}
	return p.fieldsWithout("project_id", "organization_id").with(object{
		"cluster_id": p.cluster.id, "status": p.status(), "version": "1.35.3", "node_type": p.nodeType, "zone": p.zone,
		"size": len(existing(p.nodes)), "autoscaling": false, "container_runtime": "containerd", "placement_group_id": nil,
		"public_ip_disabled": p.isolated, "private_network_id": nullIfEmpty(ownNetwork),
	})
}

// node has no server if its machine is not Scaleway's.
type node struct {
	meta
	pool    *pool
	server  *server
	joining bool
	parts   []resource // the server, its root volume and its IP
}

// cascade spares what [Cloud.SpareVolume] names: no source says what becomes of a node's root volume.
func (n *node) cascade(c *Cloud) {
	for _, part := range n.parts {
		if v, ok := part.(*volume); !ok || !v.spared {
			c.drop(part)
		}
	}
}

func (n *node) render(*Cloud) object {
	provider, status := "", "ready"
	if n.joining {
		status = "registering"
	} else if n.server != nil {
		provider = "scaleway://instance/" + n.server.Zone + "/" + n.server.id
	}
	return n.fieldsWithout("project_id", "organization_id").with(object{
		"cluster_id": n.pool.cluster.id, "pool_id": n.pool.id, "status": status, "provider_id": provider, "error_message": "",
	})
}
