package azuresim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// collection names the resources of one kind in a parent, a group or a subscription.
// The empty scope holds all role assignments and locks.
type collection struct {
	scope string
	kind  *kind
}

// store indexes the resources. Every slice of resources is in order of serial.
type store struct {
	kinds       map[string]*kind // by type in lower case
	resources   map[string]*resource
	collections map[collection][]*resource
	users       map[string][]*reference // by the key of the resource referred to
	cached      map[string][]*resource  // what /resources has ever known, by group and by subscription
	graphRows   map[string][]*resource  // what Resource Graph has ever known, by table
	graveyard   map[string]*resource    // the last removed incarnation of each key
}

func newStore() store {
	s := store{
		kinds:       map[string]*kind{},
		resources:   map[string]*resource{},
		collections: map[collection][]*resource{},
		users:       map[string][]*reference{},
		cached:      map[string][]*resource{},
		graphRows:   map[string][]*resource{},
		graveyard:   map[string]*resource{},
	}
	for _, k := range slices.Concat(knownKinds, recordKinds()) {
		s.kinds[strings.ToLower(k.name)] = &k
	}
	return s
}

// kind returns the behaviour of a type, and a plain one for a type not seen before.
func (s *store) kind(typ string) *kind {
	if k := s.kinds[strings.ToLower(typ)]; k != nil {
		return k
	}
	return &kind{name: typ, firstWait: 15, pollWait: 15}
}

// learn is kind for a type that the store is to hold.
func (s *store) learn(typ string) *kind {
	k := s.kind(typ)
	s.kinds[strings.ToLower(typ)] = k
	return k
}

func (s *store) find(id string) *resource {
	return s.resources[strings.ToLower(id)]
}

func (s *store) mustFind(id string) *resource {
	r := s.find(id)
	if r == nil {
		panic(fmt.Sprintf("azuresim: %q does not exist", id))
	}
	return r
}

func (s *store) members(scope, typ string) []*resource {
	return s.collections[collection{scope, s.kinds[strings.ToLower(typ)]}]
}

// scopes lists the collections that show r.
func (r *resource) scopes() []string {
	switch {
	case r.kind.isAuthorization():
		return []string{""}
	case r.container != nil && r.container.is(TypeGroup):
		return []string{r.parent, r.subscription}
	}
	return []string{r.parent}
}

// insert stores one resource.
func (c *Cloud) insert(id string, definition object, created time.Time) *resource {
	a := parseAddress(id)
	if c.resources[a.key] != nil {
		panic(fmt.Sprintf("azuresim: %q exists already", id))
	}
	r := &resource{address: a, kind: c.learn(a.typ), serial: c.next(), container: c.resources[a.parent]}
	c.resources[r.key] = r
	if r.container != nil {
		r.container.children = append(r.container.children, r)
	}
	for _, scope := range r.scopes() {
		in := collection{scope, r.kind}
		c.collections[in] = append(c.collections[in], r)
	}
	if c.serving {
		r.arrived = c.now
	}
	c.incarnate(r, created)
	c.define(r, definition)
	c.cache(r)
	return r
}

// create stores a resource, together with what Azure makes for it unasked.
func (c *Cloud) create(id string, definition object, created time.Time) *resource {
	r := c.insert(id, definition, created)
	switch r.kind.name {
	case TypeDNSZone, TypePublicZone:
		c.createApex(r)
	case TypePrivateEndpoint:
		c.createOwnNIC(r, child(r.properties(), "subnet"))
	case TypePrivateLinkService:
		if configurations := items(r.properties(), "ipConfigurations"); len(configurations) > 0 {
			c.createOwnNIC(r, child(configurations[0], "properties", "subnet"))
		}
	}
	return r
}

func (c *Cloud) createOwnNIC(owner *resource, subnet object) {
	id := fmt.Sprintf("%s/providers/%s/%s.nic.%s", owner.container.id, TypeNIC, owner.name, c.guid())
	owner.manage(c.create(id, object{"location": owner.location(), "properties": object{
		"ipConfigurations": array{named("ipConfig."+c.guid(), object{"subnet": subnet, "privateIPAllocationMethod": "Dynamic", "privateIPAddress": privateAddress(owner.serial)})},
	}}, owner.created))
}

func (r *resource) manage(managed *resource) {
	managed.manager, r.managed = r, append(r.managed, managed)
}

func (c *Cloud) incarnate(r *resource, created time.Time) {
	r.guid, r.principal, r.created = c.guid(), c.next(), created
	c.touch(r)
}

// touch changes the etag. A network and its children share theirs.
func (c *Cloud) touch(r *resource) {
	r.versioned().version = c.next()
}

func (r *resource) versioned() *resource {
	if r.is(TypeSubnet, TypePeering) {
		return r.container
	}
	return r
}

func (c *Cloud) define(r *resource, definition object) {
	before := r.references
	c.unlink(r)
	r.definition, r.references = definition, referencesIn(r, definition)
	c.handOverDisks(r, before, r.references)
	for _, ref := range r.references {
		c.users[ref.target] = append(c.users[ref.target], ref)
	}
	c.touch(r)
}

// edit changes a copy of the definition and stores that.
func (c *Cloud) edit(r *resource, change func(definition object)) {
	definition := deepCopy(r.definition)
	change(definition)
	c.define(r, definition)
}

// remove makes r vanish with all that it takes along.
func (c *Cloud) remove(r *resource) {
	if r.gone() {
		return
	}
	along := slices.Concat(r.children, c.takenAlong(r))
	if other := c.otherHalf(r); other != nil {
		other.disconnected = true
	}
	r.removed = c.now
	delete(c.resources, r.key)
	c.graveyard[r.key] = r
	for _, scope := range r.scopes() {
		in := collection{scope, r.kind}
		c.collections[in] = withoutResource(c.collections[in], r)
	}
	r.leaveContainer()
	c.unlink(r)
	c.handOverDisks(r, r.references, nil)
	c.lingerNIC(r)
	c.touch(r)
	for _, part := range along {
		c.remove(part)
	}
	c.dropReferencesTo(r)
}

func (r *resource) leaveContainer() {
	if r.container != nil && !r.container.gone() {
		r.container.children = withoutResource(r.container.children, r)
	}
}

func withoutResource(resources []*resource, r *resource) []*resource {
	if i, found := positionOf(resources, r.serial); found {
		return slices.Delete(resources, i, i+1)
	}
	return resources
}

func positionOf(resources []*resource, serial uint64) (int, bool) {
	return slices.BinarySearchFunc(resources, serial, func(r *resource, serial uint64) int {
		return cmp.Compare(r.serial, serial)
	})
}

// set changes some of a resource's properties.
func (c *Cloud) set(r *resource, properties object) {
	c.define(r, with(r.definition, object{"properties": with(r.properties(), properties)}))
}
