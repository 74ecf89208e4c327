package azure

import (
	"cmp"
	"slices"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/judge"
)

const (
	createdByTag = "k8s-azure-created-by"
	// defaultClusterName is what the cloud provider calls every cluster that does not tell it better.
	defaultClusterName = "kubernetes"
)

var (
	controllerClusterTags = []string{"k8s-azure-cluster-name", "kubernetes-cluster-name"}
	// controllerTags are those of Kubernetes' own controllers that a verdict can rest on.
	controllerTags = append([]string{createdByTag}, controllerClusterTags...)
)

// controllerCluster returns the cluster that the cloud provider's tag names. A node group outranks that.
func controllerCluster(r *resource) string {
	if r.inNodeGroup {
		return ""
	}
	return controllerTag(r)
}

func controllerTag(r *resource) string {
	return cmp.Or(r.tag(controllerClusterTags[0]), r.tag(controllerClusterTags[1]))
}

// controllerMade returns the Services' resources that have the cluster's name in their tags, unless that is any cluster's.
func (c *candidate) controllerMade() []*resource {
	if c.name == defaultClusterName || c.installer.service != nil {
		return nil
	}
	return c.byController[c.name]
}

// judgeBalancers attributes the load balancers of Services, which have no tag.
func judgeBalancers(l ledger) {
	near := map[*resource]string{} // with what ties each to the cluster, should it have no backends
	for group := range l.groups {
		for _, name := range []string{l.name, l.name + "-internal"} {
			if r := l.named(group, kindBalancer, name); r != nil && l.name != defaultClusterName && !l.namesake && l.nameProves.Deletable() {
				near[r] = "named as the cloud provider names the cluster's, but no backend is left to prove it"
			}
		}
	}
	whereItLives := func(balancer *resource, _ inventory.Verdict) {
		if balancer.byController {
			near[balancer] = "made for a Service where the cluster lives, but no backend is left to prove whose"
		}
	}
	l.eachInOwnGroups(kindBalancer, whereItLives)
	for _, r := range l.ours() {
		for _, balancer := range l.users(r, kindBalancer) {
			if r.is(kindAddress) || l.owned(r) {
				whereItLives(balancer, l.verdict(r))
			}
		}
		for _, balancer := range l.used(r, kindBalancer) {
			near[balancer] += ""
		}
	}

	for balancer, tie := range near {
		backends, address := l.backends(balancer), l.strongest(l.used(balancer, kindAddress))
		switch {
		case len(backends) > 0:
			seen := judge.Balancer{Resource: balancer.plain(), ByController: balancer.byController, Backends: make([]*inventory.Resource, len(balancer.unknownBackends))}
			for _, backend := range backends {
				seen.Backends = append(seen.Backends, backend.plain())
			}
			l.entries.ByBackends(seen)
		case balancer.byController && l.owned(address) && len(balancer.unknownBackends) == 0:
			l.raise(balancer, inventory.Owned, "made for a Service, with no backends left, and fronted by the cluster's "+address.String())
		case tie != "":
			l.raise(balancer, inventory.Likely, tie)
		}
	}
}

func judgeServiceAddresses(l ledger) {
	// tied is how surely an address is the cluster's by its load balancer or, if it is idle, by its group.
	tied := map[*resource]inventory.Verdict{}
	l.eachInOwnGroups(kindAddress, func(address *resource, group inventory.Verdict) {
		if len(l.users(address)) == 0 {
			tied[address] = group
		}
	})
	for _, user := range l.ours(kindBalancer, kindNIC) {
		for _, address := range l.used(user, kindAddress) {
			tied[address] = l.weakest(l.users(address))
		}
	}
	const tagged = "tagged by the cloud provider for cluster "
	for address, verdict := range tied {
		if address.Workload != "" && controllerCluster(address) == defaultClusterName {
			l.raise(address, min(verdict, inventory.Likely), tagged+defaultClusterName+", which is any cluster's default name")
		}
	}

	for _, address := range l.controllerMade() {
		switch tagged := tagged + l.name; {
		case !address.is(kindAddress):
		case l.namesake && tied[address] != inventory.Owned:
			if tied[address].Deletable() || len(l.users(address)) == 0 && l.markProves(arm.GroupOf(address.ID)) != inventory.Foreign {
				l.raise(address, inventory.Likely, tagged+namesakeEvidence)
			}
		case l.nameProves != inventory.Owned:
			l.raise(address, l.nameProves, tagged+", but nothing else of that cluster is left")
		case namedForService(address):
			l.raise(address, inventory.Owned, tagged+", and named as it names a Service's address")
		default:
			l.raise(address, inventory.Likely, tagged+", but not named by it: a user may have brought it")
		}
	}
}

// madeForService leaves out a static address of the user's, which the cloud provider tags but does not name.
func madeForService(r *resource) bool {
	return r.byController || r.Workload != "" && (r.is(kindLinkService) || r.is(kindAddress) && namedForService(r))
}

// namedForService reports whether an address has the name that the cloud provider makes up: the cluster,
// "a" and 31 digits of the Service's UID, and any IP prefix's name, cut to a length and then marked if it is IPv6.
func namedForService(address *resource) bool {
	const longest, digit = 75, '#'
	pattern := cmp.Or(controllerTag(address), defaultClusterName) + "-a" + strings.Repeat(string(digit), 31)
	if address.remote != "" {
		pattern += "-" + arm.NameOf(address.remote)
	}
	name := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(address.Name), "-ipv6"), "-ipv4")
	return slices.EqualFunc([]byte(strings.ToLower(pattern[:min(len(pattern), longest)])), []byte(name), func(want, got byte) bool {
		return want == got || want == digit && strings.IndexByte("0123456789abcdef", got) >= 0
	})
}

func judgeLinkServices(l ledger) {
	for _, balancer := range l.ours(kindBalancer) {
		for _, service := range l.users(balancer, kindLinkService) {
			if service.Workload != "" && oneOf(controllerCluster(service), defaultClusterName, l.name) {
				l.raise(service, inventory.Likely, "made for a Service on "+balancer.String()+", but its tag does not prove whose")
			}
		}
	}
	for _, service := range l.controllerMade() {
		if service.is(kindLinkService) && (!l.namesake || l.owned(l.strongest(l.used(service, kindBalancer)))) {
			l.raise(service, l.nameProves, "tagged by the cloud provider for cluster "+l.name)
		}
	}
}
