package ui

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"unmoor/deleter"
	"unmoor/deleter/record"
	"unmoor/internal/rig"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
	"unmoor/inventory/transport"
)

const (
	devName = "dev.k8s.local"
	labName = "lab.k8s.local"
)

// world is a kOps cluster on each simulated cloud, and a lookalike neighbour.
type world struct {
	t        *testing.T
	azure    *azuresim.Cloud
	scaleway *scwsim.Cloud
	dev      *azuresim.KOps
	lab      *scwsim.Cluster
	readOnly bool
	before   []string
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, azure: azuresim.New(azuresim.Options{}), scaleway: scwsim.New(scwsim.Options{})}
	w.dev = w.azure.AddKOps(azuresim.KOpsOptions{Name: devName, InstanceGroups: []azuresim.InstanceGroup{
		{Name: "nodes", Size: 2},
		{Name: "gpu", Size: 1, Labels: map[string]string{"accelerator": "t4"}, Taints: []string{"gpu=present:NoSchedule"}},
	}})
	w.azure.AddKOps(azuresim.KOpsOptions{Name: "my-" + devName})
	w.lab = w.scaleway.AddKOps(scwsim.KOpsOptions{Name: labName})
	return w
}

func (w *world) ids() []string { return sim.Without(append(w.azure.IDs(), w.scaleway.IDs()...)) }

// options also notes what exists, for lost.
func (w *world) options() Options {
	w.before = w.ids()
	gate := transport.Options{ReadOnly: w.readOnly}
	sources := []inventory.Source{rig.Azure(w.azure, rig.AzureLatency, gate), rig.Scaleway(w.scaleway, rig.ScalewayLatency, gate)}
	return Options{Engine: deleter.NewEngine(sources, deleter.Options{Store: record.Store{Dir: w.t.TempDir()}, ReadOnly: w.readOnly})}
}

// open seats a user at the complete tree of a cluster.
func (w *world) open(cluster string) *user {
	w.t.Helper()
	u := sitDown(w.t, w.options())
	u.opens(cluster)
	return u
}

// find scans a cluster as the command line does.
func (w *world) find(o Options, name string) *inventory.Snapshot {
	w.t.Helper()
	snapshot, _, err := o.Engine.Find(w.t.Context(), o.Scope, deleter.Wanted{Name: name})
	if err != nil {
		w.t.Fatal(err)
	}
	return snapshot
}

// lost checks that exactly these resources are gone from the two clouds.
func (w *world) lost(want ...string) {
	w.t.Helper()
	if diff := cmp.Diff(sim.Without(want), sim.Without(w.before, w.ids()), cmpopts.EquateEmpty()); diff != "" {
		w.t.Errorf("gone from the clouds (-want +got):\n%s", diff)
	}
}

func (w *world) untouched() {
	w.t.Helper()
	if writes := append(w.azure.Writes(), w.scaleway.Writes()...); len(writes) > 0 {
		w.t.Errorf("the clouds got writes: %v", writes)
	}
}

func wantOutcomes(t *testing.T, reports []*deleter.Report, want ...deleter.Outcome) {
	t.Helper()
	var got []deleter.Outcome
	for _, report := range reports {
		got = append(got, report.Outcome)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("outcomes (-want +got):\n%s", diff)
	}
}
