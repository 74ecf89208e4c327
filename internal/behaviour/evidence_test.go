package behaviour

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
)

// stop stops the whole cluster, and returns what starts one machine of it again, or the managed cluster.
func (f *fixture) stop() (start func()) {
	switch cloud := f.driver.(type) {
	case azure:
		machines := slices.DeleteFunc(slices.Clone(f.cluster.Made), func(id string) bool {
			return filepath.Base(filepath.Dir(id)) != "virtualmachines" && id != f.service
		})
		cloud.Deallocate(machines...)
		if f.service != "" {
			return func() { cloud.Start(f.service) }
		}
		return func() { cloud.Start(machines[len(machines)-1]) }
	case scaleway:
		servers := slices.DeleteFunc(slices.Clone(f.cluster.Made), func(id string) bool { return !cloud.Stop(id) })
		return func() { cloud.SetState(servers[len(servers)-1], scwsim.Starting) }
	}
	return nil
}

// canStop leaves out ARO and Kapsule, which have no stop.
func canStop(f *fixture) bool {
	return selfManaged(f) || strings.Contains(f.service, "/managedclusters/")
}

func TestAClusterThatRunsAgainSinceItsReviewIsHeld(t *testing.T) {
	const says = "the cluster was stopped at the review"
	t.Run("by its saved plan, until it is stopped again", func(t *testing.T) {
		onEach(t, canStop, func(f *fixture) {
			start := f.stop()
			reviewed := f.plan(f.everything())
			reopen := f.saved(reviewed)
			start()
			p := reopen()
			f.expect("the steps", len(p.Steps), 0)
			report, _ := f.runs(p, held, nil)
			f.expectText(notes(report), says)
			f.stop()
			// A stopped Scaleway server gives its dynamic address back, and with it the tie to what points there.
			untied := slices.DeleteFunc(slices.Clone(f.cluster.Made), func(id string) bool {
				_, onScaleway := f.driver.(scaleway)
				return !onScaleway || reviewed.Removes(inventory.ID(id))
			})
			f.runs(reopen(), done, sim.Without(f.cluster.Made, untied))
		})
	})
	t.Run("by its guards", func(t *testing.T) {
		onEach(t, canStop, func(f *fixture) {
			start := f.stop()
			p := f.plan(f.everything())
			start()
			report, _ := f.runs(p, held, nil)
			f.expectText(notes(report), says)
			f.expect("writes", len(f.Writes()), 0)
		})
	})
}

func TestANameThatTwoInstallersShareIsAmbiguous(t *testing.T) {
	onEach(t, selfManaged, func(f *fixture) {
		f.addManaged(f.cluster.Name)
		time.Sleep(2 * time.Hour)
		found := f.restart().FindAll(f.Context(), inventory.Scope{}, deleter.Wanted{Name: f.cluster.Name})[0]
		f.expectText(found.Err, "2 clusters are named")
		f.expect("clusters swept with every installer", len(f.sweepOf(f.cluster.Name, "aks", "kapsule", "kops", "cluster-api", "openshift").Plans), 0)
		f.expect("clusters swept by default", len(f.sweepOf(f.cluster.Name).Plans), 0)
	})
}

func (f *fixture) sweepOf(name string, installers ...string) deleter.SweepPlan {
	f.Helper()
	named, _ := plan.ParseMatch(name, nil) // a name is no bad pattern
	planned, err := f.restart().PlanSweep(f.Context(), inventory.Scope{}, deleter.Sweep{
		Match: []plan.Match{named}, Installers: installers,
		OlderThan: time.Hour, Limit: 10, Criteria: plan.Criteria{Data: true},
	})
	f.must(err)
	return planned
}

func TestASweepTakesTheSuccessorOfAClusterThatHasGone(t *testing.T) {
	onEach(t, func(f *fixture) bool { return f.service != "" }, func(f *fixture) {
		f.deletes(plan.Criteria{Data: true, Likely: true}, done, f.cluster.Made)
		made := f.addManaged(f.cluster.Name).Made
		time.Sleep(2 * time.Hour)
		planned := f.sweepOf(f.cluster.Name, "aks", "aro", "kapsule")
		if len(planned.Plans) != 1 {
			f.Fatalf("passed over: %v", planned.PassedOver)
		}
		f.runs(planned.Plans[0], done, made)
	})
}
