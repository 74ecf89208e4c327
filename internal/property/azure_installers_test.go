package property

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"unmoor/internal/sim/azuresim"
)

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
		OutboundLB: s.seldom("outbound load balancer"), Bastion: s.seldom("bastion"), TaggedDisks: s.seldom("tagged disks"),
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
		c.places = []string{in.Group}
	}
	// Only /resources dates a load balancer, and it lags behind: first to forget the old one, then to show the new.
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
	orphaned := !options.Lockdown && s.seldom("only its node group is left")
	if !orphaned && s.maybe("an add-on") { // without the cluster's body, some are only likely
		options.AddOns = []azuresim.AddOn{either(s.dice, "add-on", azuresim.AddOns...)}
	}
	k := s.sim.AddAKSWith(options)
	if s.seldom("monitoring") {
		k.AddMonitoring(azuresim.MonitoringOptions{Legacy: s.seldom("legacy"), AssociationsOutlive: s.maybe("associations outlive")})
	}
	if s.seldom("workload identity") {
		k.AddWorkloadIdentity("app")
	}
	c := s.managed(&k.Managed)
	if orphaned {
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
	if s.maybe("something of an unknown name") {
		novel := s.sim.Add(m.NodeGroup, either(s.dice, "its type", azuresim.TypeNSG, azuresim.TypeRouteTable, azuresim.TypeNIC, azuresim.TypeLoadBalancer,
			azuresim.TypeNATGateway, azuresim.TypeApplicationGateway, azuresim.TypeIdentity), s.strangerName(), `{"properties": {"backendAddressPools": [{"name": "p"}]}}`)
		s.sim.SetCreated(time.Now().Add(-72*time.Hour), novel)
		m.Made = append(m.Made, novel)
	}
	if s.seldom("a volume without tags") {
		m.AddUntaggedVolume()
	}
	return &cluster{Cluster: &m.Cluster, service: m.ID, places: []string{m.ID}, renew: func() { s.sim.SetCreated(time.Now(), m.ID) }}
}

func (s *subscription) openShift(name string) *cluster {
	o := s.sim.AddOpenShift(azuresim.OpenShiftOptions{
		Name: name, Minor: either(s.dice, "version", 19, 17, 15, 13, 12, 10), Workers: 1, UsersVnet: s.seldom("the user's network"),
		SuppliedGroup: either(s.dice, "group", "", "", name+"-supplied"), Bootstrap: s.seldom("bootstrap machine"),
	})
	s.pointsAt[o.APIRecord], s.pointsAt[o.AppsRecord] = o.APIPublicIP, o.IngressIP
	s.addWorkloads(&o.Installation, false)
	return &cluster{Cluster: &o.Cluster, places: []string{o.Group}}
}
