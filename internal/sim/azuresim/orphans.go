package azuresim

import (
	"cmp"
	"slices"
	"time"
)

// OrphanOptions describes what clusters that are gone have left in a group that no cluster owns.
type OrphanOptions struct {
	// Group is given as for Add.
	Group string
	// Volume describes the disk, and Service is the "namespace/name" of the address's, which defaults to "shop/web".
	Volume  VolumeOptions
	Service string
	// Created defaults to 90 days ago, and Detached, for a disk, to 30.
	Created, Detached time.Time
}

// Orphans names one orphan of each sort. Their Services' tags name no cluster but "kubernetes".
type Orphans struct {
	Volume, Snapshot, VeleroSnapshot, OSDisk string
	// LoadBalancer has no backend and holds LoadBalancerIP. IdleIP is on nothing.
	LoadBalancer, LoadBalancerIP, IdleIP string
}

// IDs lists them, sorted.
func (o Orphans) IDs() []string {
	return slices.Sorted(slices.Values([]string{o.Volume, o.Snapshot, o.VeleroSnapshot, o.OSDisk, o.LoadBalancer, o.LoadBalancerIP, o.IdleIP}))
}

func (c *Cloud) orphanSite(options OrphanOptions) site {
	return c.siteAt(options.Group, cmp.Or(options.Created, c.now.AddDate(0, 0, -90)))
}

func (c *Cloud) detachedAt(disk *resource, options OrphanOptions) *resource {
	disk.handedOver = cmp.Or(options.Detached, c.now.AddDate(0, 0, -30))
	return disk
}

// AddOrphanVolume makes only a detached CSI disk, and returns its ID.
func (c *Cloud) AddOrphanVolume(options OrphanOptions) string {
	c.lock()
	defer c.mu.Unlock()
	return c.detachedAt(c.orphanSite(options).csiDisk(options.Volume), options).key
}

// AddOrphans makes one of each sort. A group has room for one such load balancer.
func (c *Cloud) AddOrphans(options OrphanOptions) Orphans {
	c.lock()
	defer c.mu.Unlock()
	s := c.orphanSite(options)
	disk := c.detachedAt(s.csiDisk(options.Volume), options)
	address := func(frontend string) *resource {
		return s.publicIP(defaultClusterName+"-"+frontend, object{"k8s-azure-cluster-name": defaultClusterName, "k8s-azure-service": cmp.Or(options.Service, "shop/web")})
	}
	frontend := "a" + c.hex(31)
	ip := address(frontend)
	lb := s.add(TypeLoadBalancer, defaultClusterName, nil, object{"backendAddressPools": array{named(defaultClusterName, object{})}}, sku("Standard"))
	c.addFrontend(lb, frontend, publicFrontend(ip), defaultClusterName)
	return Orphans{
		Volume: disk.key, Snapshot: s.csiSnapshot(disk).key, VeleroSnapshot: s.veleroSnapshot(disk).key,
		OSDisk:       c.detachedAt(s.osDisk("gone-md-0-"+c.randomSuffix()+"-"+c.randomSuffix(), nil, ""), options).key,
		LoadBalancer: lb.key, LoadBalancerIP: ip.key, IdleIP: address("a" + c.hex(31)).key,
	}
}

// DeleteAsKOps removes what "kops delete cluster" does in a shared group: all that has the cluster's
// tag and is not the user's. What the cloud provider and the CSI drivers made stays, and is Unproven.
func (k *KOps) DeleteAsKOps() {
	c := k.home.cloud
	c.lock()
	defer c.mu.Unlock()
	for _, id := range k.Made {
		if r := c.resources[id]; r != nil && (r.is(TypeRoleAssignment) || text(child(r.definition, "tags"), kopsClusterTag) == k.Name) {
			c.remove(r)
		}
	}
	k.forgetGone()
	k.Unproven = slices.Clone(k.Made)
}

// AddHandMade builds a living cluster that no installer marked, as kubeadm or Talos leave one: a
// network and three untagged VMs in the named group of the first subscription, which is the user's.
// Only the Services and volumes that are added to it show that it is a cluster.
func (c *Cloud) AddHandMade(group, name string) *Installation {
	c.lock()
	defer c.mu.Unlock()
	in := &Installation{}
	in.begin(c, name, c.groupID("", group), "", time.Time{}, false)
	s := in.unproven()
	subnet := s.subnet(s.vnet(name+"-net", nil, "10.8.0.0/16"), "nodes", "10.8.0.0/24", nil)
	in.Vnet, in.NodeSubnet = subnet.parent, subnet.key
	for _, machine := range []string{"cp-1", "node-1", "node-2"} {
		vm, nic := s.vm(machineSpec{name: name + "-" + machine, ipConfiguration: object{"subnet": link(subnet.id)}}, "Detach", nil)
		in.machines, in.backends = append(in.machines, vm), append(in.backends, nic)
	}
	return in
}
