package model

import (
	"encoding/json"
	"strings"
	"time"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// Placement is where a kind is listed.
type Placement uint8

// The places.
const (
	onItsOwn       Placement = iota // by a listing of its own, or only by reference
	InGroup                         // in each of the cluster's groups
	InOwnedGroup                    // in a group that could be deleted, since /resources may lag
	InParent                        // inline, in its parent's body
	UnderParent                     // in a collection below its parent
	InSubscription                  // once for the whole subscription, where a cluster calls for it
)

// Kind is one kind of resource: a row of the table in kinds.go.
type Kind struct {
	inventory.Kind
	Type, APIVersion string
	Listed           Placement
	// references reads the kind's own properties. Without it the kind is opaque, and counts as data.
	references func(*Resource, json.RawMessage) error
	// MayUse names the kinds that stay while this one cannot be listed.
	MayUse []string
	// TiedBy names the kinds that alone tie this one to a cluster, and so stay while listing it fails.
	TiedBy []string
	// Extension says that its ID lies below a scope which it may outlive.
	Extension bool
	// mayHoldData says that it counts as data unless a rule proves otherwise.
	mayHoldData bool
	// Plumbing only carries or steers traffic or places machines: it has no content, address or identity that could be lost.
	Plumbing bool
	// children are the kinds that only a listing below one of this kind shows.
	children []*Kind
	// PathBelow is the name of its collection under a parent, if not that of its type.
	PathBelow string
	// generated names the properties, at any depth, that Azure fills in. Only a restorable kind has any.
	generated []string
}

type option func(*Kind)

func newKind(name, label, armType, apiVersion string, p Placement, role inventory.Role, typical time.Duration, options ...option) *Kind {
	kind := &Kind{Kind: inventory.Kind{Name: name, Label: label, Role: role, Typical: typical}, Type: armType, APIVersion: apiVersion, Listed: p}
	for _, apply := range options {
		apply(kind)
	}
	kind.mayHoldData = kind.mayHoldData || role == inventory.RoleData || kind.IsOpaque()
	return kind
}

func networkKind(name, label, typeName string, p Placement, options ...option) *Kind {
	return newKind(name, label, "Microsoft.Network/"+typeName, networkAPI, p, inventory.RoleNetwork, 2*time.Second, options...)
}

func plumbingKind(name, label, typeName string, p Placement, options ...option) *Kind {
	return networkKind(name, label, typeName, p, append(options, plumbing)...)
}

func storeKind(name, label, armType, apiVersion string, options ...option) *Kind {
	return newKind(name, label, armType, apiVersion, InOwnedGroup, inventory.RoleData, 10*time.Second, append(options, billed)...)
}

func galleryKind(name, label, subtype string, p Placement, typical time.Duration, options ...option) *Kind {
	return newKind(name, label, galleryType+subtype, galleryAPI, p, inventory.RoleOther, typical, append(options, noReferences, dataUnlessProven)...)
}

func monitoringKind(name, label, armType, apiVersion string, options ...option) *Kind {
	return newKind(name, label, armType, apiVersion, InSubscription, inventory.RoleOther, 2*time.Second, append(options, dataUnlessProven, tiedBy(AKS))...)
}

// decodedAs decodes a kind into the SDK's model M and hands that to read.
func decodedAs[M any](read func(*Resource, M)) option {
	return func(kind *Kind) {
		kind.references = func(r *Resource, raw json.RawMessage) error {
			var m M
			err := json.Unmarshal(raw, &m)
			read(r, m)
			return err
		}
	}
}

// decodedBy is for a reader that needs the JSON as it came.
func decodedBy(read func(*Resource, json.RawMessage) error) option {
	return func(kind *Kind) { kind.references = read }
}

func tiedBy(kinds ...string) option    { return func(kind *Kind) { kind.TiedBy = kinds } }
func listedBelowAs(name string) option { return func(kind *Kind) { kind.PathBelow = name } }
func extension(kind *Kind)             { kind.Extension = true }
func dataUnlessProven(kind *Kind)      { kind.mayHoldData = true }
func listsBelow(kinds ...*Kind) option { return func(kind *Kind) { kind.children = kinds } }
func managed(kind *Kind)               { kind.Service, kind.Billed = true, true }
func drainedPool(kind *Kind)           { kind.ViaService, kind.Drains = true, true }
func plumbing(kind *Kind)              { kind.Plumbing = true }
func mayUse(kinds ...string) option    { return func(kind *Kind) { kind.MayUse = kinds } }
func lasting(d time.Duration) option   { return func(kind *Kind) { kind.Typical = d } }
func caveat(text string) option        { return func(kind *Kind) { kind.Caveat = text } }
func outlivesTarget(kind *Kind)        { kind.OutlivesTarget = true }
func namesAddresses(kind *Kind)        { kind.NamesAddresses = true }
func holdsKeys(kind *Kind)             { kind.HoldsKeys = true }
func lossy(kind *Kind)                 { kind.Lossy = true }
func billed(kind *Kind)                { kind.Billed = true }
func machine(kind *Kind)               { kind.Machine, kind.Billed = true, true }
func noReferences(kind *Kind) {
	kind.references = func(*Resource, json.RawMessage) error { return nil }
}

func restorable(generated ...string) option {
	return func(kind *Kind) { kind.Restorable, kind.generated = true, generated }
}

// kindsByType has its keys in lower case.
var kindsByName, kindsByType = indexKinds()

func indexKinds() (byName, byType map[string]*Kind) {
	byName, byType = map[string]*Kind{OtherKind.Name: OtherKind}, map[string]*Kind{}
	for _, kind := range Kinds {
		byName[kind.Name], byType[strings.ToLower(kind.Type)] = kind, kind
	}
	for _, recordType := range []string{"a", "aaaa", "caa", "cname", "ds", "mx", "naptr", "ns", "tlsa", "ptr", "soa", "srv", "txt"} {
		byType[strings.ToLower(zoneType)+"/"+recordType] = privateDNSRecordKind
		byType[strings.ToLower(publicZoneType)+"/"+recordType] = PublicDNSRecordKind
	}
	return byName, byType
}

// KindNamed returns the row of a kind that is in the table.
func KindNamed(name string) *Kind { return kindsByName[name] }

// KindOfType returns the row of an ARM type, or nil.
func KindOfType(armType string) *Kind { return kindsByType[strings.ToLower(armType)] }

// KindOf returns the row for a reference, making one up for a type that has none.
func KindOf[S ~string](ref S) *Kind {
	armType := arm.TypeOf(ref)
	if kind := KindOfType(armType); kind != nil {
		return kind
	}
	return unknownKind(armType)
}

func unknownKind(armType string) *Kind {
	return newKind(strings.ToLower(armType), strings.TrimPrefix(armType, "Microsoft."), armType, "", onItsOwn, inventory.RoleOther, 10*time.Second)
}

// ListedAs returns the kind under which reads of a row are tracked. Rows that KindOf makes up share one.
func (kind *Kind) ListedAs() *inventory.Kind {
	if KindOfType(kind.Type) == kind {
		return &kind.Kind
	}
	return &OtherKind.Kind
}

// IsOpaque reports whether nothing is known of the kind's own properties.
func (kind *Kind) IsOpaque() bool { return kind.references == nil }

// ListedInGroups reports whether a group that could be deleted is asked for this kind by name.
func (kind *Kind) ListedInGroups() bool { return kind.Listed == InGroup || kind.Listed == InOwnedGroup }

// ChildKinds returns the kinds that only a listing below the resource shows, such as a zone's records.
func (r *Resource) ChildKinds() []*Kind {
	if r.ScaleSet().Flexible {
		return nil // its machines are VMs of their group
	}
	return r.AzureKind.children
}
