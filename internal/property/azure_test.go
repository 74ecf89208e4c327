package property

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"unmoor/internal/rig"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
	"unmoor/inventory/transport"
)

// subscription is an account on Azure.
type subscription struct {
	*account
	sim *azuresim.Cloud
	// pointsAt has the public address of each DNS record, and machineOf the VM of each OS disk.
	pointsAt, machineOf map[string]string
	// etcdDisks are kOps's. adoptable has the group of each thing that an installer takes over if it finds one.
	etcdDisks  []string
	adoptable  map[string]string
	nodeGroups []string
	zone       string
	strangers  int
}

func azureAccount(d *dice) *account {
	cloud := azuresim.New(azuresim.Options{PageSize: either(d, "page size", 1000, 1000, 4)})
	s := &subscription{sim: cloud, pointsAt: map[string]string{}, machineOf: map[string]string{}, adoptable: map[string]string{}}
	s.account = newAccount(d, cloud, func() inventory.Source { return rig.Azure(cloud, rig.AzureLatency, transport.Options{}) })
	s.zone = cloud.AddPublicZone("dns", "example.com") // Azure's list of zones would miss one that came later
	for _, name := range s.names() {
		builders := map[string]func(string) *cluster{"kops": s.kops, "cluster-api": s.capz, "aks": s.aks, "aro": s.aro, "openshift": s.openShift}
		installer := either(d, "installer", "kops", "cluster-api", "aks", "kops", "cluster-api", "aks", "openshift", "aro")
		c := builders[installer](name)
		c.installer = installer
		s.admit(c)
	}
	s.addBystanders()
	for _, id := range s.left(s.clusters...) {
		if isMachine(id) || ofType("managedclusters")(id) {
			s.assignments[id] = cloud.AssignmentsOf(id)
		}
	}
	s.dangling = func() (records []string) {
		for record, address := range s.pointsAt {
			if s.Has(record) && !s.Has(address) {
				records = append(records, record)
			}
		}
		return records
	}
	s.situations, s.troubles, s.blindfolds, s.existing = s.allSituations(), s.allTroubles(), s.allBlindfolds(), s.IDs()
	return s.account
}

func (s *subscription) kops(name string) *cluster {
	options := azuresim.KOpsOptions{
		Name: name + ".example.com", Group: either(s.dice, "group", "", "platform"),
		InternalAPI: s.seldom("internal API"), NodeRoles: s.maybe("node roles"), PrivateTopology: s.maybe("private topology"),
	}
	if options.Group != "" && s.maybe("the user's network") {
		options.Vnet = name + "-vnet"
	}
	options.Subnet = either(s.dice, "subnet", options.Name, "")
	k := s.sim.AddKOps(options)
	c := s.selfManaged(&k.Installation)
	if options.Group != "" && options.Vnet == "" && s.seldom("kOps has deleted it") {
		k.AddService(azuresim.ServiceOptions{Name: "shop/last"})
		k.DeleteAsKOps()
		return &cluster{Cluster: c.Cluster, faint: true}
	}
	s.etcdDisks = append(s.etcdDisks, k.EtcdDisks...)
	if options.Vnet == "" {
		s.adoptable[k.Vnet], s.adoptable[k.RouteTable], c.network = k.Group, k.Group, k.Vnet
		c.manifest = func(networkID string) string {
			return fmt.Sprintf("apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nmetadata: {name: %s}\nspec:\n  cloudProvider: azure\n  networkID: %q\n", k.Name, networkID)
		}
	}
	return c
}

func (s *subscription) capz(name string) *cluster {
	group, private := either(s.dice, "group", "", "platform"), s.maybe("private")
	options := azuresim.CAPZOptions{
		Name: name, Group: group, UsersGroup: group != "", Private: private, Workers: 1,
		NetworkGroup: either(s.dice, "network group", "", name+"-network"), HubGroup: either(s.dice, "hub", "", "hub"),
		UsersAPIPublicIP: !private && s.seldom("the user's address"), AvailabilitySets: s.seldom("availability sets"),
		UniformPool: either(s.dice, "Uniform pool", 0, 2), FlexiblePool: either(s.dice, "Flexible pool", 0, 0, 1),
		SystemIdentities: s.maybe("system identities"), PrivateEndpoint: s.seldom("private endpoint"),
		OutboundLB: s.seldom("outbound load balancer"), Bastion: s.seldom("bastion"),
	}
	options.UsersVnet = options.NetworkGroup != "" && s.seldom("the user's network")
	if private {
		options.UsersDNSGroup = either(s.dice, "DNS group", "", "dns")
	}
	z := s.sim.AddCAPZ(options)
	for _, vm := range slices.Concat(z.ControlPlanes, z.Workers) {
		s.machineOf[vm.OSDisk] = vm.ID
	}
	if s.seldom("a detached OS disk") {
		z.AddDetachedOSDisk()
	}
	s.adoptable[z.APILoadBalancer] = z.Group
	return s.selfManaged(&z.Installation)
}

func (s *subscription) selfManaged(in *azuresim.Installation) *cluster {
	s.addWorkloads(in, true)
	c := &cluster{Cluster: &in.Cluster}
	if slices.Contains(in.Made, in.Group) {
		c.place = in.Group
	}
	// The lists of the whole subscription, which alone date a load balancer, lag behind.
	c.renew = func() {
		s.sim.Remove(in.APILoadBalancer)
		time.Sleep(time.Hour)
		s.sim.Recreate(in.APILoadBalancer)
	}
	return c
}

func (s *subscription) aks(name string) *cluster {
	options := azuresim.AKSOptions{
		Name: name, Group: either(s.dice, "group", "", "platform"), KarpenterNodes: either(s.dice, "Karpenter nodes", 0, 0, 1),
		CAPZ: s.seldom("made by CAPZ"), Lockdown: s.seldom("lockdown"), UsersVnet: s.seldom("the user's network"),
		UsersIdentity: s.seldom("the user's identity"), UsersOutboundIP: s.seldom("the user's address"),
		Private: s.seldom("private"), Registry: s.maybe("registry"),
	}
	options.UsersPrivateZone = options.Private && s.maybe("the user's zone")
	if s.maybe("two pools") {
		options.AgentPools = []azuresim.AgentPool{{Name: "system", Size: 1}, {Name: "apps", Size: 1}}
	}
	k := s.sim.AddAKSWith(options)
	if s.seldom("monitoring") {
		k.AddMonitoring(azuresim.MonitoringOptions{Legacy: s.seldom("legacy"), AssociationsOutlive: s.maybe("associations outlive")})
	}
	if s.seldom("workload identity") {
		k.AddWorkloadIdentity("app")
	}
	c := s.managed(&k.Managed)
	if !options.Lockdown && s.seldom("only its node group is left") {
		k.Orphan()
		s.untraceable = append(s.untraceable, slices.DeleteFunc(slices.Clone(k.Unproven), func(id string) bool { return s.inNodeGroup(id) || strings.HasPrefix(id, s.zone) })...)
		return &cluster{Cluster: c.Cluster}
	}
	return c
}

func (s *subscription) aro(name string) *cluster {
	return s.managed(&s.sim.AddARO(azuresim.AROOptions{Name: name, Workers: 1}).Managed)
}

func (s *subscription) managed(m *azuresim.Managed) *cluster {
	s.addWorkloads(&m.Installation, false)
	s.nodeGroups = append(s.nodeGroups, m.NodeGroup)
	return &cluster{Cluster: &m.Cluster, service: m.ID, place: m.ID, renew: func() { s.sim.SetCreated(time.Now(), m.ID) }}
}

func (s *subscription) openShift(name string) *cluster {
	o := s.sim.AddOpenShift(azuresim.OpenShiftOptions{
		Name: name, Minor: either(s.dice, "version", 19, 17, 15, 13, 12), Workers: 1, UsersVnet: s.seldom("the user's network"),
		SuppliedGroup: either(s.dice, "group", "", "", name+"-supplied"), Bootstrap: s.seldom("bootstrap machine"),
	})
	s.pointsAt[o.APIRecord], s.pointsAt[o.AppsRecord] = o.APIPublicIP, o.IngressIP
	s.addWorkloads(&o.Installation, false)
	return &cluster{Cluster: &o.Cluster, place: o.Group}
}

// addWorkloads adds what the cloud provider, the CSI drivers, Velero and external-dns make.
func (s *subscription) addWorkloads(in *azuresim.Installation, selfManaged bool) {
	for range either(s.dice, "Services", 0, 1, 1, 2) {
		options := azuresim.ServiceOptions{Name: "shop/" + s.strangerName(), PrivateLink: s.seldom("private link"), Internal: s.seldom("internal")}
		options.IPPrefix = either(s.dice, "IP prefix", "", "", "egress")
		if selfManaged {
			// Two clusters of the default name cannot share a group: they would fight over one load balancer.
			options.DefaultClusterName = len(s.clusters) == 0 && s.maybe("the default cluster name")
			options.UsersIP, options.BackendsByIP = either(s.dice, "static address", "", "", s.strangerName()), s.seldom("backends by IP")
		}
		address := in.AddService(options).PublicIP
		if address != "" && options.UsersIP != "" {
			s.allow(unproven, "the user brought it, and the cloud provider would have made one of that name too", address)
		} else if address != "" && s.maybe("external-dns") {
			made := in.AddExternalDNS(azuresim.ExternalDNSOptions{
				Zone: s.zone, Name: s.strangerName(), PublicIP: address,
				Owner: either(s.dice, "owner ID", in.Name, ""), CNAME: s.seldom("CNAME"), Legacy: s.seldom("two owner records"),
			})
			s.pointsAt[made.Record] = address
		}
	}
	if s.maybe("a volume") {
		volume := in.AddVolume(azuresim.VolumeOptions{Detached: s.maybe("detached")})
		if s.seldom("a snapshot") {
			in.AddSnapshot(volume)
		}
		if s.seldom("a Velero backup") {
			s.untraceable = append(s.untraceable, in.AddVeleroSnapshot(volume))
		}
	}
	// Nothing ties the file driver's account to a cluster in a group that the user brought.
	if (!slices.Contains(in.Borrowed, in.Group) || !selfManaged) && s.seldom("file storage") {
		if account := in.AddFileStorage(); s.maybe("a file endpoint") {
			in.AddFileEndpoint(account)
		}
	}
}

func (s *subscription) addBystanders() {
	name := s.clusters[0].Name
	if lookalike := either(s.dice, "lookalike", "", "my-"+name, name+"-2"); lookalike != "" {
		k := s.sim.AddKOps(azuresim.KOpsOptions{Name: lookalike, Group: either(s.dice, "its group", "", "platform"), StateGroup: "other-state"})
		k.AddService(azuresim.ServiceOptions{})
		k.AddVolume(azuresim.VolumeOptions{})
		s.bystanders = append(s.bystanders, &cluster{Cluster: &k.Cluster})
	}
	if s.seldom("a cluster made by hand") {
		in := s.sim.AddHandMade("by-hand", "talos")
		in.AddService(azuresim.ServiceOptions{BackendsByIP: s.maybe("backends by IP")})
		in.AddSnapshot(in.AddVolume(azuresim.VolumeOptions{}))
	}
	if s.maybe("orphans") {
		orphans := s.sim.AddOrphans(azuresim.OrphanOptions{Group: "legacy"})
		s.orphans = slices.DeleteFunc(orphans.IDs(), among(orphans.VeleroSnapshot))
		s.sim.AddDisk("legacy", "scratch")
		s.sim.Add("legacy", azuresim.TypePublicIP, "reserved", "")
		if s.maybe("a record of an orphan") {
			record := s.sim.AddRecord(s.zone, "A", "old", orphans.IdleIP)
			s.pointsAt[record], s.orphans = orphans.IdleIP, append(s.orphans, record)
		}
	}
}

func (s *subscription) strangerName() string {
	s.strangers++
	return fmt.Sprint("other", s.strangers)
}

func ofType(types ...string) func(string) bool {
	return func(id string) bool {
		parts := strings.Split(id, "/")
		return slices.Contains(types, parts[len(parts)-2])
	}
}

// isMachine is true of a VM and of a scale set, but not of an instance in one.
func isMachine(id string) bool {
	return ofType("virtualmachines", "virtualmachinescalesets")(id) && strings.Count(id, "/") == 8
}
