package cli_test

import (
	"os/user"
	"strings"
	"testing"
	"time"

	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
)

func TestDeletingSeveralClustersWantsTheirNumberTyped(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.addAged("bystander", day)
		a, b, lab := s.addAged("a", day), s.addAged("b", day), s.scaleway.AddKOps(scwsim.KOpsOptions{Name: "lab"})
		untouched, gone := s.expectGone(), s.expectGone(a.Made, b.Made, lab.Made)
		s.run(2, "delete a b labb --yes")
		s.contains(s.err, `there is no cluster "labb"`)
		s.terminal = true
		for _, s.stdin = range []string{"a\n", "delete 2 clusters\n", "delete 4 clusters\n"} {
			s.run(130, "delete a b lab a")
		}
		s.contains(s.err, `Type "delete 3 clusters" to go ahead in azure Platform`, "scaleway default")
		untouched()

		s.stdin = "delete 3 clusters\n"
		s.run(0, "delete a b lab missing --ignore-not-found")
		s.inOrder(s.out, "Delete all of a ", "Delete all of lab ", "resources of 3 clusters", "3 whole control planes", "gone        lab: ", "OUTCOME", "Total: saves ")
		gone()
		s.run(0, "delete a b lab --yes -o json")
		if lines := s.lines(); len(lines) != 3 || lines[2]["type"] != "absent" {
			t.Errorf("%v", lines)
		}
	})
}

func TestAPlanLeadsWithWhatMatters(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.azure.AddKOps(azuresim.KOpsOptions{Name: dev}).AddVolume(azuresim.VolumeOptions{})
		s.run(0, "delete --dry-run", dev)
		s.inOrder(s.out, " go · 1 held · 1 stays\n", "Cannot be undone  the whole control plane · 3 running machines · 2 addresses · 2 disks\n",
			"\nHeld (1)\n", "\nStays (1)\n", "\n2 scale sets with 3 instances\n", "\n1 route table (restorable)\n")
		s.run(0, "delete --dry-run --only pool=nodes", dev)
		s.inOrder(s.out, "Stays, but its machine is deleted (1)", "shop/postgres-0", "of the pool nodes")
		if n := strings.Count(s.out, "shop/postgres-0"); n != 1 {
			t.Errorf("the volume is listed %d times:\n%s", n, s.out)
		}
		s.lacks(s.out, "the whole control plane")
	})
}

func TestASweepEndsWithOneTableAndATotal(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.addPriced("e2e-1")
		s.addPriced("e2e-2")
		s.addAged("e2e-young", time.Hour)
		s.run(0, sweepE2E+"--yes --include data")
		_, end, _ := strings.Cut(s.out, "\nCLUSTER ")
		s.inOrder(end, "e2e-young", "it is only", "\ne2e-1 ", " done ", "$40", "\ne2e-2 ", "\nDone: ", "\nTotal: saves about $80 a month, as billed · 1 passed over\n")
		if strings.Count(end, "\n") != 7 {
			t.Errorf("it ends with:\n%s", end)
		}
	})
}

func TestASweepsPlanIsSavedShownWithoutCredentialsAndCarriedOut(t *testing.T) {
	t.Parallel()
	me, err := user.Current()
	if err != nil {
		t.Skip(err)
	}
	for _, command := range []string{"sweep", "delete"} {
		inShell(t, func(s *shell) {
			path := s.path("plan.json")
			a, b := s.addPriced("e2e-1"), s.addPriced("e2e-2")
			s.run(0, sweepE2E+"--include data --out", path)
			s.addAged("e2e-unreviewed", 2*day)
			defer s.expectGone(a.Made, b.Made)()

			requests := len(s.azure.Requests()) + len(s.scaleway.Requests())
			s.run(0, "show", path)
			s.inOrder(s.out, "Saved by "+me.Username+" at 2000-01-01T", "Delete e2e-1 (Cluster API)", "saves about $40", "Data to be destroyed", "e2e-2", "saves about $80 a month, as billed")
			s.run(0, "show -o json", path)
			if lines := s.lines(); len(lines) != 2 || lines[1]["savedBy"] != me.Username || lines[1]["monthlyCost"] == nil {
				t.Errorf("%v", lines)
			}
			if len(s.azure.Requests())+len(s.scaleway.Requests()) != requests {
				t.Error("show asked a cloud")
			}

			s.run(2, "delete e2e-1 --yes --plan", path)
			s.run(2, "delete e2e-1 e2e-2 e2e-unreviewed --yes --plan", path)
			s.run(2, "sweep --match e2e-1 --older-than 1d --yes --plan", path)
			s.run(0, command+" --yes --plan", path)
		})
	}
}

func TestASweepThatFindsNothingReplacesYesterdaysPlan(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.addAged("e2e-1", 2*day)
		defer s.expectGone()()
		s.run(0, sweepE2E+"--out", s.path("plan.json"))
		s.run(0, sweepE2E+"--keep e2e-1 --out", s.path("plan.json"))
		for _, line := range []string{"show", "sweep --yes --plan"} {
			s.run(0, line, s.path("plan.json"))
			s.contains(s.err, "the plan has no cluster")
		}
	})
}

func TestTheTotalOfSeveralClustersSaysWhatIsStillBilled(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		for _, name := range []string{"a", "b"} {
			k := s.azure.AddCAPZ(azuresim.CAPZOptions{Name: name, Group: "platform", UsersGroup: true, Created: time.Now().Add(-30 * day)})
			s.azure.SetCost(k.AddVolume(azuresim.VolumeOptions{Claim: name + "/db-0"}), 20)
		}
		s.azure.AddOrphans(azuresim.OrphanOptions{Group: "platform"})
		s.run(0, "clusters") // for the costs
		s.run(0, "delete a b --yes")
		s.inOrder(s.out[strings.LastIndex(s.out, "OUTCOME"):], "\nStill billed: about $40 a month\n", "Orphans nearby: ", "\nTotal: saves ")
	})
}

func TestAFileSystemOfTwoClustersCountsOnce(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		old, next := s.scaleway.AddKapsule(scwsim.KapsuleOptions{Name: "old"}), s.scaleway.AddKapsule(scwsim.KapsuleOptions{Name: "new"})
		s.scaleway.Mount(s.scaleway.AddCSIFileSystem(old, false), next.Nodes[0].ID)
		defer s.expectGone(append(old.Made, next.Made...))()
		s.run(0, "delete old new --dry-run --include data")
		s.contains(s.out, "Delete 17 resources of 2 clusters", "the data in 1 resource")
		s.run(0, "delete old new "+allOfIt)
		s.contains(s.out, "Done: 17 gone", "€345", "€331", "€676")
	})
}
