package azuresim

import (
	"strings"
	"time"
)

// AddGhost puts an entry in /resources, for good, that no provider knows: its GET is 404. It returns the ID.
func (c *Cloud) AddGhost(group, typ, name string) string {
	c.lock()
	defer c.mu.Unlock()
	in := c.siteAt(group, c.now).group
	ghost := &resource{
		address: parseAddress(in.id + "/providers/" + typ + "/" + name), kind: c.learn(typ),
		serial: c.next(), created: c.now, container: in,
	}
	c.cache(ghost)
	return ghost.key
}

// Recreate puts a new incarnation under an old name, with new GUIDs, identity, address and creation
// time. A deleted resource returns with its last definition, and with its subnets or instances; one
// that exists is replaced where it stands. It reports false if the ID never existed or its parent is gone.
func (c *Cloud) Recreate(id string) bool {
	c.lock()
	defer c.mu.Unlock()
	if r := c.find(id); r != nil {
		c.incarnate(r, c.now)
		return true
	}
	old := c.graveyard[strings.ToLower(id)]
	if old == nil || old.container != nil && c.resources[old.parent] == nil {
		return false
	}
	c.create(old.id, old.definition, c.now)
	for _, part := range old.children {
		if part.is(TypeSubnet, TypeInstance) {
			c.create(part.id, part.definition, c.now)
		}
	}
	return true
}

// SetCreated changes when resources say that they were made.
func (c *Cloud) SetCreated(created time.Time, ids ...string) {
	c.lock()
	defer c.mu.Unlock()
	for _, id := range ids {
		c.mustFind(id).created = created
	}
}

// SetCreator says who made resources: a user's mail address or an application's ID. /resources shows
// it in systemData. Few kinds have that in their own body, and a group has it nowhere.
func (c *Cloud) SetCreator(creator string, ids ...string) {
	c.lock()
	defer c.mu.Unlock()
	for _, id := range ids {
		c.mustFind(id).creator = creator
	}
}
