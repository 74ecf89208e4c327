package scwsim

import (
	"cmp"
	"slices"

	"unmoor/internal/lists"
	"unmoor/internal/sim"
)

// Cluster is the ground truth about a cluster, and the IDs that tests want by name.
// A field is empty where the cluster has no such thing.
type Cluster struct {
	sim.Cluster
	Place Place

	ControlPlane, Nodes []Server
	// Volumes are kOps's etcd volumes, or Cluster API's extra ones.
	Volumes []string
	// API is the load balancer before the control plane, and ExtraLBs are Cluster API's others.
	API      LoadBalancer
	ExtraLBs []LoadBalancer
	Gateway  PublicGateway
	// Records are its DNS records, the API's first.
	Records []string

	SSHKey, Network, SecurityGroup, PlacementGroup string
	// KapsuleID is the ID of a managed cluster.
	KapsuleID string
}

func (c *Cloud) newCluster(name string, at Place) *Cluster {
	return &Cluster{Cluster: sim.Cluster{Name: name, Pools: map[string][]string{}}, Place: c.resolve(at)}
}

func (k *Cluster) made(ids ...string) { k.Made = append(k.Made, ids...) }

func (k *Cluster) madeData(id string) {
	k.made(id)
	k.Data = append(k.Data, id)
}

func (k *Cluster) unproven(id string) { k.Unproven = append(k.Unproven, id) }

func (k *Cluster) borrowed(id string) {
	if !slices.Contains(k.Borrowed, id) {
		k.Borrowed = append(k.Borrowed, id)
	}
}

// has records an ID as made or borrowed.
func (k *Cluster) has(id string, origin Origin) {
	if origin == Own {
		k.made(id)
	} else {
		k.borrowed(id)
	}
}

// addMachine adds a server to the cluster's place, network and groups, and tags its flexible IP.
func (c *Cloud) addMachine(k *Cluster, opts ServerOptions, ipTags ...string) Server {
	opts.Place, opts.Network, opts.SecurityGroup, opts.PlacementGroup = k.Place, cmp.Or(opts.Network, k.Network), k.SecurityGroup, k.PlacementGroup
	s := c.addServer(opts)
	if opts.FlexibleIP {
		s.ip.tags = slices.Clone(ipTags)
	}
	if s.securityGroup.isDefault() {
		k.SecurityGroup = s.securityGroup.id
		k.borrowed(k.SecurityGroup)
	}
	machine := s.ids()
	k.made(machine.IDs()...)
	return machine
}

func (c *Cloud) addClusterRecord(k *Cluster, z *dnsZone, def Record) string {
	def.TTL = 60
	id := c.addRecord(z, def).id
	k.Records = append(k.Records, id)
	k.made(id)
	return id
}

func serverIDs(servers []Server) []string {
	return lists.Map(servers, func(s Server) string { return s.ID })
}
