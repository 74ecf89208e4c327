package behaviour

import (
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"unmoor/deleter/plan"
	"unmoor/internal/sim"
	"unmoor/inventory"
	"unmoor/inventory/transport"
)

func (f *fixture) clusterNames() (names []string) {
	f.Helper()
	rows, problems := f.restart().Clusters(f.Context(), inventory.Scope{}, nil)
	f.must(errors.Join(problems...))
	for _, row := range rows {
		names = append(names, row.Cluster.Name)
	}
	return names
}

func TestAClusterGoesWithNothingLeftAndItsLookalikeStays(t *testing.T) {
	onEach(t, always, func(f *fixture) {
		f.expect("the clusters", f.clusterNames(), []string{f.cluster.Name, f.cluster.Name + "-2"})
		s := f.deletes(f.everything(), done, f.cluster.Made).Plan.Snapshot
		f.expectVerdict(s, inventory.Likely, f.cluster.Unproven...)
		f.expect("the clusters afterwards", f.clusterNames(), []string{f.cluster.Name + "-2"})
	})
}

func TestDataStaysByDefaultAndALaterRunFindsIt(t *testing.T) {
	onEach(t, selfManaged, func(f *fixture) {
		outcome := done
		if f.group != "" {
			outcome = held
		}
		f.deletes(plan.Criteria{Detach: true}, outcome, f.allBut(slices.Concat(f.cluster.Data, f.cluster.Unproven)...))
		f.expect("the clusters, and no orphans", f.clusterNames(), []string{f.cluster.Name, f.cluster.Name + "-2"})
		f.deletes(plan.Criteria{Data: true, Detach: true}, done, sim.Without(f.cluster.Made, f.cluster.Unproven))
		if len(f.cluster.Unproven) > 0 {
			f.deletes(f.everything(), done, f.cluster.Made)
		}
	})
}

func TestOnlyOnePoolGoes(t *testing.T) {
	// Cluster API leaves no tag with a machine's pool.
	named := func(f *fixture) bool { return f.cluster.Pools["nodes"] != nil || f.cluster.Pools["apps"] != nil }
	for _, prefix := range []string{"nodes", "nodes-gpu", "control-plane-", "apps"} {
		poolOf := func(f *fixture) string {
			for _, pool := range slices.Sorted(maps.Keys(f.cluster.Pools)) {
				if strings.HasPrefix(pool, prefix) {
					return pool
				}
			}
			return ""
		}
		t.Run(prefix, func(t *testing.T) {
			onEach(t, func(f *fixture) bool { return named(f) && poolOf(f) != "" }, func(f *fixture) {
				f.deletes(plan.Criteria{Only: f.selecting("pool=" + poolOf(f))}, done, f.cluster.Pools[poolOf(f)])
			})
		})
	}
}

func TestAScanShowsPartialSnapshotsWithResourcesOfTheirOwn(t *testing.T) {
	onEach(t, selfManaged, func(f *fixture) {
		whole := f.plan(plan.Criteria{}).Snapshot
		f.Before(func(req *http.Request) {
			if strings.Contains(req.URL.Path, "/domain/") {
				time.Sleep(time.Second) // Scaleway's scan would end before its first report
			}
		})
		var partial *inventory.Snapshot
		again, err := f.engine.Scan(f.Context(), whole.Cluster, func(p inventory.Progress) {
			if len(p.Snapshots) > 0 {
				partial = p.Snapshots[0]
			}
		})
		f.must(err)
		if api := inventory.ID(f.api); partial == nil || !partial.Partial || partial.Get(api) == nil || partial.Get(api) == again.Get(api) {
			f.Errorf("want a partial snapshot with a load balancer of its own, got %v", partial)
		}
		f.expect("the resources", again.Resources(), whole.Resources())
		f.expectVerdict(again, inventory.Owned, sim.Without(f.cluster.Made, f.cluster.Unproven, details(f.cluster.Made))...)
	})
}

func TestReadOnlyIsEnforcedBelowTheEngine(t *testing.T) {
	onEach(t, always, func(f *fixture) {
		clouds, err := f.source(transport.Options{ReadOnly: true}).Open(f.Context(), inventory.Scope{})
		f.must(err)
		for _, step := range f.plan(plan.Criteria{Data: true, Likely: true, Detach: true}).Steps {
			_, err := clouds[0].Start(f.Context(), inventory.Change{Action: step.Action, Resources: []*inventory.Resource{step.Resource}, Associations: step.Associations})
			// What must outlive a managed cluster is refused for that reason first.
			f.expect(step.Resource.String()+" is refused", errors.Is(err, inventory.ErrReadOnly) || err != nil && f.service != "" && len(step.Waits) > 0, true)
		}
		f.expect("the writes", f.Writes(), "[]")
	})
}
