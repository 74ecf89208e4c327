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

	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/deleter/run"
	"unmoor/internal/rig"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
)

func TestAStepStartsWhenItsOwnBlockersAreGone(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		f.cloud.EndNextDelete(f.cluster.ScaleSets["nodes"], azuresim.Never)
		ongoing := f.start(f.plan())
		f.await(ongoing, f.cluster.APIPublicIP, run.Done)
		if !f.cloud.Has(f.cluster.ScaleSets["nodes"]) || f.cloud.Has(f.cluster.APIPublicIP) {
			t.Error("the API's address should go while the nodes are still being deleted")
		}
		ongoing.Stop()
		ongoing.Wait()
	})
}

func TestPauseStartsNothingUntilResume(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		ongoing := f.start(f.plan())
		time.Sleep(5 * time.Second)
		ongoing.Pause()
		writes := len(f.cloud.Writes())
		time.Sleep(10 * time.Minute)
		if got := len(f.cloud.Writes()); got != writes || f.cloud.Has(f.cluster.ScaleSets["nodes"]) {
			t.Errorf("%d writes during the pause; what was accepted before it should have finished", got-writes)
		}
		ongoing.Resume()
		f.finish(ongoing, run.OutcomeDone)
		f.expectLeft()
	})
}

func TestPauseHoldsBackAWriteThatIsWaitingOutThrottling(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		f.cloud.Inject(sim.Fault{Method: http.MethodDelete, Times: 1, Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"5"}}})
		f.options.Parallel = 2
		ongoing := f.start(f.plan())
		time.Sleep(2 * time.Second)
		ongoing.Pause()
		writes := len(f.cloud.Writes())
		time.Sleep(time.Minute)
		if got := len(f.cloud.Writes()); got != writes {
			t.Errorf("%d writes left during the pause", got-writes)
		}
		ongoing.Resume()
		f.finish(ongoing, run.OutcomeDone)
		f.expectLeft()
	})
}

func TestAGuardIsNeverOlderThanTenSeconds(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		// The first write's guards pass, and then everything is throttled while the others queue.
		f.cloud.Inject(sim.Fault{Method: http.MethodDelete, Times: 1, Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"90"}}})
		ongoing := f.start(f.plan())
		time.Sleep(20 * time.Second)
		f.cloud.Tag(f.cluster.Group, "unmoor-keep", "")
		before := len(f.cloud.Writes())
		f.finish(ongoing, run.OutcomeHeld)
		for _, late := range f.cloud.Writes()[before:] {
			if strings.HasPrefix(strings.ToLower(late.Path), f.cluster.Group) {
				t.Errorf("sent on stale guards: %v", late)
			}
		}
	})
}

func TestStopSaysWhatTheCloudIsStillWorkingOn(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		ongoing := f.start(f.plan())
		time.Sleep(5 * time.Second)
		writes := len(f.cloud.Writes())
		ongoing.Stop()
		report := f.finish(ongoing, run.OutcomeInterrupted)
		for _, set := range f.cluster.ScaleSets {
			if !slices.ContainsFunc(report.Unfinished, func(n plan.Note) bool { return string(n.Resource.ID) == set }) {
				t.Errorf("%s is not reported as unfinished: %v", set, report.Unfinished)
			}
		}
		time.Sleep(time.Minute)
		if got := len(f.cloud.Writes()); got != writes {
			t.Errorf("%d writes after the stop", got-writes)
		}
		f.finish(f.start(f.plan()), run.OutcomeDone)
		f.expectLeft()
	})
}

var forbidden = sim.Fault{Method: http.MethodDelete, Status: http.StatusForbidden, Body: `{"error":{"code":"AuthorizationFailed","message":"No."}}`}

func TestRetryFailedWhileTheRunGoesOn(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		fault := forbidden
		fault.Path, fault.Times = f.cluster.ScaleSets["nodes"], 1
		f.cloud.Inject(fault)
		ongoing := f.start(f.plan())
		f.await(ongoing, fault.Path, run.Failed)
		ongoing.RetryFailed()
		f.finish(ongoing, run.OutcomeDone)
		f.expectLeft()
	})
}

func TestAFailureHoldsOnlyWhatWaitsForItAndRetryFinishes(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		fault := forbidden
		fault.Path = f.cluster.APILoadBalancer
		f.cloud.Inject(fault)
		report := f.finish(f.start(f.plan()), run.OutcomeFailed)
		f.expectLeft(f.cluster.APILoadBalancer, f.cluster.APIPublicIP, f.cluster.Group)
		if len(report.Failed) != 1 || len(report.Held) != 2 || !strings.Contains(report.Held[1].Reason, "load balancer api-dev.k8s.local, which failed") {
			t.Errorf("want one failure as the root cause of two holds; failed %v, held %v", report.Failed, report.Held)
		}

		f.cloud.Heal()
		f.finish(f.start(report.Retry()), run.OutcomeDone)
		f.expectLeft()
	})
}

func TestARefusalThatNeverClearsEndsInAFailure(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		f.cloud.RefuseDeletes(f.cluster.APIPublicIP, 1000, azuresim.AnotherOperationInProgress)
		report := f.finish(f.start(f.plan()), run.OutcomeFailed)
		f.expectLeft(f.cluster.APIPublicIP, f.cluster.Group)
		if !strings.Contains(report.Failed[0].Reason, "gave up after 5m:") {
			t.Errorf("the reason is %q", report.Failed[0].Reason)
		}
	})
}

func TestParallelBoundsTheWritesUnderWay(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		f.options.Parallel = 2
		var now, most atomic.Int32
		f.cloud.Before(func(req *http.Request) {
			if req.Method == http.MethodDelete {
				if n := now.Add(1); n > most.Load() {
					most.Store(n)
				}
				time.Sleep(10 * rig.AzureLatency)
				now.Add(-1)
			}
		})
		f.finish(f.start(f.plan()), run.OutcomeDone)
		if most.Load() != 2 {
			t.Errorf("%d writes at once, want 2", most.Load())
		}
	})
}

func TestTheRecordIsOnDiskBeforeTheFirstWrite(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		volume := f.cluster.AddVolume(azuresim.VolumeOptions{})
		f.cloud.Before(func(req *http.Request) {
			if req.Method != http.MethodDelete {
				return
			}
			ongoing, err := f.options.Store.Run(record.Last)
			if err != nil || !slices.ContainsFunc(ongoing.Resources, func(r record.Resource) bool { return string(r.ID) == volume && r.Evidence != "" }) {
				t.Errorf("at a delete, the record lacks the volume that was not selected (%v)", err)
			}
		})
		report := f.finish(f.start(f.plan()), run.OutcomeHeld)
		info, err := os.Stat(filepath.Join(f.options.Store.Dir, "runs", report.RunID+".jsonl"))
		if err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("the record is %v, %v", info, err)
		}
	})
}

func TestARecordThatCannotBeWrittenStopsTheRun(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		plan := f.plan()
		f.must(os.WriteFile(filepath.Join(f.options.Store.Dir, "runs"), nil, 0o600))
		if _, err := f.engine.Start(f.Context(), plan); err == nil || !strings.Contains(err.Error(), "record cannot be written") {
			t.Errorf("Start returned %v", err)
		}
		time.Sleep(time.Minute)
		f.expectLeft(f.cluster.Made...)
	})
}

func TestASecondRunIsRefusedWhileTheFirstLives(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		first := f.start(f.plan())
		second := f.plan()
		if _, err := f.engine.Start(f.Context(), second); err == nil || !strings.Contains(err.Error(), "another unmoor") {
			t.Errorf("Start returned %v", err)
		}
		f.finish(first, run.OutcomeDone)
		f.finish(f.start(second), run.OutcomeDone)
		f.expectLeft()
	})
}

func TestAPartialSnapshotIsNeverRun(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		var partial *inventory.Snapshot
		cluster := f.plan().Snapshot.Cluster
		_, err := f.engine.Scan(f.Context(), cluster, func(p inventory.Progress) {
			if len(p.Snapshots) > 0 {
				partial = p.Snapshots[0]
			}
		})
		f.must(err)
		if _, err := f.engine.Start(f.Context(), plan.New(partial, plan.Criteria{}.Select(partial))); err == nil {
			t.Error("a run started from a scan that had not finished")
		}
		f.expectLeft(f.cluster.Made...)
	})
}
