package cli_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
)

// atConfirmation makes the next command ask, and changes the cloud before the answer.
func (s *shell) atConfirmation(answer string, change func()) {
	s.terminal, s.stdin, s.typing = true, answer+"\n", sync.OnceFunc(func() {
		change()
		time.Sleep(time.Minute)
	})
}

func TestTheTeamsFilesAddUpAndNothingOverrulesThem(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.addAged("prod-a", 9*day)
		s.azure.Tag(s.addAged("tagged", 9*day).Group, "env", "prod")
		s.scaleway.AddKOps(scwsim.KOpsOptions{Name: "shop", Place: scwsim.Place{Created: time.Now().Add(-9 * day)}})
		stale := s.addAged("stale", 9*day)
		const sweep = "sweep --match * --older-than 1d --subscription Platform --project default --include data,likely"
		s.run(0, sweep+" --out", s.path("plan.json"))

		s.write("config/unmoor/config.yaml", "protect: [prod-*, not-built-yet]")
		s.configFile = s.write("env.yaml", "protect:\n  - tag=env=prod\n")
		flag := " --config " + s.write("flag.yaml", "protect: [shop]")
		defer s.expectGone(stale.Made)()
		s.run(3, "delete prod-a --yes --include data,likely")
		s.contains(s.out, `config.yaml:1 as "prod-*"`)
		s.run(3, "delete tagged --yes --only kind=public-ip")
		s.contains(s.out, "env.yaml:2")
		s.run(0, sweep+" --dry-run"+flag)
		s.contains(s.row("shop"), "it is protected: listed in")
		s.run(0, "clusters"+flag)
		s.contains(s.row("shop"), "protected")
		s.lacks(s.row("stale"), "protected")
		s.run(3, "delete --yes --include likely --plan "+s.path("plan.json")+flag)
	})
}

func TestTheTeamsFileProtectsOneResourceAndOrphans(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		k := s.addAged("dev", day)
		s.azure.Tag(k.APIPublicIP, "use", "vpn")
		s.azure.Tag(s.azure.AddOrphanVolume(azuresim.OrphanOptions{Group: "left"}), "use", "vpn")
		time.Sleep(30 * day)
		s.configFile = s.write("team.yaml", "protect: [tag=use=vpn]")
		defer s.expectGone(sim.Without(k.Made, []string{k.APIPublicIP, k.Group}))()
		s.run(3, "delete --orphans --only tag=use=vpn --include data,likely --yes --subscription Platform")
		s.run(3, "delete dev --yes --include data")
	})
}

func TestTheTeamsFileCountsAtTheGuard(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		whole, part := s.addAged("whole", day), s.addAged("part", day)
		s.configFile = s.write("team.yaml", "protect: [tag=env=prod]")
		defer s.expectGone(sim.Without(part.Made, []string{part.APIPublicIP, part.Group}))()
		s.atConfirmation("whole", func() { s.azure.Tag(whole.Group, "env", "prod") })
		s.run(3, "delete whole")
		s.atConfirmation("part", func() { s.azure.Tag(part.APIPublicIP, "env", "prod") })
		s.run(3, "delete part --include data")
		s.contains(s.out, "is now protected: listed in")
	})
}

func TestAFaultyTeamFileStopsTheCommand(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		for _, second := range []string{
			"protekt: [a]", "include: [data]", "protect: prod-*", "protect: [owner=prod]", "protect: ['prod-[']", "protect: ['']", "protect: [~]",
			"protect: [kind=pubic-ip]", "protect: ['a, b']", "protect: [a b]", "protect: [“prod”]", "protect: ['!dev']", "protect: [!dev x]",
			"protect: [{tag: env}]", "protect: [tag=]", "expiryTags: [a=b]",
			"protect: ['a, tag=env=b']", "protect: ['tag=env=a,b']", "protect: ['tag=env = a']", "protect: [tag=env!=a]", "protect: [tag=env==a]",
			"protect: [tag=env=a owner=b]", "protect: [verdict=dta]", "protect: ['^a.*']", "protect: ['a|b']", "protect: [a\u200b]", "protect: [a\u2011b]",
			"protect: [tag=env=a\n  b]",
			"protect: [*-prod]\nexpiryTags: [y]", "protect: [a\n", "protect: [\"a\x01\"]\n# end", "protect: [\xff]\n# end", "protect: a: b",
		} {
			s.run(2, "clusters --config", s.write("team.yaml", "ownerTags: [x]\n"+second))
			s.contains(s.err, "team.yaml", "line 2")
		}
		s.run(2, "clusters --config", s.write("team.yaml", "\tprotect: [a]\nownerTags: [x]"))
		s.contains(s.err, "line 1 ")
		s.run(2, "clusters --config", s.write("team.yaml", "\n"))
		s.contains(s.err, "it is empty")
		s.configFile = s.path("missing.yaml")
		s.run(2, "clusters")
		s.contains(s.err, "missing.yaml")
		if requests := s.azure.Requests(); len(requests) > 0 {
			s.Errorf("%d requests were sent", len(requests))
		}
	})
}

func TestTheTeamsFileReadsTheSameHoweverItIsSaved(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.azure.Tag(s.addAged("prod", day).Group, "Cost_Owner", "ana")
		const plain = "# ours\nownerTags: [cost-owner]\nprotect:\n  - prod\n"
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
		s.must(err)
		for _, saved := range []string{
			plain, wide, "\ufeff" + plain, strings.TrimSpace(plain), strings.ReplaceAll(plain, "\n", " \r\n"), strings.ReplaceAll(plain, "protect", "---\nprotect"),
		} {
			s.run(0, "clusters --provider azure --config", s.write("team.yaml", saved))
			s.contains(s.row("prod"), " ana ", " protected ")
		}
	})
}

func TestOtherToolsTagsProtectAndWarn(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		for name, key := range map[string]string{"a": "DoNotDelete", "b": "do_not_delete"} {
			s.azure.Tag(s.addAged(name, day).Group, key, "")
			untouched := s.expectGone()
			s.run(3, "delete --yes "+name)
			untouched()
		}
		for tool, tag := range map[string][2]string{"Terraform": {"ManagedBy", "terraform"}, "Pulumi": {"pulumi:stack", "dev"}, "Crossplane": {"crossplane-kind", "cluster"}} {
			s.azure.Tag(s.addAged(strings.ToLower(tool), day).Group, tag[0], tag[1])
			s.run(0, "delete --dry-run --include data "+strings.ToLower(tool))
			s.contains(s.out, tool+" manages this cluster")
		}
		s.run(2, "delete a --keep nothing-of-the-kind --dry-run")
		s.contains(s.err, "the team's file")
	})
}

func TestMatchPicksClustersByWhatIsKnownOfThem(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		ana, bo := s.addAged("e2e-a", 2*day), s.addAged("e2e-b", 3*day)
		s.azure.Tag(ana.Group, "owner", "Ana")
		s.azure.Tag(bo.Group, "owner", "bo")
		s.scaleway.AddKOps(scwsim.KOpsOptions{Name: "other", Place: scwsim.Place{Created: time.Now().Add(-9 * day)}})
		for terms, want := range map[string]string{
			"*": "other e2e-b e2e-a", "owner=ana": "e2e-a", "tag=owner=bo": "e2e-b", "e2e-* !owner=ana": "e2e-b",
			"!owner=*": "other", "installer=kops state=active": "other", "!e2e-*": "other", "e2e-* other": "",
		} {
			s.run(0, "clusters -o csv --sort age --match", terms)
			var names []string
			for _, line := range strings.Split(strings.TrimSpace(s.out), "\n")[1:] {
				names = append(names, strings.Split(line, ",")[0])
			}
			if got := strings.Join(names, " "); got != want {
				s.Errorf("%q picks %q, want %q", terms, got, want)
			}
		}
		for _, terms := range []string{"!onwer=ana", "!state=running", "!installer=kop", "!owner=", "!tag=env=", "!owner=ana,bo", "!"} {
			s.run(2, "sweep --older-than 1h --yes --subscription Platform --match", terms)
		}
		defer s.expectGone(bo.Made)()
		s.run(0, "sweep --older-than 1h --yes --subscription Platform --include data --match", "e2e-* !owner=ana")
		s.contains(s.row("e2e-b (Cluster API) "), " bo ")
		s.lacks(s.out, "e2e-a")
	})
}

func TestMatchShowsHowToWriteAValueWithASpace(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.azure.Tag(s.addAged("hers", day).Group, "owner", "Ana de Vries")
		s.azure.Tag(s.addAged("his", day).Group, "owner", "Bo")
		for _, term := range []string{"owner=Ana de Vries", "!owner=Ana de Vries", "tag=owner=Ana de Vries"} {
			s.run(2, "clusters --match", term+" h*")
			s.contains(s.err, "'"+strings.ReplaceAll(term, " ", "?")+"'")
		}
		s.run(0, "clusters --match", "owner=Ana?de?Vries h*")
		s.contains(s.out, "hers")
		s.lacks(s.out, "his")
		s.run(0, "clusters --match", "owner=Ana de*")
		s.contains(s.err, "no cluster matches")
	})
}

func TestSweepTakesOnlyWhatHasExpired(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		dated := func(name, value string) *azuresim.CAPZ {
			k := s.addAged(name, 9*day)
			s.azure.Tag(k.Group, "Unmoor-Expires", value)
			return k
		}
		expired, theirs := dated("expired", "7d"), s.addAged("theirs", 9*day)
		s.azure.Tag(theirs.APIPublicIP, "DeleteAfter", time.Now().Add(-2*day).Format(time.DateOnly))
		s.configFile = s.write("team.yaml", "expiryTags: [deleteafter]")
		s.addAged("untagged", 9*day)
		dated("empty", "")
		dated("predates", "1990-01-01")
		s.azure.Tag(dated("extended", "1d").APIPublicIP, "unmoor-expires", "12d")
		s.azure.Tag(dated("garbled", "1d").APIPublicIP, "unmoor-expires", "next week")
		defer s.expectGone(expired.Made, theirs.Made)()
		s.run(0, "sweep --expired --yes --subscription Platform --include data")
		s.contains(s.row("untagged"), "no unmoor-expires tag")
		s.contains(s.row("predates"), "before the cluster was made")
		s.contains(s.row("garbled"), "next week", "is not a time")
		s.contains(s.row("Expires within 7 days:"), "extended")
		s.run(0, "clusters")
		s.contains(s.row("extended"), " in 2d ")
	})
}

func TestSweepCountsManyClustersWithoutADate(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		for _, name := range []string{"idle-a", "idle-b", "idle-c", "idle-d"} {
			s.addAged(name, day)
		}
		s.run(0, "sweep --expired --dry-run")
		s.inOrder(s.out, "Nothing to delete", "4 clusters with no unmoor-expires tag", "4 passed over")
		s.lacks(s.out, "idle-", "CLUSTER")
		s.run(0, "sweep --expired --dry-run -o json")
		if lines := s.lines(); len(lines) != 4 {
			s.Errorf("a program gets %d lines, want one for each cluster", len(lines))
		}
	})
}

func TestAManagedClustersDateIsItsOwn(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		group := s.azure.AddGroup("team")
		own, copied, lodger := s.azure.AddAKS("team", "own"), s.azure.AddAKS("team", "copied"), s.azure.AddAKS("team", "lodger")
		s.azure.Tag(own.ID, "unmoor-expires", "1h")
		s.azure.Tag(own.NodeGroup, "unmoor-expires", "999w")
		s.azure.Tag(copied.NodeGroup, "unmoor-expires", "1h")
		s.azure.Tag(group, "unmoor-expires", "999w")
		time.Sleep(day)
		const sweep = "sweep --expired --installer aks --yes --subscription Platform --include data"
		untouched := s.expectGone()
		s.run(0, sweep)
		untouched()
		s.azure.Tag(group, "unmoor-expires", "2h")
		s.run(0, sweep)
		if s.azure.Has(own.ID) || !s.azure.Has(copied.ID) || !s.azure.Has(lodger.ID) {
			s.Errorf("only the cluster with a date of its own should go:\n%s", s.out)
		}
	})
}

func TestAnOwnerWhoMovesTheDateWins(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		azure := s.addAged("on-azure", 9*day)
		scaleway := s.scaleway.AddKOps(scwsim.KOpsOptions{Name: "on-scaleway", Place: scwsim.Place{Created: time.Now().Add(-9 * day)}})
		date := func(onAzure, value string) {
			s.azure.Tag(onAzure, "unmoor-expires", value)
			for _, id := range scaleway.Made {
				s.scaleway.Tag(id, "unmoor-expires", value)
			}
		}
		date(azure.Group, "1d")
		s.run(0, "sweep --expired --out", s.path("plan.json"))
		defer s.expectGone()()
		s.atConfirmation("delete 2 clusters", func() { date(azure.APIPublicIP, "30d") })
		s.run(3, "delete --plan", s.path("plan.json"))
		s.contains(s.out, "had expired at the review")
		s.run(3, "delete --yes --plan", s.path("plan.json"))
		s.contains(s.out, "had expired at the review")
	})
}

func TestADateThatCannotBeReadAgainStopsTheCluster(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.azure.Tag(s.addAged("dev", 9*day).Group, "unmoor-expires", "1d")
		s.run(0, "sweep --expired --out", s.path("plan.json"))
		defer s.expectGone()()
		s.atConfirmation("dev", func() { s.azure.Inject(sim.Fault{Method: http.MethodGet, Status: http.StatusForbidden}) })
		s.run(1, "delete --plan", s.path("plan.json"))
	})
}

func TestWhatAProtectedClusterMayOwnIsHeldInAnotherClustersPlan(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.azure.AddKOps(azuresim.KOpsOptions{Name: dev})
		s.azure.AddCAPZ(azuresim.CAPZOptions{Name: "prod", Group: "theirs"})
		disputed := s.azure.AddDisk("theirs", "disputed")
		s.azure.Tag(disputed, "KubernetesCluster", dev)
		s.azure.Tag(disputed, "sigs.k8s.io_cluster-api-provider-azure_cluster_prod", "owned")
		const command = "delete " + dev + " --only disputed --include data,likely "
		s.run(0, command+"--dry-run")
		s.contains(s.out, "1 goes")
		defer s.expectGone()()
		s.run(3, command+"--yes --config", s.write("team.yaml", "protect: [prod]"))
		s.contains(s.out, `as "prod"`)
	})
}
