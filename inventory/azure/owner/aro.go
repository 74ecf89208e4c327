package owner

import (
	"regexp"
	"slices"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
)

var aroBootStorage = regexp.MustCompile(`^cluster[a-z0-9]{5,}$`)

var aro = runByAzure(Installer{
	Installer:  inventory.Installer{Name: "aro", Label: "ARO", OptIn: true},
	service:    &managedService{kind: model.ARO, made: madeByARO, nodeGroup: model.NodeGroupRules{ScaledBy: aroScaledBy, Releases: aroReleases}},
	containers: containerNames{system: regexp.MustCompile(`^(aro|ignition|bootdiagnostics-.+)$`), data: regexp.MustCompile(`^image-registry$`)},
	needs:      issuerNeeds,
	advice: func(Ledger) []inventory.Advice {
		return []inventory.Advice{{When: inventory.AfterTeardown, Text: "If `az aro create` made an Entra application, that stays, and so do its roles. unmoor does not delete anything in Entra"}}
	},
})

// madeByARO trusts names, since a deny assignment keeps users from writing in the group.
func madeByARO(l Ledger, r *model.Resource) (made, data bool) {
	name := strings.ToLower(r.Name)
	switch r.Kind.Name {
	case model.StorageAccount:
		registry := strings.HasPrefix(name, "imageregistry")
		return registry || aroBootStorage.MatchString(name), registry
	case model.VM:
		return isARONode(l.Name, r), false
	}
	return (r.AzureKind.Plumbing || r.Is(model.Address)) && namedByARO(l.Name, name), false
}

// isARONode goes by the machine API's tag too, since a machine set can have any name.
func isARONode(cluster string, vm *model.Resource) bool {
	return namedByARO(cluster, vm.Name) || slices.ContainsFunc(vm.Tags, func(tag inventory.Tag) bool {
		return namedByARO(cluster, openShiftMark.cluster(tag)) || namedByARO(cluster, openShiftWorkerMark.cluster(tag))
	})
}

func namedByARO(cluster, name string) bool {
	rest, named := strings.CutPrefix(strings.ToLower(name), infraIDStem(cluster))
	suffix, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimPrefix(rest, "-"), "_", "-"), "-")
	return named && infraIDSuffix.MatchString("-"+suffix)
}

// aroScaledBy gives every machine to the cluster, since its machine sets are no resources of Azure's.
func aroScaledBy(cluster, r *model.Resource) inventory.ID {
	if isARONode(cluster.Name, r) {
		return cluster.ID
	}
	return ""
}

// aroReleases knows that ARO takes its security group off the cluster's subnets, and reaches the API from a subscription of its own.
func aroReleases(cluster, r *model.Resource, user inventory.ID) bool {
	servesAPI := r.Is(model.LinkService) && strings.HasSuffix(r.Name, "-pls") && r.Workload == ""
	return r.Is(model.SecurityGroup) && slices.Contains(cluster.Uses, user) || servesAPI && arm.SubscriptionOf(user) != arm.SubscriptionOf(r.ID)
}
