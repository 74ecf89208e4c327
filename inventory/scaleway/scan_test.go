package scaleway_test

import (
	"slices"
	"testing"

	"unmoor/deleter"
	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
)

func TestSmallClusterInALargeProjectListsOnlyToScan(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddKOps(scwsim.KOpsOptions{NoLB: true})
		w.AddServers(k.Place, 450)
		defer w.expectGone(k.Made)()
		w.delete(k.Name, deleter.Criteria{}, deleter.OutcomeDone)
		listings := slices.DeleteFunc(w.Requests(), func(r sim.Request) bool { return r.Path != "/block/v1/zones/fr-par-1/volumes" })
		wantEqual(t, "the number of pages of volumes read", len(listings), 2*5)
	})
}

func TestALargeTeardownIsNeverThrottled(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddKOps(scwsim.KOpsOptions{Name: dev, DNSZone: "example.com", Groups: []scwsim.Group{{Name: "nodes", Size: 199}}, FlexibleIPs: true})
		defer w.expectGone(k.Made)()
		w.delete(k.Name, deleter.Criteria{}, deleter.OutcomeDone)
		wantEqual(t, "the number of throttled requests", w.Throttled(), 0)
	})
}

func TestProgressShowsPartialSnapshots(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddCAPS(fullCAPS)
		w.slowDown("/domain/")
		var partial []*inventory.Snapshot
		final, err := scan(t, w.open(), func(p inventory.Progress) { partial = append(partial, p.Snapshots...) }, inventory.Query{Name: k.Name})
		w.must(err)
		wantVerdict(t, final[0], inventory.Owned, sim.Without(k.Made, k.Unproven)...)
		if len(partial) == 0 || !partial[0].Partial || resource(t, partial[0], k.Nodes[0].ID) == resource(t, final[0], k.Nodes[0].ID) {
			t.Errorf("want partial snapshots with resources of their own, got %v", partial)
		}
	})
}
