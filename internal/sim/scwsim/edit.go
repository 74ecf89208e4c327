package scwsim

import (
	"time"
)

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

// RemoveAt is Remove at a time in the past, which health checks and volumes have long since noticed.
func (c *Cloud) RemoveAt(id string, then time.Time) {
	change(c, id, func(r resource) {
		c.drop(r)
		r.base().goneAt = then
	})
}
