package cli_test

import (
	"strings"
	"testing"
	"time"

	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
)

// optInClusters build a cluster called e2e-1, by installer, and return what a teardown deletes.
var optInClusters = map[string]func(*shell) []string{
	"aks": func(s *shell) []string { return s.azure.AddAKSWith(azuresim.AKSOptions{Name: "e2e-1"}).Made },
	"aro": func(s *shell) []string { return s.azure.AddARO(azuresim.AROOptions{Name: "e2e-1"}).Made },
	"openshift": func(s *shell) []string {
		return s.azure.AddOpenShift(azuresim.OpenShiftOptions{Name: "e2e", InfraID: "e2e-1"}).Made
	},
	"kapsule": func(s *shell) []string {
		return s.scaleway.AddKapsule(scwsim.KapsuleOptions{Name: "e2e-1", Place: scwsim.Place{Created: time.Now().Add(-2 * day)}}).Made
	},
}

func TestAnOptInClusterGoesUnaskedOnlyIfItsInstallerIsNamed(t *testing.T) {
	t.Parallel()
	const sweep = "sweep --match e2e-* --older-than 1d --subscription Platform --project default --yes"
	for installer, add := range optInClusters {
		for way, remove := range map[string]func(*shell){
			"delete": func(s *shell) { s.run(0, "delete e2e-1 --yes --include data,likely --installer", installer) },
			"sweep":  func(s *shell) { s.run(0, sweep+" --include data,likely --installer", installer) },
			"typed": func(s *shell) {
				s.terminal, s.stdin = true, "e2e-1\n"
				s.run(0, "delete e2e-1 --include data,likely")
			},
			"saved plan": func(s *shell) {
				s.run(0, "delete e2e-1 --include data,likely --out", s.path("plan.json"))
				_, command, _ := strings.Cut(s.err, "to carry it out: unmoor ")
				s.run(2, "delete --yes --plan", s.path("plan.json"))
				s.run(0, command)
			},
		} {
			t.Run(installer+"/"+way, func(t *testing.T) {
				inShell(t, func(s *shell) {
					made := add(s)
					untouched, gone := s.expectGone(), s.expectGone(made)
					s.run(2, "delete e2e-1 --yes")
					s.contains(s.err, "add --installer "+installer)
					s.run(0, sweep)
					s.contains(s.row("e2e-1"), "--installer "+installer)
					untouched()
					remove(s)
					gone()
				})
			})
		}
	}
}

func TestAManagedClusterOfTheSameNameMakesTheNameAmbiguous(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		optInClusters["kapsule"](s)
		defer s.expectGone(s.addAged("e2e-1", day).Made)()
		s.run(2, "delete e2e-1 --yes")
		s.contains(s.err, "2 clusters are named e2e-1", "--installer kapsule")
		s.run(0, "delete e2e-1 --yes --installer cluster-api")
	})
}

func TestAHeldManagedClusterGivesItsCauseFirstAndNotForEachPart(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.azure.AddAKSWith(azuresim.AKSOptions{Name: "shop"}).AddVolume(azuresim.VolumeOptions{})
		defer s.expectGone()()
		s.run(0, "delete shop --dry-run")
		s.inOrder(s.out, "\nHeld (", ")\n  AKS cluster ", "which has data on it\n", "Held as a result (", " other resources\n", "az snapshot create", "--include data")
		if n := strings.Count(s.out, "which has data on it"); n != 2 { // the cluster and its node group
			t.Errorf("the cause is given %d times:\n%s", n, s.out)
		}
		s.run(3, "delete shop --yes --installer aks")
	})
}

func TestAGoneClustersCollectionRulesAreNoDataInASecondRun(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		k := s.azure.AddAKSWith(azuresim.AKSOptions{Name: "shop"})
		m := k.AddMonitoring(azuresim.MonitoringOptions{AssociationsOutlive: true})
		k.Orphan()
		s.run(0, "delete shop --installer aks --yes --only pool=system")
		s.run(0, "delete shop --installer aks --yes --include likely")
		if s.azure.Has(m.InsightsRule) || s.azure.Has(m.Endpoint) {
			s.Errorf("they are left:\n%s", s.out)
		}
	})
}
