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
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
)

func advises(r *deleter.Report, kind plan.AdviceKind) bool {
	return slices.ContainsFunc(r.Next(), func(a plan.Advice) bool { return a.Kind == kind })
}

func TestARefusedMachineKeepsItsRoles(t *testing.T) {
	inWorld(t, func(w *world) {
		w.cloud.DenyAction(w.cluster.Group, azuresim.TypeScaleSet)
		report := w.delete(plan.Criteria{}, deleter.OutcomeHeld)
		w.expectAll(true, w.cluster.RoleAssignments...)
		if i := slices.IndexFunc(report.Held, func(n plan.Note) bool { return n.Cause != plan.Protected }); i >= 0 || advises(report, plan.RunAgain) {
			t.Errorf("want only holds for protection, and no advice to run again: %v, %v", report.Held, report.Next())
		}
	})
}

func TestARoleGoesWhileItsMachineIsStillGoing(t *testing.T) {
	inWorld(t, func(w *world) {
		run := w.start(w.plan())
		time.Sleep(10 * time.Second)
		w.expectAll(false, w.cluster.RoleAssignments...)
		w.expectAll(true, w.cluster.ScaleSets["control-plane-eastus-1"])
		w.finish(run, deleter.OutcomeDone)
	})
}

func TestRunningAgainIsAdvisedOnlyWhereItCanHelp(t *testing.T) {
	for status, helps := range map[int]bool{http.StatusForbidden: false, http.StatusServiceUnavailable: true} {
		inWorld(t, func(w *world) {
			w.cloud.Inject(sim.Fault{Method: http.MethodDelete, Path: w.cluster.APIPublicIP, Status: status})
			if report := w.delete(plan.Criteria{}, deleter.OutcomeFailed); advises(report, plan.RunAgain) != helps {
				t.Errorf("after a %d the advice is %v", status, report.Next())
			}
		})
	}
}

func TestAGuardThatCannotBeFreshFailsWithinFiveMinutes(t *testing.T) {
	for name, slow := range map[string]func(*world){
		"slow":                      func(w *world) { w.cloud.Before(func(*http.Request) { time.Sleep(11 * time.Second) }) },
		"throttled again and again": func(w *world) { w.cloud.Throttle(24*time.Hour, time.Minute) },
		"silent":                    func(w *world) { w.cloud.Inject(sim.Fault{Hang: true}) },
	} {
		inWorld(t, func(w *world) {
			p := w.plan()
			slow(w)
			began, run := time.Now(), w.start(p)
			w.await(run, w.cluster.ScaleSets["nodes"], deleter.Failed)
			if took := time.Since(began); took > 5*time.Minute+11*time.Second { // the hook cannot be cut short
				t.Errorf("%s: it failed after %s on the simulated clock", name, took)
			}
			w.finish(run, deleter.OutcomeFailed)
			w.expectLeft(w.cluster.Made...)
		})
	}
}

func TestARetryAfterPastTheDeadlineFailsAtOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		w.cloud.Inject(sim.Fault{Method: http.MethodDelete, Path: w.cluster.Group + "/providers/microsoft.network/routetables", Status: http.StatusConflict, Header: http.Header{"Retry-After": {"7200"}},
			Body: `{"error":{"code":"AnotherOperationInProgress","message":"Wait."}}`})
		if report := w.delete(plan.Criteria{}, deleter.OutcomeFailed); len(report.Failed) != 1 || len(report.Skipped)+len(report.Unfinished) > 0 {
			t.Errorf("failed %v, skipped %v, unfinished %v", report.Failed, report.Skipped, report.Unfinished)
		}
	})
}

func TestTheCommandsDeadlineEndsTheRunWithAReport(t *testing.T) {
	inWorld(t, func(w *world) {
		p, timedOut := w.plan(), errors.New("--timeout is up")
		ctx, cancel := context.WithTimeoutCause(w.Context(), 10*time.Second, timedOut)
		defer cancel()
		run, err := w.engine.Start(ctx, p)
		w.must(err)
		report := w.finish(run, deleter.OutcomeFailed)
		if !slices.Equal(report.Problems, []error{timedOut}) || len(report.Unfinished) == 0 || report.Took > 12*time.Second {
			t.Errorf("after %s on the simulated clock: problems %v, unfinished %v", report.Took, report.Problems, report.Unfinished)
		}
	})
}

func TestASilentClosingScanStillReports(t *testing.T) {
	inWorld(t, func(w *world) {
		p := w.planFor(plan.Criteria{Only: w.selectors("pool=nodes")})
		w.cloud.Inject(sim.Fault{Hang: true, Path: "/loadBalancers"})
		report := w.finish(w.start(p), deleter.OutcomeFailed)
		if w.expectError(errors.Join(report.Problems...), "the closing scan is incomplete"); len(report.Done) == 0 || report.Took > 3*time.Minute {
			t.Errorf("after %s on the simulated clock, done %v", report.Took, report.Done)
		}
	})
}

func TestALongThrottleWithinTheDeadlineIsWaitedOut(t *testing.T) {
	inWorld(t, func(w *world) {
		p := w.plan()
		w.cloud.Throttle(20*time.Minute, 20*time.Minute)
		w.finish(w.start(p), deleter.OutcomeDone)
		w.expectLeft()
	})
}
