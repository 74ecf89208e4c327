package demo_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"unmoor/deleter"
	"unmoor/deleter/record"
	"unmoor/internal/rig"
	"unmoor/internal/sim/demo"
	"unmoor/inventory"
	"unmoor/inventory/transport"
)

func newDemo(t *testing.T) *deleter.Engine {
	sources := []inventory.Source{rig.Azure(demo.Azure(), 0, transport.Options{}), rig.Scaleway(demo.Scaleway(), 0, transport.Options{})}
	return deleter.NewEngine(sources, deleter.Options{Store: record.Store{Dir: t.TempDir()}})
}

// overview returns a row for each cluster, and one for each account's orphans.
func overview(t *testing.T, engine *deleter.Engine) []inventory.Summary {
	t.Helper()
	rows, problems := engine.Clusters(t.Context(), inventory.Scope{}, nil)
	if len(rows) == 0 || len(problems) > 0 {
		t.Fatalf("%d rows: %v", len(rows), problems)
	}
	return rows
}

func TestNothingChangesByItself(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		verdicts := func(engine *deleter.Engine) map[string]inventory.Verdict {
			found := map[string]inventory.Verdict{}
			for _, row := range overview(t, engine) {
				for _, r := range row.Snapshot.Deletable() {
					found[row.Cluster.Key()+" "+string(r.ID)] = r.Verdict
				}
			}
			return found
		}
		running := newDemo(t)
		atFirst := verdicts(running)
		time.Sleep(23 * time.Hour)
		for name, engine := range map[string]*deleter.Engine{"the same demo": running, "a new demo": newDemo(t)} {
			if diff := cmp.Diff(atFirst, verdicts(engine)); diff != "" {
				t.Errorf("%s (-at first +later that day):\n%s", name, diff)
			}
		}
	})
}

func TestOneClusterHasExpiredAndOneSoonWill(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		daysLeft := map[string]int{}
		for _, row := range overview(t, newDemo(t)) {
			if at := row.Snapshot.Expiry().Time(); !at.IsZero() {
				daysLeft[row.Cluster.Name] = int(time.Until(at).Round(time.Hour).Hours() / 24)
			}
		}
		if diff := cmp.Diff(map[string]int{"my-dev.example.com": -2, "dev.example.com-2": 6}, daysLeft); diff != "" {
			t.Errorf("days left (-want +got):\n%s", diff)
		}
	})
}
