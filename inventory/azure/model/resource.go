// Package model says what Azure's resources are: the table of kinds, the decoding of each kind's
// references and properties, and the linked Graph. It reads nothing, and knows no installer.
//
// A kind is a row in kinds.go and one function that decodes it. Decode turns a reply into a Resource,
// with the Observation that says how far to trust it. NewGraph merges and links many of those.
package model

import (
	"slices"
	"strings"

	"unmoor/internal/optional"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// The provisioning states that matter.
const (
	StateSucceeded = "Succeeded"
	StateFailed    = "Failed"
	StateDeleting  = "Deleting"
)

// Resource is an Azure resource as one answer shows it. What only some kinds have is behind the methods in properties.go.
type Resource struct {
	inventory.Resource
	AzureKind *Kind
	Seen      Observation
	Inline    []*Resource // the children that came in its body
	// State is its provisioning state.
	State string
	// ManagedBy is the resource that Azure says runs it, as Azure spells that.
	ManagedBy string
	etag, sku string
	// properties is a value of its kind's own type, or nil.
	properties any
}

// Absent stands for the answer that nothing has this ID.
func Absent(ref string) *Resource {
	r := newResource(KindOf(ref), envelope{ID: ref})
	r.Seen = Observation{Source: FromGet, Absent: true}
	return r
}

// Lead stands for a hit of Resource Graph until its own provider has answered for it. If that never does, the lead holds what it lies in and uses.
func Lead(ref string, uses ...inventory.ID) *Resource {
	r := newResource(KindOf(ref), envelope{ID: ref})
	r.Seen, r.Uses = Observation{Source: fromResourceGraph}, uses
	return r
}

// Common returns the part of a resource that all clouds have. It is nil for nil.
func (r *Resource) Common() *inventory.Resource {
	if r == nil {
		return nil
	}
	return &r.Resource
}

// WithInline returns the resource, and then the children that came in its body.
func (r *Resource) WithInline() []*Resource { return append([]*Resource{r}, r.Inline...) }

// Is reports whether the resource is of one of these kinds.
func (r *Resource) Is(kinds ...string) bool { return slices.Contains(kinds, r.Kind.Name) }

// Provisioning reports whether Azure is still creating or updating the resource.
func (r *Resource) Provisioning() bool { return r.State == "Creating" || r.State == "Updating" }

// Tag returns a tag's value. Keys ignore case, values do not.
func (r *Resource) Tag(key string) string {
	value, _ := r.LookupTag(key)
	return value
}

// LookupTag is Tag, and also reports whether the resource has the key.
func (r *Resource) LookupTag(key string) (value string, ok bool) {
	for _, tag := range r.Tags {
		if strings.EqualFold(tag.Key, key) {
			return tag.Value, true
		}
	}
	return "", false
}

func (r *Resource) addToFingerprint(fact string) { r.Fingerprint += fact + ";" }

// NoteMarks adds to a decoded resource's fingerprint the tags that a verdict can rest on.
// Stored fingerprints have them after a node group's cluster, and before any property.
func (r *Resource) NoteMarks(tags []inventory.Tag) {
	var marks strings.Builder
	for _, tag := range tags {
		marks.WriteString(strings.ToLower(tag.Key) + "=" + tag.Value + ";")
	}
	if r.Is(Group) {
		r.Fingerprint += marks.String()
		return
	}
	identifiedByFingerprint := r.Is(RuleGroup, Alert) && r.Incarnation == r.alertDigest()
	r.Fingerprint = marks.String() + r.Fingerprint
	if identifiedByFingerprint {
		r.Incarnation = r.alertDigest()
	}
}

// uses notes a reference to a resource or to something inside one, such as a backend pool.
func (r *Resource) uses(ref *string) { r.Uses = appendID(r.Uses, referent(ref)) }

// usedBy notes a back-reference. One from a scale set instance's NIC counts for the scale set.
func (r *Resource) usedBy(ref *string) { r.UsedBy = appendID(r.UsedBy, referent(ref)) }

// cascadesTo notes a reference to something that Azure deletes with the resource.
func (r *Resource) cascadesTo(ref *string) {
	r.uses(ref)
	r.Cascades = appendID(r.Cascades, referent(ref))
}

func referent(ref *string) inventory.ID {
	id := arm.ID(optional.Value(ref))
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
