package azuresim

import (
	"net/http"
	"path"
	"slices"
	"strings"
)

// holdersOf returns the references that make Azure refuse to delete r.
func (c *Cloud) holdersOf(r *resource) []*reference {
	switch r.kind.name {
	case TypeSubnet, TypeNSG, TypeASG, TypeRouteTable, TypeNATGateway, TypePublicIP, TypePublicIPPrefix:
		return slices.DeleteFunc(slices.Clone(c.referencesTo(r)), func(ref *reference) bool { return ref.user.is(TypeFlowLog) || isRecord(ref.user) })
	case TypeLoadBalancer:
		// The NICs of plain VMs do not hold it.
		return c.usersOf(r, TypeScaleSet, TypePrivateLinkService)
	case TypeNIC, TypeDisk, TypeAvailabilitySet:
		holders := c.usersOf(r, TypeVM, TypeInstance)
		if r.manager != nil {
			holders = append(holders, &reference{user: r.manager, from: r.manager.id})
		}
		return holders
	case TypePrivateLinkService:
		return c.usersOf(r, TypePrivateEndpoint)
	case TypeCollectionRule, TypeCollectionEndpoint:
		return c.usersOf(r, TypeAssociation, TypeCollectionRule)
	case TypeDNSZone, TypeGallery, TypeImage:
		var nested []*reference
		for _, part := range r.children {
			if part.kind.holdsParent {
				nested = append(nested, &reference{user: part, from: part.id})
			}
		}
		return nested
	}
	return nil
}

// checkUnused refuses a delete if something that stays holds any of what would go.
func (c *Cloud) checkUnused(r *resource) *reply {
	if isRecord(r) && r.name == "@" && r.is(TypeDNSZone+"/SOA", TypePublicZone+"/SOA", TypePublicZone+"/NS") {
		return failure(http.StatusBadRequest, "BadRequest", "Record sets of type '%s' at the apex cannot be deleted.", path.Base(r.kind.name))
	}
	doomed, goes := c.cascade(r)
	for _, part := range doomed {
		var holders []string
		for _, ref := range c.holdersOf(part) {
			if !goes[ref.user] {
				holders = append(holders, ref.spelledForRefusal(part))
			}
		}
		if hidden := c.trouble.hiddenHolders[part.key]; hidden != "" {
			holders = append(holders, hidden)
		}
		if nic := c.trouble.lingeringNICs[part.key]; c.now.Before(nic.until) {
			holders = append(holders, nic.id)
		}
		if part.exported {
			return failure(http.StatusConflict, "OperationNotAllowed",
				"There is an active shared access signature outstanding for disk %s. Call EndGetAccess before attaching or deleting the disk.", part.name)
		}
		if holders != nil {
			return inUse(part, holders)
		}
	}
	return nil
}

// spelledForRefusal names a holder. A subnet calls an instance's NIC a Network NIC, whose name is
// the Compute path joined by pipes.
func (ref *reference) spelledForRefusal(held *resource) string {
	if !held.is(TypeSubnet) || !ref.user.is(TypeInstance) {
		return ref.from
	}
	group, rest, _ := strings.Cut(ref.from, "/providers/")
	nic, configuration, _ := strings.Cut(rest, "/ipConfigurations/")
	return group + "/providers/" + TypeNIC + "/|providers|" + strings.ReplaceAll(nic, "/", "|") + "/ipConfigurations/" + configuration
}

func inUse(r *resource, holders []string) *reply {
	const bad, conflict = http.StatusBadRequest, http.StatusConflict
	first, all := parseAddress(holders[0]), strings.Join(holders, ", ")
	switch {
	case r.is(TypeSubnet, TypeVnet):
		return failure(bad, "InUseSubnetCannotBeDeleted",
			"Subnet %s is in use by %s and cannot be deleted. In order to delete the subnet, delete all the resources within the subnet. See aka.ms/deletesubnet.", r.name, holders[len(holders)-1])
	case r.is(TypeNSG) && first.is(TypeScaleSet):
		return failure(bad, "NetworkSecurityGroupInUseByVirtualMachineScaleSet",
			"Cannot delete network security group %s since it is in use by virtual machine scale set %s.", r.id, first.id)
	case r.is(TypeNSG):
		return failure(bad, "InUseNetworkSecurityGroupCannotBeDeleted",
			"Network security group %s cannot be deleted because it is in use by the following resources: %s. In order to delete the Network security group, remove the association with the resource(s). To learn how to do this, see aka.ms/deletensg.", r.id, all)
	case r.is(TypeASG):
		return failure(bad, "InUseApplicationSecurityGroupCannotBeDeleted", "Application security group %s cannot be deleted because it is in use by %s.", r.id, first.id)
	case r.is(TypeRouteTable):
		return failure(bad, "InUseRouteTableCannotBeDeleted", "Route table %s is in use by %s and cannot be deleted.", r.name, all)
	case r.is(TypeNATGateway):
		return failure(bad, "CannotDeleteNatGatewayAssociatedToSubnet", "Nat Gateway %s cannot be deleted since it is associated to subnet(s) %s.", r.id, all)
	case r.is(TypePublicIP):
		return failure(bad, "PublicIPAddressCannotBeDeleted",
			"Public IP address %s can not be deleted since it is still allocated to resource %s. In order to delete the public IP, disassociate/detach the Public IP address from the resource.  To learn how to do this, see aka.ms/deletepublicip.", r.id, first.id)
	case r.is(TypePublicIPPrefix):
		return failure(bad, "InUsePublicIpPrefixCannotBeDeleted", "Public IP prefix %s is in use by %s and cannot be deleted.", r.id, all)
	case r.is(TypeLoadBalancer) && first.is(TypePrivateLinkService):
		return failure(bad, "CannotDeleteLoadBalancerWithPrivateLinkService", "Cannot delete load balancer %s since it is referenced by private link service %s.", r.id, first.id)
	case r.is(TypeLoadBalancer):
		return failure(bad, "LoadBalancerInUseByVirtualMachineScaleSet", "Cannot delete load balancer %s since its child resources are in use by virtual machine scale set %s.", r.id, first.id)
	case r.is(TypeNIC) && first.is(TypePrivateEndpoint):
		return failure(bad, "NicInUseWithPrivateEndpoint", "Network interface %s cannot be deleted because it is currently in use with an private endpoint (%s).", r.id, first.id)
	case r.is(TypeNIC):
		return failure(bad, "NicInUse",
			"Network Interface %s is used by existing resource %s. In order to delete the network interface, it must be dissociated from the resource. To learn more, see aka.ms/deletenic.", r.id, first.id)
	case r.is(TypePrivateLinkService):
		return failure(bad, "PrivateLinkServiceWithPrivateEndpointConnectionsCannotBeDeleted", "Private link service %s cannot be deleted since it has connections from %s.", r.id, all)
	case r.is(TypeCollectionRule, TypeCollectionEndpoint):
		return failure(bad, "ExistingAssociationsPreventDelete", "Existing associations with Azure resources prevent the deletion of '%s': %s.", r.name, all)
	case r.is(TypeDisk):
		return failure(conflict, "OperationNotAllowed", "Disk %s is attached to VM %s.", r.name, first.id)
	case r.is(TypeAvailabilitySet):
		return failure(conflict, "OperationNotAllowed",
			"Availability Set '%s' cannot be deleted. Before deleting an Availability Set please ensure that it does not contain any VM. It contains %s.", r.name, first.id)
	}
	return failure(conflict, "CannotDeleteResource",
		"Cannot delete resource while nested resources exist. Some existing nested resource IDs include: '%s'. Please delete all nested resources before deleting this resource.", first.relative())
}
