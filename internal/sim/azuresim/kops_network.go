package azuresim

import (
	"cmp"
	"slices"
	"strings"
)

// claim makes a resource, or tags the one that is there already.
func (b *kopsBuilder) claim(typ, name string, build func() *resource) *resource {
	r := b.borrow(b.home.ensure(typ, name, build))
	b.home.cloud.tag(r, kopsClusterTag, b.Name)
	return r
}

// maker returns the site that makes a network or route table: the user, if it has another name.
func (b *kopsBuilder) maker(name string) site {
	if name == b.Name {
		return b.home
	}
	return b.theirs(b.home.group.name)
}

func (b *kopsBuilder) addNetwork() {
	home := b.home
	name, routesName := cmp.Or(b.options.Vnet, b.Name), cmp.Or(b.options.RouteTable, b.Name)
	b.controlASG = home.add(TypeASG, "control-plane."+b.Name, b.tags, object{})
	b.nodeASG = home.add(TypeASG, "nodes."+b.Name, b.tags, object{})
	nsg := b.claim(TypeNSG, name, func() *resource { return home.add(TypeNSG, name, nil, object{"securityRules": b.securityRules()}) })
	ip := b.claim(TypePublicIP, name, func() *resource { return home.publicIP(name, nil) })
	nat := b.claim(TypeNATGateway, name, func() *resource { return home.natGateway(name, nil, ip) })
	routes := b.claim(TypeRouteTable, routesName, func() *resource { return b.maker(routesName).add(TypeRouteTable, routesName, nil, object{}) })
	vnet := b.claim(TypeVnet, name, func() *resource { return b.maker(name).vnet(name, nil, "10.0.0.0/16") })

	associations := object{"networkSecurityGroup": link(nsg.id), "natGateway": link(nat.id), "routeTable": link(routes.id)}
	subnetName := b.Name
	if name != b.Name {
		subnetName = "k8s"
	}
	b.subnet = b.claimSubnet(vnet, cmp.Or(b.options.Subnet, subnetName), "10.0.0.0/16", associations)
	if b.options.PrivateTopology {
		b.UtilitySubnet = b.claimSubnet(vnet, "utility-"+b.Name, "10.1.0.0/20", associations).key
	}
	b.Vnet, b.NodeSubnet, b.NodeNSG, b.RouteTable = vnet.key, b.subnet.key, nsg.key, routes.key
	b.NATGateway, b.NATPublicIP, b.ControlPlaneASG, b.NodeASG = nat.key, ip.key, b.controlASG.key, b.nodeASG.key
}

// claimSubnet makes a subnet if it is missing, and attaches the cluster's security group, gateway and routes.
func (b *kopsBuilder) claimSubnet(vnet *resource, name, prefix string, associations object) *resource {
	c, maker := b.home.cloud, b.maker(vnet.name)
	if vnet.name != b.Name && strings.TrimPrefix(name, "utility-") == b.Name {
		maker = b.unproven()
	}
	subnet := c.find(vnet.id + "/subnets/" + name)
	if subnet == nil {
		subnet = maker.subnet(vnet, name, prefix, nil)
	}
	c.set(b.borrow(subnet), associations)
	return subnet
}

func (b *kopsBuilder) securityRules() array {
	control, nodes := array{link(b.controlASG.id)}, array{link(b.nodeASG.id)}
	return array{
		allowRule("AllowSSH", 100, "22", object{"sourceAddressPrefix": "*", "destinationApplicationSecurityGroups": slices.Concat(control, nodes)}),
		allowRule("AllowKubernetesAPI", 200, "443", object{"sourceAddressPrefix": "*", "destinationApplicationSecurityGroups": control}),
		allowRule("AllowControlPlaneToNodes", 1001, "*", object{"sourceApplicationSecurityGroups": control, "destinationApplicationSecurityGroups": nodes}),
	}
}

func (b *kopsBuilder) addAPI() {
	frontend := privateFrontend(b.subnet, "10.0.0.4")
	if !b.options.InternalAPI {
		ip := b.home.publicIP("api-"+b.Name, b.tags)
		frontend, b.APIPublicIP = publicFrontend(ip), ip.key
	}
	b.api = b.home.loadBalancer("api-"+b.Name, b.tags, named("LoadBalancerFrontEnd", frontend), "LoadBalancerBackEnd", 443)
	b.APILoadBalancer = b.api.key
}
