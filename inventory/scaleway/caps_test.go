package scaleway_test

import (
	"strings"
	"testing"

	"unmoor/deleter"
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
func withWorkloads(w *world, k *scwsim.Cluster) *scwsim.Cluster {
	w.AddServiceLB(k, "web")
	w.AddCSISnapshot(k, w.AddCSIVolume(k, scwsim.CSIVolumeOptions{}))
	return k
}

var clustersWithWorkloads = map[string]func(*world) *scwsim.Cluster{
	"kops": func(w *world) *scwsim.Cluster { return withWorkloads(w, w.AddKOps(devWithDNS)) },
	"kops on local disks": func(w *world) *scwsim.Cluster {
		return withWorkloads(w, w.AddKOps(scwsim.KOpsOptions{Root: scwsim.LocalSSD, Etcd: scwsim.BlockSSD, FlexibleIPs: true}))
	},
	"caps":      func(w *world) *scwsim.Cluster { return withWorkloads(w, w.AddCAPS(scwsim.CAPSOptions{})) },
	"caps full": func(w *world) *scwsim.Cluster { return withWorkloads(w, w.AddCAPS(fullCAPS)) },
	"caps in the user's network": func(w *world) *scwsim.Cluster {
		return withWorkloads(w, w.AddCAPS(scwsim.CAPSOptions{
			Network: scwsim.Users, GatewayIP: scwsim.Users, SecurityGroup: scwsim.Users, PlacementGroup: scwsim.Users, NoPublicIPs: true,
		}))
	},
}

func forEachCluster(t *testing.T, options scwsim.Options, test func(*testing.T, *world, *scwsim.Cluster)) {
	for name, add := range clustersWithWorkloads {
		t.Run(name, func(t *testing.T) {
			inWorldOf(t, options, func(t *testing.T, w *world) {
				w.AddCAPS(scwsim.CAPSOptions{Name: "neighbour", Network: scwsim.Own, DNSZone: "example.com"})
				test(t, w, add(w))
			})
		})
	}
}

func TestNothingIsLeftWithDataAndLikely(t *testing.T) {
	forEachCluster(t, scwsim.Options{}, func(t *testing.T, w *world, k *scwsim.Cluster) {
		defer w.expectGone(k.Made)()
		s := w.delete(k.Name, everything, deleter.OutcomeDone).Plan.Snapshot
		wantVerdict(t, s, inventory.Owned, sim.Without(k.Made, k.Unproven)...)
		wantVerdict(t, s, inventory.Likely, k.Unproven...)
		wantVerdict(t, s, inventory.Shared, k.Borrowed...)
		wantList(t, "the clusters", w.clusterNames(), "default/neighbour")
	})
}

func TestWhatOneRunKeptALaterOneFinds(t *testing.T) {
	forEachCluster(t, scwsim.Options{}, func(t *testing.T, w *world, k *scwsim.Cluster) {
		afterFirst, afterSecond := w.expectGone(sim.Without(k.Made, k.Data, k.Unproven)), w.expectGone(sim.Without(k.Made, k.Unproven))
		defer w.expectGone(k.Made)()

		report := w.delete(k.Name, deleter.Criteria{}, deleter.OutcomeDone)
		afterFirst()
		wantText(t, strings.Join(text.Advice(report.Next()), "\n"), "--include likely")
		wantEqual(t, "the number of clusters", len(w.clusterNames()), 2)
		w.delete(k.Name, deleter.Criteria{Data: true}, deleter.OutcomeDone)
		afterSecond()
		w.delete(k.Name, everything, deleter.OutcomeDone)
	})
}

func TestServiceLoadBalancers(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddKOps(scwsim.KOpsOptions{})
		own, mixed := w.AddServiceLB(k, "web"), w.AddServiceLB(k, "api")
		w.AddServer(scwsim.ServerOptions{Name: "legacy", BackendOf: mixed.ID, Place: scwsim.Place{Zone: "nl-ams-1"}})
		w.AddServiceLB(w.AddKOps(scwsim.KOpsOptions{Name: "other.k8s.local"}), "web")
		w.AddLB(scwsim.LBOptions{Name: "by-hand", Servers: []string{k.Nodes[0].ID}})
		detached := w.AddCSIVolume(k, scwsim.CSIVolumeOptions{Detached: true})
		defer w.expectGone(sim.Without(k.Made, []string{mixed.ID, mixed.IP, detached}))()

		report := w.delete(k.Name, everything, deleter.OutcomeHeld)
		wantVerdict(t, report.Plan.Snapshot, inventory.Likely, mixed.ID)
		wantEqual(t, "the Service", resource(t, report.Plan.Snapshot, own.ID).Workload, "web")
		wantNote(t, report.Held, mixed.ID, "server legacy uses it")
	})
}

func TestServiceWithAnUnknownBackendIsOnlyLikely(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddKOps(scwsim.KOpsOptions{Stopped: 1})
		service := w.AddServiceLB(k, "web")
		wantVerdict(t, w.find(k.Name), inventory.Likely, service.ID, service.IP)
	})
}

func TestStrangersHoldWhatTheyUse(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddCAPS(scwsim.CAPSOptions{Network: scwsim.Own, SecurityGroup: scwsim.Own, PlacementGroup: scwsim.Own})
		w.AddServer(scwsim.ServerOptions{Name: "guest", Network: k.Network, SecurityGroup: k.SecurityGroup, PlacementGroup: k.PlacementGroup, BackendOf: k.API.ID})
		held := []string{k.Network, k.SecurityGroup, k.PlacementGroup, k.API.ID, k.API.IP}
		defer w.expectGone(sim.Without(k.Made, held))()

		report := w.delete(k.Name, everything, deleter.OutcomeHeld)
		for _, id := range held {
			wantNote(t, report.Held, id, "server guest")
			wantList(t, "the deletes of "+id, w.requests("DELETE", id))
		}
	})
}

func TestOccupantsOfTheNetworkAreNamed(t *testing.T) {
	for name, occupy := range map[string]func(w *world, network string){
		"orders (rdb_instance)": func(w *world, network string) { w.AddOccupant(network, w.AddProject("data"), "rdb_instance", "orders") },
		"gateway network":       func(w *world, network string) { w.AddGateway(scwsim.Place{}, "egress", network) },
		"load balancer front":   func(w *world, network string) { w.AddLB(scwsim.LBOptions{Name: "front", Network: network}) },
		"far (instance_private_nic)": func(w *world, network string) {
			w.AddServer(scwsim.ServerOptions{Name: "far", Network: network, Place: scwsim.Place{Project: w.AddProject("far")}})
		},
	} {
		inWorld(t, func(t *testing.T, w *world) {
			k := w.AddCAPS(scwsim.CAPSOptions{Network: scwsim.Own})
			occupy(w, k.Network)
			defer w.expectGone(sim.Without(k.Made, []string{k.Network}))()
			wantNote(t, w.delete(k.Name, everything, deleter.OutcomeHeld).Held, k.Network, name)
		})
	}
}

func TestManifestKeepsWhatItDeclares(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddCAPS(scwsim.CAPSOptions{UsersMainIP: true, Network: scwsim.Own})
		w.options.Declared = inventory.Declared{{Kind: "lb-ip", Name: w.Address(k.API.IP)}, {Name: k.Network}}
		defer w.expectGone(sim.Without(k.Made, []string{k.Network}))()
		wantVerdict(t, w.delete(k.Name, everything, deleter.OutcomeDone).Plan.Snapshot, inventory.Shared, k.API.IP, k.Network)
	})
}

func TestStrangersAttachmentHoldsTheGatewayInEveryRun(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddCAPS(scwsim.CAPSOptions{GatewayIP: scwsim.Own})
		w.AttachGateway(k.Gateway.ID, w.AddNetwork(k.Place, "office"))
		defer w.expectGone(sim.Without(k.Made, k.Unproven, []string{k.Gateway.ID, k.Gateway.IP}))()
		for range 2 {
			wantNote(t, w.delete(k.Name, deleter.Criteria{}, deleter.OutcomeHeld).Held, k.Gateway.ID, "gateway network")
		}
	})
}

func TestScratchVolumeIsDataOfItsServer(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddCAPS(scwsim.CAPSOptions{Scratch: true})
		byHand := w.AddVolume(scwsim.VolumeOptions{Name: "cache", Type: scwsim.Scratch, Server: k.Nodes[0].ID})
		defer w.expectGone(append(k.Made, byHand))()

		report := w.delete(k.Name, deleter.Criteria{}, deleter.OutcomeHeld)
		wantNote(t, report.Held, k.Nodes[1].ID, "which is data")
		wantVerdict(t, report.Plan.Snapshot, inventory.Owned, k.Data...)
		wantVerdict(t, report.Plan.Snapshot, inventory.Likely, byHand)
		w.delete(k.Name, everything, deleter.OutcomeDone)
	})
}
