package azure

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"unmoor/inventory"
)

const (
	kopsClusterTag = "KubernetesCluster"
	kopsPoolTag    = "kops.k8s.io_instancegroup"
)

var (
	kopsControlPlaneTags = []string{"k8s.io_role_control-plane", "k8s.io_role_master"}
	kopsEtcdTags         = []string{"k8s.io_etcd_main", "k8s.io_etcd_events"}
	kopsNodeSetting      = regexp.MustCompile(`(?i)^k8s\.io_cluster(?:-autoscaler)?_node-template_(label|taint)_(.+)`)
)

var kops = installer{
	name: inventory.KOps,
	mark: func(cluster string) inventory.Tag { return inventory.Tag{Key: kopsClusterTag, Value: cluster} },
	clusterOf: func(tag inventory.Tag) string {
		if strings.EqualFold(tag.Key, kopsClusterTag) {
			return tag.Value
		}
		return ""
	},
	makes: []string{kindGroup, kindNetwork, kindRouteTable, kindSecurityGroup, kindAppGroup, kindNAT, kindAddress, kindBalancer, kindScaleSet, kindDisk},
	// kOps tags these whether or not it made them, but those that it makes have the cluster's name.
	borrows: func(cluster string, it *item) bool {
		return it.is(kindGroup, kindNetwork, kindRouteTable) && !oneOf(it.Name, cluster)
	},
	secondSign: kopsSecondSign,
	// A kOps cluster lies in one group, so machines in two are two clusters.
	anchor: func(cluster string, it *item) string {
		switch {
		case it.is(kindNetwork):
			return "network"
		case it.is(kindBalancer) && oneOf(it.Name, "api-"+cluster):
			return "API load balancer"
		case it.is(kindScaleSet):
			return "scale set " + strings.ToLower(it.Name)
		}
		return ""
	},
	describe: describeKops,
	namedSubnet: func(_ string, subnet *item) bool {
		region := subnet.Location
		return oneOf(strings.TrimPrefix(subnet.Name, "utility-"), region, region+"-1", region+"-2", region+"-3")
	},
}

func kopsSecondSign(j *judge, it *item) string {
	cluster := j.cluster.Name
	// A policy that replaces tags can put this cluster's name on another cluster's machines and disks.
	if pool := it.tag(kopsPoolTag); pool != "" && strings.HasPrefix(it.Name, pool+".") && !oneOf(it.Name, pool+"."+cluster, pool+".masters."+cluster) {
		return ""
	}
	if slices.ContainsFunc(it.Tags, func(tag inventory.Tag) bool {
		other, named := strings.CutPrefix(strings.ToLower(tag.Key), "kubernetes.io_cluster_")
		return named && !oneOf(other, cluster)
	}) {
		return ""
	}
	if sign := j.ownTag(it, slices.Concat([]string{kopsPoolTag, "k8s.io_role_node"}, kopsControlPlaneTags, kopsEtcdTags)...); sign != "" {
		return sign
	}

	names := map[string][]string{
		kindNetwork: {cluster}, kindRouteTable: {cluster}, kindSecurityGroup: {cluster}, kindNAT: {cluster},
		kindBalancer: {"api-" + cluster}, kindAddress: {cluster, "api-" + cluster},
		kindAppGroup: {"control-plane." + cluster, "nodes." + cluster},
	}[it.Kind.Name]
	// These take the network's name. A policy makes every network look like the cluster's, so it must be one that it uses.
	if it.is(kindSecurityGroup, kindNAT, kindAddress) {
		for _, set := range j.ofKind(kindScaleSet) {
			for _, used := range j.used(set) {
				if used.is(kindSubnet) && kopsPoolOf(cluster, set) {
					names = append(names, nameOf(used.Parent))
				}
			}
		}
	}
	if oneOf(it.Name, names...) {
		return "named as kOps names it"
	}
	return ""
}

func kopsPoolOf(cluster string, set *item) bool {
	return set.tag(kopsClusterTag) == cluster && set.tag(kopsPoolTag) != ""
}

func describeKops(_ string, it *item) {
	tagged := func(key string) bool { _, ok := it.lookupTag(key); return ok }
	if it.is(kindDisk) && slices.ContainsFunc(kopsEtcdTags, tagged) {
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
			it.fact("Node "+strings.ToLower(match[1]), setting)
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
