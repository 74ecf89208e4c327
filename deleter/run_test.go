package deleter_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/internal/rig"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
)

func TestAStepStartsWhenItsOwnBlockersAreGone(t *testing.T) {
	inWorld(t, func(w *world) {
		w.cloud.EndNextDelete(w.cluster.ScaleSets["nodes"], azuresim.Never)
		run := w.start(w.plan())
		w.await(run, w.cluster.APIPublicIP, deleter.Done)
		if !w.cloud.Has(w.cluster.ScaleSets["nodes"]) || w.cloud.Has(w.cluster.APIPublicIP) {
			t.Error("the API's address should go while the nodes are still being deleted")
		}
		run.Stop()
		run.Wait()
	})
}

func TestPauseStartsNothingUntilResume(t *testing.T) {
	inWorld(t, func(w *world) {
		run := w.start(w.plan())
		time.Sleep(5 * time.Second)
		run.Pause()
		writes := len(w.cloud.Writes())
		time.Sleep(10 * time.Minute)
		if got := len(w.cloud.Writes()); got != writes || w.cloud.Has(w.cluster.ScaleSets["nodes"]) {
			t.Errorf("%d writes during the pause; what was accepted before it should have finished", got-writes)
		}
		run.Resume()
		w.finish(run, deleter.OutcomeDone)
		w.expectLeft()
	})
}

func TestPauseHoldsBackAWriteThatIsWaitingOutThrottling(t *testing.T) {
	inWorld(t, func(w *world) {
		w.cloud.Inject(sim.Fault{Method: http.MethodDelete, Times: 1, Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"5"}}})
		w.options.Parallel = 2
		run := w.start(w.plan())
		time.Sleep(2 * time.Second)
		run.Pause()
		writes := len(w.cloud.Writes())
		time.Sleep(time.Minute)
		if got := len(w.cloud.Writes()); got != writes {
			t.Errorf("%d writes left during the pause", got-writes)
		}
		run.Resume()
		w.finish(run, deleter.OutcomeDone)
		w.expectLeft()
	})
}

func TestAGuardIsNeverOlderThanTenSeconds(t *testing.T) {
	inWorld(t, func(w *world) {
		// The first write's guards pass, and then everything is throttled while the others queue.
		w.cloud.Inject(sim.Fault{Method: http.MethodDelete, Times: 1, Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"90"}}})
		run := w.start(w.plan())
		time.Sleep(20 * time.Second)
		w.cloud.Tag(w.cluster.Group, "unmoor-keep", "")
		before := len(w.cloud.Writes())
		w.finish(run, deleter.OutcomeHeld)
		for _, late := range w.cloud.Writes()[before:] {
			if strings.HasPrefix(strings.ToLower(late.Path), w.cluster.Group) {
				t.Errorf("sent on stale guards: %v", late)
			}
		}
	})
}

func TestStopSaysWhatTheCloudIsStillWorkingOn(t *testing.T) {
	inWorld(t, func(w *world) {
		run := w.start(w.plan())
		time.Sleep(5 * time.Second)
		writes := len(w.cloud.Writes())
		run.Stop()
		report := w.finish(run, deleter.OutcomeInterrupted)
		for _, set := range w.cluster.ScaleSets {
			if !slices.ContainsFunc(report.Unfinished, func(n plan.Note) bool { return string(n.Resource.ID) == set }) {
				t.Errorf("%s is not reported as unfinished: %v", set, report.Unfinished)
			}
		}
		time.Sleep(time.Minute)
		if got := len(w.cloud.Writes()); got != writes {
			t.Errorf("%d writes after the stop", got-writes)
		}
		w.finish(w.start(w.plan()), deleter.OutcomeDone)
		w.expectLeft()
	})
}

var forbidden = sim.Fault{Method: http.MethodDelete, Status: http.StatusForbidden, Body: `{"error":{"code":"AuthorizationFailed","message":"No."}}`}

func TestRetryFailedWhileTheRunGoesOn(t *testing.T) {
	inWorld(t, func(w *world) {
		fault := forbidden
		fault.Path, fault.Times = w.cluster.ScaleSets["nodes"], 1
		w.cloud.Inject(fault)
		run := w.start(w.plan())
		w.await(run, fault.Path, deleter.Failed)
		run.RetryFailed()
		w.finish(run, deleter.OutcomeDone)
		w.expectLeft()
	})
}

func TestAFailureHoldsOnlyWhatWaitsForItAndRetryFinishes(t *testing.T) {
	inWorld(t, func(w *world) {
		fault := forbidden
		fault.Path = w.cluster.APILoadBalancer
		w.cloud.Inject(fault)
		report := w.finish(w.start(w.plan()), deleter.OutcomeFailed)
		w.expectLeft(w.cluster.APILoadBalancer, w.cluster.APIPublicIP, w.cluster.Group)
		if len(report.Failed) != 1 || len(report.Held) != 2 || !strings.Contains(report.Held[1].Reason, "load balancer api-dev.k8s.local, which failed") {
			t.Errorf("want one failure as the root cause of two holds; failed %v, held %v", report.Failed, report.Held)
		}

		w.cloud.Heal()
		w.finish(w.start(report.Retry()), deleter.OutcomeDone)
		w.expectLeft()
	})
}

func TestARefusalThatNeverClearsEndsInAFailure(t *testing.T) {
	inWorld(t, func(w *world) {
		w.cloud.RefuseDeletes(w.cluster.APIPublicIP, 1000, azuresim.AnotherOperationInProgress)
		report := w.finish(w.start(w.plan()), deleter.OutcomeFailed)
		w.expectLeft(w.cluster.APIPublicIP, w.cluster.Group)
		if !strings.Contains(report.Failed[0].Reason, "gave up after 5m0s") {
			t.Errorf("the reason is %q", report.Failed[0].Reason)
		}
	})
}

func TestParallelBoundsTheWritesUnderWay(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Parallel = 2
		var now, most atomic.Int32
		w.cloud.Before(func(req *http.Request) {
			if req.Method == http.MethodDelete {
				if n := now.Add(1); n > most.Load() {
					most.Store(n)
				}
				time.Sleep(10 * rig.AzureLatency)
				now.Add(-1)
			}
		})
		w.finish(w.start(w.plan()), deleter.OutcomeDone)
		if most.Load() != 2 {
			t.Errorf("%d writes at once, want 2", most.Load())
		}
	})
}

func TestTheRecordIsOnDiskBeforeTheFirstWrite(t *testing.T) {
	inWorld(t, func(w *world) {
		volume := w.cluster.AddVolume(azuresim.VolumeOptions{})
		w.cloud.Before(func(req *http.Request) {
			if req.Method != http.MethodDelete {
				return
			}
			run, err := w.options.Store.Run(record.Last)
			if err != nil || !slices.ContainsFunc(run.Resources, func(r record.Resource) bool { return string(r.ID) == volume && r.Evidence != "" }) {
				t.Errorf("at a delete, the record lacks the volume that was not selected (%v)", err)
			}
		})
		report := w.finish(w.start(w.plan()), deleter.OutcomeHeld)
		info, err := os.Stat(filepath.Join(w.options.Store.Dir, "runs", report.RunID+".jsonl"))
		if err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("the record is %v, %v", info, err)
		}
	})
}

func TestARecordThatCannotBeWrittenStopsTheRun(t *testing.T) {
	inWorld(t, func(w *world) {
		plan := w.plan()
		w.must(os.WriteFile(filepath.Join(w.options.Store.Dir, "runs"), nil, 0o600))
		if _, err := w.engine.Start(w.Context(), plan); err == nil || !strings.Contains(err.Error(), "record cannot be written") {
			t.Errorf("Start returned %v", err)
		}
		time.Sleep(time.Minute)
		w.expectLeft(w.cluster.Made...)
	})
}

func TestASecondRunIsRefusedWhileTheFirstLives(t *testing.T) {
	inWorld(t, func(w *world) {
		first := w.start(w.plan())
		second := w.plan()
		if _, err := w.engine.Start(w.Context(), second); err == nil || !strings.Contains(err.Error(), "another unmoor") {
			t.Errorf("Start returned %v", err)
		}
		w.finish(first, deleter.OutcomeDone)
		w.finish(w.start(second), deleter.OutcomeDone)
		w.expectLeft()
	})
}

func TestAPartialSnapshotIsNeverRun(t *testing.T) {
	inWorld(t, func(w *world) {
		var partial *inventory.Snapshot
		cluster := w.plan().Snapshot.Cluster
		_, err := w.engine.Scan(w.Context(), cluster, func(p inventory.Progress) {
			if len(p.Snapshots) > 0 {
				partial = p.Snapshots[0]
			}
		})
		w.must(err)
		if _, err := w.engine.Start(w.Context(), plan.New(partial, plan.Criteria{}.Select(partial))); err == nil {
			t.Error("a run started from a scan that had not finished")
		}
		w.expectLeft(w.cluster.Made...)
	})
}
