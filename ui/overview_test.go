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
func (f *fixture) overview() *user {
	f.t.Helper()
	u := sitDown(f.t, f.options())
	u.awaits(" found")
	u.awaits("azure as billed")
	return u
}

func TestOverviewShowsStateOwnerAndCostAndFiltersByThem(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		idle := f.azure.AddKOps(azuresim.KOpsOptions{Name: "idle.k8s.local"})
		idle.Stop()
		f.azure.Tag(idle.Group, "owner", "team-b")
		u := f.overview()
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
		f := newFixture(t)
		f.azure.AddKOps(azuresim.KOpsOptions{Name: "huge.k8s.local", InstanceGroups: []azuresim.InstanceGroup{{Name: "nodes", Size: 90}}})
		u := f.overview()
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
		f := newFixture(t)
		f.azure.DenyReads(azuresim.TypeCostQuery)
		f.azure.Before(func(r *http.Request) {
			if strings.Contains(r.URL.Path, "CostManagement") {
				time.Sleep(10 * time.Second)
			}
		})
		u := sitDown(t, f.options())
		u.awaits(" found")
		u.isOn(" 4 …")
		u.awaits("No costs for azure Platform")
		u.isOn(" 4 ?")
		u.sees("at least €")
		f.azure.Heal()
		u.wait(time.Hour)
		u.press("r")
		u.awaits("azure as billed")
		u.misses("No costs")
		u.misses(" 4 ?")
	})
}

func TestOverviewListsOnlyTheNamedInstallers(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		capz := f.azure.AddCAPZ(azuresim.CAPZOptions{Name: "e2e"})
		options := f.options()
		options.Installers = []string{"cluster-api"}
		u := sitDown(t, options)
		u.awaits("1 found · cluster-api")
		u.misses(devName)
		u.press("a", "d")
		u.confirms("e2e")
		u.awaits("Done:")
		f.lost(capz.Made...)
	})
}

func TestMarkedClustersGoTogetherAfterOneConfirmation(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		u := f.overview()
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
		f.untouched()

		u.press("delete 2 clusters", "enter")
		u.wait(3 * time.Second)
		u.sees("● "+devName+" (kOps)", "● "+labName+" (kOps)", "deleting scale set", "deleting server")
		u.awaits("continue")
		f.lost(slices.Concat(f.dev.Made, f.lab.Made)...)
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
		f := newFixture(t)
		second := f.azure.AddKOps(azuresim.KOpsOptions{Name: devName, Group: "second", OwnsGroup: true})
		u := f.overview()
		u.press(" ", "j", " ", "d")
		u.confirms("delete 2 clusters")
		u.awaits("continue")
		f.lost(sim.Without(slices.Concat(f.dev.Made, second.Made), []string{second.Group})...)
	})
}

func TestOnlyTheClusterThatFailedIsRetried(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.azure.DenyDeletes(azuresim.TypeLoadBalancer)
		u := f.overview()
		u.press("j", " ", "k", " ", "d")
		u.confirms("delete 2 clusters")
		u.awaits("r retry ")
		u.awaits("continue")
		u.sees("azure Platform failed", "scaleway default done", "✗ "+devName+": load balancer")
		f.azure.Heal()
		u.press("r")
		u.awaits("Done:")
		f.lost(slices.Concat(f.dev.Made, f.lab.Made)...)
		wantOutcomes(t, u.leave(), deleter.OutcomeDone, deleter.OutcomeDone)
	})
}

func TestDeletingFromTheOverviewLeavesData(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		volume := f.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0"})
		u := f.overview()
		u.press("d")
		u.confirms(devName)
		u.awaits("Data stays. To delete it too, mark it")
		u.misses("--include")
		f.lost(sim.Without(f.dev.Made, []string{volume, f.dev.Group})...)
	})
}

func TestPlansOfSeveralClustersAreSavedInOneFile(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		f, path := newFixture(t), filepath.Join(t.TempDir(), "all.json")
		u := f.overview()
		u.press("a", "d")
		u.awaits("Type delete 3 clusters")
		u.press("ctrl+s", "ctrl+u", path, "enter")
		if saved, err := record.LoadPlan(path); err != nil || len(saved.All()) != 3 {
			t.Errorf("saved %d plans, %v", len(saved.All()), err)
		}
		f.untouched()
	})
}

func TestOrphansOpenTheUsualTreeAndGoOneByOne(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		cache := f.azure.AddOrphanVolume(azuresim.OrphanOptions{Group: "legacy", Volume: azuresim.VolumeOptions{Claim: "ci/build-cache"}})
		f.azure.AddOrphanVolume(azuresim.OrphanOptions{Group: "legacy", Volume: azuresim.VolumeOptions{Claim: "shop/uploads"}})
		u := f.overview()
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
		f.lost(cache)
	})
}
