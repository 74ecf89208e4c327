package azure

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"

	"unmoor/inventory"
)

// readNetwork keeps its children's JSON as it came, since a detach sends a subnet back whole.
func readNetwork(r *row) {
	r.references = func(it *item, raw json.RawMessage) error {
		var network struct {
			Properties struct {
				AddressSpace                    armnetwork.AddressSpace
				Subnets, VirtualNetworkPeerings []json.RawMessage
			}
		}
		err := json.Unmarshal(raw, &network)
		it.Lane, it.Size = string(it.ID), strings.Join(values(network.Properties.AddressSpace.AddressPrefixes), ", ")
		for _, subnet := range network.Properties.Subnets {
			err = errors.Join(err, it.addInline(subnetRow, subnet))
		}
		for _, peering := range network.Properties.VirtualNetworkPeerings {
			err = errors.Join(err, it.addInline(peeringRow, peering))
		}
		return err
	}
}

func (it *item) addInline(r *row, raw json.RawMessage) error {
	e, err := readEnvelope(raw)
	if err != nil {
		return err
	}
	child := newItem(r, e)
	child.Location, child.Incarnation = it.Location, cmp.Or(child.Incarnation, it.Incarnation)
	it.inline = append(it.inline, child)
	return child.readProperties(raw)
}

func readSubnet(it *item, subnet armnetwork.Subnet) {
	p := val(subnet.Properties)
	it.Lane, it.Size = string(it.Parent), cmp.Or(val(p.AddressPrefix), strings.Join(values(p.AddressPrefixes), ", "))
	it.associate("networkSecurityGroup", val(p.NetworkSecurityGroup).ID)
	it.associate("routeTable", val(p.RouteTable).ID)
	it.associate("natGateway", val(p.NatGateway).ID)
	for _, c := range p.IPConfigurations {
		it.usedBy(val(c).ID)
	}
	for _, c := range p.IPConfigurationProfiles {
		it.usedBy(val(c).ID)
	}
	for _, c := range p.ApplicationGatewayIPConfigurations {
		it.usedBy(val(c).ID)
	}
	for _, endpoint := range p.PrivateEndpoints {
		it.usedBy(val(endpoint).ID)
	}
	// A delegated service often lives in a subscription of Microsoft's, and names only its type.
	for _, link := range p.ServiceAssociationLinks {
		it.usedByService(val(val(link).Properties).Link, val(val(link).Properties).LinkedResourceType)
	}
	for _, link := range p.ResourceNavigationLinks {
		it.usedByService(val(val(link).Properties).Link, val(val(link).Properties).LinkedResourceType)
	}
}

func (it *item) usedByService(ref, armType *string) {
	it.UsedBy = append(it.UsedBy, cmp.Or(referent(ref), inventory.ID("a service of type "+val(armType))))
}

func (it *item) associate(slot string, ref *string) {
	if target := referent(ref); target != "" {
		it.uses(ref)
		it.Associations = append(it.Associations, inventory.Association{Slot: slot, Target: target})
	}
}

func readPeering(it *item, peering armnetwork.VirtualNetworkPeering) {
	remote := val(val(peering.Properties).RemoteVirtualNetwork).ID
	it.Lane, it.remote = string(it.Parent), referent(remote)
	it.uses(remote)
	it.seal(string(it.remote))
	it.fact("Remote network", val(remote))
}

func readRouteTable(it *item, table armnetwork.RouteTable) {
	for _, subnet := range val(table.Properties).Subnets {
		it.usedBy(val(subnet).ID)
	}
}

func readSecurityGroup(it *item, group armnetwork.SecurityGroup) {
	p := val(group.Properties)
	for _, rule := range p.SecurityRules {
		r := val(val(rule).Properties)
		it.usesAppGroups(slices.Concat(r.SourceApplicationSecurityGroups, r.DestinationApplicationSecurityGroups))
	}
	for _, subnet := range p.Subnets {
		it.usedBy(val(subnet).ID)
	}
	for _, nic := range p.NetworkInterfaces {
		it.usedBy(val(nic).ID)
	}
}

func (it *item) usesAppGroups(groups []*armnetwork.ApplicationSecurityGroup) {
	for _, group := range groups {
		it.uses(val(group).ID)
	}
}

func readNAT(it *item, gateway armnetwork.NatGateway) {
	p := val(gateway.Properties)
	for _, address := range slices.Concat(p.PublicIPAddresses, p.PublicIPAddressesV6, p.PublicIPPrefixes, p.PublicIPPrefixesV6) {
		it.uses(val(address).ID)
	}
	for _, subnet := range p.Subnets {
		it.usedBy(val(subnet).ID)
	}
}

func readAddress(it *item, address armnetwork.PublicIPAddress) {
	p := val(address.Properties)
	it.Size = val(p.IPAddress)
	it.usedBy(val(p.IPConfiguration).ID)
	it.usedBy(val(p.NatGateway).ID)
	it.uses(val(p.PublicIPPrefix).ID)
}

// serviceName matches what the cloud provider names after a Service: "a" and 31 digits of its UID.
var serviceName = regexp.MustCompile(`^a[0-9a-f]{31}(-|$)`)

func readBalancer(it *item, balancer armnetwork.LoadBalancer) {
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
				it.backendAddresses = append(it.backendAddresses, *m.IPAddress)
				it.seal(*m.IPAddress)
			}
		}
	}
	for _, rule := range p.InboundNatRules {
		it.usedBy(val(val(val(rule).Properties).BackendIPConfiguration).ID)
	}
	it.Size = strings.Join(it.addresses, ", ")
}

func readNIC(it *item, nic armnetwork.Interface) {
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
	it.Size = strings.Join(it.addresses, ", ")
}

func readEndpoint(it *item, endpoint armnetwork.PrivateEndpoint) {
	p := val(endpoint.Properties)
	it.uses(val(p.Subnet).ID)
	it.usesAppGroups(p.ApplicationSecurityGroups)
	for _, connection := range slices.Concat(p.PrivateLinkServiceConnections, p.ManualPrivateLinkServiceConnections) {
		it.uses(val(val(connection).Properties).PrivateLinkServiceID)
	}
	for _, nic := range p.NetworkInterfaces {
		it.takesAlong(val(nic).ID)
	}
}

func readLinkService(it *item, service armnetwork.PrivateLinkService) {
	p := val(service.Properties)
	for _, frontend := range p.LoadBalancerFrontendIPConfigurations {
		it.uses(val(frontend).ID)
	}
	for _, configuration := range p.IPConfigurations {
		it.uses(val(val(val(configuration).Properties).Subnet).ID)
	}
	for _, nic := range p.NetworkInterfaces {
		it.takesAlong(val(nic).ID)
	}
}

func readBastion(it *item, bastion armnetwork.BastionHost) {
	p := val(bastion.Properties)
	it.Incarnation = cmp.Or(it.Incarnation, val(p.DNSName)) // it holds a GUID
	for _, configuration := range p.IPConfigurations {
		c := val(val(configuration).Properties)
		it.uses(val(c.Subnet).ID)
		it.uses(val(c.PublicIPAddress).ID)
	}
}

func (it *item) addAddress(address *string) {
	if val(address) != "" {
		it.addresses = append(it.addresses, *address)
	}
}

func values(pointers []*string) []string {
	var all []string
	for _, p := range pointers {
		all = append(all, val(p))
	}
	return all
}
