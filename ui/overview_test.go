package ui

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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

func TestOrphansOpenTheUsualTreeAndGoOneByOne(t *testing.T) {
	t.Parallel()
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
		u.press(" ", "d", "right")
		u.sees("the data in 1 resource")
		u.confirms("orphans")
		u.awaits("Done: 1 gone")
		f.lost(cache)
	})
}

func TestAClusterWithoutMachinesCostsOnlyWhatIsLeft(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		k := f.azure.AddKOps(azuresim.KOpsOptions{Name: "old.k8s.local", Created: time.Now().AddDate(0, -2, 0)})
		f.azure.SetCost(k.AddVolume(azuresim.VolumeOptions{}), 20)
		u := f.open("old.k8s.local")
		u.awaits("a month as billed")
		u.press("a", "d")
		u.confirms("old.k8s.local")
		u.awaits("Partly held")
		u.press("enter")
		u.awaits("$20 a month as billed · 1 owned")
	})
}

func TestOverviewKeepsItsTitlesWholeAndCountsAKindOnce(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := &fixture{t: t, azure: azuresim.New(azuresim.Options{}), scaleway: scwsim.New(scwsim.Options{})}
		f.azure.AddOpenShift(azuresim.OpenShiftOptions{InfraID: "o-x7k2p"})
		u := sitDown(t, f.options())
		u.awaits("1 found")
		if n := strings.Count(u.screen(), " DNS record"); n != 1 {
			t.Errorf("%d lines count DNS records:\n%s", n, u.screen())
		}

		f.azure = azuresim.New(azuresim.Options{})
		f.azure.AddCAPZ(azuresim.CAPZOptions{Name: "ci"})
		u = sitDown(t, f.options())
		u.awaits("1 found")
		for width := 60; width <= 90; width++ {
			u.resize(width, 24)
			u.sees("NAME")
		}
	})
}
