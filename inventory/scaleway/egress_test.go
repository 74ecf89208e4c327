package scaleway_test

import (
	"net/http"
	"testing"

	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
)

var privateCAPS = scwsim.CAPSOptions{Network: scwsim.Users, GatewayIP: scwsim.Own, NoPublicIPs: true}

func gatewayOf(k *scwsim.Cluster) []string {
	return []string{k.Gateway.ID, k.Gateway.IP, k.Gateway.Attachment}
}

func (f *fixture) addIsolated(network string) string {
	return f.AddServer(scwsim.ServerOptions{Name: "guest", Network: network, NoPublicIP: true}).ID
}

func TestWhatStaysKeepsItsWayOut(t *testing.T) {
	t.Parallel()
	for name, survivor := range map[string]func(*fixture, *scwsim.Cluster) string{
		"a protected node": func(f *fixture, k *scwsim.Cluster) string {
			f.Protect(k.Nodes[0].ID)
			return k.Nodes[0].ID
		},
		"a node that the cloud refuses": func(f *fixture, k *scwsim.Cluster) string {
			f.Inject(sim.Fault{Method: http.MethodPost, Path: k.Nodes[0].ID, Status: http.StatusForbidden})
			return k.Nodes[0].ID
		},
		"a stranger": func(f *fixture, k *scwsim.Cluster) string { return f.addIsolated(k.Network) },
		"a stranger in another zone, stopped": func(f *fixture, k *scwsim.Cluster) string {
			return f.AddServer(scwsim.ServerOptions{Place: scwsim.Place{Zone: "fr-par-2"}, Network: k.Network, NoPublicIP: true, State: scwsim.Stopped}).ID
		},
		"a stranger of another project": func(f *fixture, k *scwsim.Cluster) string {
			return f.AddServer(scwsim.ServerOptions{Place: scwsim.Place{Project: f.AddProject("other")}, Network: k.Network, NoPublicIP: true}).ID
		},
		"a stranger whose own gateway has failed": func(f *fixture, k *scwsim.Cluster) string {
			f.BreakGateway(f.AddGateway(k.Place, "office", k.Network).ID)
			return f.addIsolated(k.Network)
		},
		"a stranger in a network that takes the route": func(f *fixture, k *scwsim.Cluster) string {
			network := f.AddNetworkBeside(k.Network, "office")
			f.PropagateRoutes(network)
			return f.addIsolated(network)
		},
		"a managed node": func(f *fixture, k *scwsim.Cluster) string {
			return f.AddKapsule(scwsim.KapsuleOptions{NetworkID: k.Network, Isolated: true}).Nodes[0].ID
		},
		"a managed pool that is scaled to zero": func(f *fixture, k *scwsim.Cluster) string {
			return f.AddKapsule(scwsim.KapsuleOptions{NetworkID: k.Network, Isolated: true, Pools: []scwsim.Group{{Name: "batch"}}}).Pools["batch"][0]
		},
	} {
		for _, afterReview := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				withFixture(t, func(t *testing.T, f *fixture) {
					k := f.AddCAPS(privateCAPS)
					reviewed := f.plan(k.Name, everything)
					id := survivor(f, k)
					if !afterReview {
						reviewed = f.plan(k.Name, everything)
					}
					report := f.start(reviewed).Wait()[0]
					wantEqual(t, "whether it has a way out", f.HasWayOut(id), true)
					wantEqual(t, "whether the other node is left", f.Has(k.Nodes[1].ID), false)
					for _, part := range gatewayOf(k) {
						wantNote(t, report.Held, part, "")
					}
				})
			})
		}
	}
}

func TestKeptServerKeepsItsWayOutUntilItGoes(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddCAPS(privateCAPS)
		defer f.expectGone(k.Made)()
		node := k.Nodes[0].ID
		wantNote(t, f.delete(k.Name, plan.Criteria{Keep: selectors(t, node), Likely: true}, run.OutcomeDone).Plan.Stays, k.Gateway.ID, "is used by")
		f.delete(k.Name, everything, run.OutcomeDone)
		wantEqual(t, "whether it has a way out", f.HasWayOut(node), true)
		f.delete(k.Name, plan.Criteria{Only: selectors(t, node)}, run.OutcomeDone)
		f.delete(k.Name, everything, run.OutcomeDone)
	})
}

func TestGatewayGoesIfNobodyNeedsIt(t *testing.T) {
	t.Parallel()
	for name, neighbour := range map[string]func(*fixture, *scwsim.Cluster) string{
		"it has a public address": func(f *fixture, k *scwsim.Cluster) string {
			return f.AddServer(scwsim.ServerOptions{Network: k.Network}).ID
		},
		"it gets one when it starts": func(f *fixture, k *scwsim.Cluster) string {
			return f.AddServer(scwsim.ServerOptions{Network: k.Network, State: scwsim.Stopped}).ID
		},
		"the user has a gateway too": func(f *fixture, k *scwsim.Cluster) string {
			f.AddGateway(k.Place, "office", k.Network)
			return f.addIsolated(k.Network)
		},
		"its cluster has a gateway too": func(f *fixture, k *scwsim.Cluster) string {
			return f.AddCAPS(scwsim.CAPSOptions{Name: "other", NetworkID: k.Network, GatewayIP: scwsim.Own, NoPublicIPs: true}).Nodes[0].ID
		},
		"its pool has public addresses": func(f *fixture, k *scwsim.Cluster) string {
			return f.AddKapsule(scwsim.KapsuleOptions{NetworkID: k.Network}).Pools["default"][0]
		},
	} {
		t.Run(name, func(t *testing.T) {
			withFixture(t, func(t *testing.T, f *fixture) {
				k := f.AddCAPS(privateCAPS)
				id := neighbour(f, k)
				f.AddOccupant(k.Network, scwsim.ProjectID, "rdb_instance", "orders")
				f.addIsolated(f.AddNetworkBeside(k.Network, "without a route"))
				defer f.expectGone(k.Made)()
				f.delete(k.Name, everything, run.OutcomeDone)
				wantEqual(t, "whether it has a way out", f.HasWayOut(id), true)
			})
		})
	}
}

func TestGatewayStaysWhileItsUsersCannotBeRead(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"/fr-par-2/servers", "/ipam/", "/fr-par/private-networks", "/fr-par/clusters"} {
		for _, afterReview := range []bool{false, true} {
			withFixture(t, func(t *testing.T, f *fixture) {
				k := f.AddCAPS(privateCAPS)
				reviewed := f.plan(k.Name, everything)
				if f.Inject(sim.Fault{Path: path, Status: http.StatusBadRequest}); !afterReview {
					reviewed = f.plan(k.Name, everything)
				}
				f.run(reviewed, run.OutcomeFailed)
				wantList(t, "what is lost of the gateway without "+path, sim.Without(gatewayOf(k), f.IDs()))
			})
		}
	}
}
