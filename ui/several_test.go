package ui

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"unmoor/deleter/record"
	"unmoor/deleter/run"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
)

func TestMarkedClustersGoTogetherAfterOneConfirmation(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		u := f.overview()
		u.resize(80, 24)
		u.press(" ", "/", "scaleway", "enter", "a")
		u.sees("2 marked", "hides 1 mark")
		u.press("d")
		u.awaits("Type delete 2 clusters")
		u.sees("1 marked cluster that the filter hid", devName+" (kOps)", labName+" (kOps)", "Cannot be undone", "saves")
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
		wantOutcomes(t, u.leave(), run.OutcomeDone, run.OutcomeDone)
	})
}

func TestAClusterOfWhichNothingGoesIsNamedAndNotCounted(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.azure.Lock(f.dev.Group)
		for _, id := range f.dev.RoleAssignments {
			f.azure.Remove(id)
		}
		u := f.overview()
		u.press("a", "d")
		u.awaits("Type delete 2 clusters")
		u.sees("Delete 2 clusters", "Nothing of "+devName+" goes")
	})
}

func TestSameNamedClustersGoInOneRun(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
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
		wantOutcomes(t, u.leave(), run.OutcomeDone, run.OutcomeDone)
	})
}

func TestDeletingFromTheOverviewLeavesData(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		volume := f.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0"})
		u := f.overview()
		u.press("d")
		u.confirms(devName)
		u.awaits("Data stays. To delete it too, press d")
		u.misses("--include")
		f.lost(sim.Without(f.dev.Made, []string{volume, f.dev.Group})...)
	})
}

func TestPlansOfSeveralClustersAreSavedInOneFile(t *testing.T) {
	t.Parallel()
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

func TestAWarningAboutOneOfSeveralClustersIsNotFoldedAway(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.azure.Tag(f.dev.Group, "managed-by", "terraform")
		u := f.overview()
		u.press("a", "d")
		u.awaits("Type delete 3 clusters")
		u.sees(devName + ": The tag managed-by=terraform says that Terraform manages")
	})
}
