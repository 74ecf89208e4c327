package cli_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
)

// endedWithin checks the last command's time on the simulated clock.
func (s *shell) endedWithin(limit time.Duration) {
	s.Helper()
	if s.took > limit {
		s.Errorf("it took %s, want at most %s\n%s", s.took, limit, s.err)
	}
}

func TestTimeoutCoversEveryCommand(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.addAged("e2e-1", 2*day)
		s.run(0, "delete e2e-1 --out", s.path("plan.json"))
		s.run(0, "delete e2e-1 --yes --only kind=vm --only kind=network-interface --only kind=load-balancer")
		defer s.expectGone()()
		s.azure.Inject(sim.Fault{Path: "/Microsoft.Network/", Hang: true})
		for _, line := range []string{
			"clusters", "orphans", "list e2e-1", "delete e2e-1 --yes", "delete --yes --plan " + s.path("plan.json"), sweepE2E + "--yes", "restore last --yes",
		} {
			s.run(1, line+" --timeout 10s")
			s.endedWithin(10 * time.Second)
			s.contains(s.err, "waiting for ")
			if !strings.HasPrefix(line, "sweep") { // that keeps half of its time for the other accounts
				s.contains(s.err, "the limit of 10s is used up; --timeout allows more")
			}
		}
		s.run(0, "runs --timeout 10s")
		s.run(0, "show --timeout 10s", s.path("plan.json"))
	})
}

func TestASilentAccountIsNamedWithinTwoMinutesAndTheOthersAreShown(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.addAged("e2e-1", 2*day)
		s.azure.Inject(sim.Fault{Path: otherAccount + "/", Hang: true})
		for _, line := range []string{"clusters", "list e2e-1", "sweep --match e2e-* --older-than 1d --dry-run", "orphans", "delete e2e-1 --dry-run"} {
			s.run(1, line)
			s.endedWithin(2 * time.Minute)
			s.contains(s.err, "azure Sandbox")
			if line != "orphans" && !strings.HasPrefix(line, "delete") {
				s.contains(s.out, "e2e-1")
			}
			if n := strings.Count(s.err, "waiting for "); n < 2 || n > 4 {
				t.Errorf("%s: want an occasional line:\n%s", line, s.err)
			}
		}
	})
}

func TestAHangingRescanStillPrintsTheReportInTime(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		k := s.azure.AddKOps(azuresim.KOpsOptions{Name: dev})
		defer s.expectGone(k.Made)()
		s.azure.Inject(sim.Fault{Hang: true, Match: func(r *http.Request) bool {
			return strings.HasSuffix(strings.ToLower(r.URL.Path), "/resources") && !s.azure.Has(k.Group)
		}})
		s.run(1, "delete --yes --timeout 3m", dev)
		s.endedWithin(3 * time.Minute)
		s.contains(s.out, "Failed: ", " gone in ", "the scan after the run is incomplete")
	})
}

func TestARetryAfterBeyondTheDeadlineFailsAtOnce(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.azure.Throttle(time.Hour, time.Hour)
		s.run(1, "clusters --provider azure")
		s.endedWithin(5 * time.Second)
	})
}

func TestOnlyAPersonsTimeIsOutsideTheTimeout(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		defer s.expectGone(s.azure.AddKOps(azuresim.KOpsOptions{Name: dev}).Made)()
		s.typing = func() { time.Sleep(time.Hour) }
		s.run(1, "list --manifest - --timeout 1m")
		s.endedWithin(time.Minute)
		s.contains(s.err, "waiting for the manifest")

		s.terminal, s.stdin = true, dev+"\n"
		s.run(0, "delete --timeout 5m", dev)
	})
}

func TestAQuickCommandSaysNothingOfWaiting(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.azure.AddKOps(azuresim.KOpsOptions{Name: dev})
		if s.run(0, "list", dev); s.err != "" {
			t.Errorf("stderr has:\n%s", s.err)
		}
	})
}

func TestOnATerminalTheWaitingLineAndTheEarlyRowsAreErased(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.azure.AddKOps(azuresim.KOpsOptions{Name: dev})
		s.azure.Inject(sim.Fault{Path: otherAccount + "/", Hang: true})
		s.screen = true
		s.run(1, "clusters --timeout 10s")
		s.inOrder(s.out, dev, "\r"+ansi.EraseEntireLine, "waiting for ", "(3s)", "(9s)", ansi.EraseEntireLine, ansi.CursorUp(2)+ansi.EraseScreenBelow+"NAME", dev)
		if last := s.out[strings.LastIndex(s.out, ansi.EraseScreenBelow):]; strings.Contains(last, "waiting for") {
			t.Errorf("the line stays:\n%q", last)
		}
	})
}
