package azuresim

import "strings"

func (c *Cloud) addNetworkFields(r *resource, properties object) {
	if r.is(TypeVnet, TypeNSG) {
		for _, ref := range c.usersOf(r, TypeFlowLog) {
			appendTo(properties, "flowLogs", link(ref.from))
		}
	}
	switch r.kind.name {
	case TypeVnet:
		properties["subnets"] = c.renderAll(c.members(r.key, TypeSubnet))
		properties["virtualNetworkPeerings"] = c.renderAll(c.members(r.key, TypePeering))
	case TypeSubnet:
		c.addSubnetUsers(r, properties)
	case TypePeering:
		properties["peeringState"] = c.peeringState(r)
	case TypeNSG:
		var nics array
		for _, ref := range c.usersOf(r, TypeNIC, TypeInstance) {
			nics = append(nics, link(shoutGroup(ref.from)))
		}
		if nics != nil {
			properties["networkInterfaces"] = nics
		}
		fallthrough
	case TypeRouteTable, TypeNATGateway:
		for _, ref := range c.usersOf(r, TypeSubnet) {
			appendTo(properties, "subnets", link(ref.from))
		}
	case TypePublicIP:
		properties["ipAddress"] = r.ipAddress()
		for _, ref := range c.holdersOf(r) {
			if ref.user.is(TypeNATGateway) {
				properties["natGateway"] = link(ref.from)
			} else {
				properties["ipConfiguration"] = link(ref.from)
			}
		}
	case TypeLoadBalancer:
		c.addBackends(r, properties)
	case TypeNIC:
		for _, ref := range c.usersOf(r, TypeVM) {
			properties["virtualMachine"] = link(ref.from)
		}
		if r.manager != nil && r.manager.is(TypePrivateEndpoint) {
			properties["privateEndpoint"] = link(r.manager.id)
		} else if r.manager != nil {
			properties["privateLinkService"] = link(r.manager.id)
		}
	case TypeBastion:
		properties["dnsName"] = "bst-" + r.guid + ".bastion.azure.com"
	case TypePrivateLinkService:
		c.addEndpointConnections(r, properties)
		fallthrough
	case TypePrivateEndpoint:
		for _, nic := range r.managed {
			appendTo(properties, "networkInterfaces", link(nic.id))
		}
	}
}

func (c *Cloud) addSubnetUsers(subnet *resource, properties object) {
	var configurations array
	for _, ref := range c.referencesTo(subnet) {
		switch {
		case ref.user.is(TypeScaleSet, TypePrivateLinkService):
			// Their instances and NICs show instead.
		case ref.user.is(TypePrivateEndpoint):
			appendTo(properties, "privateEndpoints", link(shoutNames(ref.from)))
		case ref.user.is(TypeInstance) || strings.EqualFold(ref.user.namespace, namespaceNetwork):
			configurations = append(configurations, link(shoutNames(ref.from)))
		default:
			appendTo(properties, "serviceAssociationLinks", with(link(subnet.id+"/serviceAssociationLinks/"+ref.user.name),
				named(ref.user.name, object{"linkedResourceType": ref.user.kind.name, "link": ref.user.id})))
		}
	}
	if configurations != nil {
		properties["ipConfigurations"] = configurations
	}
}

func (c *Cloud) peeringState(peering *resource) string {
	switch {
	case c.otherHalf(peering) != nil:
		return "Connected"
	case peering.disconnected:
		return "Disconnected"
	}
	return "Initiated"
}

func (c *Cloud) addBackends(lb *resource, properties object) {
	backends := map[string]array{}
	for _, ref := range c.usersOf(lb, TypeNIC, TypeInstance) {
		backends[ref.to] = append(backends[ref.to], link(shoutGroup(ref.from)))
	}
	for _, pool := range items(properties, "backendAddressPools") {
		if members := backends[strings.ToLower(text(pool, "id"))]; members != nil {
			child(pool, "properties")["backendIPConfigurations"] = members
		}
	}
	for _, rule := range items(properties, "inboundNatRules") {
		if members := backends[strings.ToLower(text(rule, "id"))]; members != nil {
			child(rule, "properties")["backendIPConfiguration"] = members[0]
		}
	}
}

func (c *Cloud) addEndpointConnections(service *resource, properties object) {
	for _, ref := range c.usersOf(service, TypePrivateEndpoint) {
		name := ref.user.name + "." + ref.user.guid
		appendTo(properties, "privateEndpointConnections", with(link(service.id+"/privateEndpointConnections/"+name), named(name, object{
			"privateEndpoint":                   link(ref.user.id),
			"privateLinkServiceConnectionState": object{"status": "Approved"},
		})))
	}
}

func (c *Cloud) addComputeFields(r *resource, body, properties object) {
	switch r.kind.name {
	case TypeVM:
		if extensions := c.members(r.key, TypeVMExtension); len(extensions) > 0 {
			body["resources"] = c.renderAll(extensions)
		}
	case TypeScaleSet:
		capacity := len(c.members(r.key, TypeInstance)) + len(c.usersOf(r, TypeVM))
		body["sku"] = with(child(body, "sku"), object{"capacity": capacity})
	case TypeInstance:
		body["name"], body["instanceId"] = r.instanceName(), r.name
		if tags := child(r.container.definition, "tags"); tags != nil {
			body["tags"] = tags
		}
	case TypeDisk:
		properties["diskState"] = c.diskState(r)
		if machine := c.attachedTo(r); machine != "" {
			body["managedBy"] = machine
		}
		if !r.handedOver.IsZero() && properties[lastHandOver] == nil {
			properties[lastHandOver] = timestamp(r.handedOver)
		}
	case TypeAvailabilitySet:
		members := array{}
		for _, ref := range c.usersOf(r, TypeVM) {
			members = append(members, link(shoutNames(ref.from)))
		}
		properties["virtualMachines"] = members
	}
}

const lastHandOver = "LastOwnershipUpdateTime"

func (c *Cloud) diskState(disk *resource) string {
	switch machines := c.usersOf(disk, TypeVM, TypeInstance); {
	case disk.exported:
		return "ActiveSAS"
	case len(machines) == 0:
		return "Unattached"
	case machines[0].user.deallocated:
		return "Reserved"
	}
	return "Attached"
}

func (r *resource) instanceName() string {
	return r.container.name + "_" + r.name
}

// attachedTo is a disk's managedBy. It names an instance in a way that is not the instance's ID.
func (c *Cloud) attachedTo(disk *resource) string {
	machines := c.usersOf(disk, TypeVM, TypeInstance)
	if len(machines) == 0 {
		return ""
	}
	machine := machines[0].user
	if machine.is(TypeInstance) {
		return machine.container.id + "/virtualMachines/" + machine.instanceName()
	}
	return machine.id
}
