package deleter_test

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
)

func (w *world) expectPassed(got, want map[string]deleter.PassCause) {
	w.Helper()
	if !maps.Equal(got, want) {
		w.Errorf("passed over %v, want %v", got, want)
	}
}

func TestAKeepOnItsNameOrGroupSparesAWholeCluster(t *testing.T) {
	for _, keep := range []string{"e2e-4907", "name=e2e-49*", "tag=owner=team-b"} {
		inWorld(t, func(w *world) {
			spared, sweep := w.cloud.AddCAPZ(azuresim.CAPZOptions{Name: "e2e-4907"}), everyCluster()
			w.cloud.Tag(spared.Group, "owner", "team-b")
			sweep.Criteria.Keep = w.selectors(keep)
			w.expectPassed(w.sweep(sweep), map[string]deleter.PassCause{spared.Name: deleter.Spared})
			w.expectAll(true, spared.Made...)
			w.expectLeft()
		})
	}
}

func TestAMistypedKeepStopsASweep(t *testing.T) {
	inWorld(t, func(w *world) {
		sweep := everyCluster()
		sweep.Criteria.Keep = w.selectors("dev.k8s.locl")
		_, err := w.restart().PlanSweep(w.Context(), inventory.Scope{}, sweep)
		w.expectError(err, "matches nothing")
	})
}

func TestResourcesTooNewToHaveADateMakeAClusterYoung(t *testing.T) {
	inWorld(t, func(w *world) {
		w.sweep(everyCluster()) // from now on, the list that has the dates lags
		building := w.cloud.AddKOps(azuresim.KOpsOptions{Name: "building", Created: time.Now()})
		for _, id := range building.Made {
			w.cloud.Edit(id, func(body map[string]any) {
				if properties, ok := body["properties"].(map[string]any); ok {
					delete(properties, "timeCreated")
				}
			})
		}
		w.cloud.SetCreated(time.Now().AddDate(0, -1, 0), building.EtcdDisks[0])
		w.expectPassed(w.sweep(everyCluster()), map[string]deleter.PassCause{"building": deleter.TooYoung})
		w.expectAll(true, building.Made...)
	})
}

func TestASweepPassesOverAClusterInWhichNothingCanGo(t *testing.T) {
	inWorld(t, func(w *world) {
		database := w.cloud.AddDatabase(w.cluster.Group, "orders")
		w.delete(plan.Criteria{}, deleter.OutcomeHeld)
		w.expectPassed(w.sweep(everyCluster()), map[string]deleter.PassCause{w.cluster.Name: deleter.NothingCanGo})
		w.expectAll(true, database)
	})
}

func TestASweepTakesEveryPatternAndOnlyTheNamedInstallers(t *testing.T) {
	inWorld(t, func(w *world) {
		second, unmatched := w.cloud.AddKOps(azuresim.KOpsOptions{Name: "e2e-1"}), w.cloud.AddKOps(azuresim.KOpsOptions{Name: "prod"})
		other, sweep := w.cloud.AddCAPZ(azuresim.CAPZOptions{Name: "e2e-2"}), everyCluster()
		sweep.Match, sweep.Installers = nil, []string{"kops", "aks"}
		for _, pattern := range []string{"dev.*", "e2e-*"} {
			match, err := plan.Glob(pattern)
			w.must(err)
			sweep.Match = append(sweep.Match, match)
		}
		w.sweep(sweep)
		w.expectLeft()
		w.expectAll(false, second.Made...)
		w.expectAll(true, append(unmatched.Made, other.Made...)...)
	})
}

func TestASweepsReadsDoNotGrowWithTheClustersThatItLeavesAlone(t *testing.T) {
	requests := map[int]int{}
	for _, others := range []int{10, 40} {
		inWorld(t, func(w *world) {
			for i := range others {
				w.cloud.AddKOps(azuresim.KOpsOptions{Name: fmt.Sprint("young-", i), Created: time.Now().Add(-time.Minute)})
			}
			planned, err := w.restart().PlanSweep(w.Context(), inventory.Scope{}, everyCluster())
			if err != nil || len(planned.Plans) != 1 || len(planned.PassedOver) != others {
				t.Fatalf("%d plans, %d passed over, %v", len(planned.Plans), len(planned.PassedOver), err)
			}
			for _, request := range w.cloud.Requests() {
				// Only a scale set lists its instances.
				if !strings.Contains(strings.ToLower(request.Path), "/virtualmachinescalesets/") {
					requests[others]++; if others==10 {t.Log(request.Path)}
				}
			}
		})
	}
	if requests[40] > requests[10]+10 {
		t.Errorf("the requests for so many clusters: %v", requests)
	}
}

func TestASilentAccountHidesNoOther(t *testing.T) {
	const silent = "22222222-2222-2222-2222-222222222222"
	inWorld(t, func(w *world) {
		w.cloud = azuresim.New(azuresim.Options{Subscriptions: []azuresim.Subscription{{ID: azuresim.SubscriptionID, Name: "Platform"}, {ID: silent, Name: "Silent"}}})
		w.cluster = w.cloud.AddKOps(azuresim.KOpsOptions{})
		w.cloud.Inject(sim.Fault{Method: http.MethodGet, Path: silent, Hang: true})

		ctx, cancel := context.WithTimeout(w.Context(), 10*time.Second)
		defer cancel()
		rows, problems := w.restart().Clusters(ctx, inventory.Scope{}, nil)
		if len(rows) != 1 || len(problems) != 1 {
			t.Fatalf("rows %v, problems %v", rows, problems)
		}
		w.expectError(problems[0], "Silent", "in time")

		ctx, cancel = context.WithTimeout(w.Context(), 2*time.Minute)
		defer cancel()
		planned, err := w.restart().PlanSweep(ctx, inventory.Scope{}, everyCluster())
		w.must(err)
		w.expectError(planned.Problems[0], "Silent")
		run, err := w.engine.Start(ctx, planned.Plans...)
		w.must(err)
		w.finish(run, deleter.OutcomeDone)
		w.expectLeft()
	})
}
