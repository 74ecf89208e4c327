package scaleway_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
)

func managedCAPS(name string) scwsim.ManagedCAPSOptions {
	return scwsim.ManagedCAPSOptions{CAPSOptions: scwsim.CAPSOptions{Name: name, GatewayIP: scwsim.Own}}
}

func TestNetworkThatClusterAPIMadeGoesAfterItsKapsuleCluster(t *testing.T) {
	t.Parallel()
	for name, vary := range map[string]func(*scwsim.ManagedCAPSOptions){
		"as the templates have it": func(*scwsim.ManagedCAPSOptions) {},
		"isolated nodes":           func(o *scwsim.ManagedCAPSOptions) { o.NoPublicIPs = true },
		"unrelated names":          func(o *scwsim.ManagedCAPSOptions) { o.ControlPlaneName = "brain" },
		"the user's address":       func(o *scwsim.ManagedCAPSOptions) { o.GatewayIP = scwsim.Users },
		"the user's network":       func(o *scwsim.ManagedCAPSOptions) { o.Network = scwsim.Users },
	} {
		t.Run(name, func(t *testing.T) {
			withFixture(t, func(t *testing.T, f *fixture) {
				options, otherNamespace := managedCAPS("shop"), managedCAPS("shop")
				vary(&options)
				otherNamespace.Namespace = "other"
				k := f.AddManagedCAPS(options)
				neighbours := []string{f.AddManagedCAPS(otherNamespace).Name, f.AddManagedCAPS(managedCAPS("shop-2")).Name, "default/shop"}
				f.AddCAPS(scwsim.CAPSOptions{Name: "shop", GatewayIP: scwsim.Own})
				wantList(t, "the clusters", sim.Without(f.clusterNames()), sim.Without(append(neighbours, k.Name))...)
				defer f.expectGone(k.Made)()
				f.Before(func(req *http.Request) {
					if req.Method == http.MethodDelete && f.Has(k.KapsuleID) {
						wantText(t, req.URL.Path, k.KapsuleID)
					}
				})

				f.delete(k.Name, plan.Criteria{Only: selectors(t, "kind=gateway")}, run.OutcomeHeld)
				s := f.delete(k.Name, plan.Criteria{}, run.OutcomeDone).Plan.Snapshot
				wantVerdict(t, s, inventory.Owned, k.Made...)
				wantVerdict(t, s, inventory.Shared, k.Borrowed...)
			})
		})
	}
}

func TestNameThatTwoNamespacesHavePointsAtBothClusters(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		options := managedCAPS("shop")
		first := f.AddManagedCAPS(options)
		options.Namespace = "staging"
		second := f.AddManagedCAPS(options)
		_, err := f.search(deleter.Wanted{Name: "shop"})
		wantText(t, errorText(err), first.Name+" or "+second.Name)
		_, err = f.search(deleter.Wanted{Name: "staging/shop"})
		wantText(t, errorText(err), "stands for the Kapsule cluster "+second.Name)
	})
}

func TestNetworkThatClusterAPIMadeIsLeftOverOnceItsClusterHasGone(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k, living := f.AddManagedCAPS(managedCAPS("shop")), f.AddManagedCAPS(managedCAPS("shop-2"))
		_, err := f.search(deleter.Wanted{Name: "default/shop"})
		wantText(t, errorText(err), "stands for the Kapsule cluster "+k.Name)
		defer f.expectGone(k.Made)()

		f.Remove(k.KapsuleID)
		wantList(t, "the clusters", sim.Without(f.clusterNames()), living.Name, "default/shop")
		wantEqual(t, "the state", f.find("shop").Summary().State, inventory.Leftovers)
		f.delete("shop", plan.Criteria{}, run.OutcomeDone)
	})
}

func TestNetworkIsNoLeftoverWhileItsClusterCannotBeListed(t *testing.T) {
	t.Parallel()
	for name, blind := range map[string]func(*fixture){
		"denied":  func(f *fixture) { f.Deny(scwsim.K8s, scwsim.Reads, scwsim.Everywhere) },
		"501":     func(f *fixture) { f.Inject(sim.Fault{Path: "/k8s/", Status: http.StatusNotImplemented}) },
		"skipped": func(f *fixture) { f.options.Skip = inventory.Skipped{"kapsule-cluster"} },
	} {
		t.Run(name, func(t *testing.T) {
			withFixture(t, func(t *testing.T, f *fixture) {
				f.AddManagedCAPS(managedCAPS("shop"))
				blind(f)
				wantEqual(t, "whether it is listed", slices.Contains(f.clusterNames(), "default/shop"), false)
				_, err := f.search(deleter.Wanted{Name: "shop"})
				wantText(t, errorText(err), "is not proven gone")
			})
		})
	}
}

func TestClusterThatIsMadeAgainAfterTheReviewKeepsItsNetwork(t *testing.T) {
	t.Parallel()
	withFixture(t, func(_ *testing.T, f *fixture) {
		k := f.AddManagedCAPS(managedCAPS("shop"))
		f.Remove(k.KapsuleID)
		reviewed := f.plan("shop", everything)
		f.AddKapsule(scwsim.KapsuleOptions{NetworkID: k.Network, Pools: []scwsim.Group{}, Tags: []string{"caps-namespace=default", "caps-scalewaymanagedcontrolplane=shop"}})
		defer f.expectGone(nil)()
		f.run(reviewed, run.OutcomeHeld)
	})
}

func TestRerunUnderTheKapsuleNameFinishesTheNetwork(t *testing.T) {
	t.Parallel()
	withFixture(t, func(_ *testing.T, f *fixture) {
		k := f.AddManagedCAPS(managedCAPS("shop"))
		defer f.expectGone(k.Made)()
		f.Deny(scwsim.Gateway, scwsim.Writes, scwsim.Everywhere)
		f.delete(k.Name, plan.Criteria{}, run.OutcomeFailed)
		f.Heal()
		f.delete(k.Name, plan.Criteria{}, run.OutcomeDone)
	})
}

func TestManagedClustersInOneNetworkTakeTheirOwnGateways(t *testing.T) {
	t.Parallel()
	withFixture(t, func(_ *testing.T, f *fixture) {
		first, second := managedCAPS("shop"), managedCAPS("blog")
		first.NetworkID = f.AddNetwork(scwsim.Place{}, "office")
		second.NetworkID, first.NoPublicIPs, second.NoPublicIPs = first.NetworkID, true, true
		k := f.AddManagedCAPS(first)
		f.AddManagedCAPS(second)
		defer f.expectGone(k.Made)()
		f.delete(k.Name, plan.Criteria{}, run.OutcomeDone)
	})
}

func TestWhatMayHaveBeenMadeForAnotherManagedClusterIsLikely(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		old, brought := f.AddManagedCAPS(managedCAPS("shop")), managedCAPS("blog")
		f.Backdate(old.Network, 48*time.Hour)
		wantVerdict(t, f.find(old.Name), inventory.Likely, old.Network)

		brought.Network, brought.ControlPlaneName = scwsim.Users, "brain"
		k := f.AddManagedCAPS(brought)
		wantVerdict(t, f.find(k.Name), inventory.Likely, gatewayOf(k)...)
	})
}

func TestNetworkThatTheCLIMadeForOneClusterIsLikely(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k, twoIn := addKapsule(f, scwsim.KapsuleOptions{ByCLI: true}), f.AddKapsule(scwsim.KapsuleOptions{Name: "first", ByCLI: true})
		f.AddKapsule(scwsim.KapsuleOptions{Name: "second", NetworkID: twoIn.Network, Pools: []scwsim.Group{}})
		defer f.expectGone(slices.Concat(k.Made, sim.Without(twoIn.Made, []string{twoIn.Network})))()

		wantVerdict(t, f.delete(k.Name, plan.Criteria{}, run.OutcomeDone).Plan.Snapshot, inventory.Likely, k.Network)
		f.delete(k.Name, everything, run.OutcomeDone)
		wantVerdict(t, f.delete(twoIn.Name, everything, run.OutcomeDone).Plan.Snapshot, inventory.Shared, twoIn.Network)
	})
}

func TestEmptyNetworkThatTheCLIMadeIsAnOrphan(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		gone, occupied := f.AddKapsule(scwsim.KapsuleOptions{ByCLI: true}), f.AddKapsule(scwsim.KapsuleOptions{ByCLI: true})
		f.AddKapsule(scwsim.KapsuleOptions{ByCLI: true, Pools: []scwsim.Group{}})
		f.AddOccupant(occupied.Network, scwsim.ProjectID, "rdb_instance", "orders")
		f.Remove(gone.KapsuleID)
		f.Remove(occupied.KapsuleID)
		wantList(t, "the orphans", idsOf(f.orphans().Deletable()), gone.Network)
	})
}

func TestOnlyAPoolIsSaidToBeDrained(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddKapsule(twoPools)
		warned := func(c plan.Criteria) bool {
			return slices.ContainsFunc(f.plan(k.Name, c).Warnings(), func(a plan.Advice) bool { return a.Kind == plan.NotDrained })
		}
		wantList(t, "the warnings for a pool and for the cluster", []bool{warned(plan.Criteria{Only: selectors(t, "pool=web")}), warned(plan.Criteria{})}, false, true)
		wantEqual(t, "the link", resource(t, f.find(k.Name), k.KapsuleID).URL, fmt.Sprintf("https://console.scaleway.com/kubernetes/fr-par/clusters/%s/overview", k.KapsuleID))
	})
}

func TestClusterThatHasGoneIsNotTakenForOneInAnotherNamespace(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		theirs := managedCAPS("shop")
		theirs.Namespace = "team-b"
		f.AddManagedCAPS(theirs)
		_, err := f.search(deleter.Wanted{Name: "default/shop"})
		_, missing := errors.AsType[*deleter.NotFoundError](err)
		wantEqual(t, "whether it is not found", missing, true)
	})
}

func TestBookedAddressGoesWhenBothHalvesOfAGoneClusterDo(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddManagedCAPS(managedCAPS("shop"))
		booked := f.BookAddressOf(f.AddServiceLB(k, "shop/web").ID)
		defer f.expectGone(append(k.Made, booked))()
		f.Remove(k.KapsuleID)
		time.Sleep(time.Minute) // its nodes fail their health checks

		wantNote(t, f.plan("shop", everything).HeldNotes(), booked, "load balancer")
		plans, err := everything.Plans(f.find("shop"), f.find(k.KapsuleID))
		f.must(err)
		both, err := f.engine.Start(t.Context(), plans...)
		f.must(err)
		for _, report := range both.Wait() {
			wantList(t, "what is held", report.Held)
		}
	})
}
