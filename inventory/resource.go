package inventory

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"
)

// ID identifies a resource within its provider. Equal resources have equal IDs.
type ID string

// Resource is one thing in a cloud. Once it is in a Snapshot, nothing changes it.
type Resource struct {
	ID   ID
	Ref  string // the ID as the cloud spells it
	Kind *Kind
	Name string
	// Incarnation tells this resource from a later one with the same ID.
	Incarnation string
	// EditsReincarnate says that the cloud offers only a version for Incarnation, so that an edit looks like a successor.
	EditsReincarnate bool
	// Fingerprint sums up the resource's own facts that its verdict rests on, such as the
	// installers' tags or a DNS record's values. Once it changes, the verdict is void.
	Fingerprint string

	// Account is where it lies, if that is not the account of the Cloud that read it.
	Account  Account
	Place    string // resource group, zone or region
	Location string // region
	Tags     []Tag  // sorted by key on Azure, in the cloud's order on Scaleway
	Created  time.Time
	Raw      json.RawMessage // the API object; for a restorable kind, also its definition

	Links
	Ownership
	Details

	Protection *Protection
	Obstacle   *Obstacle
	GuardPlan  GuardPlan
}

// Links tie a resource to others.
type Links struct {
	Parent       ID   // what it lies in
	Uses         []ID // what it refers to
	UsedBy       []ID // what the cloud says refers to it
	Cascades     []ID // what the cloud deletes with it
	Associations []Association
	// Within is the group of a resource that has no Parent since it holds nothing around it, as with a role assignment.
	Within ID
	// StaysWith is what the resource serves, as a DNS record serves its target. If one of
	// those is held or the user keeps it, the resource is held too. It goes after them, unless it blocks them.
	StaysWith []ID
	// SerialKey is shared by resources that the cloud changes one at a time.
	SerialKey string
	// BatchKey is shared by resources that one request can change together.
	BatchKey string
	// RunBy is the living managed cluster that alone may change the resource. The resource goes with
	// that cluster, or with something of a kind that is ViaService, and never gets a request of its own.
	RunBy ID
	// NodeOf is the pool, or else the managed cluster, that adds and removes this machine at will.
	// A node's system disk, NICs and addresses have it too.
	NodeOf ID
	// Separable says that RunBy does without the resource, which can so go by itself, as a detached volume can.
	Separable bool
	// Essential marks the resources of which RunBy needs at least one for as long as it stays.
	Essential bool
}

// Container is what the resource lies in, whether or not it holds that.
func (l *Links) Container() ID { return cmp.Or(l.Parent, l.Within) }

// Association is a reference that can be removed while the resource holding it stays.
type Association struct {
	Slot   string // the property that holds it
	Target ID
}

// Details describe a resource.
type Details struct {
	Zones     []string // availability zones, or the edge zone
	Size      string   // as the cloud sells it, such as "3 × D2s_v3"
	Bytes     int64    // of a disk, volume or snapshot
	Addresses []string // IP addresses or ranges
	DNS       *DNSRecord
	Detached  time.Time // when a disk or volume last left a machine, if the cloud says
	Workload  string    // the Service or claim, as namespace/name
	Principal string    // of a system-assigned identity
	Creator   string    // who made it, if the cloud says
	// Scratch is a volume that cannot be copied. EncryptedWith is what gives a volume its key, unless the cloud does.
	Scratch       bool
	EncryptedWith ID
	// SavedAs is the backup of a volume in a run's record, and BackupLabel what a backup says of itself.
	SavedAs     ID
	BackupLabel *BackupLabel

	Status
	Charges []Charge
	// SideEffects say what else a delete changes, outside the cluster's resources.
	SideEffects []string
	Facts       []Fact
	URL         string // its page in the cloud's web console
}

// Status is what a resource is doing.
type Status struct {
	Running          bool
	Deleting, Failed bool
	// Starting says that the resource is still being created or, for a machine, powered on.
	Starting bool
	// TooNew says that Created is missing only because the cloud has not caught up with the resource.
	TooNew bool
	// LeftBehind says that the managed cluster which should have taken the resource along is gone, so it needs a request of its own.
	LeftBehind bool
	// UnlistedMachines counts the machines in the resource that were not read one by one.
	UnlistedMachines int
	// Busy says that the cloud would refuse a delete for now. BusyReason is for people alone.
	Busy       bool
	BusyReason string
}

// DNSRecord is the content of a DNS record, or of a set of them.
type DNSRecord struct {
	Name   string // fully qualified, in lower case and without the final dot
	Type   string
	Values []string
}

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

// String names the resource in a sentence, as in "disk shop/postgres-0".
func (r *Resource) String() string { return r.Kind.Label + " " + r.DisplayName() }

// DisplayName is the name that people know the resource by. A volume goes by its claim, since its own name is generated.
func (r *Resource) DisplayName() string { return cmp.Or(r.Claim(), r.Name) }

// Claim is the claim that a volume or its snapshot was made for, or "".
func (r *Resource) Claim() string {
	if r.Kind.Role != RoleData {
		return ""
	}
	return r.Workload
}

// Workloads returns the claim or the Services that the resource is for. Several Services can share an address or a load balancer.
func (r *Resource) Workloads() []string {
	return strings.FieldsFunc(r.Workload, func(c rune) bool { return c == ',' || c == ' ' })
}

// AddFact notes a fact, unless its value is empty.
func (d *Details) AddFact(label, value string) {
	if value != "" {
		d.Facts = append(d.Facts, Fact{label, value})
	}
}

// Gist returns the one detail that best tells the resource from its like: its size, addresses or content.
func (d *Details) Gist() string {
	if d.DNS != nil {
		return strings.TrimSpace(d.DNS.Type + " " + strings.Join(d.DNS.Values, ", "))
	}
	return cmp.Or(d.Size, strings.Join(d.Addresses, ", "))
}

// Stub stands for a resource of which only the ID is known.
func Stub(id ID) *Resource {
	return &Resource{ID: id, Ref: string(id), Kind: Unread, Name: string(id), Ownership: Ownership{Role: RoleOther}}
}

// Restorable reports whether the resource can be made again after it is deleted.
// What a managed cluster runs, and what serves only that or a machine, is for a new one to make.
func (r *Resource) Restorable() bool {
	fromDefinition := r.Kind.Restorable && !r.Data && r.RunBy == "" && r.Follows == ""
	return (fromDefinition || r.SavedAs != "") && len(r.Raw) > 0
}

// Undoable reports whether a restore brings back all that mattered of the resource.
func (r *Resource) Undoable() bool { return r.Restorable() && !r.Kind.Lossy }
