package model

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"unmoor/internal/optional"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// envelope is what every ARM resource has. Providers disagree on the shapes, so a mismatch is ignored.
type envelope struct {
	ID, Name, Location, Etag, ManagedBy string
	CreatedTime                         string
	Tags                                map[string]string
	Zones                               []string
	ExtendedLocation, SKU               struct{ Name string }
	Identity                            Identities
	SystemData                          struct{ CreatedAt, CreatedBy string }
	Properties                          struct {
		ProvisioningState, ResourceGUID, UniqueID, VMID               string
		TimeCreated, CreationTime, CreationDate, CreatedAt, CreatedOn string
		NumberOfRecordSets                                            int
		PrivateEndpointConnections                                    []struct {
			Properties struct{ PrivateEndpoint struct{ ID string } }
		}
	}
}

// Decode reads one resource, with the children in its body, from the answer to a request that was sent at that time.
func Decode(raw json.RawMessage, from Source, sent time.Time) (*Resource, error) {
	e, err := readEnvelope(raw)
	if err != nil {
		return nil, err
	}
	r := newResource(KindOf(e.ID), e)
	r.readManager()
	if from != FromResourceIndex {
		r.readIdentities(e.Identity)
		err = r.readProperties(raw)
	}
	for _, shown := range r.WithInline() {
		shown.Seen.Source, shown.Seen.At = from, sent
	}
	return r, err
}

// Peek returns the etag and the provisioning state in a body, as far as it has them.
func Peek(raw json.RawMessage) (etag, state string) {
	e, _ := readEnvelope(raw)
	return e.Etag, e.Properties.ProvisioningState
}

func readEnvelope(raw json.RawMessage) (e envelope, err error) {
	err = json.Unmarshal(raw, &e)
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mismatch || e.ID == "" {
		return e, &inventory.Error{Message: "Azure returned a resource without an ID"}
	}
	return e, nil
}

func newResource(kind *Kind, e envelope) *Resource {
	p := e.Properties
	created := cmp.Or(p.TimeCreated, p.CreationTime, p.CreationDate, p.CreatedAt, p.CreatedOn, e.SystemData.CreatedAt)
	r := &Resource{AzureKind: kind, etag: e.Etag, State: p.ProvisioningState, ManagedBy: e.ManagedBy, sku: e.SKU.Name}
	r.Resource = inventory.Resource{
		ID: arm.ID(e.ID), Ref: e.ID, Kind: &kind.Kind, Name: cmp.Or(e.Name, arm.NameOf(e.ID)),
		Incarnation: cmp.Or(p.ResourceGUID, p.UniqueID, p.VMID, created),
		Place:       arm.NameOf(arm.GroupOf(e.ID)), Location: e.Location,
	}
	r.Zones, r.Parent = e.Zones, arm.ParentOf(r.ID)
	r.Creator, r.Deleting, r.Failed = e.SystemData.CreatedBy, r.State == StateDeleting, r.State == StateFailed
	r.Starting = r.State == "Creating"
	r.Role, r.Data = kind.Role, kind.mayHoldData
	r.Created, _ = time.Parse(time.RFC3339, cmp.Or(created, e.CreatedTime))
	if e.ExtendedLocation.Name != "" {
		r.Zones = []string{"edge zone " + e.ExtendedLocation.Name}
	}
	if r.Is(PublicZone) {
		r.properties = recordSets(p.NumberOfRecordSets)
	}
	r.readTags(e.Tags)
	for _, connection := range p.PrivateEndpointConnections {
		r.usedBy(&connection.Properties.PrivateEndpoint.ID)
	}
	return r
}

func (r *Resource) addInline(kind *Kind, raw json.RawMessage) error {
	e, err := readEnvelope(raw)
	if err != nil {
		return err
	}
	child := newResource(kind, e)
	child.Location, child.Incarnation = r.Location, cmp.Or(child.Incarnation, r.Incarnation)
	r.Inline = append(r.Inline, child)
	return child.readProperties(raw)
}

func (r *Resource) readTags(tags map[string]string) {
	for key, value := range tags {
		r.Tags = append(r.Tags, inventory.Tag{Key: key, Value: value})
	}
	slices.SortFunc(r.Tags, func(a, b inventory.Tag) int { return cmp.Compare(a.Key, b.Key) })
}

// identifyByEtag is the last resort for an incarnation, since every edit changes it.
func (r *Resource) identifyByEtag() {
	r.Incarnation, r.EditsReincarnate = cmp.Or(r.Incarnation, r.etag), r.Incarnation == ""
}

// identifyBy gives an incarnation to a resource for which Azure has none. One made again with the same content serves the same end.
func (r *Resource) identifyBy(content string) {
	r.Incarnation, r.EditsReincarnate = cmp.Or(r.Incarnation, digest(content)), r.Incarnation == ""
}

func digest(content string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(content))) }

func (r *Resource) readProperties(raw json.RawMessage) error {
	if r.AzureKind.IsOpaque() {
		return nil // and no Raw either: an unknown type's properties may hold keys
	}
	r.Raw = raw
	if err := r.AzureKind.references(r, raw); err != nil {
		return &inventory.Error{Message: fmt.Sprintf("%s cannot be decoded: %v", r, err)}
	}
	return nil
}

func values(pointers []*string) []string {
	var all []string
	for _, p := range pointers {
		all = append(all, optional.Value(p))
	}
	return all
}
