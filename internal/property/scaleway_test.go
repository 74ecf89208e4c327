package property

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"unmoor/internal/rig"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
	"unmoor/inventory/transport"
)

const zone = "example.com"

// project is an account on Scaleway.
type project struct {
	*account
	sim *scwsim.Cloud
	// reserved has the ID of each reserved address, and serverOf the server of each root volume.
	reserved, serverOf map[string]string
	placeOf            map[string]scwsim.Place
	// These are of the clusters that are not managed. adoptable is what kOps takes over if it finds one.
	servers, apis, services, records, networks, adoptable []string
	// mounts has the clusters with a file system.
	mounts map[*scwsim.Cluster]bool
	// objectName has the name in Cluster API of each Kapsule cluster that it made.
	objectName map[*scwsim.Cluster]string
	// These are the records that a plan can name, but not tie to their cluster, once that has lost its nodes or its name.
	tiedByNodes, tiedByName []string
	// zoneElsewhere says that another project has the DNS zone.
	zoneElsewhere bool
}

func scalewayAccount(d *dice) *account {
	cloud := scwsim.New(scwsim.Options{MaxPageSize: either(d, "page size", 0, 0, 3)})
	p := &project{
		sim: cloud, reserved: map[string]string{}, serverOf: map[string]string{}, placeOf: map[string]scwsim.Place{},
		mounts: map[*scwsim.Cluster]bool{}, objectName: map[*scwsim.Cluster]string{},
	}
	p.account = newAccount(d, cloud, p)
	p.source = func(options transport.Options) inventory.Source {
		return rig.Scaleway(cloud, rig.ScalewayLatency, options)
	}
	p.scope = "--project=" + scwsim.ProjectID
	return p.account
}

func (p *project) populate() {
	for _, name := range p.names() {
		builders := map[string]func(string, scwsim.Place) (*scwsim.Cluster, *cluster){"kops": p.kops, "cluster-api": p.caps, "kapsule": p.kapsule}
		installer := either(p.dice, "installer", "kops", "cluster-api", "kapsule")
		k, c := builders[installer](name, scwsim.Place{Zone: either(p.dice, "zone", "fr-par-1", "fr-par-1", "nl-ams-2"), Created: time.Now().Add(-72 * time.Hour)})
		installed := slices.Clone(k.Made)
		p.addWorkloads(k)
		p.note(k)
		c.Cluster, c.installer = &k.Cluster, installer
		for _, left := range p.afterItsInstaller(k, c, installed) {
			p.admit(left)
		}
	}
	p.addBystanders()
}

func (p *project) root() scwsim.VolumeType {
	return either(p.dice, "root", scwsim.SBS, scwsim.LocalSSD)
}

func (p *project) kops(name string, at scwsim.Place) (*scwsim.Cluster, *cluster) {
	at.Zone = either(p.dice, "a zone that the SDK has no load balancers in", at.Zone, at.Zone, "fr-par-3")
	options := scwsim.KOpsOptions{
		Place: at, Name: name + "." + zone, Root: p.root(), Etcd: either(p.dice, "etcd", scwsim.SBS, scwsim.BlockSSD), FlexibleIPs: p.maybe("flexible IPs"),
		Stopped: either(p.dice, "stopped", 0, 1), DNSZone: either(p.dice, "DNS zone", "", zone, zone), ExternalDNS: p.maybe("external-dns"),
	}
	if p.zoneElsewhere = p.zoneElsewhere || len(p.clusters) == 0 && options.DNSZone != "" && p.seldom("the zone is another project's"); p.zoneElsewhere {
		p.sim.AddDNSZone(scwsim.Place{Project: p.sim.AddProject("dns-" + name)}, zone)
	}
	k := p.sim.AddKOps(options)
	if p.zoneElsewhere {
		k.Made, k.Records, p.disturbed = slices.DeleteFunc(k.Made, among(k.Records...)), nil, true
	}
	p.adoptable = append(p.adoptable, k.API.ID, k.SSHKey)
	return k, &cluster{renew: func() {
		p.sim.AddServer(scwsim.ServerOptions{Place: scwsim.Place{Zone: at.Zone}, Tags: []string{"noprefix=kops.k8s.io/cluster=" + k.Name}})
	}}
}

func (p *project) caps(name string, at scwsim.Place) (*scwsim.Cluster, *cluster) {
	origin := func(what string) scwsim.Origin { return either(p.dice, what, scwsim.Absent, scwsim.Own, scwsim.Users) }
	options := scwsim.CAPSOptions{
		Place: at, Name: name, Root: p.root(), ExtraVolumes: either(p.dice, "volumes", 0, 1), UsersMainIP: p.seldom("the user's address"),
		Network: origin("network"), GatewayIP: origin("gateway"), SecurityGroup: origin("security group"), PlacementGroup: origin("placement group"),
	}
	options.NoPublicIPs = options.GatewayIP != scwsim.Absent && p.maybe("no public IPs")
	if !p.zoneElsewhere {
		options.DNSZone = either(p.dice, "DNS zone", "", zone)
	}
	options.Private = (options.Network != scwsim.Absent || options.GatewayIP != scwsim.Absent) && p.seldom("a private API")
	k, c := p.sim.AddCAPS(options), &cluster{}
	if options.UsersMainIP {
		p.allow(unproven, "the user brought it, and only the manifest says so", k.API.IP)
	}
	if slices.Contains(k.Made, k.Network) {
		p.networks, c.network, p.placeOf[k.Network] = append(p.networks, k.Network), k.Network, scwsim.Place{Zone: at.Zone}
		c.manifest = func(networkID string) string {
			return fmt.Sprintf("apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1\nkind: ScalewayCluster\nmetadata: {name: %s}\nspec:\n  network: {privateNetwork: {id: %q}}\n", name, networkID)
		}
		if p.seldom("a reserved private address") {
			madeUnproven(k, p.sim.ReserveAddress(k.Network))
		}
	}
	return k, c
}

func (p *project) kapsule(name string, at scwsim.Place) (*scwsim.Cluster, *cluster) {
	options := scwsim.KapsuleOptions{Place: at, Name: name, Root: p.root(), KosmosZone: either(p.dice, "Kosmos", "", "", "", "pl-waw-1")}
	if p.maybe("two pools") {
		options.Pools = []scwsim.Group{{Name: "default", Size: 1}, {Name: "apps", Size: 1}}
	}
	var k *scwsim.Cluster
	switch maker := either(p.dice, "its network is made by", "the user", "scw", "Cluster API"); {
	case maker == "Cluster API" && options.KosmosZone == "":
		k = p.managedCAPS(name, at)
	default:
		options.ByCLI = maker == "scw"
		k = p.sim.AddKapsule(options)
	}
	if k.Network != "" && p.seldom("a pool with a network of its own") {
		p.sim.AddPoolIn(k, "apart", p.sim.AddNetworkBeside(k.Network, p.strangerName()))
	}
	return k, &cluster{service: k.KapsuleID, places: []string{k.KapsuleID}, faint: options.KosmosZone != "", renew: func() { p.sim.Backdate(k.KapsuleID, -72*time.Hour) }}
}

// managedCAPS adds a Kapsule cluster that Cluster API made, beside one of the same name in another namespace.
func (p *project) managedCAPS(name string, at scwsim.Place) *scwsim.Cluster {
	options := scwsim.ManagedCAPSOptions{CAPSOptions: scwsim.CAPSOptions{
		Place: at, Name: name[:min(len(name), 8)], Network: either(p.dice, "network", scwsim.Own, scwsim.Own, scwsim.Users),
		GatewayIP: either(p.dice, "gateway", scwsim.Absent, scwsim.Own, scwsim.Users),
	}}
	options.NoPublicIPs = options.GatewayIP != scwsim.Absent && p.maybe("no public IPs")
	k := p.sim.AddManagedCAPS(options)
	p.objectName[k] = "default/" + options.Name
	options.Namespace = "team-b"
	p.bystanders = append(p.bystanders, &cluster{Cluster: &p.sim.AddManagedCAPS(options).Cluster})
	return k
}

func madeUnproven(k *scwsim.Cluster, ids ...string) {
	k.Made, k.Unproven = append(k.Made, ids...), append(k.Unproven, ids...)
}

// addService adds a Service's load balancer, in the cluster's network or in another of its VPC.
func (p *project) addService(k *scwsim.Cluster) {
	network := k.Network
	if network != "" && p.seldom("in another network") {
		network = p.sim.AddNetworkBeside(k.Network, p.strangerName())
	}
	service := p.sim.AddServiceLBIn(k, "shop/web", network)
	p.services = append(p.services, service.ID)
	p.reserved[p.sim.Address(service.IP)] = service.IP
	if network != "" && p.seldom("with a booked address") {
		if booked := p.sim.BookAddressOf(service.ID); slices.Contains(k.Made, network) {
			madeUnproven(k, booked)
		}
	}
	if !p.zoneElsewhere && p.maybe("external-dns") {
		p.publish(k, service, network)
	}
}

// addWorkloads adds what the cloud controller, the CSI drivers and external-dns make.
func (p *project) addWorkloads(k *scwsim.Cluster) {
	if p.maybe("a Service") {
		p.addService(k)
	}
	if strings.HasPrefix(k.Place.Zone, "fr-par") && p.seldom("a file system") {
		p.sim.AddCSIFileSystem(k, p.seldom("detached"))
		p.mounts[k] = true
	}
	if p.maybe("a volume") {
		if volume := p.sim.AddCSIVolume(k, scwsim.CSIVolumeOptions{Detached: p.maybe("detached")}); p.seldom("a snapshot") {
			p.sim.AddCSISnapshot(k, volume)
		}
	}
}

// note keeps the IDs that situations pick from.
func (p *project) note(k *scwsim.Cluster) {
	if k.KapsuleID != "" {
		return
	}
	p.apis, p.records = append(p.apis, k.API.ID), append(p.records, k.Records[:min(1, len(k.Records))]...)
	p.reserved[p.sim.Address(k.API.IP)] = k.API.IP
	for _, server := range slices.Concat(k.ControlPlane, k.Nodes) {
		p.servers, p.serverOf[server.Root] = append(p.servers, server.ID), server.ID
		p.placeOf[server.ID], p.placeOf[server.Root] = k.Place, k.Place
		if server.IP != "" {
			p.reserved[p.sim.Address(server.IP)] = server.IP
		}
	}
}

func (p *project) addBystanders() {
	name := p.clusters[0].Name
	if lookalike := either(p.dice, "lookalike", "", "my-"+name, name+"-2"); lookalike != "" {
		k := p.sim.AddKOps(scwsim.KOpsOptions{Name: lookalike, Place: scwsim.Place{Created: time.Now().Add(-72 * time.Hour)}})
		p.sim.AddServiceLB(k, "shop/web")
		p.sim.AddCSISnapshot(k, p.sim.AddCSIVolume(k, scwsim.CSIVolumeOptions{}))
		p.bystanders = append(p.bystanders, &cluster{Cluster: &k.Cluster})
	}
	if p.seldom("a namesake in another project") {
		p.sim.AddKOps(scwsim.KOpsOptions{Name: name, Place: scwsim.Place{Project: p.sim.AddProject("other")}})
	}
	if p.maybe("orphans") {
		gone := p.sim.AddKOps(scwsim.KOpsOptions{Name: "gone.k8s.local", Groups: []scwsim.Group{{Name: "nodes", Size: 1}}})
		service := p.sim.AddServiceLB(gone, "shop/web")
		p.orphans = []string{service.ID, service.IP, p.sim.AddCSIVolume(gone, scwsim.CSIVolumeOptions{}), gone.Nodes[0].Root}
		for _, id := range slices.DeleteFunc(gone.Made, among(p.orphans...)) {
			p.Remove(id)
		}
		time.Sleep(time.Minute) // its volumes come off
		p.sim.AddSnapshot(p.sim.AddVolume(scwsim.VolumeOptions{Name: "scratch"}), "before-the-upgrade")
		p.sim.AddLB(scwsim.LBOptions{Name: "idle"})
		p.sim.AddIP(scwsim.LB, scwsim.Place{})
	}
}
