package inventory

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// ID identifies a resource within its provider. Equal resources have equal IDs.
type ID string

// Verdict says whose a resource is. A greater verdict is closer to the cluster.
type Verdict uint8

// The verdicts.
const (
	Foreign Verdict = iota // someone else's
	Shared                 // used or lived in by the cluster, but not made by it
	Likely                 // the evidence points at the cluster but proves nothing
	Owned                  // proven
)

var verdictNames = []string{"foreign", "shared", "likely", "owned"}

func (v Verdict) String() string { return verdictNames[v] }

// ParseVerdict reverses String. Any other text is Foreign, the verdict that deletes nothing.
func ParseVerdict(name string) Verdict { return Verdict(max(slices.Index(verdictNames, name), 0)) }

// Deletable reports whether a resource with this verdict can ever be deleted.
func (v Verdict) Deletable() bool { return v >= Likely }

// Role is the job that a resource does for the cluster.
type Role string

// The roles.
const (
	RolePlace        Role = "place" // a resource group
	RoleControlPlane Role = "control plane"
	RoleNodes        Role = "nodes"
	RoleNetwork      Role = "network"
	RoleData         Role = "data"
	RoleOther        Role = "other"
)

// Kind is what all resources of one type have in common.
type Kind struct {
	Name       string        // as `kind=` and --skip-kind take it, such as "scale-set"
	Label      string        // as the screens show it, such as "scale set"
	Role       Role          // unless the resource has a more exact one
	Typical    time.Duration // how long the cloud usually takes to delete one
	Machine    bool          // a single computer, which runs pods
	Billed     bool          // costs money for as long as it exists
	Restorable bool          // can be made again from its definition
	Caveat     string        // what a restore cannot bring back
}

// Unread is the kind of a resource that is known only from a reference to it.
var Unread = &Kind{Name: "resource", Label: "resource", Role: RoleOther}

// Tag is a key with an optional value.
type Tag struct{ Key, Value string }

func (t Tag) String() string {
	if t.Value == "" {
		return t.Key
	}
	return t.Key + "=" + t.Value
}

// Fact is a labelled detail for the user, such as a node taint.
type Fact struct{ Label, Value string }

// Association is a reference that can be removed while the resource holding it stays.
type Association struct {
	Slot   string // the property that holds it
	Target ID
}

// Resource is one thing in a cloud. Once it is in a Snapshot, nothing changes it.
type Resource struct {
	ID   ID
	Ref  string // the ID as the cloud spells it
	Kind *Kind
	Name string
	// Incarnation tells this resource from a later one with the same ID.
	Incarnation string
	// Seal sums up the resource's own facts that its verdict rests on, such as the
	// installers' tags or a record's values. Once it changes, the verdict is void.
	Seal string

	Place    string   // resource group, zone or region
	Location string   // region
	Zones    []string // availability zones, or the edge zone
	Tags     []Tag    // sorted by key on Azure, in the cloud's order on Scaleway
	Created  time.Time
	Detached time.Time // when a disk or volume last left a machine, if the cloud says
	Size     string    // such as "3 × Standard_D2s_v3" or an address
	Bytes    int64     // of a disk, volume or snapshot
	Running  bool
	Role     Role
	Pool     string // instance group
	Workload string // the Service or claim, as namespace/name
	Identity string // the principal of a system-assigned identity
	Facts    []Fact
	URL      string          // its page in the cloud's web console
	Raw      json.RawMessage // the API object; for a restorable kind, also its definition

	Parent       ID   // what it lies in
	Uses         []ID // what it refers to
	UsedBy       []ID // what the cloud says refers to it
	Takes        []ID // what the cloud deletes with it
	PartOf       ID   // what it is a part of, for selectors and protection
	Precedes     ID   // it goes just before this one, and only if that goes
	Associations []Association

	// Lane is shared by resources that the cloud changes one at a time.
	Lane string
	// Batch is shared by resources that one request can change together.
	Batch string

	Verdict  Verdict
	Evidence string // one sentence, without a capital or a full stop
	Data     bool
	// Protection says why the resource must stay, whoever owns it.
	Protection string
	// Unknown says which failed listing could hide something that holds it.
	Unknown string
	// Busy says why the cloud would refuse a delete for now.
	Busy string
}

func (r *Resource) String() string { return r.Kind.Label + " " + r.Name }

// Judge gives the resource its verdict.
func (r *Resource) Judge(verdict Verdict, evidence string) {
	r.Verdict, r.Evidence = verdict, evidence
}

// MakePartOf puts the resource with whole: in its instance group and, unless it is data, in its role.
func (r *Resource) MakePartOf(whole *Resource) {
	r.PartOf, r.Pool = whole.ID, whole.Pool
	if !r.Data {
		r.Role = whole.Role
	}
}

// KeepTag returns the protection that a keep tag among tags gives, or "".
func KeepTag(tags []Tag) string {
	for _, tag := range tags {
		key := strings.TrimSpace(tag.Key)
		if strings.EqualFold(key, "unmoor-keep") || strings.EqualFold(key, "DO-NOT-DELETE") {
			return "tagged " + key
		}
	}
	return ""
}

// Stub stands for a resource of which only the ID is known.
func Stub(id ID) *Resource {
	return &Resource{ID: id, Ref: string(id), Kind: Unread, Name: string(id), Role: RoleOther}
}

// StillIs reports whether a choice made about reviewed holds for the resource: it is the
// same incarnation, its verdict is no weaker, and it has not turned into data.
func (r *Resource) StillIs(reviewed *Resource) bool {
	return r.Incarnation == reviewed.Incarnation && r.Verdict >= reviewed.Verdict && (reviewed.Data || !r.Data)
}

// Restorable reports whether the resource can be made again after it is deleted.
func (r *Resource) Restorable() bool { return r.Kind.Restorable && !r.Data && len(r.Raw) > 0 }
