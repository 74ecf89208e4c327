package ui

import (
	"testing"
	"time"

	"unmoor/internal/sim/azuresim"
)

func TestTheOverviewPicksByTermsAndGivesADate(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		for _, name := range []string{"a.k8s.local", "b.k8s.local"} {
			f.azure.Tag(f.azure.AddKOps(azuresim.KOpsOptions{Name: name}).Group, "owner", "team-b")
		}
		u := f.overview()
		u.press("/", "tag=owner=team-b !state=stopped", "enter")
		u.sees("2 of 5")
		u.press("a", "e")
		u.awaits("in 7 days")
		u.press("enter")
		u.awaits("Let 2 clusters expire at the end of 2000-01-07")
		u.press("expire 2 clusters", "enter")
		u.awaits("2 tagged")
		time.Sleep(time.Minute)
		u.press("enter")
		u.awaits("in 6d")
		if writes := f.azure.Writes(); len(writes) != 2 {
			t.Errorf("it sent %v", writes)
		}
	})
}
