package azuresim

import "fmt"

// Fleet names a fleet, the group that it runs, and the hub cluster in that group.
type Fleet struct {
	ID, HubGroup string
	Hub          *AKS
}

// AddFleet builds a fleet with a hub in the named group of the first subscription.
func (c *Cloud) AddFleet(group, name string) Fleet {
	id := c.Add(group, TypeFleet, name, `{"properties": {"hubProfile": {"dnsPrefix": "hub"}}}`)
	hub := c.AddAKSWith(AKSOptions{Name: "hub", Group: fmt.Sprintf("FL_%s_%s_%s", group, name, defaultLocation)})
	c.lock()
	defer c.mu.Unlock()
	c.handTo(c.mustFind(id), c.mustFind(hub.Group))
	return Fleet{id, hub.Group, hub}
}
