package ui

import (
	"os"
	"testing"
	"time"

	"unmoor/deleter"
	"unmoor/internal/sim/azuresim"
)

// deleting seats a user who has just confirmed the whole Azure cluster.
func (w *world) deleting() *user {
	w.t.Helper()
	u := w.open(devName)
	u.press("a", "d", devName, "enter")
	return u
}

func TestPauseStartsNothingUntilResumed(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		u := w.deleting()
		u.wait(5 * time.Second)
		u.press("p")
		sent := len(w.azure.Writes())
		u.wait(3 * time.Minute)
		u.sees("PAUSED", "p resume", "gone scale set")
		if now := len(w.azure.Writes()); now != sent || !w.azure.Has(w.dev.Vnet) {
			t.Errorf("%d writes were sent while paused", now-sent)
		}
		u.press("q", "esc")
		u.sees("The run is still going")
		u.press("p")
		u.awaits("Done:")
		w.lost(w.dev.Made...)
	})
}

func TestFailureIsListedFirstAndRetriedWithinTheRun(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		w.azure.DenyDeletes(azuresim.TypeRoleAssignment)
		u := w.deleting()
		u.awaits("─ ✗ failed role assignment")
		w.azure.Heal()
		u.press("r")
		u.awaits("Done:")
		w.lost(w.dev.Made...)
	})
}

func TestRetryFromTheSummarySupersedesItsReport(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		w.azure.DenyDeletes(azuresim.TypeLoadBalancer)
		u := w.deleting()
		u.awaits("Failed:")
		u.sees("Failed (1) load balancer api-dev.k8s.local")
		w.azure.Heal()
		u.press("r")
		u.awaits("Done:")
		w.lost(w.dev.Made...)
		wantOutcomes(t, u.leave(), deleter.OutcomeDone)
	})
}

func TestTransientRefusalShowsWhyAndWhen(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		w.azure.RefuseDeletes(w.dev.ScaleSets["gpu"], 6, azuresim.AnotherOperationInProgress)
		u := w.deleting()
		u.awaits("retrying scale set gpu.dev.k8s.local +1 in ")
		u.sees("AnotherOperationInProgress", "waiting public IP api-dev.k8s.local on load balancer")
	})
}

func TestAStoppedRunNeedsTheNameAgain(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		u := w.deleting()
		u.wait(5 * time.Second)
		u.press("s")
		u.awaits("Interrupted:")
		u.sees("the cloud is still working on it")
		sent := len(w.azure.Writes())
		u.press("r", "enter")
		u.wait(time.Minute)
		if len(w.azure.Writes()) != sent || !w.azure.Has(w.dev.Vnet) {
			t.Error("writes were sent after the stop")
		}
		u.press(devName, "enter")
		u.awaits("Done:")
		w.lost(w.dev.Made...)
		wantOutcomes(t, u.leave(), deleter.OutcomeDone)
	})
}

func TestRestoreBringsBackWhatTheRunRemoved(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		u := w.deleting()
		u.awaits("Done:")
		u.press("u")
		u.awaits("Type dev.k8s.local to restore")
		u.sees("Cannot return")
		u.press(devName, "enter")
		u.sees("Restoring")
		u.awaits("Done:")
		for _, id := range []string{w.dev.Group, w.dev.Vnet, w.dev.NodeSubnet, w.dev.NodeNSG, w.dev.APILoadBalancer} {
			if !w.azure.Has(id) {
				t.Errorf("%s is not back", id)
			}
		}
		u.press("u")
		u.sees("nothing that can be restored")
		wantOutcomes(t, u.leave(), deleter.OutcomeDone, deleter.OutcomeDone)
	})
}

func TestRunThatCannotBeRecordedReturnsToTheTree(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		u := w.open(devName)
		if err := os.WriteFile(u.app.options.Engine.Store().Dir+"/locks", nil, 0o600); err != nil {
			t.Fatal(err)
		}
		u.press("a", "d", devName, "enter")
		u.sees("Nothing was started: the run record cannot be written", "by [place]")
		w.untouched()
	})
}
