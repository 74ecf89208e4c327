package azuresim

import (
	"slices"
	"time"

	"unmoor/internal/lists"
)

// resource is one incarnation of anything that has an ID.
type resource struct {
	address
	kind       *kind
	definition object // what a PUT would set
	serial     uint64 // its place in listings
	guid       string
	principal  uint64 // seeds the GUID of its identity
	version    uint64 // seeds its etag
	created    time.Time
	arrived    time.Time // when it was added, if the account was in use by then
	removed    time.Time

	container  *resource   // its parent or its group, if that is a resource
	children   []*resource // once it is removed, those that went with it
	manager    *resource   // what made it and takes it along, such as a NIC's private endpoint
	managed    []*resource
	references []*reference
	stored

	operation    *operation // the write in progress on it
	busy         *operation // the write in progress on it or a child, where those exclude each other
	stuck        string     // its provisioningState between operations, unless Succeeded
	deallocated  bool       // for a managed cluster, stopped
	creator      string
	monthly      *float64  // its cost, where a test has set one
	reserved     bool      // paid for in advance
	exported     bool      // a disk with an open export
	guards       string    // for a lock, the key of a resource elsewhere that it holds too
	handedOver   time.Time // when a disk was last attached or detached
	undrainable  bool      // a pool whose pods cannot be evicted
	disconnected bool      // a peering whose other half was deleted
}

func (r *resource) is(types ...string) bool {
	return slices.Contains(types, r.kind.name)
}

func (r *resource) properties() object {
	return child(r.definition, "properties")
}

func (r *resource) gone() bool {
	return !r.removed.IsZero()
}

func (r *resource) location() string {
	if location := text(r.definition, "location"); location != "" || r.container == nil {
		return location
	}
	return r.container.location()
}

func keys(resources []*resource) []string {
	return lists.Map(resources, func(r *resource) string { return r.key })
}

func isAlive(r *resource) bool {
	return !r.gone()
}
