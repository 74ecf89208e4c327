package ui

import (
	"fmt"
	"strings"
	"testing"

	"unmoor/internal/sim/azuresim"
)

func TestConfirmLeadsWithTheStakesAndReachesEveryTarget(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0"})
		u := f.open(devName)
		u.awaits("a month")
		u.resize(80, 24)
		u.press("a", "d")
		rest := u.screen()
		for _, next := range []string{"saves about", "Cannot be undone", "whole control plane", "Held", "Stays", "shop/postgres-0", "3 scale sets"} {
			var found bool
			if _, rest, found = strings.Cut(rest, next); !found {
				t.Fatalf("%q is missing or out of order:\n%s", next, u.screen())
			}
		}

		snapshot := f.findDev(u.app.options)
		var names []string
		for _, r := range snapshot.Deletable() {
			names = append(names, r.DisplayName())
		}
		u.reaches(names...)
		f.untouched()
	})
}

func TestConfirmFoldsByKeysThatTypeNothing(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		u := newFixture(t).open(devName)
		u.resize(80, 24)
		u.press("a", "d", "dev.", "tab", "tab", "right")
		u.isOn("▾ 3 scale sets")
		u.sees("└ instance")
		u.press("down", "left")
		u.isOn("▸ 3 scale sets")
		u.press("k8s.local")
		u.sees("enter delete")
	})
}

func TestConfirmSaysWhenBlockersTakeTheControlPlane(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		u := newFixture(t).open(devName)
		u.goesTo("kind=security-group")
		u.press("b", "d")
		u.sees("Delete part of", "the whole control plane")
	})
}

func TestConfirmSaysWhenAPoolGoesWithAVolumeAttached(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0"})
		u := f.open(devName)
		u.press("/", "pool=gpu", "enter", "a", "d")
		u.sees("attached")
		u.misses("whole control plane")
	})
}

func TestConfirmNamesOrphansAndSideEffects(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.azure.AddOrphanVolume(azuresim.OrphanOptions{Group: "platform", Volume: azuresim.VolumeOptions{Claim: "ci/build-cache"}})
		guest := f.azure.AddKOps(azuresim.KOpsOptions{Name: "guest.k8s.local", Group: "platform"})
		f.azure.AddFlowLog(guest.NodeNSG)
		u := f.open("guest")
		u.press("a", "d")
		u.reaches("ci/build-cache", "flow log")
	})
}

func TestConfirmSaysOnceThatDataIsLostWhereverItIsScrolledTo(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0"})
		u := f.overview()
		u.resize(80, 24)
		u.press("d")
		u.awaits("Volumes")
		u.press("right", "right")
		for _, key := range []string{"tab", "end", "home"} {
			if u.press(key); strings.Count(u.screen(), "the data in 1 resource") != 1 || u.shows("Cannot be undone") == (key == "end") {
				t.Fatalf("after %s:\n%s", key, u.screen())
			}
		}
	})
}

func TestConfirmPointsAtWarningsBelowALongTable(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		for i := range 10 {
			f.azure.AddCAPZ(azuresim.CAPZOptions{Name: fmt.Sprint("e2e-", i), Workers: 1})
		}
		u := f.overview()
		u.resize(80, 24)
		u.press("a", "d")
		u.awaits("↓ warnings")
		u.press("end")
		u.sees("pause it first")
		u.misses("↓ warnings")
	})
}
