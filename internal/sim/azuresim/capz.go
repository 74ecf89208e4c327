package azuresim

import (
	"cmp"
	"time"
)

// CAPZOptions describes a Cluster API cluster. The zero value is a small public one in its own group.
type CAPZOptions struct {
	// Subscription is an ID, and defaults to the first.
	Subscription string
	// Name defaults to "capz", and Location to "eastus".
	Name, Location string
	// Group defaults to the cluster's name. With UsersGroup the user brought it, so it is
	// created only if absent and never tagged.
	Group      string
	UsersGroup bool
	// NetworkGroup puts the network and what hangs on it in a second group, which the cluster
	// owns unless UsersVnet is set.
	NetworkGroup string
	// UsersVnet says that the user brought the network with its subnets, security groups and
	// route table, all untagged. There is then no NAT gateway. Without NetworkGroup or
	// UsersGroup they lie in the cluster's own group, and so hold it.
	UsersVnet bool
	// UsersAPIPublicIP says that the user brought the API's address, in the cluster's group.
	UsersAPIPublicIP bool
	// Private gives an internal API load balancer and a private DNS zone with a link and an
	// "apiserver" record. UsersDNSGroup names another group, where the zone is the user's.
	Private       bool
	UsersDNSGroup string
	// HubGroup names the group of a "hub-vnet", created if absent, that is peered in both directions.
	HubGroup string
	// OutboundLB adds the nodes' outbound load balancer, which has the cluster's name and so
	// also carries its Services.
	OutboundLB bool
	Bastion    bool
	// PrivateEndpoint adds one to the user's storage account in the group "shared-data".
	PrivateEndpoint bool

	// ControlPlanes defaults to one VM, and Workers to two. A negative number is none.
	ControlPlanes, Workers int
	// AvailabilitySets puts the VMs in those instead of in zones.
	AvailabilitySets bool
	// TaggedDisks has Azure copy each VM's tags onto the disks that it makes for the VM.
	TaggedDisks bool
	// UniformPool and FlexiblePool are the sizes of two machine pools. Zero is no such pool.
	UniformPool, FlexiblePool int
	// IdentityGroup names the group of the user's identity, which every machine is given and
	// which has a role assignment of its own at the subscription.
	IdentityGroup string
	// SystemIdentities gives each VM and scale set its own, with an assignment at the subscription.
	SystemIdentities bool
	// Created defaults to three days ago.
	Created time.Time
}

// CAPZ is a Cluster API cluster. Its Pools are "control-plane", "{name}-md-0" for the workers,
// "{name}-mp-0" for the Uniform pool and "{name}-mp-1" for the Flexible one. They hold the
// machines with their NICs, disks, extensions and role assignments, but no availability set.
type CAPZ struct {
	Installation
	NetworkGroup    string
	ControlPlaneNSG string
	OutboundLB      string

	DNSZone, DNSLink, APIRecord string
	// Peering lies in the cluster's network, and HubPeering in HubVnet.
	HubVnet, Peering, HubPeering string
	Bastion, PrivateEndpoint     string

	ControlPlanes, Workers []VM
	AvailabilitySets       []string
	UniformPool            string
	FlexiblePool           string
	FlexibleMembers        []VM
	// Identity and IdentityRole are the user's.
	Identity, IdentityRole string
}

type capzBuilder struct {
	*CAPZ
	options                                        CAPZOptions
	network                                        site // records only if the network is the cluster's
	vnet, controlSubnet, nodeSubnet, api, outbound *resource
	identity                                       *resource
}

const (
	capzTagPrefix  = "sigs.k8s.io_cluster-api-provider-azure_"
	capzAPIAddress = "10.0.0.100"
)

// AddCAPZ builds a Cluster API cluster.
func (c *Cloud) AddCAPZ(options CAPZOptions) *CAPZ {
	c.lock()
	defer c.mu.Unlock()
	name := cmp.Or(options.Name, "capz")
	z := &CAPZ{}
	z.begin(c, name, c.groupID(options.Subscription, cmp.Or(options.Group, name)), options.Location, options.Created, !options.UsersGroup)
	b := capzBuilder{CAPZ: z, options: options}
	if !options.UsersGroup {
		b.tagGroup(z.home.group)
	}
	b.addNetwork()
	b.addAPI()
	if options.OutboundLB {
		b.addOutboundLB()
	}
	if options.HubGroup != "" {
		b.addPeerings()
	}
	if options.Private {
		b.addDNS()
	}
	if options.Bastion {
		b.addBastion()
	}
	if options.PrivateEndpoint {
		b.addPrivateEndpoint()
	}
	b.addMachines()
	return z
}

// tags are those of an owned resource. Only some kinds have a role.
func (b *capzBuilder) tags(name, role string) object {
	tags := object{capzTagPrefix + "cluster_" + b.Name: "owned"}
	if name != "" {
		tags["Name"] = name
	}
	if role != "" {
		tags[capzTagPrefix+"role"] = role
	}
	return tags
}

func (b *capzBuilder) tagGroup(group *resource) {
	b.home.cloud.setTags(group, b.tags(group.name, "common"))
}

// machineTags are those of a machine, a NIC or an availability set.
func (b *capzBuilder) machineTags(name, role string) object {
	return with(b.tags(name, role), object{"kubernetes.io_cluster_" + b.Name: "owned"})
}

func (b *capzBuilder) publicIP(s site, name string) *resource {
	if b.options.AvailabilitySets {
		return s.publicIP(name, b.tags(name, ""))
	}
	return s.publicIP(name, b.tags(name, ""), allZones...)
}
