package azuresim

import (
	"slices"
	"strings"
)

// Violations lists the writes that reached past a living service into the group that it runs, as
// "METHOD id". Azure carries most of them out, and the cluster breaks. A test should want none.
func (c *Cloud) Violations() []string {
	c.lock()
	defer c.mu.Unlock()
	return slices.Clone(c.violations)
}

func (c *Cloud) checkBypass(req *request) {
	// Nothing of the service's rests on a snapshot or on a volume that no node has.
	r := c.resources[req.key]
	if req.verb() == verbRead || r != nil && r.is(TypeDisk, TypeSnapshot) && c.attachedTo(r) == "" {
		return
	}
	if group := c.resources[req.group()]; group != nil && group.manager != nil && isAlive(group.manager) {
		c.violations = append(c.violations, req.method+" "+strings.ToLower(req.id))
	}
}
