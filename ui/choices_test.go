package ui

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/internal/lists"
	"unmoor/internal/rig"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/demo"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
	"unmoor/inventory/transport"
)

// made returns what the clouds have gained.
func (f *fixture) made() []string { return sim.Without(f.ids(), f.before) }

func (f *fixture) madeSnapshots(want int) {
	f.t.Helper()
	if snapshots := slices.DeleteFunc(f.made(), func(id string) bool { return strings.HasSuffix(id, "/"+inventory.DefaultBackupGroup) }); len(snapshots) != want {
		f.t.Errorf("want %d snapshots, and the clouds have gained %q", want, snapshots)
	}
}

func TestFiveClustersAreSnapshottedAndDeletedWithOneConfirmation(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		aks := f.azure.AddAKSWith(azuresim.AKSOptions{Name: "e2e-aks", Group: "shop"})
		aks.AddVolume(azuresim.VolumeOptions{Claim: "payments/ledger-0"})
		remote := f.scaleway.AddKOps(scwsim.KOpsOptions{Name: "e2e-lab.k8s.local"})
		f.scaleway.AddCSIVolume(remote, scwsim.CSIVolumeOptions{})
		going := slices.Concat(sim.Without(aks.Made, aks.Unproven), remote.Made)
		for i := range 3 {
			cluster := f.azure.AddCAPZ(azuresim.CAPZOptions{Name: fmt.Sprint("e2e-", i), Workers: 1})
			cluster.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0"})
			going = append(going, cluster.Made...)
		}
		f.dev.AddVolume(azuresim.VolumeOptions{Claim: "bystander/data-0"})
		u := f.overview()
		u.resize(80, 24)
		u.press("/", "e2e-", "enter", "a", "d")
		u.awaits("Volumes 5 (")
		u.sees("(•) keep ( ) snapshot, then delete ( ) delete", "Delete 4 clusters", "Type delete 4 clusters")
		u.press("right")
		u.sees("(•) snapshot, then delete", "Delete 5 clusters", "Added by your choices", "Cannot be undone", "saves", "e2e-lab.k8s.local (kOps)")
		u.misses("the data in")
		u.confirms("delete 5 clusters")
		u.wait(10 * time.Minute)
		u.awaits("continue")
		f.lost(going...)
		f.madeSnapshots(5)
	})
}

func TestTheDemosAKSClusterGoesInSixKeysAndItsVolumeReturns(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		const name = "payments-aks"
		f := &fixture{t: t, azure: demo.Azure(), scaleway: scwsim.New(scwsim.Options{})}
		f.before = f.ids()
		sources := []inventory.Source{rig.Azure(f.azure, demo.Latency, transport.Options{})}
		u := sitDown(t, Options{Engine: deleter.NewEngine(sources, deleter.Options{Store: record.Store{Dir: t.TempDir()}})})
		u.resize(80, 24)
		u.awaits(" found")
		u.press("/", name, "enter", "d")
		u.awaits("Volumes 1 (512 GiB)")
		u.press("right")
		u.sees("Cannot be undone", "the whole control plane", "saves")
		u.press(name, "enter")
		u.wait(5 * time.Minute)
		u.awaits("continue")
		if slices.ContainsFunc(f.ids(), func(id string) bool { return strings.HasSuffix(id, "/managedclusters/"+name) }) {
			t.Errorf("the cluster is still there:\n%s", u.screen())
		}
		f.madeSnapshots(1)

		volumes := func() int {
			return len(lists.Filter(f.ids(), func(id string) bool { return strings.Contains(id, "/disks/pvc-") }))
		}
		before := volumes()
		u.press("u")
		u.awaits("to restore:")
		u.reaches("payments/ledger-0")
		u.confirms(name)
		u.awaits("continue")
		if got := volumes(); got != before+1 {
			t.Errorf("the restore made %d volumes:\n%s", got-before, u.screen())
		}
	})
}

func TestAChangedChoiceClearsTheNameAndCanBeTakenBack(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		volume := f.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0"})
		u := f.overview()
		u.press("d")
		u.awaits("Type " + devName)
		u.press(devName, "right", "right", "right", "enter")
		u.sees("(•) delete", "Added by your choices (2)", "disk shop/postgres-0", "the data in 1 resource", "Nothing was started")
		f.untouched()
		u.press("down", "left", "up", "left", "left")
		u.isOn("(•) keep")
		u.misses("Added by")
		u.confirms(devName)
		u.awaits("Partly held")
		f.lost(sim.Without(f.dev.Made, []string{volume, f.dev.Group})...)
	})
}

func TestVolumesThatWereMarkedAreTheOnlyOnesAskedAbout(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0", GiB: 64})
		other := f.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/ledger-0"})
		u := f.open(devName)
		u.press("a", "/", "postgres", "enter", "a", "d")
		u.sees("Volumes 1 (64 GiB) ( ) keep (•) snapshot, then delete ( ) delete")
		u.confirms(devName)
		u.wait(10 * time.Minute)
		u.awaits("Partly held")
		f.lost(sim.Without(f.dev.Made, []string{other, f.dev.Group})...)
		f.madeSnapshots(1)
	})
}

func TestDeletingAPoolOffersNoVolume(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0"})
		u := f.open(devName)
		u.press("/", "pool=gpu", "enter", "a", "d", "ctrl+n")
		u.sees("Delete part of")
		u.misses("Volumes")
	})
}

func TestUnprovenLeftoversGoByTheirChoice(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		old := f.azure.AddKOps(azuresim.KOpsOptions{Name: "aaa.k8s.local", Group: "sandbox"})
		old.AddService(azuresim.ServiceOptions{Name: "docs/wiki"})
		old.DeleteAsKOps()
		u := f.overview()
		u.press("d")
		u.awaits("Unproven")
		u.sees("(•) keep ( ) delete")
		u.press("right")
		u.confirms(old.Name)
		u.awaits("Done:")
		f.lost(sim.Without(old.Made, []string{old.Group})...)
	})
}

func TestAnotherAccountChangesOnlyIfChosen(t *testing.T) {
	t.Parallel()
	for _, keys := range [][]string{nil, {"ctrl+r"}} {
		inBubble(t, func(t *testing.T) {
			subscriptions := azuresim.ManySubscriptions(2)
			f := &fixture{t: t, azure: azuresim.New(azuresim.Options{Subscriptions: subscriptions}), scaleway: scwsim.New(scwsim.Options{})}
			cluster := f.azure.AddKOps(azuresim.KOpsOptions{Name: devName})
			role := f.azure.AddHub(subscriptions[1].ID, "example.com").GrantPull(&cluster.Installation, cluster.ScaleSets["nodes"])
			u := sitDown(t, f.options())
			u.awaits(" found")
			u.press("d")
			u.awaits("Elsewhere 1 in ")
			u.sees("it lies in subscription")
			u.misses("--reach")
			u.press(keys...)
			u.confirms(devName)
			u.awaits("continue")
			if stays := keys == nil; f.azure.Has(role) != stays {
				t.Errorf("after %q, the role in the hub is there: %v", keys, !stays)
			}
		})
	}
}

func TestARestoreAsksBeforeItChangesAnotherAccount(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		subscriptions := azuresim.ManySubscriptions(2)
		f := &fixture{t: t, azure: azuresim.New(azuresim.Options{Subscriptions: subscriptions}), scaleway: scwsim.New(scwsim.Options{})}
		spoke := f.azure.AddCAPZ(azuresim.CAPZOptions{Name: "blue", Workers: 1})
		_, farPeering := f.azure.AddHub(subscriptions[1].ID, "example.com").Peer(&spoke.Installation)
		u := sitDown(t, f.options())
		u.awaits(" found")
		u.press("d")
		u.awaits("Elsewhere")
		u.press("ctrl+r")
		u.confirms("blue")
		u.awaits("continue")
		f.lost(spoke.Made...)

		u.press("u")
		u.awaits("(•) keep ( ) restore")
		u.press("right")
		u.confirms("blue")
		u.awaits("continue")
		if !f.azure.Has(farPeering) {
			t.Errorf("the hub's half of the peering is not back:\n%s", u.screen())
		}
	})
}

func TestAMarkedOrphanCanBeSavedAndNoOtherIsOffered(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		cache := f.azure.AddOrphanVolume(azuresim.OrphanOptions{Group: "legacy", Volume: azuresim.VolumeOptions{Claim: "ci/build-cache"}})
		f.azure.AddOrphanVolume(azuresim.OrphanOptions{Group: "legacy", Volume: azuresim.VolumeOptions{Claim: "shop/ledger-0"}})
		u := f.open("orphans")
		u.press("/", "data", "enter", "a")
		u.sees("Nothing marked")
		u.press("esc")
		u.goesTo("build-cache")
		u.press(" ", "d")
		u.sees("Volumes 1 (")
		u.misses("Unproven")
		u.confirms("orphans")
		u.wait(10 * time.Minute)
		u.awaits("Done:")
		f.lost(cache)
		f.madeSnapshots(1)
	})
}

func TestNothingIsAskedIfNoAnswerWouldHelp(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		aks := f.azure.AddAKS("", "aks")
		aks.AddVolume(azuresim.VolumeOptions{})
		f.azure.AddVM(azuresim.VMOptions{Group: "tools", Name: "jump", Subnet: aks.NodeSubnet})
		u := f.overview()
		u.resize(80, 24)
		u.press("/", "aks", "enter", "d")
		u.awaits("There is nothing to confirm")
		u.sees("used by NIC jump-nic")
		u.misses("Volumes")
		u.misses("move it to another group")
	})
}

func TestAProtectedClusterSaysSoAndItsVolumesAreNotOffered(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		prod, ci := f.azure.AddAKS("", "aks-a"), f.azure.AddAKS("", "aks-b")
		prod.AddVolume(azuresim.VolumeOptions{})
		ci.AddVolume(azuresim.VolumeOptions{})
		rule, err := plan.ParseProtectRule("aks-a", "team.yaml:2", nil)
		if err != nil {
			t.Fatal(err)
		}
		f.team.Protect = plan.Protect{rule}
		u := f.overview()
		u.resize(80, 24)
		u.press("/", "aks-", "enter", "g", "d")
		u.awaits("There is nothing to confirm")
		u.sees("Held (18) protected: listed in team.yaml:2", "it is protected")
		u.misses("move it to another group")

		u.press("esc", "a", "d")
		u.awaits("Volumes 1 (")
		u.sees("Nothing of aks-a, aks-b goes")
		u.press("right")
		u.confirms("aks-b")
		u.wait(10 * time.Minute)
		u.awaits("continue")
		f.lost(sim.Without(ci.Made, ci.Unproven)...)

		u.press("enter", "R", "enter")
		u.sees("snapshot of shop/postgres-0", "disk shop/postgres-0")
	})
}

func TestAVolumeThatWasNotMarkedBesideOneThatWasMustBeMarked(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		aks := f.azure.AddAKS("", "payments")
		aks.AddVolume(azuresim.VolumeOptions{Claim: "shop/cache-0"})
		aks.AddVolume(azuresim.VolumeOptions{Claim: "shop/ledger-0"})
		u := f.open("payments")
		u.resize(80, 24)
		u.press("a", "/", "cache", "enter", "a")
		u.sees("press ] and mark it")
		u.press("d")
		u.sees("go back and mark it", "There is nothing to confirm")
		u.press("esc", "esc", "]", "]")
		u.isOn("shop/ledger-0")
		u.press(" ", "d")
		u.sees("Volumes 2 (", "Type payments")
	})
}

func TestUnprovenDataSaysWhichRowStillKeepsIt(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.dev.AddVolume(azuresim.VolumeOptions{})
		f.dev.AddFileStorage()
		u := f.overview()
		u.resize(80, 24)
		u.press("d")
		u.awaits("Other data 1 storage account")
		columns := map[int]bool{}
		for line := range strings.Lines(u.screen()) {
			columns[strings.Index(line, "(•) keep")] = true
		}
		if delete(columns, -1); len(columns) != 1 {
			t.Errorf("the answers are not in one column:\n%s", u.screen())
		}
		u.misses("unless")
		u.press("ctrl+o")
		u.sees("1 storage account stays unless you change Unproven too")
		u.press("ctrl+l")
		u.misses("unless")
		u.press("ctrl+o")
		u.sees("1 storage account stays unless you change Other data too")
	})
}

func TestTwoVolumesWithOneClaimAreToldApart(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		current, retained := f.dev.AddVolume(azuresim.VolumeOptions{}), f.dev.AddVolume(azuresim.VolumeOptions{Detached: true})
		f.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/ledger-0"})
		u := f.overview()
		u.press("d")
		u.awaits("Volumes 3 (")
		u.sees("shop/postgres-0 ("+path.Base(current)+")", "shop/postgres-0 ("+path.Base(retained)+")", "shop/ledger-0 it has data on it")
	})
}

func TestAnOrphanThatHoldsAnotherMustBeMarked(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		orphans := f.azure.AddOrphans(azuresim.OrphanOptions{Group: "legacy"})
		u := f.open("orphans")
		u.resize(80, 40)
		u.goesTo(path.Base(orphans.LoadBalancerIP))
		u.press(" ")
		u.sees("press ] and mark it")
		u.press("d")
		u.sees("To delete load balancer kubernetes too, go back and mark it")
		u.press("esc", "]", " ", "d")
		u.confirms("orphans")
		u.awaits("Done:")
		f.lost(orphans.LoadBalancer, orphans.LoadBalancerIP)
	})
}
