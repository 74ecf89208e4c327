package cli_test

import (
	"net/http"
	"strings"
	"testing"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
)

func TestDeleteAsksForTheName(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		k := s.azure.AddKOps(azuresim.KOpsOptions{Name: dev})
		untouched, gone := s.expectGone(), s.expectGone(k.Made)

		s.run(2, "delete", dev)
		s.contains(s.out, "Delete all of dev.example.com (kOps)", "azure Platform ("+azuresim.SubscriptionID+")", "nodes.dev.example.com")
		s.contains(s.err, "no terminal", "--yes")
		s.run(0, "delete --dry-run --yes", dev)
		s.run(2, "delete --read-only --yes", dev)
		s.terminal = true
		for _, s.stdin = range []string{"", "yes\n", "dev\n", "DEV.example.com\n"} {
			s.run(130, "delete", dev)
		}
		untouched()

		s.stdin = dev + "\r\n"
		s.run(0, "delete", dev)
		s.contains(s.out, "Done: ", "kops delete cluster --name dev.example.com --unregister --yes")
		gone()

		s.run(0, "delete --yes", dev)
		s.contains(s.err, "nothing is left of "+dev)
	})
}

func TestDataHoldsItsGroupUntilIncluded(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		k := s.azure.AddKOps(azuresim.KOpsOptions{Name: dev})
		volume := k.AddVolume(azuresim.VolumeOptions{})
		kept, gone := s.expectGone(sim.Without(k.Made, []string{volume, k.Group})), s.expectGone(k.Made)
		s.run(3, "delete --yes", dev)
		s.contains(s.out, "shop/postgres-0  it has data on it; 256 GiB; keeps costing money", "--include data")
		kept()
		s.run(0, "clusters")
		s.contains(s.out, " leftovers ")
		s.run(0, "delete --yes --include data", dev)
		s.contains(s.out, "Data to be destroyed (1)", "256 GiB")
		gone()
	})
}

func TestOnlyAPoolOnBothClouds(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		onAzure := s.azure.AddKOps(azuresim.KOpsOptions{Name: "a.example.com", NodeRoles: true})
		onScaleway := s.scaleway.AddKOps(scwsim.KOpsOptions{Name: "s.example.com", FlexibleIPs: true})
		defer s.expectGone(onAzure.Pools["nodes"], onScaleway.Pools["nodes"])()
		s.run(0, "delete a.example.com --yes --only pool=nodes")
		s.contains(s.out, "Delete part of", "\nStays, since you did not pick it (")
		s.lacks(s.out, "it was not selected") // counting those is enough
		s.run(0, "delete s.example.com --yes --only pool=nodes")
	})
}

func TestAServicesAddressOnScalewayNeedsLikelyAndTheSummarySaysSo(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		k := s.scaleway.AddKOps(scwsim.KOpsOptions{Name: dev})
		service := s.scaleway.AddServiceLB(k, "shop/web")
		kept, gone := s.expectGone(sim.Without(k.Made, []string{service.IP})), s.expectGone(k.Made)
		s.run(0, "delete --yes --include data", dev)
		s.contains(s.out, "--include likely")
		kept()
		s.run(0, "clusters")
		s.contains(s.out, dev, " leftovers ")
		s.run(0, "delete --yes --include likely", dev)
		gone()
	})
}

func TestBadInputIsExplainedAndDeletesNothing(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.azure.AddKOps(azuresim.KOpsOptions{Name: dev})
		s.azure.AddAKS("payments", "payments-aks")
		s.scaleway.AddKapsule(scwsim.KapsuleOptions{Name: "analytics"})
		defer s.expectGone()()
		for line, want := range map[string]string{
			"delete dve.example.com --yes":                      "the nearest are: dev.example.com",
			"delete payments-aks --yes":                         "--installer aks",
			"delete analytics --yes":                            "--installer kapsule",
			"delete --yes":                                      "no cluster is named",
			"delete dev.example.com extra --yes":                `there is no cluster "extra"`,
			"delete dev.example.com --yes --subscription Prod":  `no subscription "Prod"`,
			"delete dev.example.com --yes --subscription=":      "it is empty",
			"delete dev.example.com --yes --project nope":       "nope",
			"delete dev.example.com --yes --group elsewhere":    "there is no cluster",
			"delete dev.example.com --yes --provider aws":       "use azure or scaleway",
			"delete dev.example.com --yes --only pool=node":     "matches nothing",
			"delete dev.example.com --yes --keep nodes":         "matches nothing",
			"delete dev.example.com --yes --only=":              "has no value",
			"delete dev.example.com --yes --keep [":             "not a valid pattern",
			"delete dev.example.com --yes --include everything": "use data, likely",
			"delete dev.example.com --yes --parallel 0":         "from 1 to 1000",
			"delete dev.example.com --yes --timeout 5":          "positive duration",
			"delete dev.example.com --yes --skip-kind disks":    "the kinds are",
			"delete dev.example.com --yes -o yaml":              "use table, json or markdown",
			"delete dev.example.com --yes --out plan.json":      "--out cannot be used with --yes",
			"sweep --yes": "a sweep needs --match and --older-than",
			"restore":     "name one run",
			"show":        "name one file",
			"delete dev.example.com --yes --manifest missing.yml": "no such file",
			"delete --plan missing.json --yes":                    "no such file",
			"clusters --installer kubeadm":                        "the installers are",
			"delte dev.example.com":                               "Did you mean this? delete",
			"browse":                                              "need a terminal",
			"restore last --yes":                                  "no run is recorded",
			"runs 123":                                            "there is no run",
		} {
			s.run(2, line)
			if s.contains(s.err, want); strings.Count(s.err, "\n") > 2 {
				t.Errorf("%s: the message is long:\n%s", line, s.err)
			}
		}
		s.run(0, "delete nothing --yes --ignore-not-found")
	})
}

func TestAnAmbiguousNameIsRefusedWithChoicesThatWork(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.azure.AddKOps(azuresim.KOpsOptions{Name: "twin"})
		s.azure.AddCAPZ(azuresim.CAPZOptions{Name: "twin", Group: "one"})
		second := s.azure.AddCAPZ(azuresim.CAPZOptions{Name: "twin", Group: "two"})
		s.azure.AddCAPZ(azuresim.CAPZOptions{Name: "twin", Subscription: otherAccount})
		s.scaleway.AddCAPS(scwsim.CAPSOptions{Namespace: "a", Name: "twin"})
		s.scaleway.AddCAPS(scwsim.CAPSOptions{Namespace: "b", Name: "twin"})
		defer s.expectGone(second.Made)()

		s.run(2, "delete twin --yes")
		choices := strings.Split(strings.TrimSpace(s.err), "\n")[1:]
		if len(choices) != 6 {
			t.Fatalf("want six choices:\n%s", s.err)
		}
		for _, choice := range choices {
			s.run(0, "list "+choice)
		}
		s.run(0, "delete twin --yes --group two --provider azure")
	})
}

func TestAnAccountThatCannotBeSearchedStopsADelete(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		k := s.azure.AddKOps(azuresim.KOpsOptions{Name: dev})
		untouched, gone := s.expectGone(), s.expectGone(k.Made)
		s.scaleway.ExpireKey()
		s.run(1, "clusters")
		s.contains(s.out, dev)
		s.run(1, "delete --yes", dev)
		s.contains(s.err, "expired", "--subscription "+azuresim.SubscriptionID)
		untouched()
		s.run(0, "delete --yes --subscription Platform", dev)
		gone()
	})
}

func TestAnUnreadableKindFailsEvenADryRunUnlessSkipped(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		k := s.scaleway.AddKOps(scwsim.KOpsOptions{Name: dev})
		defer s.expectGone(sim.Without(k.Made, []string{k.SSHKey}))()
		s.scaleway.Deny(scwsim.IAM, scwsim.Reads, scwsim.Everywhere)
		s.run(1, "list", dev)
		s.run(1, "delete --dry-run", dev)
		s.contains(s.out, "ssh-key could not be read", "SSHKeys")
		s.run(0, "delete --yes --skip-kind ssh-key", dev)
		s.contains(s.out, "ssh-key was not checked")
	})
}

func TestAFailureOutranksAHold(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		k := s.azure.AddKOps(azuresim.KOpsOptions{Name: dev})
		s.azure.Lock(k.APIPublicIP)
		s.azure.Inject(sim.Fault{Method: http.MethodDelete, Path: k.RouteTable, Status: http.StatusBadRequest})
		defer s.expectGone(sim.Without(k.Made, []string{k.APIPublicIP, k.RouteTable, k.Group}))()
		s.run(1, "delete --yes", dev)
	})
}

func TestTimeoutEndsARunThatNeverWould(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		k := s.azure.AddKOps(azuresim.KOpsOptions{Name: dev})
		s.azure.EndNextDelete(k.ScaleSets["nodes"], azuresim.Never)
		s.run(1, "delete --yes --timeout 2m", dev)
		s.contains(s.out, "timed out after 2m", "the cloud is still working on it")
		s.run(0, "runs last")
		s.contains(s.out, "failed", "unfinished  scale-set")
	})
}

func TestAManifestNamesTheClusterAndOnlyKeepsMore(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		k := s.azure.AddKOps(azuresim.KOpsOptions{Name: dev})
		s.azure.AddKOps(azuresim.KOpsOptions{Name: dev, Subscription: otherAccount})
		// The user named the group and the route table after the cluster, so their tags and names deceive.
		defer s.expectGone(sim.Without(k.Made, []string{k.Group, k.RouteTable}))()
		s.stdin = "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nmetadata: {name: " + dev + "}\nspec:\n  cloudProvider: azure\n" +
			"  cloudConfig: {azure: {subscriptionId: " + azuresim.SubscriptionID + ", resourceGroupName: " + dev + ", routeTableName: " + dev + "}}\n"
		s.run(2, "delete other --yes --manifest -")
		s.run(2, "delete --yes --manifest - --subscription Sandbox")
		s.contains(s.err, "the manifest is for account")
		s.run(0, "delete --yes --manifest -")
	})
}

func TestAKeyThatReachesOnlyTheClustersGroupStillSeesItsLocks(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		k := s.azure.AddKOps(azuresim.KOpsOptions{Name: dev, NoRoles: true})
		s.azure.Lock(k.APIPublicIP)
		s.azure.Inject(sim.Fault{Path: azuresim.SubscriptionID + "/providers/Microsoft.Authorization/", Status: http.StatusForbidden})
		defer s.expectGone(sim.Without(k.Made, []string{k.APIPublicIP, k.Group}))()
		s.run(3, "delete --yes --skip-kind role-assignment", dev)
		if refusals := s.azure.Counters().Refusals; refusals > 0 {
			t.Errorf("the lock was found out by %d refused requests", refusals)
		}
	})
}

func TestDeletingAPoolSuggestsNoIncludeThatWouldChangeNothing(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.azure.AddKOps(azuresim.KOpsOptions{Name: dev}).AddVolume(azuresim.VolumeOptions{})
		s.run(0, "delete --dry-run --only pool=control-plane*", dev)
		s.lacks(s.out, "--include")
		s.run(0, "delete --dry-run --only pool=nodes", dev)
		s.contains(s.out, "--include data")
		s.run(0, "list -o json", dev)
		s.lacks(s.out, `"detached"`) // every disk is on a machine
	})
}
