package owner

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/judge"
)

const (
	kopsClusterTag = "KubernetesCluster"
	kopsPoolTag    = "kops.k8s.io_instancegroup"
)

var (
	kopsAdopts           = []string{model.Group, model.Network, model.RouteTable}
	kopsControlPlaneTags = []string{"k8s.io_role_control-plane", "k8s.io_role_master"}
	kopsNodeSetting      = regexp.MustCompile(`(?i)^k8s\.io_cluster(?:-autoscaler)?_node-template_(label|taint)_(.+)`)
)

var kops = Installer{
	Installer: inventory.Installer{Name: "kops", Label: "kOps"},
	Tags:      []MarkTag{{Key: kopsClusterTag}},
	Makes:     []string{model.Group, model.Network, model.RouteTable, model.SecurityGroup, model.AppGroup, model.NAT, model.Address, model.Balancer, model.ScaleSet, model.Disk},
	adopts:    kopsAdopts,
	nodeTags:  []string{kopsPoolTag},
	// Those that kOps makes have the cluster's name.
	borrows: func(cluster string, r *model.Resource) bool {
		return r.Is(kopsAdopts...) && !arm.OneOf(r.Name, cluster)
	},
	corroborate:  corroborateKops,
	apiRole:      kopsAPIRole,
	homeKinds:    []string{model.Group, model.ScaleSet, model.Network},
	describe:     describeKops,
	namesSubnet:  kopsNamesSubnet,
	namesAddress: kopsNamesAddress,
	Rules:        []Rule{judgeKopsSubnets},
	Checks:       []Rule{doubtKopsMarksElsewhere},
	advice: func(l Ledger) []inventory.Advice {
		return []inventory.Advice{{
			When: inventory.AfterTeardown, Text: "Remove the cluster from its state store",
			Command: inventory.Command("kops", "delete", "cluster", "--name", l.Name, "--unregister", "--yes"),
		}}
	},
}

// kopsNamesSubnet also knows the older form, which has the region's name.
func kopsNamesSubnet(cluster string, subnet *model.Resource) bool {
	region := subnet.Location
	return arm.OneOf(strings.TrimPrefix(subnet.Name, "utility-"), cluster, region, region+"-1", region+"-2", region+"-3")
}

// kopsNamesAddress knows that a NAT gateway's address has the name of its network.
func kopsNamesAddress(cluster string, networks []string, address *model.Resource) bool {
	return arm.OneOf(address.Name, cluster, "api-"+cluster) || arm.OneOf(address.Name, networks...)
}

// judgeKopsSubnets covers the subnets that kOps makes in the user's network if they are missing.
func judgeKopsSubnets(l Ledger) {
	for _, subnet := range l.subnetsInUse() {
		if l.broughtNetwork(subnet) != nil && kopsNamesSubnet(l.Name, subnet) {
			l.raise(subnet, inventory.Likely, "named as kOps names its subnets, but it lies in your own network, so you may have made it")
		}
	}
}

// doubtKopsMarksElsewhere knows that a kOps cluster lies in one group. What has its mark in another was moved or left there.
func doubtKopsMarksElsewhere(l Ledger) {
	var home *model.Resource
	for _, r := range l.marked[l.ClusterKey] {
		if l.owned(r) && l.atHome(r) {
			home = r
		}
	}
	for _, r := range l.marked[l.ClusterKey] {
		if !l.deletable(r) || !r.Is(l.Installer.Makes...) || home != nil && arm.GroupOf(r.ID) == arm.GroupOf(home.ID) {
			continue
		}
		switch then := l.entries.Remembered(r.Common()); {
		case home != nil:
			l.doubt(r, l.tagged(r)+", but the cluster lies in "+home.Place+", so it was moved here or left by an earlier cluster")
		case then != nil:
			l.entries.KeepRememberedDoubt(r.Common())
		case r.Is(model.Disk) && !l.mayBeCopied(r):
			l.doubt(r, l.tagged(r)+", but nothing shows that the cluster was ever in this group")
		}
		if r.Is(model.Disk) && !l.owned(r) {
			l.describe(r, judge.Description{Data: true, Role: inventory.RoleData})
		}
	}
}

func kopsAPIRole(cluster string, r *model.Resource) string {
	if r.Is(model.Balancer) && arm.OneOf(r.Name, "api-"+cluster) {
		return "api"
	}
	return ""
}

func corroborateKops(l Ledger, r *model.Resource) (evidence string, found bool) {
	cluster := l.Name
	// A policy that replaces tags can put this cluster's name on another cluster's machines and disks.
	if pool := r.Tag(kopsPoolTag); pool != "" && strings.HasPrefix(r.Name, pool+".") && !isKopsPool(cluster, r) {
		return "", false
	}
	if slices.ContainsFunc(r.Tags, func(tag inventory.Tag) bool {
		other, named := strings.CutPrefix(strings.ToLower(tag.Key), "kubernetes.io_cluster_")
		return named && !arm.OneOf(other, cluster)
	}) {
		return "", false
	}
	if tag, found := l.ownTag(r, slices.Concat([]string{kopsPoolTag, "k8s.io_role_node"}, kopsControlPlaneTags, []string{kopsEtcdTag(cluster, r)})...); found {
		return tag.String(), true
	}

	names := map[string][]string{
		model.Network: {cluster}, model.RouteTable: {cluster}, model.SecurityGroup: {cluster}, model.NAT: {cluster},
		model.Balancer: {"api-" + cluster}, model.Address: {cluster, "api-" + cluster},
		model.AppGroup: {"control-plane." + cluster, "nodes." + cluster},
	}[r.Kind.Name]
	if r.Is(model.SecurityGroup, model.NAT, model.Address) {
		names = append(names, kopsNetworkNames(l)...)
	}
	if arm.OneOf(r.Name, names...) {
		return "named as kOps names it", true
	}
	return "", false
}

// kopsNetworkNames returns the names of the networks that the cluster lives in, which kOps gives to
// a security group, a NAT gateway and its address. A policy makes every network look like the
// cluster's, so it takes a scale set in it, or a security group of its name with the cluster's rules.
func kopsNetworkNames(l Ledger) (names []string) {
	cluster := l.Name
	for _, r := range l.marked[l.ClusterKey] {
		if !r.Is(model.ScaleSet, model.SecurityGroup) {
			continue
		}
		for _, id := range r.Uses {
			switch used := model.KindOf(id).Name; {
			case used == model.Subnet && isKopsPool(cluster, r):
				names = append(names, arm.NameOf(arm.ParentOf(id)))
			case used == model.AppGroup && r.Is(model.SecurityGroup) && arm.OneOf(arm.NameOf(id), "control-plane."+cluster):
				network := l.named(arm.GroupOf(r.ID), model.Network, r.Name)
				if network != nil && network.Tag(kopsClusterTag) == cluster {
					names = append(names, network.Name)
				}
			}
		}
	}
	return names
}

func isKopsPool(cluster string, set *model.Resource) bool {
	pool := set.Tag(kopsPoolTag)
	return pool != "" && arm.OneOf(set.Name, pool+"."+cluster, pool+".masters."+cluster)
}

// kopsEtcdTag returns the tag that goes with an etcd disk's name, <member>.etcd-<etcd cluster>.<cluster>,
// or "" for any other name. A copy of such a disk has its tags, and is somebody's backup.
func kopsEtcdTag(cluster string, r *model.Resource) string {
	member, named := strings.CutSuffix(strings.ToLower(r.Name), "."+strings.ToLower(cluster))
	if _, etcd, found := strings.Cut(member, ".etcd-"); named && found && r.Is(model.Disk) {
		return "k8s.io_etcd_" + etcd
	}
	return ""
}

func describeKops(cluster string, r *model.Resource) (d judge.Description) {
	tagged := func(key string) bool { _, ok := r.LookupTag(key); return ok }
	if tagged(kopsEtcdTag(cluster, r)) {
		d.System, d.Role = true, inventory.RoleControlPlane
	}
	if !r.Is(model.ScaleSet) {
		return d
	}
	d.Pool = r.Tag(kopsPoolTag)
	if slices.ContainsFunc(kopsControlPlaneTags, tagged) {
		d.Role = inventory.RoleControlPlane
	}
	for _, tag := range r.Tags {
		if match := kopsNodeSetting.FindStringSubmatch(tag.Key); match != nil {
			setting := inventory.Tag{Key: restoreSlash(match[2]), Value: tag.Value}.String()
			// A numbered tag holds the whole label in its value.
			if _, err := strconv.Atoi(match[2]); err == nil {
				setting = tag.Value
			}
			d.Facts = append(d.Facts, inventory.Fact{Label: "Node " + strings.ToLower(match[1]), Value: setting})
		}
	}
	return d
}

// restoreSlash undoes what it can of kOps writing "/" as "_". A key has at most one slash, after
// a DNS name, which cannot hold "_". Without a dot before it, an underscore is left as it is.
func restoreSlash(key string) string {
	if domain, name, found := strings.Cut(key, "_"); found && strings.Contains(domain, ".") {
		return domain + "/" + name
	}
	return key
}
