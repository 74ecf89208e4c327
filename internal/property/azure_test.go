package property

import (
	"slices"
	"strings"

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
}

func azureAccount(d *dice) *account {
	subscriptions := append(azuresim.ManySubscriptions(1), azuresim.Subscription{ID: hubID, Name: "Hub"})
	cloud := azuresim.New(azuresim.Options{Subscriptions: subscriptions, PageSize: either(d, "page size", 1000, 1000, 4)})
	s := &subscription{sim: cloud, pointsAt: map[string]string{}, machineOf: map[string]string{}, adoptable: map[string]string{}}
	s.account = newAccount(d, cloud, s)
	s.source = func(options transport.Options) inventory.Source { return rig.Azure(cloud, rig.AzureLatency, options) }
	s.scope = "--subscription=" + azuresim.SubscriptionID
	s.zone = cloud.AddPublicZone("dns", "example.com") // Azure's list of zones would miss one that came later
	return s.account
}

func (s *subscription) populate() {
	for _, name := range s.names() {
		builders := map[string]func(string) *cluster{"kops": s.kops, "cluster-api": s.capz, "aks": s.aks, "aro": s.aro, "openshift": s.openShift}
		installer := either(s.dice, "installer", "kops", "cluster-api", "aks", "kops", "cluster-api", "aks", "openshift", "aro")
		c := builders[installer](name)
		c.installer = installer
		s.admit(c)
	}
	s.addBystanders()
}

// addWorkloads adds what the cloud provider, the CSI drivers, Velero and external-dns make.
func (s *subscription) addWorkloads(in *azuresim.Installation, selfManaged bool) {
	for range either(s.dice, "Services", 0, 1, 1, 2) {
		options := azuresim.ServiceOptions{Name: "shop/" + s.strangerName(), PrivateLink: s.seldom("private link"), Internal: s.seldom("internal")}
		options.IPPrefix = either(s.dice, "IP prefix", "", "", "egress")
		options.DNSLabel = either(s.dice, "DNS label", "", "", s.strangerName())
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
				Zone: s.zone, Name: s.publishedName(s.strangerName()), PublicIP: address, Registry: s.registry(),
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
		s.orphans = orphans.IDs()
		s.sim.AddDisk("legacy", "scratch")
		s.sim.Add("legacy", azuresim.TypePublicIP, "reserved", "")
		if s.maybe("a record of an orphan") {
			record := s.sim.AddRecord(s.zone, "A", "old", orphans.IdleIP)
			s.pointsAt[record], s.orphans = orphans.IdleIP, append(s.orphans, record)
		}
	}
}

func ofType(types ...string) func(string) bool {
	return func(id string) bool {
		parts := strings.Split(id, "/")
		return len(parts) > 1 && slices.Contains(types, parts[len(parts)-2])
	}
}

// isMachine is true of a VM and of a scale set, but not of an instance in one.
func isMachine(id string) bool {
	return ofType("virtualmachines", "virtualmachinescalesets")(id) && strings.Count(id, "/") == 8
}
