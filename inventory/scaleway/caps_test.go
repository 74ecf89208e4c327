package scaleway_test

import (
	"strings"
	"testing"

	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
	"unmoor/ui/text"
)

var fullCAPS = scwsim.CAPSOptions{
	ControlPlane: 3, ExtraVolumes: 1, ExtraLBs: []scwsim.Origin{scwsim.Own, scwsim.Users}, GatewayIP: scwsim.Own,
	SecurityGroup: scwsim.Own, PlacementGroup: scwsim.Own, DNSZone: "example.com",
}

// withWorkloads adds a Service's load balancer, and a persistent volume with a snapshot.
func withWorkloads(f *fixture, k *scwsim.Cluster) *scwsim.Cluster {
	f.AddServiceLB(k, "web")
	f.AddCSISnapshot(k, f.AddCSIVolume(k, scwsim.CSIVolumeOptions{}))
	return k
}

var clustersWithWorkloads = map[string]func(*fixture) *scwsim.Cluster{
	"kops": func(f *fixture) *scwsim.Cluster { return withWorkloads(f, f.AddKOps(devWithDNS)) },
	"kops on local disks": func(f *fixture) *scwsim.Cluster {
		return withWorkloads(f, f.AddKOps(scwsim.KOpsOptions{Root: scwsim.LocalSSD, Etcd: scwsim.BlockSSD, FlexibleIPs: true}))
	},
	"caps":      func(f *fixture) *scwsim.Cluster { return withWorkloads(f, f.AddCAPS(scwsim.CAPSOptions{})) },
	"caps full": func(f *fixture) *scwsim.Cluster { return withWorkloads(f, f.AddCAPS(fullCAPS)) },
	"caps in the user's network": func(f *fixture) *scwsim.Cluster {
		return withWorkloads(f, f.AddCAPS(scwsim.CAPSOptions{
			Network: scwsim.Users, GatewayIP: scwsim.Users, SecurityGroup: scwsim.Users, PlacementGroup: scwsim.Users, NoPublicIPs: true,
		}))
	},
}

func forEachCluster(t *testing.T, options scwsim.Options, test func(*testing.T, *fixture, *scwsim.Cluster)) {
	for name, add := range clustersWithWorkloads {
		t.Run(name, func(t *testing.T) {
			withOptions(t, options, func(t *testing.T, f *fixture) {
				f.AddCAPS(scwsim.CAPSOptions{Name: "neighbour", Network: scwsim.Own, DNSZone: "example.com"})
				test(t, f, add(f))
			})
		})
	}
}

func TestNothingIsLeftWithDataAndLikely(t *testing.T) {
	t.Parallel()
	forEachCluster(t, scwsim.Options{}, func(t *testing.T, f *fixture, k *scwsim.Cluster) {
		defer f.expectGone(k.Made)()
		s := f.delete(k.Name, everything, run.OutcomeDone).Plan.Snapshot
		wantVerdict(t, s, inventory.Owned, sim.Without(k.Made, k.Unproven)...)
		wantVerdict(t, s, inventory.Likely, k.Unproven...)
		wantVerdict(t, s, inventory.Shared, k.Borrowed...)
		wantList(t, "the clusters", f.clusterNames(), "default/neighbour")
	})
}

func TestWhatOneRunKeptALaterOneFinds(t *testing.T) {
	t.Parallel()
	forEachCluster(t, scwsim.Options{}, func(t *testing.T, f *fixture, k *scwsim.Cluster) {
		afterFirst, afterSecond := f.expectGone(sim.Without(k.Made, k.Data, k.Unproven)), f.expectGone(sim.Without(k.Made, k.Unproven))
		defer f.expectGone(k.Made)()

		report := f.delete(k.Name, plan.Criteria{}, run.OutcomeDone)
		afterFirst()
		wantText(t, strings.Join(text.Advice(report.Next()), "\n"), "--include likely")
		wantEqual(t, "the number of clusters", len(f.clusterNames()), 2)
		f.delete(k.Name, plan.Criteria{Data: true}, run.OutcomeDone)
		afterSecond()
		f.delete(k.Name, everything, run.OutcomeDone)
	})
}

func TestServiceLoadBalancers(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddKOps(scwsim.KOpsOptions{})
		own, mixed := f.AddServiceLB(k, "web"), f.AddServiceLB(k, "api")
		f.AddServer(scwsim.ServerOptions{Name: "legacy", BackendOf: mixed.ID, Place: scwsim.Place{Zone: "nl-ams-1"}})
		f.AddServiceLB(f.AddKOps(scwsim.KOpsOptions{Name: "other.k8s.local"}), "web")
		f.AddLB(scwsim.LBOptions{Name: "by-hand", Servers: []string{k.Nodes[0].ID}})
		detached := f.AddCSIVolume(k, scwsim.CSIVolumeOptions{Detached: true})
		defer f.expectGone(sim.Without(k.Made, []string{mixed.ID, mixed.IP, detached}))()

		report := f.delete(k.Name, everything, run.OutcomeHeld)
		wantVerdict(t, report.Plan.Snapshot, inventory.Likely, mixed.ID)
		wantEqual(t, "the Service", resource(t, report.Plan.Snapshot, own.ID).Workload, "web")
		wantNote(t, report.Held, mixed.ID, "used by server legacy")
	})
}

func TestServiceWithAnUnknownBackendIsOnlyLikely(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddKOps(scwsim.KOpsOptions{Stopped: 1})
		service := f.AddServiceLB(k, "web")
		wantVerdict(t, f.find(k.Name), inventory.Likely, service.ID, service.IP)
	})
}

func TestStrangersHoldWhatTheyUse(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddCAPS(scwsim.CAPSOptions{Network: scwsim.Own, SecurityGroup: scwsim.Own, PlacementGroup: scwsim.Own})
		f.AddServer(scwsim.ServerOptions{Name: "guest", Network: k.Network, SecurityGroup: k.SecurityGroup, PlacementGroup: k.PlacementGroup, BackendOf: k.API.ID})
		held := []string{k.Network, k.SecurityGroup, k.PlacementGroup, k.API.ID, k.API.IP}
		defer f.expectGone(sim.Without(k.Made, held))()

		report := f.delete(k.Name, everything, run.OutcomeHeld)
		for _, id := range held {
			wantNote(t, report.Held, id, "server guest")
			wantList(t, "the deletes of "+id, f.requests("DELETE", id))
		}
	})
}

func TestOccupantsOfTheNetworkAreNamed(t *testing.T) {
	t.Parallel()
	for name, occupy := range map[string]func(f *fixture, network string){
		"orders (rdb_instance)": func(f *fixture, network string) {
			f.AddOccupant(network, f.AddProject("data"), "rdb_instance", "orders")
		},
		"gateway network":     func(f *fixture, network string) { f.AddGateway(scwsim.Place{}, "egress", network) },
		"load balancer front": func(f *fixture, network string) { f.AddLB(scwsim.LBOptions{Name: "front", Network: network}) },
		"far (instance_private_nic)": func(f *fixture, network string) {
			f.AddServer(scwsim.ServerOptions{Name: "far", Network: network, Place: scwsim.Place{Project: f.AddProject("far")}})
		},
	} {
		withFixture(t, func(t *testing.T, f *fixture) {
			k := f.AddCAPS(scwsim.CAPSOptions{Network: scwsim.Own})
			occupy(f, k.Network)
			defer f.expectGone(sim.Without(k.Made, []string{k.Network}))()
			wantNote(t, f.delete(k.Name, everything, run.OutcomeHeld).Held, k.Network, name)
		})
	}
}

func TestManifestKeepsWhatItDeclares(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddCAPS(scwsim.CAPSOptions{UsersMainIP: true, Network: scwsim.Own})
		f.options.Declared = inventory.Declared{{Kind: "lb-ip", Name: f.Address(k.API.IP)}, {Name: k.Network}}
		defer f.expectGone(sim.Without(k.Made, []string{k.Network}))()
		wantVerdict(t, f.delete(k.Name, everything, run.OutcomeDone).Plan.Snapshot, inventory.Shared, k.API.IP, k.Network)
	})
}

func TestStrangersAttachmentHoldsTheGatewayInEveryRun(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddCAPS(scwsim.CAPSOptions{GatewayIP: scwsim.Own})
		f.AttachGateway(k.Gateway.ID, f.AddNetwork(k.Place, "office"))
		defer f.expectGone(sim.Without(k.Made, k.Unproven, []string{k.Gateway.ID, k.Gateway.IP}))()
		for range 2 {
			wantNote(t, f.delete(k.Name, plan.Criteria{}, run.OutcomeHeld).Held, k.Gateway.ID, "gateway network")
		}
	})
}

func TestScratchVolumeIsDataOfItsServer(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddCAPS(scwsim.CAPSOptions{Scratch: true})
		byHand := f.AddVolume(scwsim.VolumeOptions{Name: "cache", Type: scwsim.Scratch, Server: k.Nodes[0].ID})
		defer f.expectGone(append(k.Made, byHand))()

		report := f.delete(k.Name, plan.Criteria{}, run.OutcomeHeld)
		wantNote(t, report.Held, k.Nodes[1].ID, "which has data on it")
		wantVerdict(t, report.Plan.Snapshot, inventory.Owned, k.Data...)
		wantVerdict(t, report.Plan.Snapshot, inventory.Likely, byHand)
		f.delete(k.Name, everything, run.OutcomeDone)
	})
}
