package ui

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
	"unmoor/ui/text"
)

// history quits, and sums up the runs as if each billed resource cost €1 a month.
func (u *user) history() (o text.Overview, price func([]*inventory.Resource) string) {
	u.leave()
	reports := u.app.close().All
	costs := &inventory.Costs{Rates: map[string]inventory.Rate{}}
	for _, r := range reports[0].Plan.Snapshot.Resources() {
		for _, charge := range r.Charges {
			costs.Rates[charge.Key] = inventory.Rate{Money: inventory.Money{Amount: 1, Currency: "EUR"}}
		}
	}
	prices := text.Prices{reports[0].Plan.Snapshot.Cluster.Account.Key(): costs}
	return text.History(reports, prices), func(of []*inventory.Resource) string { return text.Cost(costs.Of(of...)) }
}

func TestWhatIsRestoredNoLongerCountsAsSaved(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		u := newFixture(t).deleting()
		u.awaits("Done:")
		u.press("u")
		u.confirms(devName)
		u.awaits(" restored in")
		o, price := u.history()

		reports := u.leave()
		gone, back := reports[0].Done, reports[1].Done
		stillGone := slices.DeleteFunc(slices.Clone(gone), func(r *inventory.Resource) bool {
			return slices.ContainsFunc(back, func(b *inventory.Resource) bool { return b.ID == r.ID })
		})
		if got, want := o.Table[1][slices.Index(o.Table[0], "SAVES MONTHLY")], price(stillGone); got != want || want == price(gone) {
			t.Errorf("the delete saves %s, want %s of the %s that went", got, want, price(gone))
		}
		if !slices.ContainsFunc(o.Facts, func(fact inventory.Fact) bool { return fact.Label == "Still billed" }) {
			t.Errorf("what is back is not billed: %v", o.Facts)
		}
	})
}

func TestARetryAddsToWhatItsFirstRunDeleted(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.azure.Inject(sim.Fault{Method: http.MethodDelete, Path: "/routeTables/", Status: http.StatusForbidden, Times: 1})
		u := f.deleting()
		u.awaits("Failed:")
		u.press("r")
		u.awaits("Done:")
		o, _ := u.history()

		all := u.app.close().All
		if want := "In all: " + strconv.Itoa(len(all[0].Plan.Targets())) + " gone"; o.Headline != want || !strings.HasPrefix(o.Totals, "2 runs · 1 cluster") {
			t.Errorf("got %q and %q, want %q in 2 runs on 1 cluster", o.Headline, o.Totals, want)
		}
	})
}

func TestTheScreensSayWhereARestoredVolumeIs(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.azure.AddAKSWith(azuresim.AKSOptions{Name: "payments", Group: "shop"}).AddVolume(azuresim.VolumeOptions{Claim: "payments/ledger-0"})
		u := f.overview()
		u.resize(80, 24)
		u.press("/", "payments", "enter", "d")
		u.awaits("snapshot, then delete")
		u.press("right")
		u.confirms("payments")
		u.awaits("Done:")
		u.press("u")
		u.awaits("to restore:")
		u.sees("1 will be restored into unmoor-snapshots", "-o kubernetes", "nodes, network")
		u.confirms("payments")
		u.awaits("Done: 1 restored")
		u.sees("1 restored into unmoor-snapshots", "-o kubernetes")

		u.press("enter", "esc")
		u.awaits(" found")
		u.press("/", "orphans", "enter")
		u.sees("2 data · 1 protected")
		u.press("enter")
		u.awaits("by [place]")
		u.sees("2 data", "disk payments/ledger-0", "snapshot payments/ledger-0")

		u.press("esc", "R", "enter")
		u.isOn("payments/ledger-0 unmoor-snapshots restored")
		u.sees("delete what it made", "-o kubernetes")
		u.press("esc", "j", "enter")
		u.sees(" gone · 1 saved · 1 can return")
	})
}
