package deleter_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"unmoor/deleter/run"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
)

// reasons reads a run to its end, and returns every reason that a step gave.
func reasons(ongoing *run.Run) (all string) {
	for events := ongoing.Next(); len(events) > 0; events = ongoing.Next() {
		for _, event := range events {
			if e, ok := event.(run.StepEvent); ok {
				all += e.Reason + "\n"
			}
		}
	}
	return all
}

func TestAPauseUsesUpNoPatience(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		f.cloud.RefuseDeletes(f.cluster.APIPublicIP, 4, azuresim.AnotherOperationInProgress)
		ongoing := f.start(f.plan())
		f.await(ongoing, f.cluster.APIPublicIP, run.Retrying)
		ongoing.Pause()
		time.Sleep(10 * time.Minute)
		ongoing.Resume()
		f.finish(ongoing, run.OutcomeDone)
	})
}

func TestThrottledGuardsSayWhyTheyWait(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		plan := f.plan()
		f.cloud.Throttle(90*time.Second, 90*time.Second)
		ongoing := f.start(plan)
		if all := reasons(ongoing); !strings.Contains(all, "throttling") {
			t.Errorf("no step said why it waits:\n%s", all)
		}
		f.finish(ongoing, run.OutcomeDone)
	})
}

func TestGuardsTooSlowToBeFreshSaySo(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		f.options.Timeout = 5 * time.Minute
		plan := f.plan()
		f.cloud.Before(func(*http.Request) { time.Sleep(11 * time.Second) })
		ongoing := f.start(plan)
		if all := reasons(ongoing); !strings.Contains(all, "over 10s old") {
			t.Errorf("no step said why it waits:\n%s", all)
		}
		f.finish(ongoing, run.OutcomeFailed)
		f.expectLeft(f.cluster.Made...)
	})
}

func TestALostNetworkFailsTheRunAfterItsPatienceAndRetryFinishes(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		wide := azuresim.KOpsOptions{Name: "wide"}
		for letter := 'a'; letter <= 'z'; letter++ {
			wide.InstanceGroups = append(wide.InstanceGroups, azuresim.InstanceGroup{Name: string(letter), Size: 1})
		}
		f.cluster = f.cloud.AddKOps(wide)
		plan := f.plan()
		f.cloud.Inject(sim.Fault{})
		report := f.finish(f.start(plan), run.OutcomeFailed)
		if reason := report.Failed[0].Reason; report.Took > 8*time.Minute || !strings.Contains(reason, "no answer") || strings.Contains(reason, "refused") {
			t.Errorf("after %s on the simulated clock: %s", report.Took, reason)
		}
		f.cloud.Heal()
		f.finish(f.start(report.Retry()), run.OutcomeDone)
		f.expectLeft()
	})
}

func TestTheTimeoutBoundsTheClosingScanToo(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		f.options.Timeout = time.Minute
		plan := f.plan()
		f.cloud.Throttle(24*time.Hour, 24*time.Hour)
		if report := f.finish(f.start(plan), run.OutcomeFailed); report.Took > 3*time.Minute {
			t.Errorf("it took %s on the simulated clock", report.Took)
		}
	})
}

func TestRetryKeepsWhatTheClosingScanCouldNotRead(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		fault := forbidden
		fault.Path = f.cluster.APIPublicIP
		f.cloud.Inject(fault)
		ongoing := f.start(f.plan())
		f.await(ongoing, fault.Path, run.Failed)
		f.cloud.Inject(sim.Fault{Method: http.MethodGet, Path: "/publicIPAddresses", Status: http.StatusForbidden})
		report := f.finish(ongoing, run.OutcomeFailed)
		f.cloud.Heal()
		f.finish(f.start(report.Retry()), run.OutcomeDone)
		f.expectLeft()
	})
}

func TestRetryStillReportsWhatWasCreatedAgain(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		fault := forbidden
		fault.Path, fault.Times = f.cluster.RouteTable, 1
		f.cloud.Inject(fault)
		plan := f.plan()
		f.cloud.Recreate(f.cluster.APIPublicIP)
		first := f.finish(f.start(plan), run.OutcomeFailed)
		second := f.finish(f.start(first.Retry()), run.OutcomeFailed)
		f.expectLeft(f.cluster.APIPublicIP, f.cluster.Group)
		if len(second.Recreated) != 1 || len(second.Failed) > 0 {
			t.Errorf("created again %v, failed %v", second.Recreated, second.Failed)
		}
	})
}
