package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"

	"unmoor/internal/optional"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// readNetwork keeps its children's JSON as it came, since a detach sends a subnet back whole.
func readNetwork(r *Resource, raw json.RawMessage) error {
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
		err = errors.Join(err, r.addInline(subnetKind, subnet))
	}
	for _, peering := range network.Properties.VirtualNetworkPeerings {
		err = errors.Join(err, r.addInline(peeringKind, peering))
	}
	return err
}

func readSubnet(r *Resource, subnet armnetwork.Subnet) {
	p := optional.Value(subnet.Properties)
	r.SerialKey = string(r.Parent)
	r.addAddress(p.AddressPrefix)
	if r.Addresses == nil {
		r.Addresses = values(p.AddressPrefixes)
	}
	r.associate("networkSecurityGroup", optional.Value(p.NetworkSecurityGroup).ID)
	r.associate("routeTable", optional.Value(p.RouteTable).ID)
	r.associate("natGateway", optional.Value(p.NatGateway).ID)
	for _, c := range p.IPConfigurations {
		r.usedBy(optional.Value(c).ID)
	}
	for _, c := range p.IPConfigurationProfiles {
		r.usedBy(optional.Value(c).ID)
	}
	for _, c := range p.ApplicationGatewayIPConfigurations {
		r.usedBy(optional.Value(c).ID)
	}
	for _, endpoint := range p.PrivateEndpoints {
		r.usedBy(optional.Value(endpoint).ID)
	}
	// A delegated service often lives in a subscription of Microsoft's, and names only its type.
	for _, link := range p.ServiceAssociationLinks {
		r.usedByService(optional.Value(optional.Value(link).Properties).Link, optional.Value(optional.Value(link).Properties).LinkedResourceType)
	}
	for _, link := range p.ResourceNavigationLinks {
		r.usedByService(optional.Value(optional.Value(link).Properties).Link, optional.Value(optional.Value(link).Properties).LinkedResourceType)
	}
}

func (r *Resource) usedByService(ref, armType *string) {
	r.UsedBy = append(r.UsedBy, cmp.Or(referent(ref), inventory.ID("a service of type "+optional.Value(armType))))
}

func (r *Resource) associate(slot string, ref *string) {
	if target := referent(ref); target != "" {
		r.uses(ref)
		r.Associations = append(r.Associations, inventory.Association{Slot: slot, Target: target})
	}
}

func readPeering(r *Resource, peering armnetwork.VirtualNetworkPeering) {
	remote := optional.Value(optional.Value(peering.Properties).RemoteVirtualNetwork).ID
	r.SerialKey, r.properties = string(r.Parent), linkedNetwork(referent(remote))
	r.uses(remote)
	r.addToFingerprint(string(r.LinkedNetwork()))
	r.AddFact("Remote network", optional.Value(remote))
}

func readRouteTable(r *Resource, table armnetwork.RouteTable) {
	for _, subnet := range optional.Value(table.Properties).Subnets {
		r.usedBy(optional.Value(subnet).ID)
	}
}

func readSecurityGroup(r *Resource, group armnetwork.SecurityGroup) {
	p := optional.Value(group.Properties)
	r.affectsFlowLogs(p.FlowLogs, "goes with it")
	for _, rule := range p.SecurityRules {
		ends := optional.Value(optional.Value(rule).Properties)
		r.usesAppGroups(slices.Concat(ends.SourceApplicationSecurityGroups, ends.DestinationApplicationSecurityGroups))
	}
	for _, subnet := range p.Subnets {
		r.usedBy(optional.Value(subnet).ID)
	}
	for _, nic := range p.NetworkInterfaces {
		r.usedBy(optional.Value(nic).ID)
	}
}

// affectsFlowLogs notes what a delete does to flow logs, which lie elsewhere, under a network watcher.
func (r *Resource) affectsFlowLogs(logs []*armnetwork.FlowLog, effect string) {
	for _, log := range logs {
		r.SideEffects = append(r.SideEffects, "flow log "+arm.NameOf(optional.Value(optional.Value(log).ID))+" "+effect)
	}
}

func (r *Resource) usesAppGroups(groups []*armnetwork.ApplicationSecurityGroup) {
	for _, group := range groups {
		r.uses(optional.Value(group).ID)
	}
}

func readNAT(r *Resource, gateway armnetwork.NatGateway) {
	p := optional.Value(gateway.Properties)
	for _, address := range slices.Concat(p.PublicIPAddresses, p.PublicIPAddressesV6, p.PublicIPPrefixes, p.PublicIPPrefixesV6) {
		r.uses(optional.Value(address).ID)
	}
	for _, subnet := range p.Subnets {
		r.usedBy(optional.Value(subnet).ID)
	}
}

func (r *Resource) addAddress(address *string) {
	if optional.Value(address) != "" {
		r.Addresses = append(r.Addresses, *address)
	}
}
