package azure

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

func readAddress(it *resource, address armnetwork.PublicIPAddress) {
	p := val(address.Properties)
	it.addAddress(p.IPAddress)
	it.usedBy(val(p.IPConfiguration).ID)
	it.usedBy(val(p.NatGateway).ID)
	it.uses(val(p.PublicIPPrefix).ID)
}

// serviceName matches what the cloud provider names after a Service: "a" and 31 digits of its UID.
var serviceName = regexp.MustCompile(`^a[0-9a-f]{31}(-|$)`)

// backendAddress is a pool member that is given only by IP. Private addresses repeat from network to network.
type backendAddress struct {
	network inventory.ID
	ip      string
}

func (a backendAddress) isOf(nic *resource) bool {
	return slices.Contains(nic.Addresses, a.ip) && slices.ContainsFunc(nic.Uses, func(id inventory.ID) bool { return arm.TopLevel(id) == a.network })
}

func readBalancer(it *resource, balancer armnetwork.LoadBalancer) {
	p := val(balancer.Properties)
	it.byController = len(p.FrontendIPConfigurations) > 0
	for _, frontend := range p.FrontendIPConfigurations {
		f := val(val(frontend).Properties)
		it.uses(val(f.PublicIPAddress).ID)
		it.uses(val(f.PublicIPPrefix).ID)
		it.uses(val(f.Subnet).ID)
		it.addAddress(f.PrivateIPAddress)
		it.byController = it.byController && serviceName.MatchString(val(val(frontend).Name))
		if len(it.Zones) == 0 {
			it.Zones = values(val(frontend).Zones)
		}
	}
	for _, pool := range p.BackendAddressPools {
		b := val(val(pool).Properties)
		for _, member := range b.BackendIPConfigurations {
			it.usedBy(val(member).ID)
		}
		for _, member := range b.LoadBalancerBackendAddresses {
			if m := val(val(member).Properties); m.NetworkInterfaceIPConfiguration != nil {
				it.usedBy(m.NetworkInterfaceIPConfiguration.ID)
			} else if val(m.IPAddress) != "" {
				network := cmp.Or(val(m.VirtualNetwork).ID, val(m.Subnet).ID, val(b.VirtualNetwork).ID)
				it.backendAddresses = append(it.backendAddresses, backendAddress{arm.TopLevel(referent(network)), *m.IPAddress})
			}
		}
	}
	slices.SortFunc(it.backendAddresses, func(a, b backendAddress) int { return cmp.Compare(a.ip, b.ip) })
	for _, address := range it.backendAddresses {
		it.addToFingerprint(address.ip)
	}
	for _, rule := range p.InboundNatRules {
		it.usedBy(val(val(val(rule).Properties).BackendIPConfiguration).ID)
	}
}

func readNIC(it *resource, nic armnetwork.Interface) {
	p := val(nic.Properties)
	it.usedBy(val(p.VirtualMachine).ID)
	it.usedBy(val(p.PrivateEndpoint).ID)
	it.usedBy(val(p.PrivateLinkService).ID)
	it.uses(val(p.NetworkSecurityGroup).ID)
	for _, configuration := range p.IPConfigurations {
		c := val(val(configuration).Properties)
		it.uses(val(c.Subnet).ID)
		it.addAddress(c.PrivateIPAddress)
		it.usesAppGroups(c.ApplicationSecurityGroups)
		if address := val(c.PublicIPAddress); val(val(address.Properties).DeleteOption) == armnetwork.DeleteOptionsDelete {
			it.takesAlong(address.ID)
		} else {
			it.uses(address.ID)
		}
		for _, pool := range c.LoadBalancerBackendAddressPools {
			it.uses(val(pool).ID)
		}
		for _, rule := range c.LoadBalancerInboundNatRules {
			it.uses(val(rule).ID)
		}
	}
}

func readEndpoint(it *resource, endpoint armnetwork.PrivateEndpoint) {
	p := val(endpoint.Properties)
	it.uses(val(p.Subnet).ID)
	it.usesAppGroups(p.ApplicationSecurityGroups)
	for _, connection := range slices.Concat(p.PrivateLinkServiceConnections, p.ManualPrivateLinkServiceConnections) {
		it.uses(val(val(connection).Properties).PrivateLinkServiceID)
	}
	it.hasManagedNICs(p.NetworkInterfaces)
}

func readLinkService(it *resource, service armnetwork.PrivateLinkService) {
	p := val(service.Properties)
	for _, frontend := range p.LoadBalancerFrontendIPConfigurations {
		it.uses(val(frontend).ID)
	}
	for _, configuration := range p.IPConfigurations {
		it.uses(val(val(val(configuration).Properties).Subnet).ID)
	}
	it.hasManagedNICs(p.NetworkInterfaces)
}

// hasManagedNICs notes the NICs that Azure makes and deletes with it. They are not among its uses, which a restore needs first.
func (it *resource) hasManagedNICs(nics []*armnetwork.Interface) {
	for _, nic := range nics {
		it.Cascades = appendID(it.Cascades, referent(val(nic).ID))
	}
}

func readBastion(it *resource, bastion armnetwork.BastionHost) {
	p := val(bastion.Properties)
	it.Incarnation = cmp.Or(it.Incarnation, val(p.DNSName)) // it holds a GUID
	for _, configuration := range p.IPConfigurations {
		c := val(val(configuration).Properties)
		it.uses(val(c.Subnet).ID)
		it.uses(val(c.PublicIPAddress).ID)
	}
}
