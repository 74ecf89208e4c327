package scaleway

import (
	"cmp"
	"encoding/json"
	"net/netip"
	"slices"
	"strings"
	"time"

	"unmoor/inventory"
)

// object is a resource with the facts that linking and judging need. Listings are shared
// between goroutines, so whoever wants to change one takes a copy.
type object struct {
	inventory.Resource
	kind    *kind
	source  any // the SDK's value, from which Raw is made on demand
	project string
	tags    []string
	owners  []owner // whose marks it carries

	// addresses are the public ones that it answers on, or the one that it is.
	addresses []netip.Addr
	// users are the resources of its kind's holder that it names as using it. They may be gone by now.
	users []inventory.ID
	// ports are the IDs under which IPAM may show it: NICs, leases, a load balancer's instances.
	ports    []inventory.ID
	networks []inventory.ID

	stopped bool // of a server, as are root and local
	root    inventory.ID
	// local has every attached volume, and says whether it is the Instance API's rather than Block's.
	local map[inventory.ID]bool

	scratch bool // of a volume that exists only as long as its server

	origin inventory.ID // the volume that a snapshot was taken of
	pool   []netip.Addr // a load balancer's backends
	// strays counts the addresses in pool at which nothing is known to answer.
	strays int

	lease  *lease
	record *dnsDefinition
}

func newObject(source any, id, name, project string, tags []string, created *time.Time) *object {
	o := &object{source: source, project: strings.ToLower(project), tags: tags}
	// Scaleway never gives an ID out twice, so the ID is its own incarnation.
	o.ID, o.Ref, o.Incarnation = idOf(id), id, string(idOf(id))
	o.Name, o.Created = cmp.Or(name, id), value(created)
	for _, tag := range tags {
		key, tagValue, _ := strings.Cut(tag, "=")
		o.Tags = append(o.Tags, inventory.Tag{Key: key, Value: tagValue})
	}
	return o
}

func idOf(id string) inventory.ID { return inventory.ID(strings.ToLower(id)) }

// idsOf leaves out the references that are not set.
func idsOf(ids ...string) []inventory.ID {
	return collect(filter(ids, func(id string) bool { return id != "" }), idOf)
}

// addressOf returns the zero address for text that is none.
func addressOf(text string) netip.Addr {
	address, _ := netip.ParseAddr(text)
	return address.Unmap()
}

// addressesOf leaves out whatever is not an address.
func addressesOf(texts ...string) (addresses []netip.Addr) {
	for _, text := range texts {
		if address := addressOf(text); address.IsValid() && !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// settle fills in what follows from the listing that the object came from, and from its tags.
func (o *object) settle(from listing) {
	o.kind, o.Kind, o.Role, o.Data = from.kind, &from.kind.Kind, from.kind.Role, from.kind.Role == inventory.RoleData
	o.Place, o.Location = from.place, global
	if from.kind.places != nil {
		o.Location = regionOf(from.place)
		if o.Location != from.place {
			o.Zones = []string{from.place}
		}
	}
	o.URL = "https://console.scaleway.com/" + strings.NewReplacer("{place}", o.Place, "{id}", string(o.ID)).Replace(from.kind.console)
	o.Protection = cmp.Or(o.Protection, inventory.KeepTag(o.Tags), kapsuleProtection(o))
	if from.kind.remove != nil {
		o.owners = slices.Concat(kopsOwners(o), capsOwners(o))
	}
	marks := filter(o.tags, func(tag string) bool { return isKOpsMark(tag) || isCAPSMark(tag) || tag == controllerTag })
	slices.Sort(marks)
	o.Fingerprint = cmp.Or(o.Fingerprint, strings.Join(marks, " "))
}

// clone returns a copy whose references can be added to.
func (o *object) clone() *object {
	c := *o
	c.Uses, c.UsedBy, c.Cascades, c.Facts = slices.Clip(o.Uses), slices.Clip(o.UsedBy), slices.Clip(o.Cascades), slices.Clip(o.Facts)
	return &c
}

// export returns a copy for the caller to keep. Only these get Raw: most objects are strangers that nobody looks at.
func (o *object) export() *object {
	c := o.clone()
	c.Raw, _ = json.Marshal(o.source) // it was decoded from JSON
	return c
}

func (o *object) hasTag(tag string) bool { return slices.Contains(o.tags, tag) }

// tagValues returns what follows prefix in the tags that begin with it.
func (o *object) tagValues(prefix string) (values []string) {
	for _, tag := range o.tags {
		if rest, ok := strings.CutPrefix(tag, prefix); ok && rest != "" && !slices.Contains(values, rest) {
			values = append(values, rest)
		}
	}
	return values
}

func (o *object) tagValue(prefix string) string { return cmp.Or(o.tagValues(prefix)...) }

// setStatus shows a status, and makes the object busy if it is one of those that pass.
func setStatus[S ~string](o *object, status S, passing ...S) {
	o.AddFact("Status", string(status))
	if slices.Contains(passing, status) {
		o.Busy = "it is " + strings.ReplaceAll(string(status), "_", " ")
	}
}
