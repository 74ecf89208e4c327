package behaviour

import (
	"slices"
	"testing"
	"testing/synctest"

	"unmoor/deleter"
	"unmoor/deleter/record"
	"unmoor/internal/sim"
	"unmoor/inventory"
	"unmoor/inventory/transport"
)

// driver does to a cloud what only its own simulator knows how to do.
type driver interface {
	source(transport.Options) inventory.Source
	// addManaged adds an AKS or a Kapsule cluster.
	addManaged(name string) *sim.Cluster
	// attachToStranger puts a volume on a new machine, and tagForAnother gives it another cluster's ownership tag.
	attachToStranger(volume string)
	tagForAnother(volume string)
	// hang makes the delete of a machine or a scale set never end, until Heal.
	hang(machine string)
	// denyDeletes takes away the permission to delete load balancers, and returns its name.
	denyDeletes() string
	// throttle refuses every request for 90 seconds, and throttled counts the refusals.
	throttle()
	throttled() int
}

// layout builds a fixture's cloud.
type layout struct {
	name  string
	build func(*fixture)
}

var layouts = map[string][]layout{"Azure": azureLayouts, "Scaleway": scalewayLayouts}

// simulate runs a test on the simulated clock. No request may reach past a managed cluster.
func simulate(t *testing.T, test func(*fixture)) {
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{T: t, options: deleter.Options{Store: record.Store{Dir: t.TempDir()}}}
		test(f)
		f.expect("requests past a managed cluster", f.Violations(), "[]")
	})
}

// onEach runs a test on each layout that fits, and wants one to fit. Under -short, it takes the first of each cloud.
func onEach(t *testing.T, fits func(*fixture) bool, test func(*fixture)) {
	t.Helper()
	t.Parallel()
	unfit := 0
	for cloud, ofCloud := range layouts {
		ran := false
		for _, l := range ofCloud {
			if testing.Short() && ran {
				break
			}
			name := cloud + "/" + l.name
			t.Run(name, func(t *testing.T) {
				simulate(t, func(f *fixture) {
					f.layout = name
					if l.build(f); !fits(f) {
						unfit++
						return
					}
					ran = true
					test(f)
				})
			})
		}
	}
	if unfit == len(azureLayouts)+len(scalewayLayouts) {
		t.Error("no layout fits the test")
	}
}

func layoutIs(names ...string) func(*fixture) bool {
	return func(f *fixture) bool { return slices.Contains(names, f.layout) }
}

func always(*fixture) bool        { return true }
func selfManaged(f *fixture) bool { return f.service == "" }
