package azure

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// readNetwork keeps its children's JSON as it came, since a detach sends a subnet back whole.
func readNetwork(r *resource, raw json.RawMessage) error {
	var network struct {
		Properties struct {
			AddressSpace                    armnetwork.AddressSpace
			Subnets, VirtualNetworkPeerings []json.RawMessage
			FlowLogs                        []*armnetwork.FlowLog
		}
	}
	err := json.Unmarshal(raw, &network)
	r.SerialKey, r.Addresses = string(r.ID), values(network.Properties.AddressSpace.AddressPrefixes)
	r.affectsFlowLogs(network.Properties.FlowLogs, "loses its target")
	for _, subnet := range network.Properties.Subnets {
		err = errors.Join(err, r.addInline(subnetRow, subnet))
	}
	for _, peering := range network.Properties.VirtualNetworkPeerings {
		err = errors.Join(err, r.addInline(peeringRow, peering))
	}
	return err
}

func readSubnet(r *resource, subnet armnetwork.Subnet) {
	p := val(subnet.Properties)
	r.SerialKey = string(r.Parent)
	if r.addAddress(p.AddressPrefix); r.Addresses == nil {
		r.Addresses = values(p.AddressPrefixes)
	}
	r.associate("networkSecurityGroup", val(p.NetworkSecurityGroup).ID)
	r.associate("routeTable", val(p.RouteTable).ID)
	r.associate("natGateway", val(p.NatGateway).ID)
	for _, c := range p.IPConfigurations {
		r.usedBy(val(c).ID)
	}
	for _, c := range p.IPConfigurationProfiles {
		r.usedBy(val(c).ID)
	}
	for _, c := range p.ApplicationGatewayIPConfigurations {
		r.usedBy(val(c).ID)
	}
	for _, endpoint := range p.PrivateEndpoints {
		r.usedBy(val(endpoint).ID)
	}
	// A delegated service often lives in a subscription of Microsoft's, and names only its type.
	for _, link := range p.ServiceAssociationLinks {
		r.usedByService(val(val(link).Properties).Link, val(val(link).Properties).LinkedResourceType)
	}
	for _, link := range p.ResourceNavigationLinks {
		r.usedByService(val(val(link).Properties).Link, val(val(link).Properties).LinkedResourceType)
	}
}

func (r *resource) usedByService(ref, armType *string) {
	r.UsedBy = append(r.UsedBy, cmp.Or(referent(ref), inventory.ID("a service of type "+val(armType))))
}

func (r *resource) associate(slot string, ref *string) {
	if target := referent(ref); target != "" {
		r.uses(ref)
		r.Associations = append(r.Associations, inventory.Association{Slot: slot, Target: target})
	}
}

func readPeering(r *resource, peering armnetwork.VirtualNetworkPeering) {
	remote := val(val(peering.Properties).RemoteVirtualNetwork).ID
	r.SerialKey, r.remote = string(r.Parent), referent(remote)
	r.uses(remote)
	r.addToFingerprint(string(r.remote))
	r.AddFact("Remote network", val(remote))
}

func readRouteTable(r *resource, table armnetwork.RouteTable) {
	for _, subnet := range val(table.Properties).Subnets {
		r.usedBy(val(subnet).ID)
	}
}

func readSecurityGroup(r *resource, group armnetwork.SecurityGroup) {
	p := val(group.Properties)
	r.affectsFlowLogs(p.FlowLogs, "goes with it")
	for _, rule := range p.SecurityRules {
		ends := val(val(rule).Properties)
		r.usesAppGroups(slices.Concat(ends.SourceApplicationSecurityGroups, ends.DestinationApplicationSecurityGroups))
	}
	for _, subnet := range p.Subnets {
		r.usedBy(val(subnet).ID)
	}
	for _, nic := range p.NetworkInterfaces {
		r.usedBy(val(nic).ID)
	}
}

// affectsFlowLogs notes what a delete does to flow logs, which lie elsewhere, under a network watcher.
func (r *resource) affectsFlowLogs(logs []*armnetwork.FlowLog, effect string) {
	for _, log := range logs {
		r.SideEffects = append(r.SideEffects, "flow log "+arm.NameOf(val(val(log).ID))+" "+effect)
	}
}

func (r *resource) usesAppGroups(groups []*armnetwork.ApplicationSecurityGroup) {
	for _, group := range groups {
		r.uses(val(group).ID)
	}
}

func readNAT(r *resource, gateway armnetwork.NatGateway) {
	p := val(gateway.Properties)
	for _, address := range slices.Concat(p.PublicIPAddresses, p.PublicIPAddressesV6, p.PublicIPPrefixes, p.PublicIPPrefixesV6) {
		r.uses(val(address).ID)
	}
	for _, subnet := range p.Subnets {
		r.usedBy(val(subnet).ID)
	}
}

func (r *resource) addAddress(address *string) {
	if val(address) != "" {
		r.Addresses = append(r.Addresses, *address)
	}
}
