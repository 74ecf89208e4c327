package azuresim

import "cmp"

func (b *capzBuilder) addNetwork() {
	b.network = b.theirs(cmp.Or(b.options.NetworkGroup, b.home.group.name))
	b.NetworkGroup = b.network.group.key
	tags := b.tags
	if b.options.UsersVnet {
		b.borrow(b.network.group)
		b.network.record = func(r *resource) { b.borrow(r) }
		tags = func(string, string) object { return nil }
	} else {
		b.network.record = b.record
		if b.network.group != b.home.group {
			b.record(b.network.group)
			b.tagGroup(b.network.group)
		}
	}

	s := b.network
	add := func(typ, suffix string, properties object) *resource {
		return s.add(typ, b.Name+suffix, tags(b.Name+suffix, ""), properties)
	}
	anywhere := object{"sourceAddressPrefix": "*", "destinationAddressPrefix": "*"}
	controlNSG := add(TypeNSG, "-controlplane-nsg", object{"securityRules": array{
		allowRule("allow_ssh", 2200, "22", anywhere), allowRule("allow_apiserver", 2201, "6443", anywhere),
	}})
	nodeNSG, routes := add(TypeNSG, "-node-nsg", object{}), add(TypeRouteTable, "-node-routetable", object{})
	nodeAssociations := object{"networkSecurityGroup": link(nodeNSG.id), "routeTable": link(routes.id)}
	if !b.options.UsersVnet {
		name := b.Name + "-node-natgw-1"
		ip := b.publicIP(b.home, "pip-"+name)
		nat := b.home.natGateway(name, b.tags(name, ""), ip)
		nodeAssociations["natGateway"], b.NATGateway, b.NATPublicIP = link(nat.id), nat.key, ip.key
	}
	b.vnet = s.vnet(b.Name+"-vnet", tags(b.Name+"-vnet", "common"), "10.0.0.0/8")
	b.controlSubnet = s.subnet(b.vnet, "control-plane-subnet", "10.0.0.0/16", object{"networkSecurityGroup": link(controlNSG.id), "routeTable": link(routes.id)})
	b.nodeSubnet = s.subnet(b.vnet, "node-subnet", "10.1.0.0/16", nodeAssociations)
	b.Vnet, b.NodeSubnet = b.vnet.key, b.nodeSubnet.key
	b.ControlPlaneNSG, b.NodeNSG, b.RouteTable = controlNSG.key, nodeNSG.key, routes.key
}

func (b *capzBuilder) addAPI() {
	name, frontend := b.Name+"-internal-lb", privateFrontend(b.controlSubnet, capzAPIAddress)
	if !b.options.Private {
		var ip *resource
		if b.options.UsersAPIPublicIP {
			ip = b.borrow(b.theirs(b.home.group.name).publicIP(b.Name+"-reserved-ip", nil))
		} else {
			ip = b.publicIP(b.home, "pip-"+b.Name+"-apiserver")
		}
		name, frontend, b.APIPublicIP = b.Name+"-public-lb", publicFrontend(ip), ip.key
	}
	b.api = b.home.loadBalancer(name, b.tags("", "apiserver"), named(name+"-frontEnd", frontend), name+"-backendPool", 6443)
	b.APILoadBalancer = b.api.key
}

func (b *capzBuilder) addOutboundLB() {
	frontend := named(b.Name+"-frontEnd", publicFrontend(b.publicIP(b.home, "pip-"+b.Name+"-node-outbound")))
	b.outbound = b.home.loadBalancer(b.Name, b.tags("", "nodeOutbound"), frontend, b.Name+"-outboundBackendPool", 0)
	b.OutboundLB = b.outbound.key
}

func (b *capzBuilder) addPeerings() {
	s := b.theirs(b.options.HubGroup)
	hub := b.borrow(s.ensure(TypeVnet, "hub-vnet", func() *resource {
		vnet := s.vnet("hub-vnet", nil, "172.16.0.0/16")
		s.subnet(vnet, "shared-services", "172.16.0.0/24", nil)
		return vnet
	}))
	maker := b.home
	if b.options.UsersVnet { // both networks are the user's, who may have peered them too
		maker = b.unproven()
	}
	b.HubVnet, b.Peering, b.HubPeering = hub.key, maker.peer(b.vnet, hub).key, maker.peer(hub, b.vnet).key
}

func (b *capzBuilder) addDNS() {
	name := b.Name + ".capz.io"
	var zone *resource
	if b.options.UsersDNSGroup == "" {
		zone = b.home.add(TypeDNSZone, name, b.tags("", ""), object{}, global)
	} else {
		s := b.theirs(b.options.UsersDNSGroup)
		zone = b.borrow(s.add(TypeDNSZone, name, nil, object{}, global))
		s.addChild(zone, "A", "intranet", aRecord("172.16.0.10"))
	}
	linkTo := func(vnet *resource) string {
		return b.home.dnsLink(zone, vnet.name+"-link", b.tags("", ""), vnet).key
	}
	b.DNSZone, b.DNSLink = zone.key, linkTo(b.vnet)
	if b.HubVnet != "" {
		linkTo(b.home.cloud.find(b.HubVnet))
	}
	b.APIRecord = b.home.addChild(zone, "A", "apiserver", aRecord(capzAPIAddress)).key
}

func (b *capzBuilder) addBastion() {
	name := b.Name + "-azure-bastion"
	subnet := b.network.subnet(b.vnet, "AzureBastionSubnet", "10.255.255.224/27", nil)
	configuration := with(publicFrontend(b.publicIP(b.home, name+"-pip")), object{"subnet": link(subnet.id)})
	b.Bastion = b.home.add(TypeBastion, name, b.tags(name, "Bastion"),
		object{"ipConfigurations": array{named(name+"-bastionIP", configuration)}}, sku("Basic")).key
}

func (b *capzBuilder) addPrivateEndpoint() {
	s, name := b.theirs("shared-data"), b.Name+"-storage-pe"
	account := b.borrow(s.ensureStorageAccount("shareddata"))
	b.PrivateEndpoint = b.home.privateEndpoint(name, b.tags(name, ""), b.nodeSubnet, account).key
}
