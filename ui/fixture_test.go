package ui

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"unmoor/deleter"
	"unmoor/deleter/record"
	"unmoor/deleter/run"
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

// fixture is a kOps cluster on each simulated cloud, and a lookalike neighbour.
type fixture struct {
	store    record.Store // of the last engine
	t        *testing.T
	azure    *azuresim.Cloud
	scaleway *scwsim.Cloud
	dev      *azuresim.KOps
	lab      *scwsim.Cluster
	readOnly bool
	team     deleter.Team
	before   []string
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, azure: azuresim.New(azuresim.Options{}), scaleway: scwsim.New(scwsim.Options{})}
	f.dev = f.azure.AddKOps(azuresim.KOpsOptions{Name: devName, InstanceGroups: []azuresim.InstanceGroup{
		{Name: "nodes", Size: 2},
		{Name: "gpu", Size: 1, Labels: map[string]string{"accelerator": "t4"}, Taints: []string{"gpu=present:NoSchedule"}},
	}})
	f.azure.AddKOps(azuresim.KOpsOptions{Name: "my-" + devName})
	f.lab = f.scaleway.AddKOps(scwsim.KOpsOptions{Name: labName})
	return f
}

func (f *fixture) ids() []string { return sim.Without(append(f.azure.IDs(), f.scaleway.IDs()...)) }

// options also notes what exists, for lost.
func (f *fixture) options() Options {
	f.before = f.ids()
	gate := transport.Options{ReadOnly: f.readOnly}
	sources := []inventory.Source{rig.Azure(f.azure, rig.AzureLatency, gate), rig.Scaleway(f.scaleway, rig.ScalewayLatency, gate)}
	f.store = record.Store{Dir: f.t.TempDir()}
	return Options{Engine: deleter.NewEngine(sources, deleter.Options{Store: f.store, ReadOnly: f.readOnly, Team: f.team})}
}

// open starts a user at the complete tree of a cluster.
func (f *fixture) open(cluster string) *user {
	f.t.Helper()
	u := sitDown(f.t, f.options())
	u.opens(cluster)
	return u
}

// findDev scans the Azure cluster as the command line does.
func (f *fixture) findDev(o Options) *inventory.Snapshot {
	f.t.Helper()
	found := o.Engine.FindAll(f.t.Context(), o.Scope, deleter.Wanted{Name: devName})[0]
	snapshot, err := found.Snapshot, found.Err
	if err != nil {
		f.t.Fatal(err)
	}
	return snapshot
}

// lost checks that exactly these resources are gone from the two clouds.
func (f *fixture) lost(want ...string) {
	f.t.Helper()
	if diff := cmp.Diff(sim.Without(want), sim.Without(f.before, f.ids()), cmpopts.EquateEmpty()); diff != "" {
		f.t.Errorf("gone from the clouds (-want +got):\n%s", diff)
	}
}

func (f *fixture) untouched() {
	f.t.Helper()
	if writes := append(f.azure.Writes(), f.scaleway.Writes()...); len(writes) > 0 {
		f.t.Errorf("the clouds got writes: %v", writes)
	}
}

func wantOutcomes(t *testing.T, reports []*run.Report, want ...run.Outcome) {
	t.Helper()
	var got []run.Outcome
	for _, report := range reports {
		got = append(got, report.Outcome)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("outcomes (-want +got):\n%s", diff)
	}
}
