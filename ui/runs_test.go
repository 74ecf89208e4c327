package ui

import (
	"strings"
	"testing"

	"unmoor/deleter/run"
	"unmoor/internal/sim"
)

func TestPartOfAPastRunIsRestored(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		u := f.overview()
		u.press("R")
		u.sees("No run is recorded")
		u.press("esc", "d")
		u.confirms(devName)
		u.awaits("Done:")
		u.press("enter", "R")
		u.isOn(devName)
		u.sees("1 recorded", "done")

		u.press("enter", "/", "scale set gpu", "enter", " ")
		u.sees("Not marked: a restore cannot bring it back")
		u.press("esc", "/", "route table", "enter", " ", "esc", "/", "virtual", "enter", "r")
		u.awaits("to restore:")
		u.sees("1 marked resource that the filter hid")
		u.confirms(devName)
		u.awaits("Done: 2 restored")
		f.lost(sim.Without(f.dev.Made, []string{f.dev.Group, f.dev.RouteTable})...)

		u.press("enter", "esc", "esc", "g")
		u.sees("2 recorded")
		u.isOn("2 restored")
		u.press("enter", "r")
		u.sees("nothing that can be restored")
		wantOutcomes(t, u.leave(), run.OutcomeDone, run.OutcomeDone)
	})
}

func TestSummaryListsWhatWentAndCopiesItsCommands(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		u := newFixture(t).deleting()
		u.awaits("Done:")
		u.resize(80, 24)
		u.sees("Gone", "2 disks")
		u.reaches("instance nodes.dev.k8s.local_1", "a.etcd-main.dev.k8s.local")
		u.press("y")
		if want := "unmoor restore " + u.leave()[0].RunID; len(u.copied) != 1 || !strings.Contains(u.copied[0], want) {
			t.Errorf("copied %q, want %q", u.copied, want)
		}
	})
}
