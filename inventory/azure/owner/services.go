package owner

import (
	"cmp"
	"slices"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/judge"
)

const (
	// createdByTag names the controller that made a resource.
	createdByTag = "k8s-azure-created-by"
	// DefaultClusterName is what the cloud provider calls every cluster that does not tell it better.
	DefaultClusterName = "kubernetes"
)

var (
	controllerClusterTags = []string{"k8s-azure-cluster-name", "kubernetes-cluster-name"}
	// controllerTags are those of Kubernetes' own controllers that a verdict can rest on.
	controllerTags = append([]string{createdByTag}, controllerClusterTags...)
)

// ControllerCluster returns the cluster that the cloud provider's tag names. A node group outranks that.
func (s markSet) ControllerCluster(r *model.Resource) string {
	if s.inAnyNodeGroup[r] {
		return ""
	}
	return ControllerTag(r)
}

// ControllerTag returns the cluster that the cloud provider's tag names, or "".
func ControllerTag(r *model.Resource) string {
	return cmp.Or(r.Tag(controllerClusterTags[0]), r.Tag(controllerClusterTags[1]))
}

// controllerMade returns the Services' resources that have the cluster's name in their tags, unless that is any cluster's.
func (c *judgedCluster) controllerMade() []*model.Resource {
	if c.Name == DefaultClusterName || c.IsManaged() {
		return nil
	}
	return c.byController[c.Name]
}

// judgeBalancers attributes the load balancers of Services, which have no tag.
func judgeBalancers(l Ledger) {
	near := map[*model.Resource]bool{}
	ties := map[*model.Resource]string{} // what ties one to the cluster, should it have no backends
	nameIsEvidence := l.Name != DefaultClusterName && !l.namesake && l.nameProves.Deletable()
	for group := range l.Groups {
		for _, name := range []string{l.Name, l.Name + "-internal"} {
			if r := l.named(group, model.Balancer, name); r != nil && nameIsEvidence {
				near[r], ties[r] = true, "named as Kubernetes names the cluster's load balancer, but no backend is left to prove it"
			}
		}
	}
	whereItLives := func(balancer *model.Resource, _ inventory.Verdict) {
		if balancer.Balancer().ForServices {
			near[balancer], ties[balancer] = true, "made for a Service where the cluster lives, but no backend is left to show whose it is"
		}
	}
	l.eachInOwnGroups(model.Balancer, whereItLives)
	for _, r := range l.Ours() {
		for _, balancer := range l.Users(r, model.Balancer) {
			if r.Is(model.Address) || l.owned(r) {
				whereItLives(balancer, l.verdict(r))
			}
		}
		for _, balancer := range l.Used(r, model.Balancer) {
			near[balancer] = true
		}
	}

	for balancer := range near {
		tie, tied := ties[balancer]
		backends, address := l.Backends(balancer), l.strongest(l.Used(balancer, model.Address))
		switch {
		case len(backends) > 0:
			seen := judge.Balancer{Resource: balancer.Common(), ByController: balancer.Balancer().ForServices, Backends: make([]*inventory.Resource, len(balancer.Balancer().UnknownBackends))}
			for _, backend := range backends {
				seen.Backends = append(seen.Backends, backend.Common())
			}
			l.entries.ByBackends(seen)
		case balancer.Balancer().ForServices && l.owned(address) && len(balancer.Balancer().UnknownBackends) == 0:
			l.raise(balancer, inventory.Owned, "made for a Service, with no backends left, and it uses the cluster's "+address.String())
		case tied:
			l.raise(balancer, inventory.Likely, tie)
		}
	}
}

func judgeServiceAddresses(l Ledger) {
	// tied is how surely an address is the cluster's by its load balancer or, if it is idle, by its group.
	tied := map[*model.Resource]inventory.Verdict{}
	l.eachInOwnGroups(model.Address, func(address *model.Resource, group inventory.Verdict) {
		if len(l.Users(address)) == 0 {
			tied[address] = group
		}
	})
	for _, user := range l.Ours(model.Balancer, model.NIC) {
		for _, address := range l.Used(user, model.Address) {
			tied[address] = l.weakest(l.Users(address))
		}
	}
	const tagged = "tagged by Kubernetes for cluster "
	for address, verdict := range tied {
		if address.Workload != "" && l.ControllerCluster(address) == DefaultClusterName {
			l.raise(address, min(verdict, inventory.Likely), tagged+DefaultClusterName+", which is the default name of every cluster")
		}
	}

	for _, address := range l.controllerMade() {
		switch tagged := tagged + l.Name; {
		case !address.Is(model.Address):
		case l.namesake && tied[address] != inventory.Owned:
			if tied[address].Deletable() || len(l.Users(address)) == 0 && l.markProves(arm.GroupOf(address.ID)) != inventory.Foreign {
				l.raise(address, inventory.Likely, tagged+namesakeEvidence)
			}
		case l.nameProves != inventory.Owned:
			l.raise(address, l.nameProves, tagged+", but nothing else of that cluster is left")
		case namedForService(address):
			l.raise(address, inventory.Owned, tagged+", and named as a Service's address")
		default:
			l.raise(address, inventory.Likely, tagged+", but you may have brought it, since Kubernetes did not name it")
		}
	}
}

// madeForService leaves out a static address of the user's, which the cloud provider tags but does not name.
func madeForService(r *model.Resource) bool {
	return r.Balancer().ForServices || r.Workload != "" && (r.Is(model.LinkService) || r.Is(model.Address) && namedForService(r))
}

// namedForService reports whether an address has the name that the cloud provider makes up: the cluster,
// "a" and 31 digits of the Service's UID, and any IP prefix's name, cut to a length and then marked if it is IPv6.
func namedForService(address *model.Resource) bool {
	const longest, digit = 75, '#'
	pattern := cmp.Or(ControllerTag(address), DefaultClusterName) + "-a" + strings.Repeat(string(digit), 31)
	if address.Address().Prefix != "" {
		pattern += "-" + arm.NameOf(address.Address().Prefix)
	}
	name := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(address.Name), "-ipv6"), "-ipv4")
	return slices.EqualFunc([]byte(strings.ToLower(pattern[:min(len(pattern), longest)])), []byte(name), func(want, got byte) bool {
		return want == got || want == digit && strings.IndexByte("0123456789abcdef", got) >= 0
	})
}

func judgeLinkServices(l Ledger) {
	for _, balancer := range l.Ours(model.Balancer) {
		for _, service := range l.Users(balancer, model.LinkService) {
			if service.Workload != "" && arm.OneOf(l.ControllerCluster(service), DefaultClusterName, l.Name) {
				l.raise(service, inventory.Likely, "made for a Service on "+balancer.String()+", but its tag does not show whose it is")
			}
		}
	}
	for _, service := range l.controllerMade() {
		if service.Is(model.LinkService) && (!l.namesake || l.owned(l.strongest(l.Used(service, model.Balancer)))) {
			l.raise(service, l.nameProves, "tagged by Kubernetes for cluster "+l.Name)
		}
	}
}
