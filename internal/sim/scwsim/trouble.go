package scwsim

import (
	"slices"
	"time"
)

// Access is a class of requests that a key may lack the permission for.
type Access string

// A GET is a read, and every other request a write.
const (
	Reads  Access = "read"
	Writes Access = "write"
)

// Everywhere stands for every zone and region in [Cloud.Deny].
const Everywhere = ""

// trouble is what Heal ends.
type trouble struct {
	keyExpired     bool
	checking       bool
	denials        []denial
	throttledUntil time.Time
	stripped       map[string]bool
	shift          pageShift
	hung           []*server
	recreated      []*loadBalancer
}

type denial struct {
	product  Product
	access   Access
	locality string
}

func (t *trouble) denies(at shelf, access Access) bool {
	return slices.Contains(t.denials, denial{at.kind.product, access, at.locality}) ||
		slices.Contains(t.denials, denial{at.kind.product, access, Everywhere})
}

// Heal removes the injected faults, and ends Deny, ExpireKey, ThrottleFor, StripOptional, ShiftPages,
// CatchChecks, HangTerminate and RecreateLB. Changes to resources stay.
func (c *Cloud) Heal() {
	c.Front.Heal()
	c.lock()
	defer c.mu.Unlock()
	for _, s := range c.trouble.hung {
		if s.terminating {
			c.after(c.takes.terminate, func() { c.finishTerminate(s) })
		}
	}
	c.trouble = trouble{}
}

// Deny answers a product's reads or writes with 403 permissions_denied, in one zone or region or [Everywhere].
func (c *Cloud) Deny(product Product, access Access, locality string) {
	c.lock()
	defer c.mu.Unlock()
	c.trouble.denials = append(c.trouble.denials, denial{product, access, locality})
}

// ExpireKey answers every request with 401 denied_authentication, for the reason "expired".
func (c *Cloud) ExpireKey() {
	c.lock()
	defer c.mu.Unlock()
	c.trouble.keyExpired = true
}

// optionalFields may be absent from a response without hiding a reference altogether.
var optionalFields = []string{
	"creation_date", "modification_date", "created_at", "updated_at", "last_detached_at",
	"image", "location", "public_ip", "security_group", "server", "specs", "parent_snapshot_id",
	"lb", "lb_id", "instances", "health_check", "reverse", "version", "mac_address",
}

// StripOptional leaves out of responses every null, empty and optional field, creation times included.
// A reference stays visible from one of its ends, unless more names its field too: "placement_group",
// "ipv4", "gateway_id", "resource", "source", "parent_volume", "base_volume", "volumes", "references", "comment".
func (c *Cloud) StripOptional(more ...string) {
	c.lock()
	defer c.mu.Unlock()
	c.trouble.stripped = map[string]bool{}
	for _, field := range slices.Concat(optionalFields, more) {
		c.trouble.stripped[field] = true
	}
}

// HangTerminate leaves a server stopping for ever, once it is told to terminate.
func (c *Cloud) HangTerminate(serverID string) bool {
	return change(c, serverID, func(s *server) { c.trouble.hung = append(c.trouble.hung, s) })
}

// Protect sets a server's protected flag. As on Scaleway, that does not stop the DELETE of a stopped server.
func (c *Cloud) Protect(serverID string) bool {
	return change(c, serverID, func(s *server) { s.protected = true })
}

// Stop powers a server off at once.
func (c *Cloud) Stop(serverID string) bool { return c.SetState(serverID, Stopped) }

// SetState puts a server in a state, unless it is terminating. Starting and Stopping end in their own time.
func (c *Cloud) SetState(serverID string, state State) bool {
	return change(c, serverID, func(s *server) {
		if !s.terminating {
			c.enter(s, state)
		}
	})
}

// HoldVolume keeps a Block volume in use for this much longer after its server is gone.
// TimeScale does not change it.
func (c *Cloud) HoldVolume(volumeID string, extra time.Duration) bool {
	return change(c, volumeID, func(v *volume) { v.extraHold = extra })
}

// SpareVolume has terminate, or the end of a managed node, only detach a volume. The API's reference does not say what it does to BlockSSD.
func (c *Cloud) SpareVolume(volumeID string) bool {
	return change(c, volumeID, func(v *volume) { v.spared = true })
}

// AttachVolume attaches a volume to a server, and takes it from the one that had it.
func (c *Cloud) AttachVolume(volumeID, serverID string) bool {
	c.lock()
	defer c.mu.Unlock()
	v, hasVolume := find[*volume](c, volumeID)
	s, hasServer := find[*server](c, serverID)
	if hasVolume && hasServer {
		s.attach(v)
	}
	return hasVolume && hasServer
}

// RepointRecord gives a DNS record another value under the same ID.
func (c *Cloud) RepointRecord(recordID, data string) bool {
	return change(c, recordID, func(r *record) { r.Data = data })
}

// RecreateLB plays a live controller: whenever the load balancer is gone, now or later, another one
// appears with its name, tags, backends and networks, and with a new ID and IP. [Cloud.Named] finds it.
func (c *Cloud) RecreateLB(lbID string) bool {
	c.lock()
	defer c.mu.Unlock()
	lb, ok := c.byID[lbID].(*loadBalancer)
	switch {
	case !ok:
	case lb.exists():
		c.trouble.recreated = append(c.trouble.recreated, lb)
	default:
		c.recreate(lb)
	}
	return ok
}
