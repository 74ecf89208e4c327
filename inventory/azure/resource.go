package azure

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// presence is how much is known of an resource. A greater one overrides a lesser.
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

	etag, state string
	managedBy   string
	sku         string
	// remote is the network at the other end of a peering or a DNS link, or a snapshot's disk.
	remote inventory.ID
	// principal is whom a role assignment is for, or a user-assigned identity's own.
	principal string
	disks     []attachment
	capacity  int
	flexible  bool
	// byController marks a load balancer that is shaped like those which Kubernetes makes.
	byController bool
	// backendAddresses are a load balancer's members that are given only by IP.
	backendAddresses []backendAddress
	idle             bool // a zone without links, or a disk whose machine is deallocated
}

// envelope is what every ARM resource has. Providers disagree on the shapes, so a mismatch is ignored.
type envelope struct {
	ID, Name, Location, Etag, ManagedBy string
	CreatedTime                         string
	Tags                                map[string]string
	Zones                               []string
	ExtendedLocation, SKU               struct{ Name string }
	SystemData                          struct{ CreatedAt string }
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
	it := newResource(rowOf(e.ID), e)
	if fromCache {
		it.presence = cached
		return it, nil
	}
	return it, it.readProperties(raw)
}

func readEnvelope(raw json.RawMessage) (e envelope, err error) {
	err = json.Unmarshal(raw, &e)
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mismatch || e.ID == "" {
		return e, &inventory.Error{Message: "Azure returned a resource without an ID"}
	}
	return e, nil
}

func newResource(r *row, e envelope) *resource {
	p := e.Properties
	created := cmp.Or(p.TimeCreated, p.CreationTime, p.CreationDate, p.CreatedAt, p.CreatedOn, e.SystemData.CreatedAt)
	it := &resource{row: r, presence: present, etag: e.Etag, state: p.ProvisioningState, managedBy: e.ManagedBy, sku: e.SKU.Name}
	it.Resource = inventory.Resource{
		ID: arm.ID(e.ID), Ref: e.ID, Kind: &r.Kind, Name: cmp.Or(e.Name, arm.NameOf(e.ID)),
		Incarnation: cmp.Or(p.ResourceGUID, p.UniqueID, p.VMID, created),
		Place:       arm.NameOf(arm.GroupOf(e.ID)), Location: e.Location,
	}
	it.Zones, it.Parent = e.Zones, arm.ParentOf(it.ID)
	it.Role, it.Data = r.Role, r.Role == inventory.RoleData || r.references == nil
	it.Created, _ = time.Parse(time.RFC3339, cmp.Or(created, e.CreatedTime))
	if e.ExtendedLocation.Name != "" {
		it.Zones = []string{"edge zone " + e.ExtendedLocation.Name}
	}
	for key, value := range e.Tags {
		it.Tags = append(it.Tags, inventory.Tag{Key: key, Value: value})
	}
	slices.SortFunc(it.Tags, func(a, b inventory.Tag) int { return cmp.Compare(a.Key, b.Key) })
	for _, tag := range it.Tags {
		if isOwnershipTag(tag.Key) {
			it.addToFingerprint(strings.ToLower(tag.Key) + "=" + tag.Value)
		}
	}
	for _, connection := range p.PrivateEndpointConnections {
		it.usedBy(&connection.Properties.PrivateEndpoint.ID)
	}
	return it
}

func (it *resource) readProperties(raw json.RawMessage) error {
	if it.row.references == nil {
		return nil // and no Raw either: an unknown type's properties may hold keys
	}
	it.Raw = raw
	if err := it.row.references(it, raw); err != nil {
		return &inventory.Error{Message: fmt.Sprintf("%s cannot be decoded: %v", it, err)}
	}
	return nil
}

// absent is the finding that nothing has this ID.
func absent(ref string) *resource {
	it := newResource(rowOf(ref), envelope{ID: ref})
	it.presence = confirmedAbsent
	return it
}

func (it *resource) withInline() []*resource { return append([]*resource{it}, it.inline...) }

func (it *resource) is(kinds ...string) bool { return slices.Contains(kinds, it.Kind.Name) }

// provisioning reports whether Azure is still creating or updating it.
func (it *resource) provisioning() bool { return it.state == "Creating" || it.state == "Updating" }

// tag returns a tag's value. Keys ignore case, values do not.
func (it *resource) tag(key string) string {
	value, _ := it.lookupTag(key)
	return value
}

func (it *resource) lookupTag(key string) (value string, ok bool) {
	for _, tag := range it.Tags {
		if strings.EqualFold(tag.Key, key) {
			return tag.Value, true
		}
	}
	return "", false
}

func (it *resource) addToFingerprint(fact string) { it.Fingerprint += fact + ";" }

// uses notes a reference to a resource or to something inside one, such as a backend pool.
func (it *resource) uses(ref *string) { it.Uses = appendID(it.Uses, referent(ref)) }

// usedBy notes a back-reference. One from a scale set instance's NIC counts for the scale set.
func (it *resource) usedBy(ref *string) { it.UsedBy = appendID(it.UsedBy, referent(ref)) }

// takesAlong notes a reference to something that Azure deletes with the resource.
func (it *resource) takesAlong(ref *string) {
	it.uses(ref)
	it.Cascades = appendID(it.Cascades, referent(ref))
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
