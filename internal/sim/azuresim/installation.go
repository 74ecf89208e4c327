package azuresim

import (
	"cmp"
	"slices"
	"time"

	"unmoor/internal/sim"
)

// Installation is what all clusters have in common: the ground truth, handy IDs, and
// methods that add what the cluster makes at run time. Those methods update the ground truth,
// so read it after calling them. IDs are in lower case, and empty for what the cluster lacks.
type Installation struct {
	sim.Cluster

	Group           string
	Vnet            string
	NodeSubnet      string
	NodeNSG         string
	RouteTable      string
	NATGateway      string
	NATPublicIP     string
	APILoadBalancer string
	APIPublicIP     string
	EtcdDisks       []string
	RoleAssignments []string

	home         site        // the cluster's group or node group, recording into Made
	providerName string      // what the cloud provider calls the cluster, unless its Name
	pool         string      // the instance group being built
	machines     []*resource // control plane first
	backends     []*resource // the NICs, scale sets and instances that a Service's pool takes in
}

func (in *Installation) begin(c *Cloud, name, groupID, location string, created time.Time, ownsGroup bool) {
	in.Name, in.Pools = name, map[string][]string{}
	created = cmp.Or(created, c.now.Add(-72*time.Hour))
	in.home = site{cloud: c, created: created, record: in.record}
	if ownsGroup {
		in.home.group = in.home.create(groupID, object{"location": cmp.Or(location, defaultLocation)})
	} else {
		in.home.group = in.borrow(c.ensureGroup(groupID, location, created))
	}
	in.Group = in.home.group.key
}

func (in *Installation) record(r *resource) {
	in.Made = append(in.Made, r.key)
	if in.pool != "" {
		in.Pools[in.pool] = append(in.Pools[in.pool], r.key)
	}
}

func (in *Installation) borrow(r *resource) *resource {
	if !slices.Contains(in.Borrowed, r.key) && !slices.Contains(in.Made, r.key) {
		in.Borrowed = append(in.Borrowed, r.key)
	}
	return r
}

// inPool counts everything that build makes as a machine, or a part of one, of an instance group.
func (in *Installation) inPool(name string, build func()) {
	in.pool = name
	build()
	in.pool = ""
}

// theirs returns a site for what the cluster did not make, in the named group of its subscription.
func (in *Installation) theirs(group string) site {
	c := in.home.cloud
	id := c.spellScope(in.home.group.subscription) + "/resourceGroups/" + group
	return site{cloud: c, group: c.ensureGroup(id, in.home.group.location(), in.home.created), created: in.home.created}
}

// unproven returns a site in the cluster's group for what nothing proves to be the cluster's.
func (in *Installation) unproven() site {
	s := in.home
	s.record = func(r *resource) {
		in.record(r)
		in.doubt(r)
	}
	return s
}

func (in *Installation) assignRole(scope string, holder *resource, role string) {
	assignment := in.home.cloud.assignRole(scope, holder.principalID(), role, in.home.created)
	in.record(assignment)
	in.RoleAssignments = append(in.RoleAssignments, assignment.key)
}

func (in *Installation) ownsGroup() bool {
	return !slices.Contains(in.Borrowed, in.home.group.key)
}

// forgetGone takes what no longer exists out of the ground truth.
func (in *Installation) forgetGone() {
	existing := func(ids []string) []string {
		return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return in.home.cloud.resources[id] == nil })
	}
	in.Made, in.Data, in.Unproven, in.Borrowed = existing(in.Made), existing(in.Data), existing(in.Unproven), existing(in.Borrowed)
	in.EtcdDisks, in.RoleAssignments = existing(in.EtcdDisks), existing(in.RoleAssignments)
	for name, ids := range in.Pools {
		if in.Pools[name] = existing(ids); len(in.Pools[name]) == 0 {
			delete(in.Pools, name)
		}
	}
}

// doubt adds to Unproven, unless a service runs the group: all that controllers make there is the cluster's.
func (in *Installation) doubt(resources ...*resource) {
	for _, r := range resources {
		if in.home.group.manager == nil || r.group() != in.home.group.key {
			in.Unproven = append(in.Unproven, r.key)
		}
	}
}

// usersSubnet returns a subnet of the user's "shared-vnet" in the group "network". Both are created if absent.
func (in *Installation) usersSubnet(name, prefix string) *resource {
	s := in.theirs("network")
	vnet := in.borrow(s.ensure(TypeVnet, "shared-vnet", func() *resource { return s.vnet("shared-vnet", nil, "10.0.0.0/8") }))
	in.borrow(s.group)
	if subnet := s.cloud.find(vnet.id + "/subnets/" + name); subnet != nil {
		return in.borrow(subnet)
	}
	return in.borrow(s.subnet(vnet, name, prefix, nil))
}
