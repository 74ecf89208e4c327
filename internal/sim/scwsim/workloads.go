package scwsim

import (
	"cmp"
	"slices"
)

// workers are the servers that run pods.
func (k *Cluster) workers() []Server {
	if len(k.Nodes) == 0 {
		return k.ControlPlane
	}
	return k.Nodes
}

// namePrefix is what a managed cluster has its cloud controller and CSI driver put before their names.
func (k *Cluster) namePrefix() string {
	if k.KapsuleID == "" {
		return ""
	}
	return k.KapsuleID + "_"
}

// AddServiceLB adds the load balancer that the cloud controller makes for a Service. Unless the cluster is
// managed, only its backends, the nodes' addresses, tie it to the cluster. Its IP is Unproven, and so is the load balancer
// itself if a node is stopped and has given its address back.
func (c *Cloud) AddServiceLB(k *Cluster, service string) LoadBalancer {
	return c.AddServiceLBIn(k, service, k.Network)
}

// AddServiceLBIn is AddServiceLB for a Service whose annotation pn-ids names a network in place of the cluster's.
func (c *Cloud) AddServiceLBIn(k *Cluster, service, networkID string) LoadBalancer {
	c.lock()
	defer c.mu.Unlock()
	uid, nodes := c.newID(), serverIDs(k.workers())
	tags := []string{"managed-by-scaleway-cloud-controller-manager"}
	if k.KapsuleID != "" {
		tags = append([]string{"kapsule", "cluster=" + k.KapsuleID}, tags...)
	}
	lb := c.addLB(LBOptions{
		Place: k.Place, Name: k.namePrefix() + uid, Description: "kubernetes service " + service,
		Tags: tags, Servers: nodes, Network: networkID,
	}, uid+"_tcp_30080").ids()
	k.made(lb.ID, lb.IP)
	k.unproven(lb.IP)
	if k.Network == "" && slices.ContainsFunc(nodes, func(id string) bool { return mustFind[*server](c, id).publicAddress() == "" }) {
		k.unproven(lb.ID)
	}
	return lb
}

// CSIVolumeOptions describes a persistent volume. The zero value has 50 GB and is attached to the first node.
type CSIVolumeOptions struct {
	SizeGB int64
	// Detached leaves nothing that ties it to a cluster that is not managed, so it is Unproven.
	Detached bool
}

// AddCSIVolume adds an untagged Block volume named after its PersistentVolume, as Data, and returns its ID.
func (c *Cloud) AddCSIVolume(k *Cluster, opts CSIVolumeOptions) string {
	c.lock()
	defer c.mu.Unlock()
	v := c.addVolume(VolumeOptions{Place: k.Place, Name: k.namePrefix() + "pvc-" + c.newID(), SizeGB: cmp.Or(opts.SizeGB, 50)})
	k.madeData(v.id)
	if !opts.Detached {
		mustFind[*server](c, k.workers()[0].ID).attach(v)
	} else if k.KapsuleID == "" {
		k.unproven(v.id)
	}
	return v.id
}

// AddCSISnapshot adds a snapshot of one of the cluster's volumes, as Data, and returns its ID.
// It is Unproven, since anyone can take one.
func (c *Cloud) AddCSISnapshot(k *Cluster, volumeID string) string {
	c.lock()
	defer c.mu.Unlock()
	id := c.addSnapshot(mustFind[*volume](c, volumeID), "snapshot-"+c.newID()).id
	k.madeData(id)
	k.unproven(id)
	return id
}
