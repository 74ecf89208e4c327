package ui

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"unmoor/deleter"
	"unmoor/deleter/record"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
)

// overview starts a user at the complete list of clusters, with their costs.
func (w *world) overview() *user {
	w.t.Helper()
	u := sitDown(w.t, w.options())
	u.awaits(" found")
	u.awaits("azure as billed")
	return u
}

func TestOverviewShowsStateOwnerAndCostAndFiltersByThem(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		idle := w.azure.AddKOps(azuresim.KOpsOptions{Name: "idle.k8s.local"})
		idle.Stop()
		w.azure.Tag(idle.Group, "owner", "team-b")
		u := w.overview()
		u.sees("3 active · 1 stopped", "at list prices")
		for _, word := range []string{"STOPPED", "team-b kops"} {
			u.press("/", word, "enter")
			u.isOn("idle.k8s.local")
			u.sees("1 of 4", "stopped team-b")
			u.misses("3 active")
			u.press("esc")
		}
	})
}

func TestOverviewSortsByCostFirst(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		w.azure.AddKOps(azuresim.KOpsOptions{Name: "huge.k8s.local", InstanceGroups: []azuresim.InstanceGroup{{Name: "nodes", Size: 90}}})
		u := w.overview()
		u.isOn("] " + devName)
		u.press("S")
		u.sees("MONTHLY↓")
		u.isOn("huge.k8s.local")
		u.press("I", "G")
		u.isOn("huge.k8s.local")
	})
}

func TestCostsAreFilledInAsTheyComeAndUnknownIsNeverZero(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		w.azure.DenyReads(azuresim.TypeCostQuery)
		w.azure.Before(func(r *http.Request) {
			if strings.Contains(r.URL.Path, "CostManagement") {
				time.Sleep(10 * time.Second)
			}
		})
		u := sitDown(t, w.options())
		u.awaits(" found")
		u.isOn(" 4 …")
		u.awaits("No costs for azure Platform")
		u.isOn(" 4 ?")
		u.sees("at least €")
		w.azure.Heal()
		u.wait(time.Hour)
		u.press("r")
		u.awaits("azure as billed")
		u.misses("No costs")
		u.misses(" 4 ?")
	})
}

func TestOverviewListsOnlyTheNamedInstallers(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		capz := w.azure.AddCAPZ(azuresim.CAPZOptions{Name: "e2e"})
		options := w.options()
		options.Installers = []string{"cluster-api"}
		u := sitDown(t, options)
		u.awaits("1 found · cluster-api")
		u.misses(devName)
		u.press("a", "d")
		u.confirms("e2e")
		u.awaits("Done:")
		w.lost(capz.Made...)
	})
}

func TestMarkedClustersGoTogetherAfterOneConfirmation(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		u := w.overview()
		u.resize(80, 24)
		u.press(" ", "/", "scaleway", "enter", "a")
		u.sees("2 marked", "hides 1 mark")
		u.press("d")
		u.awaits("Type delete 2 clusters")
		u.sees("The filter hid 1 marked cluster", devName+" (kOps)", labName+" (kOps)", "Cannot be undone", "saves")
		u.misses("my-dev")
		for _, wrong := range []string{devName, "delete 1 clusters"} {
			u.press(wrong, "enter", "ctrl+u")
		}
		w.untouched()

		u.press("delete 2 clusters", "enter")
		u.wait(3 * time.Second)
		u.sees("● "+devName+" (kOps)", "● "+labName+" (kOps)", "deleting scale set", "deleting server")
		u.awaits("continue")
		w.lost(slices.Concat(w.dev.Made, w.lab.Made)...)
		u.press("y")
		if len(u.copied) != 1 || strings.Count(u.copied[0], "unmoor restore ") != 2 {
			t.Errorf("copied %q", u.copied)
		}
		u.press("enter", "esc")
		u.awaits("1 found")
		u.misses("marked")
		wantOutcomes(t, u.leave(), deleter.OutcomeDone, deleter.OutcomeDone)
	})
}

func TestSameNamedClustersGoInOneRun(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		second := w.azure.AddKOps(azuresim.KOpsOptions{Name: devName, Group: "second", OwnsGroup: true})
		u := w.overview()
		u.press(" ", "j", " ", "d")
		u.confirms("delete 2 clusters")
		u.awaits("continue")
		w.lost(sim.Without(slices.Concat(w.dev.Made, second.Made), []string{second.Group})...)
	})
}

func TestOnlyTheClusterThatFailedIsRetried(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		w.azure.DenyDeletes(azuresim.TypeLoadBalancer)
		u := w.overview()
		u.press("j", " ", "k", " ", "d")
		u.confirms("delete 2 clusters")
		u.awaits("r retry ")
		u.awaits("continue")
		u.sees("azure Platform failed", "scaleway default done", "✗ "+devName+": load balancer")
		w.azure.Heal()
		u.press("r")
		u.awaits("Done:")
		w.lost(slices.Concat(w.dev.Made, w.lab.Made)...)
		wantOutcomes(t, u.leave(), deleter.OutcomeDone, deleter.OutcomeDone)
	})
}

func TestDeletingFromTheOverviewLeavesData(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		volume := w.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0"})
		u := w.overview()
		u.press("d")
		u.confirms(devName)
		u.awaits("Data stays. To delete it too, mark it")
		u.misses("--include")
		w.lost(sim.Without(w.dev.Made, []string{volume, w.dev.Group})...)
	})
}

func TestPlansOfSeveralClustersAreSavedInOneFile(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w, path := newWorld(t), filepath.Join(t.TempDir(), "all.json")
		u := w.overview()
		u.press("a", "d")
		u.awaits("Type delete 3 clusters")
		u.press("ctrl+s", "ctrl+u", path, "enter")
		if saved, err := record.LoadPlan(path); err != nil || len(saved.All()) != 3 {
			t.Errorf("saved %d plans, %v", len(saved.All()), err)
		}
		w.untouched()
	})
}

func TestOrphansOpenTheUsualTreeAndGoOneByOne(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		cache := w.azure.AddOrphanVolume(azuresim.OrphanOptions{Group: "legacy", Volume: azuresim.VolumeOptions{Claim: "ci/build-cache"}})
		w.azure.AddOrphanVolume(azuresim.OrphanOptions{Group: "legacy", Volume: azuresim.VolumeOptions{Claim: "shop/uploads"}})
		u := w.overview()
		u.sees("3 found", "in leftovers")
		u.press("/", "orphans", "enter", "a", " ", "d")
		u.sees("Orphans are marked one by one")
		u.misses("1 marked")
		u.press("enter")
		u.awaits("by [place]")
		u.press("a")
		u.sees("Nothing marked")
		u.goesTo("build-cache")
		u.isOn("likely data")
		u.press(" ", "d")
		u.sees("Destroys data: 1 resource")
		u.confirms("orphans")
		u.awaits("Done: 1 gone")
		w.lost(cache)
	})
}
