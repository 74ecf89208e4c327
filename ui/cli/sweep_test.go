package cli_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
)

const day = 24 * time.Hour

func (s *shell) addAged(name string, age time.Duration) *azuresim.CAPZ {
	return s.azure.AddCAPZ(azuresim.CAPZOptions{Name: name, Created: time.Now().Add(-age)})
}

func TestSweepPastAYoungAProtectedAndAFailingCluster(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		stale, failing := s.addAged("e2e-stale", 3*day), s.addAged("e2e-failing", 4*day)
		s.addAged("e2e-young", time.Hour)
		s.addAged("prod", 100*day)
		s.azure.Tag(s.addAged("e2e-protected", 9*day).Group, "DO-NOT-DELETE", "")
		s.azure.AddCAPZ(azuresim.CAPZOptions{Name: "e2e-twin", Group: "one"})
		s.azure.AddCAPZ(azuresim.CAPZOptions{Name: "e2e-twin", Group: "two"})
		s.azure.AddCAPZ(azuresim.CAPZOptions{Name: "e2e-elsewhere", Subscription: otherAccount})
		s.scaleway.AddKOps(scwsim.KOpsOptions{Name: "e2e-scaleway", Place: scwsim.Place{Created: time.Now().Add(-9 * day)}})
		s.azure.Inject(sim.Fault{Method: http.MethodDelete, Path: failing.APIPublicIP, Status: http.StatusBadRequest})
		untouched := s.expectGone()
		gone := s.expectGone(stale.Made, sim.Without(failing.Made, []string{failing.APIPublicIP, failing.Group}))

		const sweep = "sweep --match e2e-* --older-than 1d"
		s.run(2, "sweep --match e2e-* --yes --subscription Platform")
		s.run(2, "sweep --older-than 1d --yes --subscription Platform")
		s.run(2, sweep+" --yes")
		s.run(2, sweep+" --yes --provider scaleway --subscription Platform")
		s.run(2, sweep)
		s.run(0, sweep+" --dry-run")
		untouched()

		s.run(1, sweep+" --yes --subscription Platform")
		s.contains(s.out, "e2e-young (Cluster API)", "it is only 1h old", "its name is ambiguous", "tagged DO-NOT-DELETE")
		gone()
	})
}

func TestSweepTakesTheOldestFirstAndDoesNotCountTheFullyHeld(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.azure.Lock(s.addAged("e2e-locked", 9*day).Group)
		s.addAged("e2e-a", 2*day)
		defer s.expectGone(s.addAged("e2e-b", 5*day).Made, s.addAged("e2e-c", 3*day).Made)()
		s.run(0, "sweep --match e2e-* --older-than 24h --limit 2 --yes --subscription Platform")
		s.contains(s.out, "the limit of 2 is reached")
	})
}

func TestSweepAgesAClusterByItsNewestResource(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		k := s.scaleway.AddKOps(scwsim.KOpsOptions{Name: "e2e-1", Place: scwsim.Place{Created: time.Now().Add(-9 * day)}})
		fresh := s.scaleway.AddServer(scwsim.ServerOptions{Name: "nodes-9", Tags: []string{"noprefix=kops.k8s.io/cluster=e2e-1"}})
		untouched, gone := s.expectGone(), s.expectGone(k.Made, fresh.IDs())
		s.run(0, "sweep --match e2e-* --older-than 7d --yes --project default")
		untouched()
		s.run(0, "sweep --match e2e-* --older-than 7d --yes --project default --age-from oldest")
		gone()
	})
}

func TestSweepNeverTakesAClusterOfUnknownAge(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.addAged("e2e-1", 9*day)
		defer s.expectGone()()
		s.azure.DenyReads(azuresim.TypeDisk)
		s.run(1, "sweep --match e2e-* --older-than 1d --yes --subscription Platform")
		s.contains(s.out, "its age is unknown: disk")
		s.azure.Heal()
		s.azure.StripFields("timeCreated", "createdTime", "systemData")
		s.run(0, "sweep --match e2e-* --older-than 1d --yes --subscription Platform")
		s.contains(s.out, "nothing that it owns has a creation time")
	})
}

func TestASweepOfManyClustersStaysInsideOneRateBudget(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		var made [][]string
		for _, letter := range "abcdefghijklmnopqrst" {
			made = append(made, s.addAged("e2e-"+string(letter), 2*day).Made)
		}
		defer s.expectGone(made...)()
		s.run(0, "sweep --match e2e-* --older-than 1d --yes --subscription Platform")
		if counters := s.azure.Counters(); counters.Throttled+counters.EarlyPolls > 0 {
			t.Errorf("%+v", counters)
		}
	})
}

func TestAClusterThatOneSweepSparedGoesOnlyByName(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		const sweep = "sweep --match e2e-* --older-than 1d --yes --subscription Platform"
		spared, tried := s.addAged("e2e-spared", 3*day), s.addAged("e2e-tried", 3*day)
		s.run(0, sweep+" --keep e2e-* --dry-run")
		gone := s.expectGone(tried.Made)
		s.run(0, sweep+" --keep e2e-spared")
		s.run(0, sweep)
		s.contains(s.out, "kept by an earlier --keep")
		gone()

		gone = s.expectGone(spared.Made)
		s.run(0, "delete e2e-spared --yes")
		gone()

		time.Sleep(time.Hour)
		rebuilt := s.addAged("e2e-spared", 0)
		time.Sleep(2 * day)
		defer s.expectGone(rebuilt.Made)()
		s.run(0, sweep)
	})
}

func TestAWideSweepSeesWhatTheSubscriptionsListsMiss(t *testing.T) {
	t.Parallel()
	for _, flags := range []string{"", "--skip-kind resource-graph"} {
		inShell(t, func(s *shell) {
			var growing *azuresim.CAPZ
			for i := range 26 {
				growing = s.azure.AddCAPZ(azuresim.CAPZOptions{Name: fmt.Sprint("e2e-", i), Workers: -1, Created: time.Now().Add(-3 * day)})
			}
			s.run(0, "list e2e-0") // from the first request on, the lists lag
			service := growing.AddService(azuresim.ServiceOptions{})
			s.azure.SetCreated(time.Now(), service.PublicIP)
			time.Sleep(2 * time.Minute)
			s.run(0, sweepE2E+"--limit 30 --dry-run "+flags)
			s.contains(s.row(growing.Name), "it is only seconds old")
		})
	}
}

func TestASweepSaysWhichOptInClustersAreDueAndWhoseTheyAre(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		for name, tags := range map[string]map[string]string{
			"due": {"owner": "ana", "unmoor-expires": "1d"}, "later": {"owner": "bo", "unmoor-expires": "30d"}, "undated": {"owner": "cy"},
		} {
			s.azure.AddAKSWith(azuresim.AKSOptions{Name: name, Tags: tags})
		}
		defer s.expectGone()()
		s.run(0, "sweep --expired --subscription Platform --yes")
		s.contains(s.row("due"), " ana ", "it is due, but a sweep deletes it only with --installer aks")
		s.contains(s.row("later"), " bo ", "it expires at ")
		s.contains(s.row("undated"), " cy ", "it has no unmoor-expires tag")
		s.run(0, "sweep --expired --match owner=bo --dry-run")
		s.lacks(s.out, "ana", "undated")

		s.azure.Inject(sim.Fault{Method: http.MethodGet, Path: "/virtualMachines", Status: http.StatusForbidden})
		s.run(0, "sweep --expired --subscription Platform --yes")
		s.contains(s.row("due"), "a sweep looks at it only with --installer aks")
	})
}
