package azuresim

import (
	"net/http"
	"slices"
	"strings"
)

var allZones = []string{"1", "2", "3"}

// SetZones says which of a location's availability zones 1, 2 and 3 the subscription is still offered.
// Resource SKUs go on listing the others, under a restriction. With no zones, the location has none at all.
func (c *Cloud) SetZones(location string, zones ...string) {
	c.lock()
	defer c.mu.Unlock()
	c.zones[strings.ToLower(location)] = slices.Clone(zones)
}

func (c *Cloud) zonesOffered(location string) []string {
	if zones, set := c.zones[strings.ToLower(location)]; set {
		return zones
	}
	return allZones
}

func (c *Cloud) listSKUs(req *request) *reply {
	wanted, ok := parseFilter(req.query.Get("$filter"), "location")
	if !ok {
		return badFilter(req.query.Get("$filter"))
	}
	locations := wanted["location"]
	if locations == nil {
		locations = []string{defaultLocation}
		for _, group := range c.members(req.subscription, TypeGroup) {
			locations = append(locations, group.location())
		}
		slices.Sort(locations)
	}
	var skus array
	for _, location := range slices.Compact(locations) {
		skus = append(skus,
			c.sku("virtualMachines", machineSize, location),
			c.sku("disks", diskSKU, location),
			object{"resourceType": "availabilitySets", "name": "Aligned", "locations": array{location},
				"locationInfo": array{object{"location": location, "zones": array{}}}, "restrictions": array{}})
	}
	return respond(http.StatusOK, object{"value": skus})
}

func (c *Cloud) sku(resourceType, name, location string) object {
	zones, restrictions := array{}, array{}
	if offered := c.zonesOffered(location); len(offered) > 0 {
		zones = arrayOf(allZones...)
		withheld := slices.DeleteFunc(slices.Clone(allZones), func(zone string) bool { return slices.Contains(offered, zone) })
		if len(withheld) > 0 {
			restrictions = array{object{
				"type": "Zone", "values": array{location}, "reasonCode": "NotAvailableForSubscription",
				"restrictionInfo": object{"locations": array{location}, "zones": arrayOf(withheld...)},
			}}
		}
	}
	return object{
		"resourceType": resourceType, "name": name, "locations": array{location},
		"locationInfo": array{object{"location": location, "zones": zones}}, "restrictions": restrictions,
	}
}
