package deleter_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"testing"
	"time"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
)

func advises(r *run.Report, kind plan.AdviceKind) bool {
	return slices.ContainsFunc(r.Next(), func(a plan.Advice) bool { return a.Kind == kind })
}

func TestARefusedMachineKeepsItsRoles(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		f.cloud.DenyAction(f.cluster.Group, azuresim.TypeScaleSet)
		report := f.delete(plan.Criteria{}, run.OutcomeHeld)
		f.expectAll(true, f.cluster.RoleAssignments...)
		if i := slices.IndexFunc(report.Held, func(n plan.Note) bool { return n.Cause != plan.Protected }); i >= 0 || advises(report, plan.RunAgain) {
			t.Errorf("want only holds for protection, and no advice to run again: %v, %v", report.Held, report.Next())
		}
	})
}

func TestARoleGoesWhileItsMachineIsStillGoing(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		ongoing := f.start(f.plan())
		time.Sleep(10 * time.Second)
		f.expectAll(false, f.cluster.RoleAssignments...)
		f.expectAll(true, f.cluster.ScaleSets["control-plane-eastus-1"])
		f.finish(ongoing, run.OutcomeDone)
	})
}

func TestRunningAgainIsAdvisedOnlyWhereItCanHelp(t *testing.T) {
	t.Parallel()
	for status, helps := range map[int]bool{http.StatusForbidden: false, http.StatusServiceUnavailable: true} {
		withFixture(t, func(f *fixture) {
			f.cloud.Inject(sim.Fault{Method: http.MethodDelete, Path: f.cluster.APIPublicIP, Status: status})
			if report := f.delete(plan.Criteria{}, run.OutcomeFailed); advises(report, plan.RunAgain) != helps {
				t.Errorf("after a %d the advice is %v", status, report.Next())
			}
		})
	}
}

func TestAGuardThatCannotBeFreshFailsWithinFiveMinutes(t *testing.T) {
	t.Parallel()
	for name, slow := range map[string]func(*fixture){
		"slow":                      func(f *fixture) { f.cloud.Before(func(*http.Request) { time.Sleep(11 * time.Second) }) },
		"throttled again and again": func(f *fixture) { f.cloud.Throttle(24*time.Hour, time.Minute) },
		"silent":                    func(f *fixture) { f.cloud.Inject(sim.Fault{Hang: true}) },
	} {
		withFixture(t, func(f *fixture) {
			p := f.plan()
			slow(f)
			began, ongoing := time.Now(), f.start(p)
			f.await(ongoing, f.cluster.ScaleSets["nodes"], run.Failed)
			if took := time.Since(began); took > 5*time.Minute+11*time.Second { // the hook cannot be cut short
				t.Errorf("%s: it failed after %s on the simulated clock", name, took)
			}
			f.finish(ongoing, run.OutcomeFailed)
			f.expectLeft(f.cluster.Made...)
		})
	}
}

func TestARetryAfterPastTheDeadlineFailsAtOnce(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		f.cloud.Inject(sim.Fault{Method: http.MethodDelete, Path: f.cluster.Group + "/providers/microsoft.network/routetables", Status: http.StatusConflict, Header: http.Header{"Retry-After": {"7200"}},
			Body: `{"error":{"code":"AnotherOperationInProgress","message":"Wait."}}`})
		if report := f.delete(plan.Criteria{}, run.OutcomeFailed); len(report.Failed) != 1 || len(report.Skipped)+len(report.Unfinished) > 0 {
			t.Errorf("failed %v, skipped %v, unfinished %v", report.Failed, report.Skipped, report.Unfinished)
		}
	})
}

func TestTheCommandsDeadlineEndsTheRunWithAReport(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		p, timedOut := f.plan(), errors.New("--timeout is up")
		ctx, cancel := context.WithTimeoutCause(f.Context(), 10*time.Second, timedOut)
		defer cancel()
		ongoing, err := f.engine.Start(ctx, p)
		f.must(err)
		report := f.finish(ongoing, run.OutcomeFailed)
		if !slices.Equal(report.Problems, []error{timedOut}) || len(report.Unfinished) == 0 || report.Took > 12*time.Second {
			t.Errorf("after %s on the simulated clock: problems %v, unfinished %v", report.Took, report.Problems, report.Unfinished)
		}
	})
}

func TestASilentClosingScanStillReports(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		p := f.planFor(plan.Criteria{Only: f.selectors("pool=nodes")})
		f.cloud.Inject(sim.Fault{Hang: true, Path: "/loadBalancers"})
		report := f.finish(f.start(p), run.OutcomeFailed)
		if f.expectError(errors.Join(report.Problems...), "the scan after the run is incomplete"); len(report.Done) == 0 || report.Took > 3*time.Minute {
			t.Errorf("after %s on the simulated clock, done %v", report.Took, report.Done)
		}
	})
}

func TestALongThrottleWithinTheDeadlineIsWaitedOut(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		p := f.plan()
		f.cloud.Throttle(20*time.Minute, 20*time.Minute)
		f.finish(f.start(p), run.OutcomeDone)
		f.expectLeft()
	})
}

func TestARoleThatHasNotGoneStaysOnceItsMachineFails(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		machines := f.cluster.ScaleSets["control-plane-eastus-1"]
		f.cloud.EndNextDelete(machines, azuresim.Failed)
		f.cloud.Inject(sim.Fault{Method: http.MethodDelete, Path: "/roleAssignments/", Status: http.StatusServiceUnavailable})
		ongoing := f.start(f.plan())
		f.await(ongoing, machines, run.Working)
		f.cloud.Inject(sim.Fault{Method: http.MethodDelete, Path: machines, Status: http.StatusForbidden})
		f.await(ongoing, machines, run.Failed)
		time.Sleep(time.Second)
		f.cloud.Heal()
		f.finish(ongoing, run.OutcomeFailed)
		f.expectAll(true, f.cluster.RoleAssignments...)
	})
}

func TestWhatAVanishedManagedClusterLeftIsNotCalledDeleted(t *testing.T) {
	t.Parallel()
	withFixture(t, func(f *fixture) {
		managed := f.cloud.AddAKSWith(azuresim.AKSOptions{})
		p := f.planAll(deleter.Wanted{Name: managed.Name})[0]
		managed.Orphan()
		if report := f.finish(f.start(p), run.OutcomeFailed); !advises(report, plan.RunAgain) {
			t.Errorf("the advice is %v", report.Next())
		}
		f.runAll(f.planAll(deleter.Wanted{Name: managed.Name}))
		f.expectAll(false, managed.Made...)
	})
}
