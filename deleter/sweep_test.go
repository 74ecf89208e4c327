package deleter_test

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"testing"
	"time"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/internal/rig"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
	"unmoor/inventory/transport"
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

func TestASweepAmongManyScansLittleMoreThanItTakes(t *testing.T) {
	requests := map[int]int{}
	for _, clusters := range []int{30, 90} {
		inWorld(t, func(w *world) {
			for i := range clusters {
				k := w.cloud.AddCAPZ(azuresim.CAPZOptions{Name: fmt.Sprint("e2e-", i), Workers: -1, Created: time.Now().AddDate(0, 0, i-clusters-9)})
				if i < 21 {
					w.cloud.Lock(k.Group) // the oldest do not count towards the limit
				}
				w.cloud.AddCAPZ(azuresim.CAPZOptions{Name: fmt.Sprint("young-", i), Workers: -1, Created: time.Now().Add(-time.Minute)})
			}
			sweep := everyCluster()
			sweep.Limit = 2
			planned, err := w.restart().PlanSweep(w.Context(), inventory.Scope{}, sweep)
			w.must(err)
			if len(planned.Plans) != 2 || planned.Plans[0].Snapshot.Cluster.Name != "e2e-21" || planned.Plans[1].Snapshot.Partial {
				t.Errorf("the plans are %v", planned.Plans)
			}
			causes := map[deleter.PassCause]int{}
			for _, passed := range planned.PassedOver {
				causes[passed.Cause]++
			}
			want := map[deleter.PassCause]int{deleter.TooYoung: clusters, deleter.NothingCanGo: 21, deleter.OverLimit: clusters - 22}
			if !maps.Equal(causes, want) {
				t.Errorf("the causes are %v, want %v", causes, want)
			}
			requests[clusters] = len(w.cloud.Requests())
		})
	}
	if requests[90] > requests[30]*3/2 {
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

func TestAManagedClusterIsTakenOnlyByNamingItsInstaller(t *testing.T) {
	inWorld(t, func(w *world) {
		cloud := scwsim.New(scwsim.Options{})
		old := scwsim.Place{Created: time.Now().AddDate(0, 0, -3)}
		managed, namesake := cloud.AddKapsule(scwsim.KapsuleOptions{Name: "dev", Place: old}), cloud.AddKOps(scwsim.KOpsOptions{Name: "dev", Place: old})
		w.source = func() inventory.Source { return rig.Scaleway(cloud, rig.ScalewayLatency, transport.Options{}) }

		found := w.restart().FindAll(w.Context(), inventory.Scope{}, deleter.Wanted{Name: "dev"})[0]
		if found.Err != nil || found.Snapshot.Cluster.Installer.OptIn || len(found.PassedOver) != 1 {
			t.Errorf("want the kOps cluster, and the other named: %+v", found)
		}
		sweep := everyCluster()
		w.expectPassed(w.sweep(sweep), map[string]deleter.PassCause{"dev": deleter.NeedsOptIn})
		if slices.ContainsFunc(namesake.Made, cloud.Has) || len(sim.Without(managed.Made, cloud.IDs())) > 0 {
			t.Errorf("want only the kOps cluster gone: %v", cloud.IDs())
		}
		sweep.Installers = []string{"kapsule"}
		if w.sweep(sweep); slices.ContainsFunc(managed.Made, cloud.Has) || len(cloud.Violations()) > 0 {
			t.Errorf("left: %v; past the service: %v", cloud.IDs(), cloud.Violations())
		}
	})
}
