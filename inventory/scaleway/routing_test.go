package scaleway_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
)

var ownNetwork = scwsim.CAPSOptions{Network: scwsim.Own}

// addLookalike adds a cluster whose nodes have the same private addresses as the first's, in another VPC.
func addLookalike(f *fixture) {
	k := f.AddCAPS(scwsim.CAPSOptions{Name: "lookalike", Network: scwsim.Own})
	f.AddServiceLBIn(k, "shop/web", f.AddNetworkBeside(k.Network, "front"))
}

func TestServiceInAnotherNetworkOfTheVPCIsTheClusters(t *testing.T) {
	t.Parallel()
	for _, origin := range []scwsim.Origin{scwsim.Own, scwsim.Users} {
		withFixture(t, func(t *testing.T, f *fixture) {
			k := f.AddCAPS(scwsim.CAPSOptions{Network: origin})
			service := f.AddServiceLBIn(k, "shop/web", f.AddNetworkBeside(k.Network, "front"))
			addLookalike(f)
			defer f.expectGone(k.Made)()
			wantVerdict(t, f.delete(k.Name, everything, run.OutcomeDone).Plan.Snapshot, inventory.Owned, service.ID)
		})
	}
}

func TestPoolInItsOwnNetworkDoesNotHoldTheLoadBalancer(t *testing.T) {
	t.Parallel()
	withFixture(t, func(_ *testing.T, f *fixture) {
		k := f.AddKapsule(scwsim.KapsuleOptions{})
		f.AddPoolIn(k, "apart", f.AddNetworkBeside(k.Network, "pool"))
		f.AddServiceLB(k, "shop/web")
		addLookalike(f)
		defer f.expectGone(k.Made)()
		f.delete(k.Name, everything, run.OutcomeDone)
	})
}

func TestStoppedStrangerInAnotherNetworkHoldsTheLoadBalancer(t *testing.T) {
	t.Parallel()
	for _, afterReview := range []bool{false, true} {
		withFixture(t, func(t *testing.T, f *fixture) {
			k := f.AddCAPS(ownNetwork)
			reviewed := f.plan(k.Name, everything)
			f.AddServer(scwsim.ServerOptions{Network: f.AddNetworkBeside(k.Network, "office"), BackendOf: k.API.ID, State: scwsim.Stopped})
			if !afterReview {
				reviewed = f.plan(k.Name, everything)
			}
			defer f.expectGone(sim.Without(k.Made, []string{k.API.ID, k.API.IP, k.Network}))()
			wantNote(t, f.run(reviewed, run.OutcomeHeld).Held, k.API.ID, "")
		})
	}
}

func TestNodesStayWhileTheirRoutesCannotBeRead(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"/vpc/v2/", "/ipam/"} {
		withFixture(t, func(_ *testing.T, f *fixture) {
			k := f.AddCAPS(scwsim.CAPSOptions{Network: scwsim.Users})
			f.AddServiceLBIn(k, "shop/web", f.AddNetworkBeside(k.Network, "front"))
			defer f.expectGone(k.Made)()
			f.Inject(sim.Fault{Path: path, Status: http.StatusForbidden})
			f.delete(k.Name, everything, run.OutcomeFailed)
			f.Heal()
			f.delete(k.Name, everything, run.OutcomeDone)
		})
	}
}

// strand deletes what Cluster API does before it sticks on the network, and returns the rest.
func strand(f *fixture, k *scwsim.Cluster, service scwsim.LoadBalancer) []string {
	rest := []string{k.Network, service.ID, service.IP}
	for _, id := range sim.Without(k.Made, rest) {
		f.Remove(id)
	}
	time.Sleep(time.Minute)
	return rest
}

func TestIdleServiceInAnOwnedNetworkIsLikely(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k, lookalike := f.AddCAPS(ownNetwork), f.AddCAPS(scwsim.CAPSOptions{Name: "lookalike", Network: scwsim.Own})
		service := f.AddServiceLB(k, "shop/web")
		strand(f, lookalike, f.AddServiceLB(lookalike, "shop/web"))
		defer f.expectGone(strand(f, k, service))()

		wantVerdict(t, f.delete(k.Name, plan.Criteria{}, run.OutcomeHeld).Plan.Snapshot, inventory.Likely, service.ID, service.IP)
		f.delete(k.Name, everything, run.OutcomeDone)
	})
}

func TestOtherLoadBalancersInAnOwnedNetworkStay(t *testing.T) {
	t.Parallel()
	for name, add := range map[string]func(*fixture, string){
		"made by hand": func(f *fixture, network string) { f.AddLB(scwsim.LBOptions{Network: network}) },
		"a neighbour's": func(f *fixture, network string) {
			f.AddServiceLBIn(f.AddCAPS(scwsim.CAPSOptions{Name: "next-door", NetworkID: f.AddNetworkBeside(network, "next")}), "shop/web", network)
		},
		"with a living backend elsewhere": func(f *fixture, network string) {
			node := f.AddServer(scwsim.ServerOptions{Place: scwsim.Place{Project: f.AddProject("other")}})
			f.AddLB(scwsim.LBOptions{Name: serviceUID, Tags: []string{controllerTag}, Network: network, Servers: []string{node.ID}})
		},
	} {
		t.Run(name, func(t *testing.T) {
			withFixture(t, func(_ *testing.T, f *fixture) {
				k := f.AddCAPS(ownNetwork)
				add(f, k.Network)
				defer f.expectGone(sim.Without(k.Made, []string{k.Network}))()
				f.delete(k.Name, everything, run.OutcomeHeld)
			})
		})
	}
}

func TestBookedAddressAndItsNetworkGoInOneRun(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k, borrowing := f.AddCAPS(ownNetwork), f.AddCAPS(scwsim.CAPSOptions{Name: "borrowing", Network: scwsim.Users})
		booked, users := f.BookAddressOf(f.AddServiceLB(k, "shop/web").ID), f.BookAddressOf(f.AddServiceLB(borrowing, "shop/web").ID)
		defer f.expectGone(slices.Concat(k.Made, borrowing.Made, []string{booked}))()

		wantNote(t, f.plan(k.Name, plan.Criteria{}).HeldNotes(), k.Network, "reserved address")
		wantVerdict(t, f.delete(k.Name, everything, run.OutcomeDone).Plan.Snapshot, inventory.Likely, booked)
		wantVerdict(t, f.delete(borrowing.Name, everything, run.OutcomeDone).Plan.Snapshot, inventory.Shared, users)
	})
}

func TestRerunTakesABookedAddressThatStillNamesItsLoadBalancer(t *testing.T) {
	t.Parallel()
	withOptions(t, scwsim.Options{NetworkRelease: 20 * time.Second}, func(_ *testing.T, f *fixture) {
		k := f.AddCAPS(ownNetwork)
		booked := f.BookAddressOf(f.AddServiceLB(k, "shop/web").ID)
		defer f.expectGone(append(k.Made, booked))()
		f.delete(k.Name, plan.Criteria{}, run.OutcomeHeld)
		f.delete(k.Name, everything, run.OutcomeDone)
	})
}

func TestRecordsInAPrivateZoneAreJudgedLikeAnyOther(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddCAPS(scwsim.CAPSOptions{Network: scwsim.Users, Private: true, ExtraLBs: []scwsim.Origin{scwsim.Own}})
		service, stranger := f.AddServiceLB(k, "shop/web"), f.AddServer(scwsim.ServerOptions{Name: "db", Network: k.Network})
		f.AddCAPS(scwsim.CAPSOptions{Name: "lookalike", Network: scwsim.Users, Private: true})
		f.AddCAPS(scwsim.CAPSOptions{Name: "next-door", NetworkID: k.Network, Private: true})
		private := f.PrivateZone(k.Network)
		shop, shopOwner := f.AddExternalDNS(private, "shop", f.PrivateAddress(service.ID), k.Name, true)
		byHand := f.AddRecord(k.Place, private, scwsim.Record{Name: "bastion", Data: f.PrivateAddress(k.Nodes[0].ID)})
		f.AddRecord(k.Place, private, scwsim.Record{Name: "orders", Data: f.PrivateAddress(stranger.ID)})
		f.AddRecord(k.Place, zone, scwsim.Record{Name: "anywhere", Data: f.PrivateAddress(service.ID)})
		defer f.expectGone(append(k.Made, shop, shopOwner, byHand))()

		s := f.delete(k.Name, plan.Criteria{}, run.OutcomeDone).Plan.Snapshot
		wantVerdict(t, s, inventory.Owned, append(k.Records, shop, shopOwner)...)
		wantVerdict(t, s, inventory.Likely, byHand)
		wantEqual(t, "the number of records", len(slices.DeleteFunc(s.Deletable(), func(r *inventory.Resource) bool { return r.DNS == nil })), len(k.Records)+3)
		f.delete(k.Name, everything, run.OutcomeDone)
	})
}

func TestPrivateRecordIsRestoredOnlyWhileItsTargetExists(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddCAPS(scwsim.CAPSOptions{Network: scwsim.Users, Private: true})
		before := f.Records(f.PrivateZone(k.Network))
		f.delete(k.Name, plan.Criteria{Only: selectors(t, "kind=dns-record")}, run.OutcomeDone)
		f.run(f.planRestore(), run.OutcomeDone)
		wantList(t, "the records", f.Records(f.PrivateZone(k.Network)), before...)

		f.delete(k.Name, everything, run.OutcomeDone)
		wantList(t, "the steps of a restore", f.planRestore().Steps)
	})
}

func TestPrivateLoadBalancerStaysWhileItsZoneCannotBeRead(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"/dns-zones", "/records"} {
		withFixture(t, func(_ *testing.T, f *fixture) {
			k := f.AddCAPS(scwsim.CAPSOptions{Network: scwsim.Users, Private: true})
			defer f.expectGone(k.Made)()
			f.Inject(sim.Fault{Path: path, Status: http.StatusBadRequest})
			f.delete(k.Name, everything, run.OutcomeFailed)
			f.Heal()
			f.delete(k.Name, everything, run.OutcomeDone)
		})
	}
}

func TestARecordInItsZoneHoldsANetwork(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddCAPS(scwsim.CAPSOptions{Network: scwsim.Own, Private: true})
		byHand := f.AddRecord(k.Place, f.PrivateZone(k.Network), scwsim.Record{Name: "office", Data: "198.51.100.7"})
		defer f.expectGone(append(k.Made, byHand))()

		wantVerdict(t, f.find(k.Name), inventory.Likely, byHand)
		f.delete(k.Name, plan.Criteria{Keep: selectors(t, k.Records[0])}, run.OutcomeHeld)
		wantEqual(t, "whether the kept record is there", f.Has(k.Records[0]), true)
		f.delete(k.Name, plan.Criteria{Only: selectors(t, k.Records[0])}, run.OutcomeDone)
		f.delete(k.Name, plan.Criteria{Data: true}, run.OutcomeHeld)
		wantEqual(t, "whether the record by hand is there", f.Has(byHand), true)
		wantText(t, fmt.Sprint(f.delete(k.Name, everything, run.OutcomeDone).Plan.Targets()), "private network")
	})
}
