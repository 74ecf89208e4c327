package azuresim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	defaultLocation = "eastus"
	machineSize     = "Standard_D2s_v3"
	diskSKU         = "StandardSSD_LRS"
)

// site is a group in which a builder makes resources. Its methods need the cloud's lock.
type site struct {
	cloud   *Cloud
	group   *resource
	created time.Time
	// record, if set, hears of each resource made here.
	record func(*resource)
}

// groupID takes a group's name in a subscription, by default the first, or its whole ID.
func (c *Cloud) groupID(subscription, name string) string {
	if strings.HasPrefix(name, "/") {
		return name
	}
	s, found := c.subscriptionAt("/subscriptions/" + cmp.Or(subscription, c.options.Subscriptions[0].ID))
	if !found {
		panic("azuresim: there is no subscription " + subscription)
	}
	return s.path() + "/resourceGroups/" + name
}

// ensureGroup returns the group with this ID, and creates it if need be.
func (c *Cloud) ensureGroup(id, location string, created time.Time) *resource {
	if group := c.find(id); group != nil {
		return group
	}
	return c.create(id, object{"location": cmp.Or(location, defaultLocation)}, created)
}

// siteAt takes a group's ID, or its name in the first subscription.
func (c *Cloud) siteAt(group string, created time.Time) site {
	return site{cloud: c, group: c.ensureGroup(c.groupID("", group), "", created), created: created}
}

func (s site) id(typ, name string) string {
	return s.group.id + "/providers/" + typ + "/" + name
}

func (s site) create(id string, definition object) *resource {
	r := s.cloud.create(id, definition, s.created)
	if s.record != nil {
		for _, made := range slices.Concat([]*resource{r}, r.children, r.managed) {
			s.record(made)
		}
	}
	return r
}

// add makes a top-level resource. More holds its other top-level fields, such as sku.
func (s site) add(typ, name string, tags, properties object, more ...object) *resource {
	definition := object{"location": s.group.location(), "properties": properties}
	if tags != nil {
		definition["tags"] = tags
	}
	for _, fields := range more {
		definition = with(definition, fields)
	}
	return s.create(s.id(typ, name), definition)
}

func (s site) addChild(parent *resource, collection, name string, properties object) *resource {
	return s.create(parent.id+"/"+collection+"/"+name, object{"properties": properties})
}

// ensure returns the named resource, which build makes if it is absent.
func (s site) ensure(typ, name string, build func() *resource) *resource {
	if r := s.cloud.find(s.id(typ, name)); r != nil {
		return r
	}
	return build()
}

func sku(name string) object {
	return object{"sku": object{"name": name}}
}

func inZones(zones ...string) object {
	if len(zones) == 0 || zones[0] == "" {
		return nil
	}
	return object{"zones": arrayOf(zones...)}
}

func systemIdentity() object {
	return object{"identity": object{"type": "SystemAssigned"}}
}

func userIdentities(identities ...*resource) object {
	return object{"identity": object{"type": "UserAssigned", "userAssignedIdentities": assigned(identities...)}}
}

func assigned(identities ...*resource) object {
	byID := object{}
	for _, identity := range identities {
		byID[identity.spelledID()] = object{"principalId": identity.principalID(), "clientId": identity.guid}
	}
	return byID
}

// ensurePlain returns the named resource, and makes an untagged one if it is absent.
func (s site) ensurePlain(typ, name string, more ...object) *resource {
	return s.ensure(typ, name, func() *resource { return s.add(typ, name, nil, object{}, more...) })
}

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

func (s site) disk(name string, tags object, gigabytes int, zone string) *resource {
	return s.add(TypeDisk, name, tags, object{"creationData": object{"createOption": "Empty"}, "diskSizeGB": gigabytes}, sku(diskSKU), inZones(zone))
}

func (s site) storageAccount(name string, tags object) *resource {
	return s.add(TypeStorageAccount, name, tags, object{"accessTier": "Hot"}, sku("Standard_LRS"), object{"kind": "StorageV2"})
}

func (s site) privateEndpoint(name string, tags object, subnet, target *resource) *resource {
	return s.add(TypePrivateEndpoint, name, tags, object{
		"subnet":                        link(subnet.id),
		"privateLinkServiceConnections": array{named(name, object{"privateLinkServiceId": target.id})},
	})
}

func (s site) snapshot(name string, tags object, disk *resource) *resource {
	return s.add(TypeSnapshot, name, tags, object{
		"creationData": object{"createOption": "Copy", "sourceResourceId": disk.id},
		"diskSizeGB":   disk.properties()["diskSizeGB"], "incremental": true,
	}, sku("Standard_ZRS"))
}

// global is the location of DNS zones and their links.
var global = object{"location": "global"}

func (s site) dnsLink(zone *resource, name string, tags object, vnet *resource) *resource {
	definition := with(global, object{"properties": object{"virtualNetwork": link(vnet.id), "registrationEnabled": false}})
	if tags != nil {
		definition["tags"] = tags
	}
	return s.create(zone.id+"/virtualNetworkLinks/"+name, definition)
}

// privateAddress gives each serial an address of its own.
func privateAddress(serial uint64) string {
	return fmt.Sprintf("10.%d.%d.%d", 1+byte(serial>>16)%200, byte(serial>>8), byte(serial))
}

func cutTo(name string, length int) string {
	return name[:min(length, len(name))]
}
