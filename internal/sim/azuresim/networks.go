package azuresim

import (
	"fmt"
	"strings"
)

func (s site) vnet(name string, tags object, prefix string) *resource {
	return s.add(TypeVnet, name, tags, object{"addressSpace": object{"addressPrefixes": array{prefix}}})
}

func (s site) subnet(vnet *resource, name, prefix string, associations object) *resource {
	return s.addChild(vnet, "subnets", name, with(associations, object{"addressPrefix": prefix}))
}

func (s site) publicIP(name string, tags object, zones ...string) *resource {
	return s.add(TypePublicIP, name, tags,
		object{"publicIPAllocationMethod": "Static", "publicIPAddressVersion": "IPv4", "idleTimeoutInMinutes": 4}, sku("Standard"), inZones(zones...))
}

func (s site) ensurePublicIP(name string) *resource {
	return s.ensure(TypePublicIP, name, func() *resource { return s.publicIP(name, nil) })
}

func (s site) natGateway(name string, tags object, ip *resource) *resource {
	return s.add(TypeNATGateway, name, tags, object{"idleTimeoutInMinutes": 4, "publicIpAddresses": array{link(ip.id)}}, sku("Standard"))
}

func allowRule(name string, priority int, port string, ends object) object {
	return named(name, with(ends, object{
		"priority": priority, "access": "Allow", "direction": "Inbound", "protocol": "Tcp", "sourcePortRange": "*", "destinationPortRange": port,
	}))
}

func publicFrontend(ip *resource) object {
	return object{"publicIPAddress": link(ip.id), "privateIPAllocationMethod": "Dynamic"}
}

func privateFrontend(subnet *resource, address string) object {
	return object{"subnet": link(subnet.id), "privateIPAllocationMethod": "Static", "privateIPAddress": address}
}

// loadBalancer makes one with a single frontend and pool, and a rule between them unless port is zero.
func (s site) loadBalancer(name string, tags, frontend object, pool string, port int) *resource {
	properties := object{"frontendIPConfigurations": array{frontend}, "backendAddressPools": array{named(pool, object{})}}
	if port != 0 {
		properties["loadBalancingRules"] = array{balancingRule(s.id(TypeLoadBalancer, name), "LBRuleHTTPS", text(frontend, "name"), pool, port)}
	}
	return s.add(TypeLoadBalancer, name, tags, properties, sku("Standard"))
}

func balancingRule(lbID, name, frontend, pool string, port int) object {
	return named(name, object{
		"frontendIPConfiguration": link(lbID + "/frontendIPConfigurations/" + frontend),
		"backendAddressPool":      link(lbID + "/backendAddressPools/" + pool),
		"protocol":                "Tcp", "frontendPort": port, "backendPort": port,
	})
}

func firstPool(lb *resource) object {
	return link(lb.id + "/backendAddressPools/" + text(items(lb.properties(), "backendAddressPools")[0], "name"))
}

func (s site) privateEndpoint(name string, tags object, subnet, target *resource) *resource {
	return s.add(TypePrivateEndpoint, name, tags, object{
		"subnet":                        link(subnet.id),
		"privateLinkServiceConnections": array{named(name, object{"privateLinkServiceId": target.id})},
	})
}

// privateAddress gives each serial an address of its own.
func privateAddress(serial uint64) string {
	return fmt.Sprintf("10.%d.%d.%d", 1+byte(serial>>16)%200, byte(serial>>8), byte(serial))
}

// privateAccess makes a private endpoint to a target, and a zone with its record and a link to the subnet's network.
func (s site) privateAccess(target, subnet *resource, zoneName string, tags object) {
	endpoint := s.privateEndpoint(cutTo(target.name, 19)+s.cloud.randomSuffix(), tags, subnet, target)
	zone := s.add(TypeDNSZone, zoneName, tags, object{}, global)
	s.dnsLink(zone, target.name, tags, subnet.container)
	s.addChild(zone, "A", strings.ToLower(target.name), aRecord(privateAddress(endpoint.serial)))
}

func (s site) peer(from, to *resource) *resource {
	return s.addChild(from, "virtualNetworkPeerings", from.name+"-To-"+to.name, object{"remoteVirtualNetwork": link(to.id), "allowVirtualNetworkAccess": true})
}
