package judge

import (
	"slices"

	"unmoor/inventory"
)

// Balancer is a load balancer as its backends show it.
type Balancer struct {
	*inventory.Resource
	// ByController says that a cloud controller made it for a Service.
	ByController bool
	// Backends has nil for an address at which nothing is known to answer.
	Backends []*inventory.Resource
}

// ByBackends attributes a load balancer, which names no cluster, to the cluster whose machines it serves.
func (l *Ledger) ByBackends(b Balancer) {
	some := slices.ContainsFunc(b.Backends, func(r *inventory.Resource) bool { return l.Verdict(r).Deletable() })
	all := !slices.ContainsFunc(b.Backends, func(r *inventory.Resource) bool { return !l.Owned(r) })
	switch {
	case !some:
	case all && b.ByController:
		l.Raise(b.Resource, inventory.Owned, "it was made for a Service, and all of its backends are the cluster's machines")
	case all:
		l.Raise(b.Resource, inventory.Likely, "all of its backends are the cluster's machines, but nothing shows that Kubernetes made it")
	case b.ByController:
		l.Raise(b.Resource, inventory.Likely, "it was made for a Service, but only some of its backends are proven to be the cluster's machines")
	}
}

// Bearing is how a listing that was not read bears on a resource.
type Bearing uint8

// The bearings.
const (
	Unrelated Bearing = iota
	// MayHold says that the listing could show something that holds or protects the resource.
	MayHold
	// OnlyEvidence says that the resource is all that ties something in the listing to the cluster, as a machine
	// ties its disks. Deleting it would leak that. A user who skips the kind gives that up.
	OnlyEvidence
)

// HoldForGaps returns the check that holds whatever a gap bears on.
func HoldForGaps(gaps []inventory.Gap, bearing func(*Ledger, *inventory.Resource, inventory.Gap) Bearing) Rule {
	return func(l *Ledger) {
		if len(gaps) == 0 {
			return
		}
		for _, r := range slices.Concat(l.Ours(), l.Detachable()) {
			if i := slices.IndexFunc(gaps, func(gap inventory.Gap) bool {
				b := bearing(l, r, gap)
				return b == MayHold || b == OnlyEvidence && gap.Err != nil
			}); i >= 0 {
				l.Hold(r, gaps[i].Obstacle())
			}
		}
	}
}
