package deleter_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"unmoor/deleter"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
)

// reasons reads a run to its end, and returns every reason that a step gave.
func reasons(run *deleter.Run) (all string) {
	for events := run.Next(); len(events) > 0; events = run.Next() {
		for _, event := range events {
			if e, ok := event.(deleter.StepEvent); ok {
				all += e.Reason + "\n"
			}
		}
	}
	return all
}

func TestAPauseUsesUpNoPatience(t *testing.T) {
	inWorld(t, func(w *world) {
		w.cloud.RefuseDeletes(w.cluster.APIPublicIP, 4, azuresim.AnotherOperationInProgress)
		run := w.start(w.plan())
		w.await(run, w.cluster.APIPublicIP, deleter.Retrying)
		run.Pause()
		time.Sleep(10 * time.Minute)
		run.Resume()
		w.finish(run, deleter.OutcomeDone)
	})
}

func TestThrottledGuardsSayWhyTheyWait(t *testing.T) {
	inWorld(t, func(w *world) {
		plan := w.plan()
		w.cloud.Throttle(90*time.Second, 90*time.Second)
		run := w.start(plan)
		if all := reasons(run); !strings.Contains(all, "throttling") {
			t.Errorf("no step said why it waits:\n%s", all)
		}
		w.finish(run, deleter.OutcomeDone)
	})
}

func TestGuardsTooSlowToBeFreshSaySo(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Timeout = 5 * time.Minute
		plan := w.plan()
		w.cloud.Before(func(*http.Request) { time.Sleep(11 * time.Second) })
		run := w.start(plan)
		if all := reasons(run); !strings.Contains(all, "older than 10s") {
			t.Errorf("no step said why it waits:\n%s", all)
		}
		w.finish(run, deleter.OutcomeFailed)
		w.expectLeft(w.cluster.Made...)
	})
}

func TestALostNetworkFailsTheRunAfterItsPatienceAndRetryFinishes(t *testing.T) {
	inWorld(t, func(w *world) {
		wide := azuresim.KOpsOptions{Name: "wide"}
		for letter := 'a'; letter <= 'z'; letter++ {
			wide.InstanceGroups = append(wide.InstanceGroups, azuresim.InstanceGroup{Name: string(letter), Size: 1})
		}
		w.cluster = w.cloud.AddKOps(wide)
		plan := w.plan()
		w.cloud.Inject(sim.Fault{})
		report := w.finish(w.start(plan), deleter.OutcomeFailed)
		if reason := report.Failed[0].Reason; report.Took > 8*time.Minute || !strings.Contains(reason, "no answer") || strings.Contains(reason, "refused") {
			t.Errorf("after %s on the simulated clock: %s", report.Took, reason)
		}
		w.cloud.Heal()
		w.finish(w.start(report.Retry()), deleter.OutcomeDone)
		w.expectLeft()
	})
}

func TestTheTimeoutBoundsTheClosingScanToo(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Timeout = time.Minute
		plan := w.plan()
		w.cloud.Throttle(24*time.Hour, 24*time.Hour)
		if report := w.finish(w.start(plan), deleter.OutcomeFailed); report.Took > 3*time.Minute {
			t.Errorf("it took %s on the simulated clock", report.Took)
		}
	})
}

func TestRetryKeepsWhatTheClosingScanCouldNotRead(t *testing.T) {
	inWorld(t, func(w *world) {
		fault := forbidden
		fault.Path = w.cluster.APIPublicIP
		w.cloud.Inject(fault)
		run := w.start(w.plan())
		w.await(run, fault.Path, deleter.Failed)
		w.cloud.Inject(sim.Fault{Method: http.MethodGet, Path: "/publicIPAddresses", Status: http.StatusForbidden})
		report := w.finish(run, deleter.OutcomeFailed)
		w.cloud.Heal()
		w.finish(w.start(report.Retry()), deleter.OutcomeDone)
		w.expectLeft()
	})
}

func TestRetryStillReportsWhatWasCreatedAgain(t *testing.T) {
	inWorld(t, func(w *world) {
		fault := forbidden
		fault.Path, fault.Times = w.cluster.RouteTable, 1
		w.cloud.Inject(fault)
		plan := w.plan()
		w.cloud.Recreate(w.cluster.APIPublicIP)
		first := w.finish(w.start(plan), deleter.OutcomeFailed)
		second := w.finish(w.start(first.Retry()), deleter.OutcomeFailed)
		w.expectLeft(w.cluster.APIPublicIP, w.cluster.Group)
		if len(second.Recreated) != 1 || len(second.Failed) > 0 {
			t.Errorf("created again %v, failed %v", second.Recreated, second.Failed)
		}
	})
}
