package ui

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"unmoor/deleter/plan"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
	"unmoor/ui/style"
)

func TestTreeHasColumnsWithNamesAligned(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0"})
		u := f.open(devName)
		u.awaits("a month as billed")
		u.press("=")
		u.resize(130, 45)
		u.sees("NAME SIZE ADDRESS COST STATUS", "shop/postgres-0 256 GiB $")
		u.misses("waits on")
		columns := map[int]bool{}
		for _, name := range []string{"NAME", "gpu.dev.k8s.local_0", "a.etcd-main", "api-dev", "nodes.dev"} {
			before, _, _ := strings.Cut(u.screen(), name)
			columns[style.Width(before[strings.LastIndex(before, "\n")+1:])] = true
		}
		if len(columns) != 1 {
			t.Errorf("the names begin in the columns %v:\n%s", columns, u.screen())
		}
	})
}

func TestHeldRowsAreFoundAndSayWhatToDo(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.azure.AddKOps(azuresim.KOpsOptions{Name: "guest.k8s.local", Group: "platform", Vnet: "platform-vnet"})
		u := f.open("guest")
		u.resize(80, 24)
		u.press("a", "/", "held", "enter")
		u.sees("6 held", "6 of ")
		u.press("esc")
		u.goesTo("held kind=route-table")
		u.sees("to do: press d and choose to detach it from subnet")
		u.press("/", "held", "enter", "u")
		u.sees("6 would be held")
	})
}

func TestBlockersShowWhatIsHeldFirst(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.azure.Tag(f.dev.APIPublicIP, "unmoor-keep", "")
		u := f.open(devName)
		u.press("3", "g")
		u.isOn("held if you delete the cluster")
		u.press("j", "j")
		u.isOn("public IP api-dev.k8s.local")
		u.press("j")
		u.isOn("the rest")
	})
}

func TestFilterTakesSelectorsAndSuggestsForAMiss(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		u := f.open(devName)
		u.press("/", "kind=public IP name=api-*")
		u.sees("1 of ")
		u.isOn("api-dev.k8s.local")
		u.press("ctrl+u", "kind=scalset")
		u.sees("the nearest kinds are: scale-set")
	})
}

func TestHelpHasALegendAndDetailsCanBeSearched(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		u := newFixture(t).open(devName)
		u.press("?")
		u.sees("Legend", "held you asked for it")
		u.press("?")
		u.resize(80, 24)
		u.goesTo("kind=scale-set pool=gpu")
		u.press("enter")
		u.misses("provisioningState")
		u.press("/", "PROVISIONINGstate", "enter", "n", "N")
		u.sees("match 1 of ", `"provisioningState"`)
	})
}

func TestWhatWasKeptGoesOnlyWhenMarkedByHand(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		options := f.options()
		keep, _ := plan.ParseSelector("kind=public-ip name=api-*")
		only, _ := plan.ParseSelector("pool=gpu")
		plans, err := plan.Criteria{Only: []plan.Selector{only}, Keep: []plan.Selector{keep}}.Plans(f.findDev(options))
		if err != nil {
			t.Fatal(err)
		}
		run, err := options.Engine.Start(t.Context(), plans...)
		if err != nil {
			t.Fatal(err)
		}
		run.Wait()

		u := sitDown(t, options)
		u.opens(devName)
		u.sees("1 kept")
		u.goesTo("kept")
		u.isOn("[ ] public IP api-dev.k8s.local")
		u.sees("kept: you told an earlier run to keep it")
		u.press("a", "d", devName, "enter")
		u.awaits("Done:")
		f.lost(sim.Without(f.dev.Made, []string{f.dev.APIPublicIP, f.dev.Group})...)

		u.press("enter")
		u.awaits("by [place]")
		u.goesTo("kept")
		u.press(" ", "d", devName, "enter")
		u.awaits("Done:")
		f.lost(f.dev.Made...)
	})
}

func TestAClusterThatWasFoundIsNotScannedAgain(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		options := f.options()
		options.Snapshot, options.Problems = f.findDev(options), []error{errors.New("scaleway did not answer")}
		if _, err := options.Engine.Costs(context.Background(), options.Snapshot.Cluster.Account); err != nil {
			t.Fatal(err)
		}
		before := len(f.azure.Requests())
		u := sitDown(t, options)
		u.wait(time.Minute)
		u.sees("by [place]", "an account that could not be searched: scaleway did not answer")
		if requests := f.azure.Requests()[before:]; len(requests) > 0 {
			t.Errorf("opening the tree sent %v", requests)
		}
		u.press("a", "d", devName, "enter")
		u.awaits("Done:")
		f.lost(f.dev.Made...)
		u.press("enter")
		u.awaits("2 found")
	})
}

func TestTheFilterShowsAllThatOnlyWouldPick(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		snapshot := f.findDev(f.options())
		u := f.open(devName)
		for _, typed := range []string{"kind=scale-set name=gpu.*", "*/publicipaddresses/api-*", "tag=*cluster", "kind=virtual network", "nodes.dev.k8s.local"} {
			selector, err := plan.ParseSelector(typed)
			if err != nil {
				t.Fatal(err)
			}
			picked := plan.Criteria{Only: []plan.Selector{selector}}.Select(snapshot).Delete
			if len(picked) == 0 {
				t.Fatalf("--only %s picks nothing", typed)
			}
			u.press("/", typed, "enter")
			u.resize(300, 80)
			for id := range picked {
				u.sees(snapshot.Get(id).String())
			}
			u.press("a")
			u.misses("hides")
			u.press("u", "esc")
		}
	})
}

func TestANarrowTreeNamesAVolumeByItsClaim(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0"})
		u := f.open(devName)
		u.resize(80, 24)
		u.goesTo("verdict=data")
		u.isOn("disk shop/postgres-0")
		u.sees("disk shop/postgres-0 owned:", "size 256 GiB")
		u.press("enter")
		u.sees("disk shop/postgres-0 owned:", "Name pvc-")
		u.press("esc", "g")
		u.sees("control-plane-eastus-1")
		u.misses("SIZE")
	})
}

func TestARowIsCalledHeldOnlyIfItIsCountedAsHeld(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		kind := &inventory.Kind{Name: "network", Label: "network"}
		joint, used := &inventory.Resource{ID: "joint", Name: "joint", Kind: kind}, &inventory.Resource{ID: "used", Name: "used", Kind: kind}
		neighbour := &inventory.Resource{ID: "neighbour", Name: "neighbour", Kind: kind}
		joint.Verdict, used.Verdict, neighbour.Verdict = inventory.Owned, inventory.Owned, inventory.Foreign
		joint.Joint, neighbour.Uses = true, []inventory.ID{joint.ID, used.ID}
		options := newFixture(t).options()
		options.Snapshot = inventory.NewSnapshot(inventory.Cluster{Name: "dev"}, []*inventory.Resource{joint, used, neighbour}, nil)
		u := sitDown(t, options)
		u.awaits("by [place]")
		u.press("a")
		u.sees("2 marked · 1 held", "network joint stays", "network used held")
	})
}
