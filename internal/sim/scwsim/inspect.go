package scwsim

import (
	"slices"
	"time"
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
	if r, ok := c.byID[id].(interface{ publicAddress() string }); ok {
		return r.publicAddress()
	}
	return ""
}

// Remove makes a resource vanish at once. Only what is inside it goes too:
// a server leaves all its volumes and flexible IPs, a gateway takes its gateway networks, and a managed cluster its pools and nodes.
func (c *Cloud) Remove(id string) {
	change(c, id, c.drop)
}

// Tag appends key=value to a resource's tags, and reports false if it is gone or its kind takes none.
func (c *Cloud) Tag(id, key, value string) bool {
	c.lock()
	defer c.mu.Unlock()
	r, ok := find[resource](c, id)
	if !ok || r.base().kind.untagged {
		return false
	}
	r.base().tags = append(r.base().tags, key+"="+value)
	return true
}

// Rename gives a resource another name, and reports false if it is gone.
func (c *Cloud) Rename(id, name string) bool {
	return change(c, id, func(r resource) { r.base().name = name })
}

// Backdate has a resource been made this much earlier, and reports false if it is gone. Its place in listings stays.
func (c *Cloud) Backdate(id string, by time.Duration) bool {
	return change(c, id, func(r resource) { r.base().Created = r.base().Created.Add(-by) })
}

// change edits a resource under the lock, and reports whether it exists.
func change[T resource](c *Cloud, id string, edit func(T)) bool {
	c.lock()
	defer c.mu.Unlock()
	r, ok := find[T](c, id)
	if ok {
		edit(r)
	}
	return ok
}
