package scaleway

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/scaleway/scaleway-sdk-go/scw"
	"github.com/scaleway/scaleway-sdk-go/validation"

	"unmoor/inventory"
)

// kind is one row of the table of kinds.
type kind struct {
	inventory.Kind
	places  []string // its zones or regions; nil if it is global
	console string   // its path in the web console

	// holder is the kind that uses this one. Either end may be the one that shows the reference.
	holder *kind

	list func(call) (page, error)
	get  func(call) (*object, error)
	// remove is nil for what is only ever shown.
	remove func(call, []*object) error
	// lingers says that the cloud goes on working after it has accepted a delete.
	lingers bool
	// restore is set if the kind is Restorable.
	restore *restorer
}

var kinds = []*kind{
	server, volume, blockVolume, snapshot, blockSnapshot, serverIP, loadBalancer, lbIP, gateway, gatewayNetwork, gatewayIP,
	privateNetwork, securityGroup, placementGroup, sshKey, dnsZone, dnsRecord, occupant, kapsule,
}

// containers has the kind that another lies in. Only the container says which project it belongs to.
var containers = map[*kind]*kind{gatewayNetwork: gateway, dnsRecord: dnsZone}

const global = "global"

func placeNames[P scw.Zone | scw.Region](places []P) []string {
	return collect(places, func(place P) string { return string(place) })
}

// regionOf takes a zone or a region.
func regionOf(place string) string {
	return strings.TrimSuffix(strings.TrimRight(place, "0123456789"), "-")
}

// listing is all objects of a kind in one place.
type listing struct {
	kind  *kind
	place string // a zone, a region or a DNS zone; empty for the rest
	// network narrows IPAM's listing, whose rows do not name theirs.
	network inventory.ID
}

func (l listing) name() inventory.Listing {
	return inventory.Listing{Kind: &l.kind.Kind, Place: l.place, Key: string(l.network)}
}

// listings returns the kind's listings in one region, or everywhere for "".
func (k *kind) listings(region string) []listing {
	if k.places == nil {
		return []listing{{kind: k}}
	}
	places := filter(k.places, func(place string) bool { return region == "" || regionOf(place) == region })
	return collect(places, func(place string) listing { return listing{kind: k, place: place} })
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
	name := value(r.Kind).Name
	i := slices.IndexFunc(kinds, func(k *kind) bool { return k.Name == name })
	if i < 0 || kinds[i] == occupant {
		return listing{}, inventory.Usage(fmt.Sprintf("unmoor handles no Scaleway resources of the kind %q", name), "")
	}
	k := kinds[i]
	placed := slices.Contains(k.listings(""), listing{kind: k, place: r.Place})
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

// one reads the reply to a GET, which is nil after an error.
func one[T any](reply *T, read func(*T) *object) *object {
	if reply == nil {
		return nil
	}
	return read(reply)
}
