package cli_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
)

func TestTheGuidesWeek(t *testing.T) {
	t.Parallel()
	for name, build := range map[string]func(s *shell, name string) ([]string, sim.Cloud){
		"Cluster API on Azure": func(s *shell, name string) ([]string, sim.Cloud) { return s.addAged(name, 30*day).Made, s.azure },
		"kOps on Azure": func(s *shell, name string) ([]string, sim.Cloud) {
			return s.azure.AddKOps(azuresim.KOpsOptions{Name: name}).Made, s.azure
		},
		"kOps on Scaleway": func(s *shell, name string) ([]string, sim.Cloud) {
			return s.scaleway.AddKOps(scwsim.KOpsOptions{Name: name}).Made, s.scaleway
		},
		"Cluster API on Scaleway": func(s *shell, name string) ([]string, sim.Cloud) {
			return s.scaleway.AddCAPS(scwsim.CAPSOptions{Name: name}).Made, s.scaleway
		},
		"Kapsule": func(s *shell, name string) ([]string, sim.Cloud) {
			return s.scaleway.AddKapsule(scwsim.KapsuleOptions{Name: name}).Made, s.scaleway
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inShell(t, func(s *shell) {
				made := map[string][]string{}
				for name, owner := range map[string]string{"e2e-a": "ana", "e2e-b": "bo", "prod": "cy"} {
					ids, cloud := build(s, name)
					made[name] = ids
					for _, id := range ids {
						cloud.Tag(id, "owner", owner)
					}
				}
				s.configFile = s.write("team.yaml", "protect: [prod]")
				untouched, gone := s.expectGone(), s.expectGone(made["e2e-a"])
				const sweep = "sweep --expired --subscription Platform --project default --installer kops,cluster-api,kapsule --include data,likely --yes"

				s.run(0, "clusters --match e2e-* --sort monthly")
				s.lacks(s.out, "prod")
				s.run(0, "expire e2e-a e2e-b prod --in 7d --yes -o markdown")
				s.inOrder(s.out, "### ana", "e2e-a", "the end of 2000-01-07", "### bo", "## Clusters that stay", "### cy", "protected")
				s.lacks(s.out, "expire prod")
				_, objection, _ := strings.Cut(s.out, "### bo")
				_, objection, _ = strings.Cut(objection, "    unmoor ")
				objection, _, _ = strings.Cut(objection, "\n")

				time.Sleep(3 * day)
				s.run(0, objection+" --yes")
				s.run(0, sweep)
				s.contains(s.row("Expires within 7 days:"), "e2e-a (ana, the end of 2000-01-07")
				untouched()

				time.Sleep(4*day + time.Hour)
				s.run(0, sweep)
				gone()
				s.run(0, "runs")
				s.contains(s.out, "expire")
			})
		})
	}
}

func TestExpireTouchesNoOtherTag(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		k := s.scaleway.AddKOps(scwsim.KOpsOptions{Name: "dev"})
		tags := func() (all []string) {
			for _, id := range k.Made {
				all = append(all, s.scaleway.Tags(id)...)
			}
			return all
		}
		each := func(key, value string) {
			for _, id := range k.Made {
				s.scaleway.Tag(id, key, value)
			}
		}
		each("Unmoor-Expires", "99d")
		var want []string
		s.atConfirmation("dev", func() {
			each("late", "a=b")
			want = slices.DeleteFunc(tags(), func(tag string) bool { return strings.HasPrefix(tag, "Unmoor") })
		})
		s.run(0, "expire dev --at 2000-01-05")
		s.run(0, "clusters -o json")
		s.contains(s.out, `"expires": "2000-01-06T00:00:00Z"`)
		s.run(0, "expire dev --never --yes")
		if got := tags(); !slices.Equal(got, want) {
			s.Errorf("the tags are %q, want %q", got, want)
		}
		s.run(2, "restore last --yes")
	})
}

func TestNeverOutlastsTheTeamsOwnTag(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.configFile = s.write("team.yaml", "expiryTags: [DeleteAfter]")
		s.azure.Tag(s.addAged("theirs", 9*day).APIPublicIP, "DeleteAfter", "1d")
		s.azure.Tag(s.addAged("ours", 9*day).Group, "UNMOOR-EXPIRES", "1d")
		s.azure.Tag(s.azure.AddAKS("team", "managed").ID, "unmoor-expires", "1h")
		defer s.expectGone()()
		s.run(0, "expire theirs ours managed --never --yes")
		time.Sleep(day)
		s.run(0, "sweep --expired --yes --subscription Platform --installer aks,cluster-api")
		s.contains(s.row("theirs"), "never expires")
		s.contains(s.row("ours"), "no unmoor-expires tag")
		s.contains(s.row("managed"), "no unmoor-expires tag")
	})
}

func TestExpireWritesAndAnnouncesNothingUnasked(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.addAged("dev", day)
		for _, flags := range []string{"--yes", "--in 7d", "--in 7d --never --yes", "--at 1999-01-01 --yes", "--at 01/02/2030 --yes", "--at 7d --yes", "--in 7d --yes --read-only"} {
			s.run(2, "expire dev "+flags)
		}
		s.run(0, "expire dev --in 7d --dry-run")
		s.contains(s.out, "Let dev (Cluster API) expire at 2000-01-08", "gets unmoor-expires=2000-01-08")
		if writes := s.azure.Writes(); len(writes) > 0 {
			s.Errorf("it sent %v", writes)
		}
		s.azure.Inject(sim.Fault{Method: http.MethodPatch, Status: http.StatusForbidden})
		s.run(1, "expire dev --in 7d --yes -o markdown")
		s.lacks(s.out, "dev")
	})
}

func TestExpireNeedsNoMoreThanItsOwnTag(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		for _, name := range []string{"postponed", "forever"} {
			s.azure.Tag(s.addAged(name, 9*day).Group, "unmoor-expires", "1d")
		}
		defer s.expectGone()()
		s.azure.Inject(sim.Fault{Method: http.MethodGet, Path: "/publicIPAddresses", Status: http.StatusForbidden})
		s.run(0, "expire postponed --in 7d --dry-run")
		s.contains(s.out, "could not be read", "If the rest has a later date")
		s.run(0, "expire postponed --in 7d --yes -o markdown")
		s.contains(s.out, "postponed", "the end of 2000-01-07")
		s.run(0, "expire forever --never --yes")

		s.azure.Heal()
		s.run(0, "sweep --expired --yes --subscription Platform")
		s.contains(s.row("postponed"), "expires at 2000-01-08")
		s.contains(s.row("forever"), "never expires")
	})
}
