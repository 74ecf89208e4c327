package scwsim

import (
	"cmp"
	"fmt"
)

type kapsule struct {
	meta
	networkID string
}

// KapsuleOptions describes a managed cluster. The zero value is "managed", with two nodes.
type KapsuleOptions struct {
	Place
	Name  string
	Nodes int
	// Tags go on the cluster, which hands them down to its nodes.
	Tags []string
}

// AddKapsule adds a managed cluster with one pool, "default". It borrows a new private network and
// Kapsule's security group. The cluster cannot be deleted through the API, but its nodes can.
func (c *Cloud) AddKapsule(opts KapsuleOptions) *Cluster {
	c.lock()
	defer c.mu.Unlock()
	k := c.newCluster(cmp.Or(opts.Name, "managed"), opts.Place)
	k.Network = c.addNetwork(k.Place, "pn-"+k.Name).id
	k.SecurityGroup = c.sharedSecurityGroup(k.Place, "Kapsule default security group").id
	k.KapsuleID = store(c, &kapsule{c.newMeta(kapsuleKind, k.Place, k.Name, opts.Tags...), k.Network}).id
	k.borrowed(k.Network)
	k.borrowed(k.SecurityGroup)
	k.made(k.KapsuleID)

	const pool = "default"
	clusterTag, poolID := "kapsule="+k.KapsuleID, c.newID()
	for range cmp.Or(opts.Nodes, 2) {
		nodeID := c.newID()
		name := fmt.Sprintf("scw-%.17s-%s-%.6s", k.Name, pool, nodeID)
		tags := []string{clusterTag, "pool=" + poolID, "pool-name=" + pool, "runtime=containerd", "managed=true", "node=" + nodeID}
		s := c.addMachine(k, ServerOptions{Name: name, Tags: append(tags, opts.Tags...), FlexibleIP: true}, clusterTag, "node-name="+name)
		k.Nodes, k.Pools[pool] = append(k.Nodes, s), append(k.Pools[pool], s.IDs()...)
	}
	return k
}

func (k *kapsule) matches(_ *Cloud, q query) bool {
	return q.allows("private_network_id", k.networkID) && q.allows("status", "ready") && q.allows("type", "kapsule")
}

func (k *kapsule) render(*Cloud) object {
	return k.fields().with(object{
		"type": "kapsule", "status": "ready", "version": "1.35.3", "cni": "cilium", "description": "",
		"private_network_id": k.networkID, "cluster_url": fmt.Sprintf("https://%s.api.k8s.%s.scw.cloud:6443", k.id, k.locality),
	})
}
