package deleter_test

import (
	"slices"
	"testing"
	"testing/synctest"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/internal/rig"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
	"unmoor/inventory/transport"
)

// world is a simulated subscription with one kOps cluster, and a machine with its run records.
// synctest fails any test that leaves a goroutine behind.
type world struct {
	*testing.T
	cloud   *azuresim.Cloud
	cluster *azuresim.KOps
	source  func() inventory.Source
	options deleter.Options
	engine  *deleter.Engine
}

func inWorld(t *testing.T, test func(*world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w := &world{T: t, cloud: azuresim.New(azuresim.Options{}), options: deleter.Options{Store: record.Store{Dir: t.TempDir()}}}
		w.cluster = w.cloud.AddKOps(azuresim.KOpsOptions{})
		w.source = func() inventory.Source { return rig.Azure(w.cloud, rig.AzureLatency, transport.Options{}) }
		test(w)
	})
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// plan starts a new process, and plans the deletion of everything.
func (w *world) plan() *plan.Plan {
	w.Helper()
	snapshot, _, err := w.restart().Find(w.Context(), inventory.Scope{}, deleter.Wanted{Name: w.cluster.Name})
	w.must(err)
	return plan.New(snapshot, plan.Criteria{}.Select(snapshot))
}

func (w *world) start(p *plan.Plan) *deleter.Run {
	w.Helper()
	run, err := w.engine.Start(w.Context(), p)
	w.must(err)
	return run
}

func (w *world) finish(run *deleter.Run, want deleter.Outcome) *deleter.Report {
	w.Helper()
	report := run.Wait()[0]
	if report.Outcome != want {
		w.Fatalf("the outcome is %s, want %s; held %v, failed %v, problems %v", report.Outcome, want, report.Held, report.Failed, report.Problems)
	}
	return report
}

// expectLeft checks which of the cluster's resources the simulator still holds.
func (w *world) expectLeft(want ...string) {
	w.Helper()
	left := slices.DeleteFunc(sim.Without(w.cluster.Made), func(id string) bool { return !w.cloud.Has(id) })
	if !slices.Equal(left, sim.Without(want)) {
		w.Errorf("left: %v\nwant: %v", left, want)
	}
}

// await reads events until a step of the resource enters the state.
func (w *world) await(run *deleter.Run, id string, state deleter.State) {
	w.Helper()
	for events := run.Next(); len(events) > 0; events = run.Next() {
		for _, event := range events {
			if e, ok := event.(deleter.StepEvent); ok && string(e.Step.Resource.ID) == id && e.State == state {
				return
			}
		}
	}
	w.Fatalf("%s never became %s", id, state)
}
