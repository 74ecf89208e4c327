package ui

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"unmoor/deleter/record"
	"unmoor/deleter/run"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
)

func TestOverviewToSummaryOnBothClouds(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		u := sitDown(t, f.options())
		for _, name := range []string{devName, labName} {
			u.opens(name)
			u.press("a", "d")
			u.sees("Delete all of "+name, "running machines", "The machines will not be drained")
			u.press(name, "enter")
			u.awaits("Done:")
			u.press("enter")
		}
		u.awaits("1 found")
		u.press("q")
		f.lost(append(f.dev.Made, f.lab.Made...)...)
		wantOutcomes(t, u.leave(), run.OutcomeDone, run.OutcomeDone)
		if !u.hasQuit() || u.app.err != nil {
			t.Errorf("q ended with %v", u.app.err)
		}
	})
}

func TestSelectiveDeleteTakesOneInstanceGroup(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		u := f.open(devName)
		u.goesTo("kind=scale-set pool=nodes")
		u.press(" ")
		u.sees("Marked with 2 parts")
		u.press("d")
		u.sees("Delete part of "+devName+" (kOps) 3 go", "└ instance nodes.dev.k8s.local_1", "keeps costing about")
		u.press(devName, "enter")
		u.awaits("Done: 3 gone")
		f.lost(f.dev.Pools["nodes"]...)

		u.press("enter")
		u.awaits("by [place]")
		u.misses("instance group nodes")
		u.misses("3 marked")
	})
}

func TestMarksThatTheFilterHidesAreListedAndDeleted(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		u := f.open(devName)
		u.press("/", "pool=gpu", "enter", "a", "esc", "/", "pool=nodes", "enter", "a")
		u.sees("hides 2 marks")
		u.misses("gpu.dev")
		u.press("d")
		u.sees("This includes 2 marked resources that the filter hid", "scale set gpu.dev.k8s.local", "instance gpu.dev.k8s.local_0")
		u.press(devName, "enter")
		u.awaits("Done:")
		f.lost(append(f.dev.Pools["gpu"], f.dev.Pools["nodes"]...)...)
	})
}

func TestOnlyTheTypedNameConfirms(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		u := f.open(devName)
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
		f.untouched()
	})
}

func TestHeldResourceStaysAndTheRestGoes(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.azure.Tag(f.dev.APIPublicIP, "unmoor-keep", "")
		u := f.open(devName)
		u.goesTo("kind=public-ip name=api")
		u.press(" ")
		u.sees("it will be held. It is protected: tagged unmoor-keep")
		u.press("a", "d")
		u.sees("Held (2)", "protected: tagged unmoor-keep")
		u.press(devName, "enter")
		u.awaits("Partly held")
		f.lost(sim.Without(f.dev.Made, []string{f.dev.APIPublicIP, f.dev.Group})...)
		wantOutcomes(t, u.leave(), run.OutcomeHeld)
	})
}

func TestDataIsNotMarkedAlongWithOtherThings(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		volume := f.dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0"})
		u := f.open(devName)
		u.press(" ", "g", "v", "G", " ", "a")
		u.sees("Data is left out")
		u.press("d", devName, "enter")
		u.awaits("Partly held")
		f.lost(sim.Without(f.dev.Made, []string{volume, f.dev.Group})...)

		u.press("enter")
		u.awaits("by [place]")
		u.press(" ")
		u.sees("This is data, which cannot return")
		u.press("d", "right")
		u.sees("Data to be destroyed (1)")
		u.press(devName, "enter")
		u.awaits("Done:")
		f.lost(f.dev.Made...)
	})
}

func TestDetachIsOfferedButNeverTheDefault(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		guest := f.azure.AddKOps(azuresim.KOpsOptions{Name: "guest.k8s.local", Group: "platform", Vnet: "platform-vnet"})
		u := f.open("guest")
		u.press("a", "d")
		u.sees("Held (", "Attached to 1 subnet (•) leave attached ( ) detach")
		u.misses("detach from")
		u.press(guest.Name, "ctrl+t", "enter")
		u.sees("Detach from 1 subnet", "Nothing was started: type")
		u.press("ctrl+t")
		u.misses("detach from")
		u.press("ctrl+t", guest.Name, "enter")
		u.awaits("1 detached")
		gone := regexp.MustCompile(`\d+ gone`).FindString(u.screen())
		u.press("enter", "esc", "R")
		u.awaits("1 recorded")
		u.sees("done " + gone)
		f.lost(sim.Without(guest.Made, guest.Unproven)...)
	})
}

func TestSavedPlanHasTheTargetsAndChangesNothing(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f, dir := newFixture(t), t.TempDir()
		notes, path := filepath.Join(dir, "notes"), filepath.Join(dir, "plan.json")
		if err := os.WriteFile(notes, []byte("mine"), 0o600); err != nil {
			t.Fatal(err)
		}
		u := f.open(devName)
		u.press("/", "pool=gpu", "enter", "a", "d", devName, "ctrl+s")
		u.sees("Save the plan to: dev.k8s.local.plan.json")
		u.press("ctrl+u", notes, "enter")
		u.sees("Not saved")
		u.press("ctrl+s", "ctrl+u", path, "enter")
		u.sees("Saved the plan")

		saved, err := record.LoadPlan(path)
		if err != nil || len(saved.Steps) != 1 || string(saved.Steps[0].ID) != f.dev.ScaleSets["gpu"] {
			t.Errorf("saved %+v, %v", saved.Steps, err)
		}
		f.untouched()
	})
}

func TestReadOnlyShowsThePlanAndSaysWhyItCannotRun(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.readOnly = true
		u := f.open(devName)
		u.press("a", "d", devName, "enter")
		u.wait(time.Minute)
		u.sees("READ-ONLY", "Delete all of", "start unmoor without --read-only")
		f.untouched()
	})
}
