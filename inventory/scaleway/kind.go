package scaleway

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/scaleway/scaleway-sdk-go/scw"
	"github.com/scaleway/scaleway-sdk-go/validation"

	"unmoor/internal/lists"
	"unmoor/internal/optional"
	"unmoor/inventory"
)

// kind is one row of the table of kinds.
type kind struct {
	inventory.Kind
	places []string // its zones or regions; nil if it is global
	// unannounced are further zones, which the SDK does not name but where the product may be offered.
	unannounced []string
	console     string // its path in the web console

	// holder is the kind that uses this one. Either end may be the one that shows the reference.
	holder *kind

	// nested is listed only under another resource, and detail only describes that one.
	nested, detail bool
	// anyProject is listed for the whole organisation.
	anyProject bool
	// optional is of a product that many keys have no permission for, and that only some clusters need.
	optional bool

	list func(call) (page, error)
	get  func(call) (*resource, error)
	// remove is nil for what is only ever shown.
	remove func(call, []*resource) error
	// setTags replaces all tags of a resource, as just read. It is nil for a kind that takes none.
	setTags func(c call, now *resource, tags *[]string) error
	// asyncDelete says that the cloud goes on working after it has accepted a delete.
	asyncDelete bool
	// restore is set if the kind is Restorable.
	restore *restorer
}

var kinds = []*kind{
	server, volume, blockVolume, fileSystem, snapshot, blockSnapshot, serverIP, loadBalancer, lbIP, gateway, gatewayNetwork, gatewayIP,
	privateNetwork, securityGroup, placementGroup, sshKey, dnsZone, dnsRecord, occupant, privateIP, managedCluster, nodePool,
}

// containers has the kind that another lies in. Only the container says which project it belongs to.
var containers = map[*kind]*kind{gatewayNetwork: gateway, dnsRecord: dnsZone, nodePool: managedCluster}

// kindNamed returns nil for a name that is not in the table.
func kindNamed(name string) *kind {
	return cmp.Or(lists.Filter(kinds, func(k *kind) bool { return k.Name == name })...)
}

const global = "global"

func placeNames[P scw.Zone | scw.Region](places []P) []string {
	return lists.Map(places, func(place P) string { return string(place) })
}

// regionOf takes a zone or a region.
func regionOf(place string) string {
	return strings.TrimSuffix(strings.TrimRight(place, "0123456789"), "-")
}

// listing is all resources of a kind in one place.
type listing struct {
	kind  *kind
	place string // a zone, a region or a DNS zone; empty for the rest
	// parent is the resource that a nested listing is under.
	parent inventory.ID
}

func (l listing) name() inventory.Listing {
	return inventory.Listing{Kind: &l.kind.Kind, Place: l.place, Key: string(l.parent)}
}

// listings returns the kind's listings in one region, or everywhere for "".
func (k *kind) listings(region string) []listing {
	if k.places == nil {
		return []listing{{kind: k}}
	}
	places := lists.Filter(k.places, func(place string) bool { return region == "" || regionOf(place) == region })
	return lists.Map(places, func(place string) listing { return listing{kind: k, place: place} })
}

// allListings adds the unannounced zones to the kind's listings.
func (k *kind) allListings() []listing {
	return append(k.listings(""), lists.Map(k.unannounced, func(zone string) listing { return listing{kind: k, place: zone} })...)
}

// call holds the arguments of one SDK call, in the types that the SDK wants.
type call struct {
	*client
	ctx     scw.RequestOption
	project *string
	place   string
	zone    scw.Zone
	region  scw.Region
	id      string
	page    *int32
	size    *uint32
}

var dnsName = regexp.MustCompile(`^[\w-]+(\.[\w-]+)+$`)

// listingOf checks what goes into a request's path, since a resource may come from a file.
func listingOf(r *inventory.Resource) (listing, error) {
	name := optional.Value(r.Kind).Name
	k := kindNamed(name)
	if k == nil || k == occupant {
		return listing{}, inventory.Usage(fmt.Sprintf("unmoor handles no Scaleway resources of the kind %q", name), "")
	}
	placed := slices.Contains(k.allListings(), listing{kind: k, place: r.Place})
	if k == dnsRecord {
		placed = dnsName.MatchString(r.Place)
	}
	switch {
	case !placed:
		return listing{}, inventory.Usage(fmt.Sprintf("%s cannot be in %q", r, r.Place), "")
	case k != dnsZone && !validation.IsUUID(string(r.ID)):
		return listing{}, inventory.Usage(fmt.Sprintf("%q is not the ID of a %s", r.ID, k.Label), "")
	}
	return listing{kind: k, place: r.Place}, nil
}

// readOne reads the reply to a GET, which is nil after an error.
func readOne[T any](reply *T, read func(*T) *resource) *resource {
	if reply == nil {
		return nil
	}
	return read(reply)
}
