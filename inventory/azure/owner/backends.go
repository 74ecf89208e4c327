package owner

import (
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/model"
)

// holdForUnknownBackends keeps a load balancer that may serve a stranger by IP. Azure would delete it regardless.
func holdForUnknownBackends(l Ledger) {
	for _, balancer := range l.Ours(model.Balancer) {
		if balancer.Balancer().ForServices && l.owned(balancer) {
			continue // its backends are what proved that, even if they have gone since
		}
		if i := slices.IndexFunc(balancer.Balancer().UnknownBackends, func(a model.BackendAddress) bool { return l.MayAnswer(a, l.deletable) }); i >= 0 {
			l.entries.Hold(balancer.Common(), &inventory.Obstacle{
				Cause: inventory.InUse, Detail: "its backend " + balancer.Balancer().UnknownBackends[i].IP + " is not one of the cluster's machines", Remedy: "take that address out of the backend pool",
			})
		}
	}
}
