package azuresim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// KOpsOptions describes a kOps cluster. The zero value is a small one in its own group.
type KOpsOptions struct {
	// Subscription is an ID, and defaults to the first.
	Subscription string
	// Name defaults to "dev.k8s.local", and Location to "eastus".
	Name, Location string
	// Group, Vnet and RouteTable name what the user brought, unless empty or the cluster's name.
	// Each is created if absent, and kOps tags it as if it were its own. With a shared network,
	// the security group and NAT gateway take its name and stay attached to its subnet.
	Group, Vnet, RouteTable string
	// Subnet names the machines' subnet, and defaults to the cluster's name. Up to 1.26 kOps used the region's.
	// In a shared network it is the user's "k8s", unless it has the cluster's name: then kOps makes it, Unproven.
	Subnet string
	// PrivateTopology adds the subnet "utility-NAME", which no machine uses.
	PrivateTopology bool
	// OwnsGroup makes the cluster create Group although it has another name, as a second
	// cluster of the same name needs. Nothing proves that, so the group is Unproven.
	OwnsGroup bool
	// ControlPlanes is the number of control-plane scale sets, each of one instance with two
	// attached etcd disks. It defaults to one. They spread over Zones, which defaults to 1, 2 and 3.
	ControlPlanes int
	Zones         []string
	// InstanceGroups defaults, when nil, to "nodes" with two instances.
	InstanceGroups []InstanceGroup
	// MasterRole gives the control plane only the old "master" names and role tag.
	MasterRole bool
	// InternalAPI puts the API load balancer in the subnet, with no public IP.
	InternalAPI bool
	// Each control-plane scale set has a role assignment at the group and one at the state store.
	// NodeRoles gives them to every scale set, as older versions did. NoRoles gives them to none.
	NodeRoles, NoRoles bool
	// StateGroup is the group of the state store's account, and defaults to "kops-state".
	StateGroup string
	// Created defaults to three days ago.
	Created time.Time
}

// InstanceGroup is a kOps group of nodes.
type InstanceGroup struct {
	Name string
	Size int
	// MachineSize, such as "Standard_NC4as_T4_v3", sets what the machines cost.
	MachineSize string
	Labels      map[string]string
	// Taints are written "key=value:Effect".
	Taints []string
}

// ReferenceKOps describes the benchmarks' cluster: three control-plane scale sets, ten nodes
// and six role assignments, in its own group. Its Floor is 44 seconds.
func ReferenceKOps() KOpsOptions {
	return KOpsOptions{ControlPlanes: 3, InstanceGroups: []InstanceGroup{{Name: "nodes", Size: 10}}}
}

// KOps is a kOps cluster. Its Pools hold each instance group's scale set, instances and role assignments.
type KOps struct {
	Installation
	ControlPlaneASG string
	NodeASG         string
	StateAccount    string
	UtilitySubnet   string
	// ScaleSets and Instances are by instance group, such as "nodes" or "control-plane-eastus-1".
	ScaleSets map[string]string
	Instances map[string][]string
}

type kopsBuilder struct {
	*KOps
	options                                 KOpsOptions
	tags                                    object
	subnet, controlASG, nodeASG, api, state *resource
}

const kopsClusterTag = "KubernetesCluster"

// AddKOps builds a kOps cluster.
func (c *Cloud) AddKOps(options KOpsOptions) *KOps {
	c.lock()
	defer c.mu.Unlock()
	name := cmp.Or(options.Name, "dev.k8s.local")
	if options.Zones == nil {
		options.Zones = allZones
	}
	if options.InstanceGroups == nil {
		options.InstanceGroups = []InstanceGroup{{Name: "nodes", Size: 2}}
	}
	k := &KOps{ScaleSets: map[string]string{}, Instances: map[string][]string{}}
	group := cmp.Or(options.Group, name)
	k.begin(c, name, c.groupID(options.Subscription, group), options.Location, options.Created, group == name || options.OwnsGroup)
	c.tag(k.home.group, kopsClusterTag, name)
	if group != name && options.OwnsGroup {
		k.Unproven = append(k.Unproven, k.Group)
	}

	b := kopsBuilder{KOps: k, options: options, tags: object{kopsClusterTag: name}}
	b.addNetwork()
	b.addAPI()
	if !options.NoRoles {
		b.addStateStore()
	}
	b.addControlPlane()
	for _, nodes := range options.InstanceGroups {
		b.addNodes(nodes)
	}
	return k
}

func (b *kopsBuilder) addStateStore() {
	s := b.theirs(cmp.Or(b.options.StateGroup, "kops-state"))
	b.state = b.borrow(s.ensureStorageAccount("kopsstate"))
	b.StateAccount = b.state.key
}

func (b *kopsBuilder) addControlPlane() {
	role, roleTags := "control-plane", object{"k8s.io_role_control-plane": "1", "k8s.io_role_master": "1"}
	if b.options.MasterRole {
		role, roleTags = "master", object{"k8s.io_role_master": "1"}
	}
	members := make([]string, cmp.Or(b.options.ControlPlanes, 1))
	for i := range members {
		members[i] = string(rune('a' + i))
	}
	for i, member := range members {
		zone := machineSpec{zones: b.options.Zones}.zone(i)
		group := fmt.Sprintf("%s-%s-%d", role, b.home.group.location(), i+1)
		instance := b.addScaleSet(group, 1, true, machineSpec{
			name: group + ".masters." + b.Name, tags: roleTags, zones: []string{zone},
			ipConfiguration: object{
				"subnet": link(b.subnet.id), "applicationSecurityGroups": array{link(b.controlASG.id)},
				"loadBalancerBackendAddressPools": array{firstPool(b.api)},
			},
		})[1]
		for _, etcd := range []string{"main", "events"} {
			disk := b.home.disk(member+".etcd-"+etcd+"."+b.Name, with(with(b.tags, roleTags), object{
				"k8s.io_etcd_" + etcd: member + "/" + strings.Join(members, ","), "kubernetes.io_cluster_" + b.Name: "owned",
			}), 20, zone)
			b.home.cloud.attach(instance, disk, attachedLater(instance))
			b.EtcdDisks = append(b.EtcdDisks, disk.key)
		}
	}
}

func (b *kopsBuilder) addNodes(group InstanceGroup) {
	const prefix = "k8s.io_cluster_node-template_"
	tags := object{"k8s.io_role_node": "1"}
	for i, key := range slices.Sorted(maps.Keys(group.Labels)) {
		tags[fmt.Sprintf("%slabel_%d", prefix, i)] = key + "=" + group.Labels[key]
	}
	for _, taint := range group.Taints {
		if key, value, ok := strings.Cut(taint, "="); ok {
			tags[prefix+"taint_"+strings.ReplaceAll(key, "/", "_")] = value
		}
	}
	b.backends = append(b.backends, b.addScaleSet(group.Name, group.Size, b.options.NodeRoles, machineSpec{
		name: group.Name + "." + b.Name, tags: tags, zones: b.options.Zones, size: group.MachineSize,
		ipConfiguration: object{"subnet": link(b.subnet.id), "applicationSecurityGroups": array{link(b.nodeASG.id)}},
	})...)
}

// addScaleSet returns the scale set followed by its instances.
func (b *kopsBuilder) addScaleSet(group string, size int, hasRoles bool, m machineSpec) (made []*resource) {
	m.tags, m.identity = with(with(b.tags, m.tags), object{"kops.k8s.io_instancegroup": group}), systemIdentity()
	m.computerPrefix = group
	b.inPool(group, func() {
		set, instances := b.home.uniformScaleSet(m, size)
		if hasRoles && !b.options.NoRoles {
			b.assignRole(b.home.group.id, set, roleContributor)
			b.assignRole(b.state.id, set, roleBlobContributor)
		}
		b.ScaleSets[group], b.Instances[group] = set.key, keys(instances)
		b.machines = append(b.machines, instances...)
		made = append([]*resource{set}, instances...)
	})
	return made
}

// DeleteAsKOps removes what "kops delete cluster" does in a shared group: all that has the cluster's
// tag and is not the user's. What the cloud provider and the CSI drivers made stays, and is Unproven.
func (k *KOps) DeleteAsKOps() {
	c := k.home.cloud
	c.lock()
	defer c.mu.Unlock()
	for _, id := range k.Made {
		if r := c.resources[id]; r != nil && (r.is(TypeRoleAssignment) || text(child(r.definition, "tags"), kopsClusterTag) == k.Name) {
			c.remove(r)
		}
	}
	k.forgetGone()
	k.Unproven = slices.Clone(k.Made)
}
