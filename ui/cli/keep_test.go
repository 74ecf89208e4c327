package cli_test

import (
	"strings"
	"testing"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
)

const sweepE2E = "sweep --match e2e-* --older-than 1d --subscription Platform "

func TestAKeepSparesAWholeClusterInASweep(t *testing.T) {
	t.Parallel()
	for _, keep := range []string{"e2e-4907", "e2e-49*", "tag=owner=team-b"} {
		inShell(t, func(s *shell) {
			s.azure.Tag(s.addAged("e2e-4907", 2*day).Group, "owner", "team-b")
			defer s.expectGone(s.addAged("e2e-4821", 2*day).Made)()
			s.run(0, sweepE2E+"--yes --keep", keep)
			s.contains(s.row("e2e-4907"), "keeps all of it")
		})
	}
}

func TestWhatWasKeptStaysUntilItIsNamed(t *testing.T) {
	t.Parallel()
	for name, first := range map[string]func(*shell){
		"run": func(s *shell) { s.run(0, "delete e2e-1 --yes --keep pip-*-apiserver") },
		"saved plan": func(s *shell) {
			s.run(0, "delete e2e-1 --keep pip-*-apiserver --out", s.path("plan.json"))
			s.run(0, "delete --yes --plan", s.path("plan.json"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			inShell(t, func(s *shell) {
				k := s.addAged("e2e-1", 2*day)
				kept, gone := s.expectGone(sim.Without(k.Made, []string{k.APIPublicIP, k.Group})), s.expectGone(k.Made)
				first(s)
				s.run(0, sweepE2E+"--yes")
				s.run(0, "delete e2e-1 --yes --include data,likely")
				s.contains(s.out, "name it with --only")
				kept()
				s.run(0, "delete e2e-1 --yes --only pip-*-apiserver")
				s.run(0, "delete e2e-1 --yes")
				gone()
			})
		})
	}
}

func TestNoPlanCallsAPublicIPRestorable(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.azure.AddKOps(azuresim.KOpsOptions{Name: dev})
		s.run(0, "delete --dry-run", dev)
		s.contains(s.out, "\n2 public IPs\n", "\n1 route table (restorable)\n")
		s.run(0, "delete --dry-run -o json", dev)
		for _, element := range s.lines()[0]["steps"].([]any) {
			if step := element.(map[string]any); step["kind"] == "public-ip" && step["restorable"] != false {
				t.Errorf("%v", step)
			}
		}
	})
}

func TestWhatAnotherRunRecordsDuringThePromptCounts(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		k := s.azure.AddKOps(azuresim.KOpsOptions{Name: dev})
		other := *s
		other.stdin = borrowsGroupAndRoutes
		s.terminal, s.stdin = true, dev+"\n"
		s.typing = func() { other.run(0, "delete --yes --manifest - --only pool=nodes") }
		defer s.expectGone(sim.Without(k.Made, []string{k.Group, k.RouteTable}))()
		s.run(1, "delete", dev)
		s.contains(s.err, "is borrowed; review the plan again")
		s.typing = nil
		s.run(0, "delete", dev)
	})
}

func TestALockIsAHoldForDeleteAndAReasonToPassOverForASweep(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		k := s.addAged("e2e-1", 2*day)
		s.azure.Lock(k.APIPublicIP)
		defer s.expectGone(sim.Without(k.Made, []string{k.APIPublicIP, k.Group}))()
		s.run(3, sweepE2E+"--yes")
		s.contains(s.out, "remove the lock to free it", "az lock list")
		s.lacks(s.out, "Run it again")
		s.run(0, sweepE2E+"--yes")
		s.contains(s.row("e2e-1"), "nothing more of it can go")
		s.run(3, "delete e2e-1 --yes")
	})
}

func TestADamagedRecordFailsOnlyItsOwnCluster(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.addAged("shop", day)
		other := s.addAged("other", day)
		s.run(0, "delete shop --yes --only pool=nodes")
		path := "unmoor/runs/" + s.runID() + ".jsonl"
		lines := strings.SplitAfter(s.read(s.path(path)), "\n")
		s.write(path, lines[0]+lines[1][:len(lines[1])/2])
		for _, stray := range []string{"._x.jsonl", "notes.jsonl", "backup.jsonl/file"} {
			s.write("unmoor/runs/"+stray, "shop, other\x00")
		}
		defer s.expectGone(other.Made)()
		for _, line := range []string{"delete shop --yes", "list shop"} {
			s.run(1, line)
			s.contains(s.err, s.path(path), "move it away")
		}
		s.run(0, "delete other --yes")
	})
}
