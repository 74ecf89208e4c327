package scaleway

import (
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/judge"
)

// judgeServices attributes the cloud controller's load balancers, which name no cluster, by their backends.
func (j *judgement) judgeServices(l *judge.Ledger) {
	balancers := map[*resource]bool{}
	for _, s := range j.ours(l, server) {
		for _, o := range j.resolve(s.Uses, loadBalancer) {
			balancers[o] = true
		}
	}
	for o := range balancers {
		switch {
		case !o.hasTag(controllerTag) || len(o.owners) > 0:
		case o.renamed:
			l.Raise(&o.Resource, inventory.Likely, "it serves the cluster's servers, but "+renamedDoubt)
		case j.predatesCluster(o):
			l.Raise(&o.Resource, inventory.Likely, "its backends are the cluster's servers, but it is older than the cluster, which may have inherited their addresses")
		default:
			backends := slices.Concat(l.Blockers(o.ID), make([]*inventory.Resource, len(o.unknownBackends)))
			l.ByBackends(judge.Balancer{Resource: &o.Resource, ByController: true, Backends: backends})
		}
	}
}

// judgeIdleServices takes the controller's load balancers that have lost their backends, by the network that they lie in.
func (j *judgement) judgeIdleServices(l *judge.Ledger) {
	for _, network := range j.ours(l, privateNetwork) {
		for _, o := range j.resolve(network.UsedBy, loadBalancer) {
			if j.isIdleService(o) && l.Owned(&network.Resource) {
				l.Raise(&o.Resource, inventory.Likely, "the cloud controller made it in the cluster's "+network.String()+", but it has no backend left to prove whose it is")
			}
		}
	}
}

const renamedDoubt = "someone has renamed it, and the cloud controller does not delete a renamed load balancer either"

// predatesCluster reports whether o was made before everything that carries the cluster's marks and a creation time.
func (j *judgement) predatesCluster(o *resource) bool {
	return !o.Created.IsZero() && o.Created.Before(born(j.byOwner[j.owner]))
}

// judgeAddresses judges the addresses and attachments of load balancers and gateways.
func (j *judgement) judgeAddresses(l *judge.Ledger) {
	for _, holder := range j.ours(l, loadBalancer, gateway) {
		verdict, evidence := j.addressOf(holder)
		for _, o := range j.resolve(holder.Uses, lbIP, gatewayIP) {
			l.Adopt(&o.Resource, &holder.Resource, verdict, evidence)
		}
		attachments := j.resolve(holder.UsedBy, gatewayNetwork)
		for _, o := range attachments {
			if slices.ContainsFunc(o.networks, func(network inventory.ID) bool { return j.livesIn(l, network) }) {
				l.Adopt(&o.Resource, &holder.Resource, inventory.Owned, "it attaches "+holder.String()+" to the cluster's network")
			} else if len(attachments) == 1 { // a stranger's too is the only one, once the cluster's is deleted
				l.Adopt(&o.Resource, &holder.Resource, inventory.Likely, "it attaches "+holder.String()+" to its only network, but the cluster has nothing in that network")
			}
		}
	}
}

// addressOf judges the IP of a load balancer or gateway of the cluster's.
func (j *judgement) addressOf(holder *resource) (inventory.Verdict, string) {
	if holder.hasTag(controllerTag) {
		return inventory.Likely, "it is the address of " + holder.String() + ", but has no ownership tag, and a Service can bring its own"
	}
	if madeForManaged(holder) {
		return caps{}.address(holder, j.declared)
	}
	if j.who == nil {
		return unmarkedAddress(holder)
	}
	return j.who.address(holder, j.declared)
}

// unmarkedAddress is the verdict on an address of which the installer says nothing.
func unmarkedAddress(holder *resource) (inventory.Verdict, string) {
	return inventory.Likely, "it is the address of " + holder.String() + ", but has no ownership tag of its own"
}

func (j *judgement) livesIn(l *judge.Ledger, network inventory.ID) bool {
	return l.Verdict(l.Get(network)).Deletable() ||
		slices.ContainsFunc(j.ours(l, server, loadBalancer, managedCluster), func(o *resource) bool { return slices.Contains(o.networks, network) })
}
