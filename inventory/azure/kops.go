package azure

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

const (
	kopsClusterTag = "KubernetesCluster"
	kopsPoolTag    = "kops.k8s.io_instancegroup"
)

var (
	kopsControlPlaneTags = []string{"k8s.io_role_control-plane", "k8s.io_role_master"}
	kopsNodeSetting      = regexp.MustCompile(`(?i)^k8s\.io_cluster(?:-autoscaler)?_node-template_(label|taint)_(.+)`)
)

var kops = installer{
	name: inventory.Installer{Name: "kops", Label: "kOps"},
	advice: func(cluster string) []inventory.Advice {
		return []inventory.Advice{{
			When: inventory.AfterTeardown, Text: "Remove it from the state store",
			Command: inventory.Command("kops", "delete", "cluster", "--name", cluster, "--unregister", "--yes"),
		}}
	},
	mark: func(cluster string) inventory.Tag { return inventory.Tag{Key: kopsClusterTag, Value: cluster} },
	clusterOf: func(tag inventory.Tag) string {
		if strings.EqualFold(tag.Key, kopsClusterTag) {
			return tag.Value
		}
		return ""
	},
	makes: []string{kindGroup, kindNetwork, kindRouteTable, kindSecurityGroup, kindAppGroup, kindNAT, kindAddress, kindBalancer, kindScaleSet, kindDisk},
	// kOps tags these whether or not it made them, but those that it makes have the cluster's name.
	borrows: func(cluster string, it *resource) bool {
		return it.is(kindGroup, kindNetwork, kindRouteTable) && !oneOf(it.Name, cluster)
	},
	secondSign: kopsSecondSign,
	anchor:     kopsAnchor,
	// A kOps cluster lies in one group.
	atHome: func(cluster string, it *resource) bool {
		return it.is(kindGroup, kindScaleSet) || kopsAnchor(cluster, it) != ""
	},
	describe: describeKops,
	namedSubnet: func(_ string, subnet *resource) bool {
		region := subnet.Location
		return oneOf(strings.TrimPrefix(subnet.Name, "utility-"), region, region+"-1", region+"-2", region+"-3")
	},
}

func kopsAnchor(cluster string, it *resource) string {
	if it.is(kindNetwork) || it.is(kindBalancer) && oneOf(it.Name, "api-"+cluster) {
		return it.Kind.Name
	}
	return ""
}

func kopsSecondSign(j *judge, it *resource) string {
	cluster := j.cluster.Name
	// A policy that replaces tags can put this cluster's name on another cluster's machines and disks.
	if pool := it.tag(kopsPoolTag); pool != "" && strings.HasPrefix(it.Name, pool+".") && !isKopsPool(cluster, it) {
		return ""
	}
	if slices.ContainsFunc(it.Tags, func(tag inventory.Tag) bool {
		other, named := strings.CutPrefix(strings.ToLower(tag.Key), "kubernetes.io_cluster_")
		return named && !oneOf(other, cluster)
	}) {
		return ""
	}
	if sign := j.ownTag(it, slices.Concat([]string{kopsPoolTag, "k8s.io_role_node"}, kopsControlPlaneTags, []string{kopsEtcdTag(cluster, it)})...); sign != "" {
		return sign
	}

	names := map[string][]string{
		kindNetwork: {cluster}, kindRouteTable: {cluster}, kindSecurityGroup: {cluster}, kindNAT: {cluster},
		kindBalancer: {"api-" + cluster}, kindAddress: {cluster, "api-" + cluster},
		kindAppGroup: {"control-plane." + cluster, "nodes." + cluster},
	}[it.Kind.Name]
	if it.is(kindSecurityGroup, kindNAT, kindAddress) {
		names = append(names, kopsNetworkNames(j)...)
	}
	if oneOf(it.Name, names...) {
		return "named as kOps names it"
	}
	return ""
}

// kopsNetworkNames returns the names of the networks that the cluster lives in, which kOps gives to
// a security group, a NAT gateway and its address. A policy makes every network look like the
// cluster's, so it takes a scale set in it, or a security group of its name with the cluster's rules.
func kopsNetworkNames(j *judge) (names []string) {
	cluster := j.cluster.Name
	for _, it := range j.ofKind(kindScaleSet, kindSecurityGroup) {
		if it.tag(kopsClusterTag) != cluster {
			continue
		}
		for _, id := range it.Uses {
			switch used := rowOf(id).Name; {
			case used == kindSubnet && isKopsPool(cluster, it):
				names = append(names, arm.NameOf(arm.ParentOf(id)))
			case used == kindAppGroup && it.is(kindSecurityGroup) && oneOf(arm.NameOf(id), "control-plane."+cluster):
				network := j.byID[arm.GroupOf(it.ID)+arm.ID("/providers/Microsoft.Network/virtualNetworks/"+it.Name)]
				if network != nil && network.tag(kopsClusterTag) == cluster {
					names = append(names, network.Name)
				}
			}
		}
	}
	return names
}

func isKopsPool(cluster string, set *resource) bool {
	pool := set.tag(kopsPoolTag)
	return pool != "" && oneOf(set.Name, pool+"."+cluster, pool+".masters."+cluster)
}

// kopsEtcdTag returns the tag that goes with an etcd disk's name, <member>.etcd-<etcd cluster>.<cluster>,
// or "" for any other name. A copy of such a disk has its tags, and is somebody's backup.
func kopsEtcdTag(cluster string, it *resource) string {
	member, named := strings.CutSuffix(strings.ToLower(it.Name), "."+strings.ToLower(cluster))
	if _, etcd, found := strings.Cut(member, ".etcd-"); named && found && it.is(kindDisk) {
		return "k8s.io_etcd_" + etcd
	}
	return ""
}

func describeKops(cluster string, it *resource) {
	tagged := func(key string) bool { _, ok := it.lookupTag(key); return ok }
	if tagged(kopsEtcdTag(cluster, it)) {
		it.Data, it.Role = false, inventory.RoleControlPlane
	}
	if !it.is(kindScaleSet) {
		return
	}
	it.Pool = it.tag(kopsPoolTag)
	if slices.ContainsFunc(kopsControlPlaneTags, tagged) {
		it.Role = inventory.RoleControlPlane
	}
	for _, tag := range it.Tags {
		if match := kopsNodeSetting.FindStringSubmatch(tag.Key); match != nil {
			setting := inventory.Tag{Key: restoreSlash(match[2]), Value: tag.Value}.String()
			// A numbered tag holds the whole label in its value.
			if _, err := strconv.Atoi(match[2]); err == nil {
				setting = tag.Value
			}
			it.AddFact("Node "+strings.ToLower(match[1]), setting)
		}
	}
}

// restoreSlash undoes what it can of kOps writing "/" as "_". A key has at most one slash, after
// a DNS name, which cannot hold "_". Without a dot before it, an underscore is left as it is.
func restoreSlash(key string) string {
	if domain, name, found := strings.Cut(key, "_"); found && strings.Contains(domain, ".") {
		return domain + "/" + name
	}
	return key
}
