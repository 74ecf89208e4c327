package azure

import (
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

const (
	capzClusterPrefix = "sigs.k8s.io_cluster-api-provider-azure_cluster_"
	capzRoleTag       = "sigs.k8s.io_cluster-api-provider-azure_role"
	capzAPIRecord     = "apiserver"
)

var capz = installer{
	name: inventory.Installer{Name: "cluster-api", Label: "Cluster API"},
	advice: func(string) []inventory.Advice {
		return []inventory.Advice{{
			When: inventory.BeforeDeleting,
			Text: "If its management cluster still runs, pause it first (spec.paused: true on the Cluster), or it will create these again",
		}}
	},
	mark: func(cluster string) inventory.Tag {
		return inventory.Tag{Key: capzClusterPrefix + cluster, Value: "owned"}
	},
	clusterOf: func(tag inventory.Tag) string {
		if tag.Value != "owned" {
			return ""
		}
		if cluster, ok := strings.CutPrefix(strings.ToLower(tag.Key), capzClusterPrefix); ok {
			return cluster
		}
		return ""
	},
	makes: []string{
		kindGroup, kindNetwork, kindSecurityGroup, kindRouteTable, kindAddress, kindNAT, kindBalancer, kindBastion, kindEndpoint,
		kindZone, kindZoneLink, kindNIC, kindVM, kindScaleSet, kindAvailabilitySet, kindManagedCluster,
	},
	borrows:    func(string, *resource) bool { return false },
	secondSign: capzSecondSign,
	anchor:     capzAnchor,
	atHome: func(cluster string, it *resource) bool {
		return it.is(kindVM, kindScaleSet) || it.is(kindBalancer) && capzAnchor(cluster, it) != ""
	},
	describe: describeCAPZ,
	namedSubnet: func(cluster string, subnet *resource) bool {
		return oneOf(subnet.Name, "control-plane-subnet", "node-subnet", "AzureBastionSubnet",
			cluster+"-controlplane-subnet", cluster+"-node-subnet", cluster+"-cluster-subnet")
	},
}

func capzAnchor(_ string, it *resource) string {
	switch role := it.tag(capzRoleTag); {
	case it.is(kindNetwork):
		return "network"
	case it.is(kindBalancer) && (role == "apiserver" || role == "apiserver-internal"):
		return role
	}
	return ""
}

func capzSecondSign(j *judge, it *resource) string {
	cluster := j.cluster.Name
	if j.ownTag(it, capzRoleTag) != "" {
		return "with CAPZ's role " + it.tag(capzRoleTag)
	}
	if sign := j.ownTag(it, "kubernetes.io_cluster_"+cluster); sign != "" {
		return sign
	}
	if oneOf(it.tag("Name"), it.Name) && j.ownTag(it, "Name") != "" {
		return "its Name tag is its own name"
	}
	names := map[string][]string{
		kindNetwork:       {cluster + "-vnet"},
		kindSecurityGroup: {cluster + "-controlplane-nsg", cluster + "-node-nsg"},
		kindRouteTable:    {cluster + "-node-routetable"},
		kindNAT:           {cluster + "-node-natgw", cluster + "-node-natgw-1"},
		kindBalancer:      {cluster + "-public-lb", cluster + "-internal-lb", cluster + "-outbound-lb"},
		kindBastion:       {cluster + "-azure-bastion"},
		kindZoneLink:      {arm.NameOf(it.remote) + "-link"},
		kindZone:          {cluster + ".capz.io"},
		kindAddress: {
			"pip-" + cluster + "-apiserver", "pip-" + cluster + "-node-outbound", "pip-" + cluster + "-controlplane-outbound",
			"pip-" + cluster + "-node-natgw", "pip-" + cluster + "-node-natgw-1", cluster + "-azure-bastion-pip",
		},
	}[it.Kind.Name]
	// The cloud provider gives its own load balancer the name of CAPZ's outbound one.
	if oneOf(it.Name, names...) || it.is(kindBalancer) && !it.byController && oneOf(it.Name, cluster) {
		return "named as CAPZ names it"
	}
	return ""
}

func describeCAPZ(cluster string, it *resource) {
	switch {
	case it.is(kindScaleSet):
		it.Pool = it.Name
	case it.is(kindAvailabilitySet):
		it.Pool = deploymentOf(cluster, it.ID)
	case it.is(kindVM):
		for _, id := range it.Uses {
			if strings.HasSuffix(arm.TypeOf(id), "/availabilitysets") {
				it.Pool = deploymentOf(cluster, id)
			}
		}
	}
	if it.is(kindVM) && it.tag(capzRoleTag) == "control-plane" || it.Pool == "control-plane" {
		it.Role, it.Pool = inventory.RoleControlPlane, "control-plane"
	}
	if it.is(kindVM) && it.Pool == "" {
		// A MachineDeployment leaves no tag, so its machines cannot be told from another's.
		it.Pool = "nodes"
	}
}

// deploymentOf reads the MachineDeployment from an availability set's name, <cluster>_<deployment>-as.
func deploymentOf(cluster string, set inventory.ID) string {
	return strings.TrimSuffix(strings.TrimPrefix(arm.NameOf(set), cluster+"_"), "-as")
}
