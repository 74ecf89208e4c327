package scwsim

import (
	"slices"
)

// IDs lists the resources that exist now, sorted. Gateway networks, NS records and default security
// groups count. Projects, DNS zones, backends, NICs and their addresses, and dynamic IPs do not.
func (c *Cloud) IDs() []string {
	return c.idsWhere(func(*meta) bool { return true })
}

// Named lists the IDs of the resources that have this name now, sorted.
func (c *Cloud) Named(name string) []string {
	return c.idsWhere(func(m *meta) bool { return m.name == name })
}

func (c *Cloud) idsWhere(wanted func(*meta) bool) []string {
	c.lock()
	defer c.mu.Unlock()
	var ids []string
	for id, r := range c.byID {
		if m := r.base(); m.exists() && !m.internal && wanted(m) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// Has reports whether IDs lists the resource now.
func (c *Cloud) Has(id string) bool {
	c.lock()
	defer c.mu.Unlock()
	r, ok := find[resource](c, id)
	return ok && !r.base().internal
}

// Address returns the public address of a server, a load balancer or an IP of any product, or "".
func (c *Cloud) Address(id string) string {
	c.lock()
	defer c.mu.Unlock()
	if r, ok := c.byID[id].(addressed); ok {
		return r.publicAddress()
	}
	return ""
}

// Tags returns a resource's tags.
func (c *Cloud) Tags(id string) (tags []string) {
	change(c, id, func(r resource) { tags = slices.Clone(r.base().tags) })
	return tags
}
