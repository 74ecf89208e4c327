package azuresim

import (
	"fmt"
)

// copyTags puts the cluster's tags on something of the user's.
func (b *aksBuilder) copyTags(r *resource) *resource {
	for key := range b.tags {
		b.home.cloud.tag(r, key, text(b.tags, key))
	}
	return b.borrow(r)
}

func (b *aksBuilder) addNetwork() {
	nsg := b.home.add(TypeNSG, "aks-agentpool-"+b.suffix+"-nsg", b.tags, object{})
	var routes *resource
	if b.options.UsersVnet {
		b.subnet, routes = b.usersSubnet("aks-subnet", "10.224.0.0/16"), b.copyTags(b.theirs("network").ensurePlain(TypeRouteTable, "shared-routes"))
		b.home.cloud.set(b.subnet, object{"routeTable": link(routes.id)})
		b.grant(b.subnet, b.identity, roleNetworkContributor)
	} else {
		routes = b.home.add(TypeRouteTable, "aks-agentpool-"+b.suffix+"-routetable", b.tags, object{})
		b.subnet = b.home.subnet(b.home.vnet("aks-vnet-"+b.suffix, b.tags, "10.224.0.0/12"), "aks-subnet", "10.224.0.0/16",
			object{"networkSecurityGroup": link(nsg.id), "routeTable": link(routes.id)})
		for i, name := range []string{"aks-appgateway", "aks-virtualkubelet"} {
			b.home.subnet(b.subnet.container, name, fmt.Sprintf("10.%d.0.0/24", 238+i), nil)
			b.home.add(TypeNSG, name+"-"+b.suffix+"-nsg", b.tags, object{})
		}
	}
	b.Vnet, b.NodeSubnet, b.NodeNSG, b.RouteTable = b.subnet.parent, b.subnet.key, nsg.key, routes.key
}

// addOutbound returns the load balancer, which also carries the public Services.
func (b *aksBuilder) addOutbound() *resource {
	var ip *resource
	profile := object{"backendPoolType": "nodeIPConfiguration"}
	if b.options.UsersOutboundIP {
		ip = b.copyTags(b.theirs("network").ensurePublicIP(b.Name + "-egress"))
		profile["outboundIPs"] = object{"publicIPs": array{link(ip.id)}}
		b.grant(ip, b.identity, roleNetworkContributor)
	} else {
		ip = b.home.publicIP(b.home.cloud.guid(), with(b.marks, object{"aks-managed-type": "aks-slb-managed-outbound-ip"}))
		profile["managedOutboundIPs"] = object{"count": 1}
	}
	profile["effectiveOutboundIPs"] = array{link(ip.id)}
	b.set(object{"networkProfile": object{"networkPlugin": "azure", "loadBalancerSku": "standard", "outboundType": "loadBalancer", "loadBalancerProfile": profile}})
	lb := b.home.loadBalancer(defaultClusterName, b.marks, named(ip.name, publicFrontend(ip)), defaultClusterName, 0)
	b.LoadBalancer, b.OutboundIP = lb.key, ip.key
	return lb
}

func (b *aksBuilder) addPrivateAPI() {
	c, zoneName := b.home.cloud, "privatelink."+b.cluster.location()+".azmk8s.io"
	var zone *resource
	setting := "system"
	if b.options.UsersPrivateZone {
		var users site
		if b.options.ZoneGroup == "" {
			users = b.theirs("network")
		} else {
			users = c.siteAt(b.options.ZoneGroup, b.home.created)
		}
		zone = b.borrow(users.ensurePlain(TypeDNSZone, zoneName, global))
		setting = zone.id
		b.grant(zone, b.identity, roleDNSContributor)
	} else {
		zone = b.home.add(TypeDNSZone, c.guid()+"."+zoneName, b.tags, object{}, global)
	}
	endpoint := b.home.privateEndpoint("kube-apiserver", b.tags, b.subnet, b.cluster)
	host := b.Name + "-" + c.hex(8)
	record := b.home.addChild(zone, "A", host, aRecord(privateAddress(endpoint.serial)))
	b.DNSZone, b.APIRecord, b.DNSLink = zone.key, record.key, b.home.dnsLink(zone, host, nil, b.subnet.container).key
	if b.options.UsersPrivateZone {
		b.Unproven = append(b.Unproven, b.DNSLink)
	}
	b.set(object{
		"privateFQDN":            host + "." + zone.name,
		"apiServerAccessProfile": object{"enablePrivateCluster": true, "privateDNSZone": setting},
	})
}
