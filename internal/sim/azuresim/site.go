package azuresim

import (
	"cmp"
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

func cutTo(name string, length int) string {
	return name[:min(length, len(name))]
}
