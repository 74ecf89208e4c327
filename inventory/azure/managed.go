package azure

import (
	"unmoor/inventory"
	"unmoor/inventory/judge"
)

// judgeSite stands in for the marks of a managed cluster.
func judgeSite(l ledger) {
	cluster := l.byID[l.site.service]
	if cluster != nil {
		l.raise(cluster, inventory.Owned, "the cluster itself")
	}
	if group := l.byID[l.site.nodeGroup]; group != nil && group.manager == l.site.service {
		evidence := "the cluster's node group, which goes with it"
		if l.serviceGone() {
			evidence = "the node group of the cluster, which is gone"
		}
		l.raise(group, inventory.Owned, evidence)
	}
}

var (
	managedRules  = []rule{adoptPools, judgeNodeGroup, judgeRolesInNodeGroup, judgeMadeElsewhere}
	managedChecks = []rule{takeStrangersForData, holdWhileServiceUnread}
)

func adoptPools(l ledger) {
	for _, cluster := range l.ours(l.installer.service.row.Name) {
		for _, pool := range l.children(cluster) {
			if !pool.Kind.ViaService {
				continue
			}
			l.adopt(pool, cluster, "a pool of the cluster")
			l.describe(pool, judge.Description{Role: inventory.RoleNodes, Pool: pool.Name})
			for _, id := range pool.Cascades {
				l.adopt(l.byID[id], pool, "made by "+l.installer.Label+" for "+pool.String())
			}
		}
	}
}

// judgeNodeGroup claims all that the cluster's delete would destroy. Other rules prove the volumes, and the parts of machines.
func judgeNodeGroup(l ledger) {
	if !l.owned(l.byID[l.site.nodeGroup]) {
		return
	}
	service := l.installer.service
	for _, r := range l.inGroup[l.site.nodeGroup] {
		if r.row.extension {
			continue
		}
		switch made, data := service.made(l, r); {
		case made:
			l.raise(r, inventory.Owned, "in the cluster's node group, and named or tagged as "+l.installer.Label+" makes it")
			d := judge.Description{System: !data}
			if service.poolOf != nil && r.is(kindScaleSet, kindVM) {
				d.Pool = service.poolOf(r)
			}
			l.describe(r, d)
		case madeForService(r):
			l.raise(r, inventory.Owned, "made for a Service in the cluster's node group")
		default:
			l.raise(r, inventory.Likely, "it lies in the cluster's node group, but nothing shows that the cluster made it")
		}
		if r.is(kindIdentity) {
			l.describe(r, judge.Description{Follows: l.site.service})
		}
	}
}

// judgeRolesInNodeGroup covers the roles that the user's identities have there, which go with their scope.
func judgeRolesInNodeGroup(l ledger) {
	for _, holder := range l.ours() {
		for _, identity := range l.used(holder, kindIdentity) {
			for _, assignment := range l.assignments[identity.Principal] {
				if l.inNodeGroup(assignment) && !l.deletable(identity) {
					l.adopt(assignment, holder, "a role in the cluster's node group for "+identity.String())
				}
			}
		}
	}
}

// judgeMadeElsewhere covers what the service and its controllers make in the user's groups.
func judgeMadeElsewhere(l ledger) {
	for _, balancer := range l.ours(kindBalancer) {
		for _, address := range l.used(balancer, kindAddress) {
			if l.owned(balancer) && madeForService(address) {
				l.raise(address, inventory.Likely, "made for a Service on the cluster's "+balancer.String()+", but outside its node group")
			}
		}
	}
	cluster := l.living()
	if cluster == nil {
		return
	}
	for _, id := range cluster.cluster.made {
		switch r := l.byID[id]; {
		case r == nil || l.inNodeGroup(r):
		case r.is(kindRecord):
			l.outlives(r, inventory.Owned, "the record of the cluster's API")
		case r.is(kindZoneLink):
			l.outlives(r, inventory.Likely, "named after the cluster's API, but others in that network may rely on it too")
		}
	}
}

// outlives claims something that serves the managed cluster from outside, and goes only after it.
func (l ledger) outlives(r *resource, verdict inventory.Verdict, evidence string) {
	if !verdict.Deletable() {
		return
	}
	l.raise(r, verdict, evidence)
	l.describe(r, judge.Description{Follows: l.site.service, Role: r.Kind.Role, System: verdict == inventory.Owned})
	if cluster := l.living(); cluster != nil {
		l.entries.Attach(r.plain(), cluster.plain())
	}
}

func takeStrangersForData(l ledger) {
	for _, r := range l.inGroup[l.site.nodeGroup] {
		if l.inNodeGroup(r) && l.verdict(r) == inventory.Likely {
			l.describe(r, judge.Description{Data: true})
		}
	}
}

// holdWhileServiceUnread keeps what a record attributes too, since the cluster may be alive and need it.
func holdWhileServiceUnread(l ledger) {
	if l.living() == nil && !l.serviceGone() {
		for _, r := range l.entries.Ours() {
			l.entries.Hold(r, inventory.Unknown("the "+l.installer.service.row.Label+" could not be read, so it may still be alive"))
		}
	}
}
