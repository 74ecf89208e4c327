package scwsim

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/google/uuid"

	"unmoor/internal/lists"
)

// Place says where and when a resource was made. The zero value is [ProjectID], [DefaultZone] and now.
type Place struct {
	Project string
	Zone    string
	Created time.Time
}

func (c *Cloud) resolve(p Place) Place {
	p.Project, p.Zone = cmp.Or(p.Project, ProjectID), cmp.Or(p.Zone, DefaultZone)
	if p.Created.IsZero() {
		p.Created = c.now
	}
	if !slices.Contains(allZones, p.Zone) {
		panic("scwsim: no zone " + p.Zone)
	}
	return p
}

func (p Place) region() string { return p.Zone[:len("fr-par")] }

// meta is what every resource has. References to a resource outlive it: readers check exists.
type meta struct {
	Place
	kind     *kind
	id, name string
	locality string // the zone or region in its URL; for a DNS record, its zone
	tags     []string
	// internal marks what is no resource in its own right, which IDs leaves out.
	internal bool
	goneAt   time.Time
	// runBy is the managed cluster that made it, and that alone may change it.
	runBy *kapsule
}

func (m *meta) base() *meta  { return m }
func (m *meta) exists() bool { return m.goneAt.IsZero() }

type resource interface {
	base() *meta
	exists() bool
	render(*Cloud) object
}

// filterable is a resource with list filters besides project, name and tags.
type filterable interface{ matches(*Cloud, query) bool }

// deletable is a resource whose DELETE can be refused or takes time.
type deletable interface{ delete(*Cloud, query) reply }

// addressed is a resource that can have a public address.
type addressed interface{ publicAddress() string }

// parent is a resource that takes others along when it goes.
type parent interface{ cascade(*Cloud) }

// shelf is the set of resources that one list URL covers.
type shelf struct {
	kind     *kind
	locality string
}

func (c *Cloud) newMeta(k *kind, p Place, name string, tags ...string) meta {
	m := meta{Place: c.resolve(p), kind: k, id: c.newID(), name: name, tags: append([]string{}, tags...), internal: k.internal}
	switch products[k.product].scope {
	case zonal:
		m.locality = m.Zone
	case regional:
		m.locality = m.region()
	}
	if !k.product.servedIn(m.locality) {
		panic(fmt.Sprintf("scwsim: %s has no %s API", m.locality, k.product))
	}
	return m
}

func (c *Cloud) newID() string {
	c.serial++
	return uuid.NewSHA1(uuid.Nil, binary.BigEndian.AppendUint32(nil, c.serial)).String()
}

func (c *Cloud) newPublicAddress() string {
	c.serial++
	return netip.AddrFrom4([4]byte{51, 15 + byte(c.serial>>16), byte(c.serial >> 8), byte(c.serial)}).String()
}

func (c *Cloud) newMAC() string {
	c.serial++
	return fmt.Sprintf("02:00:00:%02x:%02x:%02x", byte(c.serial>>16), byte(c.serial>>8), byte(c.serial))
}

func store[T resource](c *Cloud, r T) T {
	m := r.base()
	at := shelf{m.kind, m.locality}
	c.byID[m.id] = r
	c.shelves[at] = insertByTime(c.shelves[at], resource(r), func(r resource) time.Time { return r.base().Created })
	return r
}

// drop ends a resource. It stays in byID, so that a controller can make it again.
func (c *Cloud) drop(r resource) {
	if !r.exists() {
		return
	}
	m := r.base()
	m.goneAt = c.now
	at := shelf{m.kind, m.locality}
	c.shelves[at] = slices.DeleteFunc(c.shelves[at], func(other resource) bool { return other == r })
	if p, ok := r.(parent); ok {
		p.cascade(c)
	}
}

func dropAll[T resource](c *Cloud, resources []T) {
	for _, r := range resources {
		c.drop(r)
	}
}

func find[T resource](c *Cloud, id string) (T, bool) {
	r, ok := c.byID[id].(T)
	return r, ok && r.exists()
}

func mustFind[T resource](c *Cloud, id string) T {
	r, ok := find[T](c, id)
	if !ok {
		panic(fmt.Sprintf("scwsim: no %T with ID %q", r, id))
	}
	return r
}

func findNamed[T resource](c *Cloud, at shelf, project, name string) (found T, ok bool) {
	for _, r := range c.shelves[at] {
		if m := r.base(); m.name == name && (project == "" || m.Project == project) {
			return r.(T), true
		}
	}
	return found, false
}

func existing[T resource](resources []T) []T {
	return lists.Filter(resources, T.exists)
}

func idsOf[T resource](resources []T) []string {
	return lists.Map(resources, func(r T) string { return r.base().id })
}
