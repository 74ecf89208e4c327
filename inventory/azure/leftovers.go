package azure

import (
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// unknownInstaller made the clusters of which only the cloud provider's tags are left.
var unknownInstaller = installer{Installer: inventory.Installer{Name: "unknown", Label: "unknown"}}

// leftovers returns the candidate for a name that no installer's mark has, if the cloud provider's tags have it.
func (x *index) leftovers(query inventory.Query) []*candidate {
	c := &candidate{index: x, clusterKey: clusterKey{&unknownInstaller, query.Name}, markProves: anywhere}
	inGroup := func(r *resource) bool { return oneOf(query.Group, "", r.Place) }
	if !slices.ContainsFunc(c.controllerMade(), inGroup) {
		return nil
	}
	return []*candidate{c}
}

// stillServes reports whether the cloud provider's resources under a name may be those of a living cluster.
// A load balancer tells by its backends. Without one, any machine in the group that no installer claims may be a node.
func (x *index) stillServes(cluster string) bool {
	var balancers []*resource
	for _, r := range x.byController[cluster] {
		balancers = slices.Concat(balancers, x.used(r, kindBalancer), x.users(r, kindBalancer, inventory.Unread.Name))
	}
	if len(balancers) > 0 {
		return slices.ContainsFunc(balancers, func(b *resource) bool { return !b.is(kindBalancer) || x.hasLivingBackends(b) })
	}
	return slices.ContainsFunc(x.byController[cluster], func(r *resource) bool {
		return len(x.users(r)) > 0 || slices.ContainsFunc(x.inGroup[arm.GroupOf(r.ID)], func(machine *resource) bool {
			return machine.is(kindVM, kindScaleSet) && len(machine.marks) == 0
		})
	})
}
