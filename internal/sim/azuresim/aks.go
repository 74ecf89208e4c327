package azuresim

import (
	"fmt"

	"unmoor/internal/sim"
)

// AKS is a managed cluster. Made holds the cluster, its node group and everything in that.
type AKS struct {
	sim.Cluster
	ID, Group, NodeGroup               string
	Subnet, LoadBalancer, NodeScaleSet string
}

// AddAKS builds a managed cluster in a group, given as for Add. Deleting it takes its node group along.
func (c *Cloud) AddAKS(group, name string) *AKS {
	c.lock()
	defer c.mu.Unlock()
	s := c.siteAt(group, c.now)
	k := &AKS{Cluster: sim.Cluster{Name: name, Borrowed: []string{s.group.key}}, Group: s.group.key}
	s.record = func(r *resource) { k.Made = append(k.Made, r.key) }
	nodeGroup := fmt.Sprintf("MC_%s_%s_%s", s.group.name, name, s.group.location())
	cluster := s.add(TypeAKS, name, nil, object{
		"kubernetesVersion": "1.33.5", "dnsPrefix": name, "nodeResourceGroup": nodeGroup,
		"agentPoolProfiles": array{object{"name": "system", "count": 2, "vmSize": machineSize, "mode": "System"}},
	}, systemIdentity(), sku("Base"))

	tags := object{"aks-managed-cluster-name": name, "aks-managed-cluster-rg": s.group.name}
	s.group = s.create(c.spellScope(cluster.subscription)+"/resourceGroups/"+nodeGroup,
		object{"location": cluster.location(), "managedBy": cluster.spelledID(), "tags": tags})
	cluster.manage(s.group)

	suffix := cluster.guid[:8]
	nsg := s.add(TypeNSG, "aks-agentpool-"+suffix+"-nsg", nil, object{})
	routes := s.add(TypeRouteTable, "aks-agentpool-"+suffix+"-routetable", nil, object{})
	subnet := s.subnet(s.vnet("aks-vnet-"+suffix, nil, "10.224.0.0/12"), "aks-subnet", "10.224.0.0/16",
		object{"networkSecurityGroup": link(nsg.id), "routeTable": link(routes.id)})
	ip := s.publicIP(c.guid(), with(tags, object{"aks-managed-type": "aks-slb-managed-outbound-ip"}))
	lb := s.loadBalancer("kubernetes", tags, named(ip.name, publicFrontend(ip)), "kubernetes", 0)
	s.add(TypeIdentity, name+"-agentpool", nil, object{})
	set, instances := s.uniformScaleSet(machineSpec{
		name: "aks-system-" + suffix + "-vmss", tags: object{"aks-managed-poolName": "system"},
		ipConfiguration: object{"subnet": link(subnet.id), "loadBalancerBackendAddressPools": array{firstPool(lb)}},
	}, 2)

	k.ID, k.NodeGroup, k.Subnet, k.LoadBalancer, k.NodeScaleSet = cluster.key, s.group.key, subnet.key, lb.key, set.key
	k.Pools = map[string][]string{"system": append(keys(instances), set.key)}
	return k
}
