package scwsim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"unmoor/internal/lists"
)

type kapsule struct {
	meta
	clusterType string
	networkID   string
	deleting    bool
	pools       []*pool
}

// KapsuleOptions describes a managed cluster. The zero value is "managed", with two nodes in the pool "default".
type KapsuleOptions struct {
	Place
	Name string
	// Pools defaults to "default", with Nodes servers. An empty slice that is not nil means none.
	Pools []Group
	Nodes int
	// Root is SBS or LocalSSD.
	Root VolumeType
	// Tags go on the cluster, which hands them down to its nodes.
	Tags []string
	// NetworkID is an existing private network for it to borrow.
	NetworkID string
	// ByCLI has `scw k8s cluster create` make the network, which is then Made but Unproven.
	ByCLI bool
	// Isolated gives its nodes no public address, so they need a gateway.
	Isolated bool
	// KosmosZone makes it a Kosmos cluster, with no network, its servers in this zone of any region, and a
	// further pool "external" with one machine from elsewhere. No source shows tags on those servers, so they have none.
	KosmosZone string
}

// AddKapsule adds a managed cluster. It borrows a new private network and Kapsule's security group.
// Each of its Pools holds the pool itself, and the servers with their root volumes and IPs.
func (c *Cloud) AddKapsule(opts KapsuleOptions) *Cluster {
	c.lock()
	defer c.mu.Unlock()
	k := c.newCluster(cmp.Or(opts.Name, "managed"), opts.Place)
	cluster := store(c, &kapsule{meta: c.newMeta(kapsuleKind, k.Place, k.Name, opts.Tags...), clusterType: "kapsule"})
	k.KapsuleID = cluster.id
	k.made(cluster.id)
	group := "Kapsule default security group"
	if opts.KosmosZone == "" {
		if k.Network = opts.NetworkID; k.Network == "" {
			k.Network = c.addNetwork(k.Place, "pn-"+k.Name).id
		}
		if cluster.networkID = k.Network; opts.ByCLI {
			mustFind[*network](c, k.Network).tags = []string{"created-along-with-k8s-cluster", "created-by-cli"}
			k.made(k.Network)
			k.unproven(k.Network)
		} else {
			k.borrowed(k.Network)
		}
	} else {
		cluster.clusterType, k.Place.Zone, group = "multicloud", opts.KosmosZone, "Kosmos default security group"
		external := c.addPool(k, cluster, "external", "external")
		external.nodes = []*node{store(c, &node{meta: c.newMeta(nodeKind, cluster.Place, "on-premises-1"), pool: external})}
	}
	k.SecurityGroup = c.sharedSecurityGroup(k.Place, group).id
	k.borrowed(k.SecurityGroup)

	if opts.Pools == nil {
		opts.Pools = []Group{{"default", cmp.Or(opts.Nodes, 2)}}
	}
	for _, group := range opts.Pools {
		p := c.addPool(k, cluster, group.Name, "pro2_s")
		p.isolated = opts.Isolated
		for range group.Size {
			c.addNode(k, p, opts.Root)
		}
	}
	return k
}

func (k *kapsule) status() string {
	switch {
	case k.deleting:
		return "deleting"
	case len(existing(k.pools)) == 0:
		return "pool_required"
	}
	return "ready"
}

func (k *kapsule) delete(c *Cloud, q query) reply {
	if k.deleting {
		return transientState(&k.meta, k.status())
	}
	k.deleting = true
	for _, p := range k.pools {
		p.deleting = true
	}
	c.after(c.takes.kapsule, func() {
		c.drop(k)
		if q.isTrue("with_additional_resources") {
			k.dropAdditional(c)
		}
	})
	return success(k.render(c))
}

// dropAdditional takes volumes that are set to Retain, and a network that the user made.
func (k *kapsule) dropAdditional(c *Cloud) {
	for _, r := range c.byID {
		if m := r.base(); (m.kind == blockVolumeKind || m.kind == lbKind) && strings.HasPrefix(m.name, k.id) {
			c.drop(r)
		}
	}
	if n, ok := find[*network](c, k.networkID); ok && len(existing(n.members)) == 0 {
		c.drop(n)
	}
}

func (k *kapsule) cascade(c *Cloud) { dropAll(c, k.pools) }

func (k *kapsule) serveSub(c *Cloud, r call) reply {
	switch r.Method + " " + r.sub {
	case "GET pools":
		return list(c, r, poolKind, existing(k.pools))
	case "GET nodes":
		return list(c, r, nodeKind, slices.Concat(lists.Map(k.pools, func(p *pool) []*node { return existing(p.nodes) })...))
	}
	return unknownPath
}

func (k *kapsule) matches(_ *Cloud, q query) bool {
	return q.allows("private_network_id", k.networkID) && q.allows("status", k.status()) && q.allows("type", k.clusterType)
}

func (k *kapsule) render(*Cloud) object {
	return k.fields().with(object{
		"type": k.clusterType, "status": k.status(), "version": "1.35.3", "cni": "cilium", "description": "",
		"private_network_id": nullIfEmpty(k.networkID), "commitment_ends_at": timestamp(k.Created),
		"cluster_url":  fmt.Sprintf("https://%s.api.k8s.%s.scw.cloud:6443", k.id, k.locality),
		"dns_wildcard": fmt.Sprintf("*.%s.nodes.k8s.%s.scw.cloud", k.id, k.locality),
	})
}
