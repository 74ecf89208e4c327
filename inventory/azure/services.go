package azure

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

const (
	createdByTag = "k8s-azure-created-by"
	// defaultClusterName is what the cloud provider calls every cluster that does not tell it better.
	defaultClusterName = "kubernetes"
)

var (
	controllerClusterTags = []string{"k8s-azure-cluster-name", "kubernetes-cluster-name"}
	serviceAddressSuffix  = regexp.MustCompile(`^-a[0-9a-f]{31}(-ipv[46])?$`)
)

func controllerCluster(it *resource) string {
	return cmp.Or(it.tag(controllerClusterTags[0]), it.tag(controllerClusterTags[1]))
}

// judgeAddOns attributes what the cluster's own controllers made: Services' and claims' resources.
func (j *judge) judgeAddOns() {
	for _, balancer := range j.ofKind(kindBalancer) {
		j.judgeBalancerByBackends(balancer)
	}
	for _, address := range j.ofKind(kindAddress) {
		j.judgeServiceAddress(address)
	}
	for _, balancer := range j.ofKind(kindBalancer) {
		j.judgeBalancerByFrontends(balancer)
	}
	for _, service := range j.ofKind(kindLinkService) {
		j.judgeLinkService(service)
		j.judgeNICsOf(service)
	}
	for _, disk := range j.ofKind(kindDisk) {
		j.judgeClaimedDisk(disk)
	}
	for _, store := range j.ofKind(kindSnapshot, kindStorage) {
		j.judgeStore(store)
	}
}

func (j *judge) backends(balancer *resource) []*resource {
	backends := slices.DeleteFunc(j.users(balancer), func(user *resource) bool { return user.is(kindLinkService) })
	for _, address := range balancer.backendAddresses {
		backends = append(backends, j.backendAt(address))
	}
	return backends
}

// backendAt returns the NIC with this address, or a stub that is named after it.
func (j *judge) backendAt(address backendAddress) *resource {
	if i := slices.IndexFunc(j.resources, func(it *resource) bool { return it.is(kindNIC) && address.isOf(it) }); i >= 0 {
		return j.resources[i]
	}
	return &resource{Resource: *inventory.Stub(inventory.ID(address.ip))}
}

func (j *judge) judgeBalancerByBackends(balancer *resource) {
	backends := j.backends(balancer)
	switch {
	case firstOwned(backends) == nil:
	case !allOwned(backends):
		if balancer.byController {
			j.raise(balancer, inventory.Likely, "made for a Service, but not all of its backends are the cluster's machines")
		}
	case balancer.byController:
		j.raise(balancer, inventory.Owned, "made for a Service, and all of its backends are the cluster's machines")
	default:
		j.raise(balancer, inventory.Likely, "all of its backends are the cluster's machines, but no controller named it")
	}
}

// holdForAddressedBackends keeps a load balancer that serves a stranger by IP. Azure would delete it
// regardless, and no reference leads from that backend to it.
func (j *judge) holdForAddressedBackends() {
	for _, balancer := range j.ofKind(kindBalancer) {
		if balancer.byController && balancer.Verdict == inventory.Owned {
			continue // its backends are what proved that, even if they have gone since
		}
		for _, address := range balancer.backendAddresses {
			if balancer.Verdict.Deletable() && !j.backendAt(address).Verdict.Deletable() {
				balancer.Obstacle = &inventory.Obstacle{Cause: inventory.InUse, Detail: "its backend " + address.ip + " is no machine of the cluster's"}
			}
		}
	}
}

func (j *judge) judgeServiceAddress(address *resource) {
	address.Workload = cmp.Or(address.tag("k8s-azure-service"), address.tag("service"))
	cluster := controllerCluster(address)
	if address.Workload == "" || cluster != j.cluster.Name && cluster != defaultClusterName {
		return
	}
	users := j.users(address)
	tied := len(users) > 0 && allOwned(users) || len(users) == 0 && j.inOwnedGroup(address)
	suffix, prefixed := strings.CutPrefix(strings.ToLower(address.Name), strings.ToLower(cluster))
	switch tagged := "tagged by the cloud provider for cluster " + cluster; {
	case cluster == defaultClusterName:
		if tied {
			j.raise(address, inventory.Likely, tagged+", which is any cluster's default name")
		}
	case j.namesake && !tied:
		if len(users) == 0 && j.ceiling(arm.GroupOf(address.ID)) != inventory.Foreign {
			j.raise(address, inventory.Likely, tagged+namesakeEvidence)
		}
	case prefixed && serviceAddressSuffix.MatchString(suffix):
		j.raise(address, inventory.Owned, tagged+", and named as it names a Service's address")
	default:
		j.raise(address, inventory.Likely, tagged+", but not named by it: a user may have brought it")
	}
}

// judgeBalancerByFrontends covers a controller's load balancer whose machines are gone.
func (j *judge) judgeBalancerByFrontends(balancer *resource) {
	var services []string
	for _, address := range j.used(balancer) {
		if address.Workload != "" {
			services = append(services, address.Workload)
		}
	}
	balancer.Workload = strings.Join(services, ",")
	name := j.cluster.Name
	switch address := firstOwned(slices.DeleteFunc(j.used(balancer), func(it *resource) bool { return !it.is(kindAddress) })); {
	case len(j.backends(balancer)) > 0:
	case address != nil && balancer.byController:
		j.raise(balancer, inventory.Owned, "made for a Service, with no backends left, and fronted by the cluster's "+address.String())
	case balancer.byController && (j.inOwnedGroup(balancer) || firstOwned(j.used(balancer)) != nil):
		j.raise(balancer, inventory.Likely, "made for a Service where the cluster lives, but no backend is left to prove whose")
	case name != defaultClusterName && !j.namesake && oneOf(balancer.Name, name, name+"-internal"):
		j.raise(balancer, inventory.Likely, "named as the cloud provider names the cluster's, but no backend is left to prove it")
	}
}

func (j *judge) judgeLinkService(service *resource) {
	service.Workload = service.tag("k8s-azure-owner-service")
	balancer := firstOwned(slices.DeleteFunc(j.used(service), func(it *resource) bool { return !it.is(kindBalancer) }))
	switch cluster := controllerCluster(service); {
	case service.Workload == "":
	case cluster == defaultClusterName && balancer != nil:
		j.raise(service, inventory.Likely, "made for a Service on "+balancer.String()+", but tagged with any cluster's default name")
	case cluster == j.cluster.Name && cluster != defaultClusterName && (balancer != nil || !j.namesake):
		j.raise(service, inventory.Owned, "tagged by the cloud provider for cluster "+cluster)
	}
}
