package ui

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"unmoor/deleter"
	"unmoor/deleter/record"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
)

func TestOverviewToSummaryOnBothClouds(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		u := sitDown(t, w.options())
		for _, name := range []string{devName, labName} {
			u.opens(name)
			u.press("a", "d")
			u.sees("Delete all of "+name, "running machines will not be drained")
			u.press(name, "enter")
			u.awaits("Done:")
			u.press("enter")
		}
		u.awaits("1 found")
		u.press("q")
		w.lost(append(w.dev.Made, w.lab.Made...)...)
		wantOutcomes(t, u.leave(), deleter.OutcomeDone, deleter.OutcomeDone)
		if !u.hasQuit() || u.app.err != nil {
			t.Errorf("q ended with %v", u.app.err)
		}
	})
}

func TestSelectiveDeleteTakesOneInstanceGroup(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		u := w.open(devName)
		u.goesTo("kind=scale-set pool=nodes")
		u.press(" ")
		u.sees("Marked with 2 parts")
		u.press("d")
		u.sees("Delete part of "+devName+" (kOps): 3 resources", "└ instance nodes.dev.k8s.local_1", "keeps costing money")
		u.press(devName, "enter")
		u.awaits("Done: 3 gone")
		w.lost(w.dev.Pools["nodes"]...)

		u.press("enter")
		u.awaits("by [place]")
		u.misses("instance group nodes")
		u.misses("3 marked")
	})
}

func TestMarksThatTheFilterHidesAreListedAndDeleted(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		u := w.open(devName)
		u.press("/", "pool=gpu", "enter", "a", "esc", "/", "pool=nodes", "enter", "a")
		u.sees("hides 2 marks")
		u.misses("gpu.dev")
		u.press("d")
		u.sees("The filter hid 2 marked resources", "scale set gpu.dev.k8s.local", "instance gpu.dev.k8s.local_0")
		u.press(devName, "enter")
		u.awaits("Done:")
		w.lost(append(w.dev.Pools["gpu"], w.dev.Pools["nodes"]...)...)
	})
}

func TestOnlyTheTypedNameConfirms(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		u := w.open(devName)
		u.press("d")
		u.sees("Nothing is marked")
		u.press("a", "d")
		for _, wrong := range []string{"", "y", "q?", "my-" + devName, "DEV.k8s.local", devName[:5]} {
			u.press(wrong, "enter")
			u.sees("Nothing was started: type")
			u.press("ctrl+u")
		}
		u.press(devName)
		u.resize(40, 10)
		u.press("enter")
		u.resize(80, 24)
		u.press("end")
		u.sees("Type dev.k8s.local to delete: dev.k8s.local", "Account azure Platform ("+azuresim.SubscriptionID+")")
		u.press("esc", "d", "enter")
		u.wait(time.Minute)
		w.untouched()
	})
}

func TestHeldResourceStaysAndTheRestGoes(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		w.azure.Tag(w.dev.APIPublicIP, "unmoor-keep", "")
		u := w.open(devName)
		u.goesTo("kind=public-ip name=api")
		u.press(" ")
		u.sees("it will be held. It is protected: tagged unmoor-keep")
		u.press("a", "d")
		u.sees("Held (2)", "protected: tagged unmoor-keep")
		u.press(devName, "enter")
		u.awaits("Partly held")
		w.lost(sim.Without(w.dev.Made, []string{w.dev.APIPublicIP, w.dev.Group})...)
		wantOutcomes(t, u.leave(), deleter.OutcomeHeld)
	})
}

func TestDataGoesOnlyWhenMarkedByItself(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		volume := w.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0"})
		u := w.open(devName)
		u.press(" ", "g", "v", "G", " ", "a", "/", "verdict=data", "enter", "a")
		u.sees("Nothing marked. Data, likely and kept resources are marked one by one")
		u.press("d", devName, "enter")
		u.awaits("Partly held")
		w.lost(sim.Without(w.dev.Made, []string{volume, w.dev.Group})...)

		u.press("enter")
		u.awaits("by [place]")
		u.press(" ")
		u.sees("This is data, and cannot return")
		u.press("d")
		u.sees("Data to be destroyed, 256 GiB (1)")
		u.press(devName, "enter")
		u.awaits("Done:")
		w.lost(w.dev.Made...)
	})
}

func TestDetachIsOfferedButNeverTheDefault(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		guest := w.azure.AddKOps(azuresim.KOpsOptions{Name: "guest.k8s.local", Group: "platform", Vnet: "platform-vnet"})
		u := w.open("guest")
		u.press("a", "d")
		u.sees("Held (", "ctrl+t detach")
		u.misses("detach from")
		u.press(guest.Name, "ctrl+t", "enter")
		u.sees("detach from 1 subnet", "Nothing was started: type")
		u.press("ctrl+t")
		u.misses("detach from")
		u.press("ctrl+t", guest.Name, "enter")
		u.awaits("1 detached")
		w.lost(sim.Without(guest.Made, guest.Unproven)...)
	})
}

func TestSavedPlanHasTheTargetsAndChangesNothing(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w, dir := newWorld(t), t.TempDir()
		notes, path := filepath.Join(dir, "notes"), filepath.Join(dir, "plan.json")
		if err := os.WriteFile(notes, []byte("mine"), 0o600); err != nil {
			t.Fatal(err)
		}
		u := w.open(devName)
		u.press("/", "pool=gpu", "enter", "a", "d", devName, "ctrl+s")
		u.sees("Save the plan to: dev.k8s.local.plan.json")
		u.press("ctrl+u", notes, "enter")
		u.sees("Not saved")
		u.press("ctrl+s", "ctrl+u", path, "enter")
		u.sees("Saved the plan")

		saved, err := record.LoadPlan(path)
		if err != nil || len(saved.Steps) != 1 || string(saved.Steps[0].ID) != w.dev.ScaleSets["gpu"] {
			t.Errorf("saved %+v, %v", saved.Steps, err)
		}
		w.untouched()
	})
}

func TestReadOnlyShowsThePlanAndSaysWhyItCannotRun(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		w := newWorld(t)
		w.readOnly = true
		u := w.open(devName)
		u.press("a", "d", devName, "enter")
		u.wait(time.Minute)
		u.sees("READ-ONLY", "Delete all of", "start unmoor without --read-only")
		w.untouched()
	})
}
