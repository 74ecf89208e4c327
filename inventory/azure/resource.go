package azure

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// presence is how much is known of a resource. A greater one overrides a lesser.
type presence uint8

const (
	// cached comes from /resources, which lags both ways and has no properties.
	cached presence = iota
	present
	confirmedAbsent
)

// The provisioning states that matter.
const (
	stateSucceeded = "Succeeded"
	stateFailed    = "Failed"
	stateDeleting  = "Deleting"
)

// resource is a resource with what the ownership rules need to know of it.
type resource struct {
	inventory.Resource
	row      *row
	presence presence
	inline   []*resource // the children that came in its body
	// marks are those that count. A managed cluster's and its node group's others are outranked.
	marks, outranked []mark
	// lagging comes from a provider's list for the whole subscription, which can be a quarter of an hour behind.
	lagging bool
	// inCache says that /resources shows it, and dateAsked that /resources was asked when it was made.
	inCache, dateAsked bool

	etag, state string
	managedBy   string
	sku         string
	// remote is the network at the other end of a peering or a DNS link, a snapshot's disk, or an address's prefix.
	remote inventory.ID
	// cluster is set for a managed cluster that has been read, and manager for a node group.
	cluster     *managedCluster
	manager     inventory.ID
	inNodeGroup bool
	// scopes are what an alert or a monitoring association is about, and watches is the cluster that a rule group names.
	scopes  []inventory.ID
	watches string
	// grantee is the principal that a role assignment is for, and issuer whom a federated credential trusts.
	grantee, issuer string
	// hostName is a public address's, in lower case, and frontends are a load balancer's private addresses.
	hostName  string
	frontends []frontend
	disks     []attachment
	capacity  int
	flexible  bool
	// computerName is an instance's, or the prefix of those in a scale set, in lower case.
	computerName string
	// byController marks a load balancer that is shaped like those which Kubernetes makes.
	byController bool
	// backendAddresses are a load balancer's members that are given only by IP. No machine was found for unknownBackends.
	backendAddresses, unknownBackends []backendAddress
	idle                              bool // a zone without links, or a disk whose machine is deallocated
}

// envelope is what every ARM resource has. Providers disagree on the shapes, so a mismatch is ignored.
type envelope struct {
	ID, Name, Location, Etag, ManagedBy string
	CreatedTime                         string
	Tags                                map[string]string
	Zones                               []string
	ExtendedLocation, SKU               struct{ Name string }
	SystemData                          struct{ CreatedAt, CreatedBy string }
	Properties                          struct {
		ProvisioningState, ResourceGUID, UniqueID, VMID               string
		TimeCreated, CreationTime, CreationDate, CreatedAt, CreatedOn string
		PrivateEndpointConnections                                    []struct {
			Properties struct{ PrivateEndpoint struct{ ID string } }
		}
	}
}

func decode(raw json.RawMessage, fromCache bool) (*resource, error) {
	e, err := readEnvelope(raw)
	if err != nil {
		return nil, err
	}
	r := newResource(rowOf(e.ID), e)
	r.readManager()
	r.readMarks()
	if fromCache {
		r.presence, r.inCache = cached, true
		return r, nil
	}
	return r, r.readProperties(raw)
}

func readEnvelope(raw json.RawMessage) (e envelope, err error) {
	err = json.Unmarshal(raw, &e)
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mismatch || e.ID == "" {
		return e, &inventory.Error{Message: "Azure returned a resource without an ID"}
	}
	return e, nil
}

func newResource(kind *row, e envelope) *resource {
	p := e.Properties
	created := cmp.Or(p.TimeCreated, p.CreationTime, p.CreationDate, p.CreatedAt, p.CreatedOn, e.SystemData.CreatedAt)
	r := &resource{row: kind, presence: present, etag: e.Etag, state: p.ProvisioningState, managedBy: e.ManagedBy, sku: e.SKU.Name}
	r.Resource = inventory.Resource{
		ID: arm.ID(e.ID), Ref: e.ID, Kind: &kind.Kind, Name: cmp.Or(e.Name, arm.NameOf(e.ID)),
		Incarnation: cmp.Or(p.ResourceGUID, p.UniqueID, p.VMID, created),
		Place:       arm.NameOf(arm.GroupOf(e.ID)), Location: e.Location,
	}
	r.Zones, r.Parent = e.Zones, arm.ParentOf(r.ID)
	r.Creator, r.Deleting, r.Failed = e.SystemData.CreatedBy, r.state == stateDeleting, r.state == stateFailed
	r.Role, r.Data = kind.Role, kind.Role == inventory.RoleData || kind.references == nil || kind.data
	r.Created, _ = time.Parse(time.RFC3339, cmp.Or(created, e.CreatedTime))
	if e.ExtendedLocation.Name != "" {
		r.Zones = []string{"edge zone " + e.ExtendedLocation.Name}
	}
	r.readTags(e.Tags)
	for _, connection := range p.PrivateEndpointConnections {
		r.usedBy(&connection.Properties.PrivateEndpoint.ID)
	}
	return r
}

func (r *resource) readTags(tags map[string]string) {
	for key, value := range tags {
		r.Tags = append(r.Tags, inventory.Tag{Key: key, Value: value})
	}
	slices.SortFunc(r.Tags, func(a, b inventory.Tag) int { return cmp.Compare(a.Key, b.Key) })
}

// identifyBy gives an incarnation to a resource for which Azure has none. One made again with the same content serves the same end.
func (r *resource) identifyBy(content string) {
	r.Incarnation = cmp.Or(r.Incarnation, fmt.Sprintf("%.8x", sha256.Sum256([]byte(content))))
}

func (r *resource) readProperties(raw json.RawMessage) error {
	if r.row.references == nil {
		return nil // and no Raw either: an unknown type's properties may hold keys
	}
	r.Raw = raw
	if err := r.row.references(r, raw); err != nil {
		return &inventory.Error{Message: fmt.Sprintf("%s cannot be decoded: %v", r, err)}
	}
	return nil
}

// absent is the finding that nothing has this ID.
func absent(ref string) *resource {
	r := newResource(rowOf(ref), envelope{ID: ref})
	r.presence = confirmedAbsent
	return r
}

// plain is nil for nil.
func (r *resource) plain() *inventory.Resource {
	if r == nil {
		return nil
	}
	return &r.Resource
}

func (r *resource) withInline() []*resource { return append([]*resource{r}, r.inline...) }

func (r *resource) is(kinds ...string) bool { return slices.Contains(kinds, r.Kind.Name) }

// provisioning reports whether Azure is still creating or updating the resource.
func (r *resource) provisioning() bool { return r.state == "Creating" || r.state == "Updating" }

// tag returns a tag's value. Keys ignore case, values do not.
func (r *resource) tag(key string) string {
	value, _ := r.lookupTag(key)
	return value
}

func (r *resource) lookupTag(key string) (value string, ok bool) {
	for _, tag := range r.Tags {
		if strings.EqualFold(tag.Key, key) {
			return tag.Value, true
		}
	}
	return "", false
}

func (r *resource) addToFingerprint(fact string) { r.Fingerprint += fact + ";" }

// uses notes a reference to a resource or to something inside one, such as a backend pool.
func (r *resource) uses(ref *string) { r.Uses = appendID(r.Uses, referent(ref)) }

// usedBy notes a back-reference. One from a scale set instance's NIC counts for the scale set.
func (r *resource) usedBy(ref *string) { r.UsedBy = appendID(r.UsedBy, referent(ref)) }

// takesAlong notes a reference to something that Azure deletes with the resource.
func (r *resource) takesAlong(ref *string) {
	r.uses(ref)
	r.Cascades = appendID(r.Cascades, referent(ref))
}

func referent(ref *string) inventory.ID {
	id := arm.ID(val(ref))
	if subnet := arm.Prefix(id, arm.TopLevelSegments+2); strings.HasSuffix(arm.TypeOf(subnet), "/virtualnetworks/subnets") {
		return subnet
	}
	return arm.TopLevel(id)
}

// appendID skips a repeat of the last ID, which is how a scale set's instances arrive.
func appendID(ids []inventory.ID, id inventory.ID) []inventory.ID {
	if id == "" || len(ids) > 0 && ids[len(ids)-1] == id {
		return ids
	}
	return append(ids, id)
}
