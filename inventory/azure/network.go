package azure

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"

	"unmoor/inventory"
)

// readNetwork keeps its children's JSON as it came, since a detach sends a subnet back whole.
func readNetwork(r *row) {
	r.references = func(it *resource, raw json.RawMessage) error {
		var network struct {
			Properties struct {
				AddressSpace                    armnetwork.AddressSpace
				Subnets, VirtualNetworkPeerings []json.RawMessage
			}
		}
		err := json.Unmarshal(raw, &network)
		it.SerialKey, it.Addresses = string(it.ID), values(network.Properties.AddressSpace.AddressPrefixes)
		for _, subnet := range network.Properties.Subnets {
			err = errors.Join(err, it.addInline(subnetRow, subnet))
		}
		for _, peering := range network.Properties.VirtualNetworkPeerings {
			err = errors.Join(err, it.addInline(peeringRow, peering))
		}
		return err
	}
}

func (it *resource) addInline(r *row, raw json.RawMessage) error {
	e, err := readEnvelope(raw)
	if err != nil {
		return err
	}
	child := newResource(r, e)
	child.Location, child.Incarnation = it.Location, cmp.Or(child.Incarnation, it.Incarnation)
	it.inline = append(it.inline, child)
	return child.readProperties(raw)
}

func readSubnet(it *resource, subnet armnetwork.Subnet) {
	p := val(subnet.Properties)
	it.SerialKey = string(it.Parent)
	if it.addAddress(p.AddressPrefix); it.Addresses == nil {
		it.Addresses = values(p.AddressPrefixes)
	}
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

func (it *resource) usedByService(ref, armType *string) {
	it.UsedBy = append(it.UsedBy, cmp.Or(referent(ref), inventory.ID("a service of type "+val(armType))))
}

func (it *resource) associate(slot string, ref *string) {
	if target := referent(ref); target != "" {
		it.uses(ref)
		it.Associations = append(it.Associations, inventory.Association{Slot: slot, Target: target})
	}
}

func readPeering(it *resource, peering armnetwork.VirtualNetworkPeering) {
	remote := val(val(peering.Properties).RemoteVirtualNetwork).ID
	it.SerialKey, it.remote = string(it.Parent), referent(remote)
	it.uses(remote)
	it.addToFingerprint(string(it.remote))
	it.AddFact("Remote network", val(remote))
}

func readRouteTable(it *resource, table armnetwork.RouteTable) {
	for _, subnet := range val(table.Properties).Subnets {
		it.usedBy(val(subnet).ID)
	}
}

func readSecurityGroup(it *resource, group armnetwork.SecurityGroup) {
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

func (it *resource) usesAppGroups(groups []*armnetwork.ApplicationSecurityGroup) {
	for _, group := range groups {
		it.uses(val(group).ID)
	}
}

func readNAT(it *resource, gateway armnetwork.NatGateway) {
	p := val(gateway.Properties)
	for _, address := range slices.Concat(p.PublicIPAddresses, p.PublicIPAddressesV6, p.PublicIPPrefixes, p.PublicIPPrefixesV6) {
		it.uses(val(address).ID)
	}
	for _, subnet := range p.Subnets {
		it.usedBy(val(subnet).ID)
	}
}

func (it *resource) addAddress(address *string) {
	if val(address) != "" {
		it.Addresses = append(it.Addresses, *address)
	}
}

func values(pointers []*string) []string {
	var all []string
	for _, p := range pointers {
		all = append(all, val(p))
	}
	return all
}
