package deleter_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
)

func (w *world) planAll(wanted ...deleter.Wanted) []*plan.Plan {
	w.Helper()
	var snapshots []*inventory.Snapshot
	for _, found := range w.restart().FindAll(w.Context(), inventory.Scope{}, wanted...) {
		w.must(found.Err)
		snapshots = append(snapshots, found.Snapshot)
	}
	plans, err := plan.Criteria{Likely: true}.Plans(snapshots...)
	w.must(err)
	return plans
}

func TestSameNamedClustersShareARun(t *testing.T) {
	inWorld(t, func(w *world) {
		twin := w.cloud.AddKOps(azuresim.KOpsOptions{Group: "twin"})
		w.runAll(w.planAll(deleter.Wanted{Name: twin.Name, Group: twin.Name}, deleter.Wanted{Name: twin.Name, Group: "twin"}))
		w.expectLeft()
		w.expectAll(false, twin.Made...)
	})
}

func TestFindAllAnswersEachName(t *testing.T) {
	inWorld(t, func(w *world) {
		found := w.restart().FindAll(w.Context(), inventory.Scope{}, deleter.Wanted{Name: "dev.k8s.locl"}, deleter.Wanted{Name: w.cluster.Name})
		missing, _ := errors.AsType[*deleter.NotFoundError](found[0].Err)
		if missing == nil || !slices.Equal(missing.Nearest, []string{w.cluster.Name}) || found[1].Snapshot == nil {
			t.Errorf("found %+v", found)
		}
	})
}

func TestAPlanForSeveralClustersIsSavedViewedAndCarriedOut(t *testing.T) {
	inWorld(t, func(w *world) {
		other := w.cloud.AddCAPZ(azuresim.CAPZOptions{})
		plans := w.planAll(deleter.Wanted{Name: w.cluster.Name}, deleter.Wanted{Name: other.Name})
		_, err := w.engine.Costs(w.Context(), plans[0].Snapshot.Cluster.Account)
		w.must(err)
		saved := w.save(plans...)
		if saved.SavedBy == "" || saved.Saved != time.Now().UTC().Format(time.RFC3339) || saved.All()[1].Saving == nil {
			t.Errorf("saved by %q at %s, to save %v", saved.SavedBy, saved.Saved, saved.All()[1].Saving)
		}

		requests := len(w.cloud.Requests())
		viewed := w.restart().View(saved)
		want, got := plan.Digested(plans...), plan.Digested(viewed...)
		if got.Going != want.Going || got.ControlPlanes != 2 || got.RunningMachines != want.RunningMachines || len(got.Addresses) != len(want.Addresses) {
			t.Errorf("the file shows %+v, want %+v", got, want)
		}
		if _, err := w.engine.Start(w.Context(), viewed...); err == nil || len(w.cloud.Requests()) != requests {
			t.Errorf("a view asked the cloud, or could be started (%v)", err)
		}

		w.runAll(w.reopen(saved))
		w.expectLeft()
		w.expectAll(false, other.Made...)
	})
}

func TestAChosenPartOfARunIsRestored(t *testing.T) {
	inWorld(t, func(w *world) {
		w.delete(plan.Criteria{}, deleter.OutcomeDone)
		past, err := w.restart().PastRun(record.Last)
		w.must(err)
		chosen := plan.Set{}
		for _, row := range past.Rows {
			if row.State != deleter.Done || row.Resource.Kind.Machine && row.Restorable {
				t.Errorf("%+v", row)
			}
			chosen[row.Resource.ID] = row.Restorable && string(row.Resource.ID) == w.cluster.RouteTable
		}
		restore, err := w.engine.PlanRestore(w.Context(), inventory.Scope{}, past.ID, []plan.Selector{plan.Exactly(chosen)})
		w.must(err)
		w.finish(w.start(restore), deleter.OutcomeDone)
		w.expectLeft(w.cluster.RouteTable, w.cluster.Group)
	})
}

func TestOrphansGoByNameAndNeverInASweep(t *testing.T) {
	inWorld(t, func(w *world) {
		w.cluster = w.cloud.AddKOps(azuresim.KOpsOptions{Name: "guest", Group: "team"})
		leftover := w.cluster.AddVolume(azuresim.VolumeOptions{})
		w.delete(plan.Criteria{}, deleter.OutcomeDone)
		orphans := w.cloud.AddOrphans(azuresim.OrphanOptions{Group: "attic"})
		sweep := everyCluster()
		sweep.Criteria.Likely = true
		w.sweep(sweep)
		w.expectAll(true, orphans.IdleIP, orphans.LoadBalancer)

		for _, id := range []string{orphans.Volume, orphans.IdleIP} { // the first run's record must not claim the rest
			time.Sleep(time.Hour)
			snapshots, problems := w.restart().FindOrphans(w.Context(), inventory.Scope{})
			if len(snapshots) != 1 || len(problems) > 0 || snapshots[0].Get(inventory.ID(leftover)) != nil {
				t.Fatalf("want one account's orphans, without what a record claims: %v, %v", snapshots, problems)
			}
			plans, err := plan.Criteria{Only: w.selectors(id), Data: true, Likely: true}.Plans(snapshots...)
			w.must(err)
			w.runAll(plans)
		}
		w.expectAll(false, orphans.Volume, orphans.IdleIP)
		w.expectAll(true, leftover, orphans.Snapshot, orphans.LoadBalancer)
	})
}
