package deleter_test

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"unmoor/internal/rig"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
	"unmoor/inventory/transport"
)

const propertyCluster = "dev.example.com"

// account is a generated cloud with one cluster to delete, and the ground truth about it.
type account struct {
	sim.Cloud
	truth  sim.Cluster
	source func() inventory.Source
	// meddlings are things that other people can do to the account.
	meddlings map[string]meddling
	// upset makes the cloud itself misbehave over a resource, until Heal.
	upset func(id string)
	// blind denies the reads of one kind or product, until Heal.
	blind func()
}

// meddling changes the account and returns what must survive from then on.
type meddling func(t *rapid.T) []string

func maybe(t *rapid.T, what string) bool { return rapid.Bool().Draw(t, what) }

func either[T any](t *rapid.T, what string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, what)
}

// pick returns one of the cluster's resources that still exists and that fits, or "".
func (a *account) pick(t *rapid.T, fits func(id string) bool) string {
	left := slices.DeleteFunc(slices.Clone(a.truth.Made), func(id string) bool { return !a.Has(id) || !fits(id) })
	if len(left) == 0 {
		return ""
	}
	// Indexes spread more evenly through a remainder than rapid's own draws, which favour small ones.
	return left[rapid.Uint64().Draw(t, "resource")*2654435761%uint64(len(left))]
}

// on makes a meddling of a change to one resource that fits.
func (a *account) on(fits func(id string) bool, change func(id string) []string) meddling {
	return func(t *rapid.T) []string {
		if id := a.pick(t, fits); id != "" {
			return change(id)
		}
		return nil
	}
}

func anything(string) bool { return true }

func (a *account) keepTag(id string) []string {
	if a.Tag(id, "Unmoor-Keep", "") {
		return []string{id}
	}
	return nil
}

func ofType(types ...string) func(string) bool {
	return func(id string) bool {
		parts := strings.Split(id, "/")
		return slices.Contains(types, parts[len(parts)-2])
	}
}

func azureAccount(t *rapid.T) *account {
	cloud := azuresim.New(azuresim.Options{PageSize: either(t, "page size", 1000, 3)})
	group := either(t, "group", "", "platform")
	var cluster *azuresim.Installation
	if maybe(t, "kOps") {
		vnet := ""
		if group != "" && maybe(t, "shared network") {
			vnet = "platform-vnet"
		}
		cluster = &cloud.AddKOps(azuresim.KOpsOptions{
			Name: propertyCluster, Group: group, Vnet: vnet, InternalAPI: maybe(t, "internal API"), NodeRoles: maybe(t, "node roles"),
		}).Installation
	} else {
		private := maybe(t, "private")
		options := azuresim.CAPZOptions{
			Name: propertyCluster, Group: group, UsersGroup: group != "", Private: private, Workers: 1,
			NetworkGroup: either(t, "network group", "", "network"), HubGroup: either(t, "hub", "", "hub"),
			UsersAPIPublicIP: !private && maybe(t, "user's address"), AvailabilitySets: maybe(t, "availability sets"),
			UniformPool: either(t, "uniform", 0, 2), FlexiblePool: either(t, "flexible", 0, 1),
			SystemIdentities: maybe(t, "system identities"), PrivateEndpoint: maybe(t, "private endpoint"),
		}
		if private {
			options.UsersDNSGroup = either(t, "DNS group", "", "dns")
		}
		cluster = &cloud.AddCAPZ(options).Installation
	}
	if maybe(t, "service") {
		cluster.AddService(azuresim.ServiceOptions{UsersIP: either(t, "static address", "", "static"), DefaultClusterName: maybe(t, "default name")})
	}
	if maybe(t, "volume") {
		cluster.AddVolume(azuresim.VolumeOptions{Detached: maybe(t, "detached")})
	}
	if lookalike := either(t, "lookalike", "", "my-"+propertyCluster, propertyCluster+"-2"); lookalike != "" {
		cloud.AddKOps(azuresim.KOpsOptions{Name: lookalike, StateGroup: "other-state"})
	}

	a := &account{Cloud: cloud, truth: cluster.Cluster}
	a.source = func() inventory.Source { return rig.Azure(cloud, rig.AzureLatency, transport.Options{}) }
	a.upset = func(id string) {
		cloud.EndNextDelete(id, either(t, "end", azuresim.Failed, azuresim.Canceled, azuresim.Never))
	}
	a.blind = func() {
		cloud.DenyReads(either(t, "unreadable", azuresim.TypeStorageAccount, azuresim.TypeDisk, azuresim.TypeRoleAssignment,
			azuresim.TypeLoadBalancer, azuresim.TypeNIC, azuresim.TypeVM, azuresim.TypePublicIP, azuresim.TypeLock))
	}
	strangers := 0
	name := func() string { strangers++; return fmt.Sprintf("stranger%d", strangers) }
	a.meddlings = map[string]meddling{
		// Only Azure's lagging list of resources shows an extension's tags, so no fresh check can see them.
		"keep tag": a.on(func(id string) bool { return !ofType("extensions")(id) }, a.keepTag),
		"lock":     a.on(ofType("resourcegroups", "publicipaddresses", "disks", "virtualnetworks"), func(id string) []string { return []string{id, cloud.Lock(id)} }),
		"storage account": a.on(ofType("resourcegroups"), func(id string) []string {
			return []string{id, cloud.AddStorageAccount(id, name())}
		}),
		"VM in a subnet": a.on(ofType("subnets"), func(id string) []string {
			return []string{id, cloud.AddVM(azuresim.VMOptions{Group: "others", Name: name(), Subnet: id}).ID}
		}),
		"VM behind a load balancer": a.on(ofType("loadbalancers"), func(id string) []string {
			return []string{id, cloud.AddVM(azuresim.VMOptions{Group: "others", Name: name(), LoadBalancer: id}).ID}
		}),
		"disk that would go along": a.on(ofType("virtualmachines"), func(id string) []string {
			disk := cloud.AddDisk("others", name())
			cloud.AttachDisk(disk, id, true)
			return []string{disk}
		}),
		"disowned": a.on(ofType("publicipaddresses", "networksecuritygroups", "natgateways"), func(id string) []string {
			cloud.Edit(id, func(body map[string]any) { delete(body, "tags") })
			return []string{id}
		}),
		"made anew": a.on(ofType("publicipaddresses", "networksecuritygroups", "routetables"), func(id string) []string {
			cloud.Recreate(id)
			return []string{id}
		}),
	}
	return a
}

func scalewayAccount(t *rapid.T) *account {
	cloud := scwsim.New(scwsim.Options{MaxPageSize: either(t, "page size", 0, 3)})
	root := either(t, "root", scwsim.SBS, scwsim.LocalSSD)
	origin := func(what string) scwsim.Origin { return either(t, what, scwsim.Absent, scwsim.Own, scwsim.Users) }
	var cluster *scwsim.Cluster
	if maybe(t, "kOps") {
		cluster = cloud.AddKOps(scwsim.KOpsOptions{
			Name: propertyCluster, Root: root, Etcd: either(t, "etcd", scwsim.SBS, scwsim.BlockSSD), FlexibleIPs: maybe(t, "flexible"),
			Stopped: either(t, "stopped", 0, 1), DNSZone: either(t, "zone", "", "example.com", propertyCluster), ExternalDNS: maybe(t, "external-dns"),
		})
	} else {
		cluster = cloud.AddCAPS(scwsim.CAPSOptions{
			Name: propertyCluster, Root: root, ExtraVolumes: either(t, "volumes", 0, 1), UsersMainIP: maybe(t, "user's address"),
			Network: origin("network"), GatewayIP: origin("gateway"), SecurityGroup: origin("security group"), PlacementGroup: origin("placement group"),
		})
	}
	if maybe(t, "service") {
		cloud.AddServiceLB(cluster, "shop/web")
	}
	if maybe(t, "volume") {
		cloud.AddCSIVolume(cluster, scwsim.CSIVolumeOptions{Detached: maybe(t, "detached")})
	}
	if lookalike := either(t, "lookalike", "", "my-"+propertyCluster, propertyCluster+"-2"); lookalike != "" {
		cloud.AddKOps(scwsim.KOpsOptions{Name: lookalike})
	}
	if maybe(t, "namesake") {
		cloud.AddKOps(scwsim.KOpsOptions{Name: propertyCluster, Place: scwsim.Place{Project: cloud.AddProject("other")}})
	}

	var servers, roots []string
	for _, server := range slices.Concat(cluster.ControlPlane, cluster.Nodes) {
		servers, roots = append(servers, server.ID), append(roots, server.Root)
	}
	among := func(ids ...string) func(string) bool { return func(id string) bool { return slices.Contains(ids, id) } }
	a := &account{Cloud: cloud, truth: cluster.Cluster, upset: func(id string) { cloud.HangTerminate(id) }}
	a.source = func() inventory.Source { return rig.Scaleway(cloud, rig.ScalewayLatency, transport.Options{}) }
	a.blind = func() {
		cloud.Deny(either(t, "unreadable", scwsim.Block, scwsim.LB, scwsim.Domain, scwsim.IPAM, scwsim.Gateway, scwsim.IAM), scwsim.Reads, scwsim.Everywhere)
	}
	a.meddlings = map[string]meddling{
		"keep tag": a.on(anything, a.keepTag),
		"protected": a.on(among(servers...), func(id string) []string {
			cloud.Protect(id)
			return []string{id}
		}),
		"volume that would go along": a.on(among(servers...), func(id string) []string {
			return []string{cloud.AddVolume(scwsim.VolumeOptions{Name: "stranger", Type: scwsim.BlockSSD, Server: id})}
		}),
		"volume attached elsewhere": a.on(among(roots...), func(id string) []string {
			server := cloud.AddServer(scwsim.ServerOptions{Name: "stranger"})
			cloud.AttachVolume(id, server.ID)
			return []string{id, server.ID}
		}),
		"server behind a load balancer": a.on(among(cluster.API.ID), func(id string) []string {
			return []string{id, cloud.AddServer(scwsim.ServerOptions{Name: "stranger", BackendOf: id}).ID}
		}),
		"record repointed": a.on(among(cluster.Records[:min(len(cluster.Records), 1)]...), func(id string) []string {
			cloud.RepointRecord(id, "198.51.100.7")
			return []string{id}
		}),
	}
	return a
}
