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
