package cli_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
	"unmoor/inventory/transport"
	"unmoor/ui/cli"
)

func TestRestoringAnAKSClusterSucceedsOnceItsVolumeIsBack(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]azuresim.AKSOptions{
		"in its own network":    {Name: "shop"},
		"in the user's network": {Name: "shop", UsersVnet: true, UsersIdentity: true, UsersOutboundIP: true, UsersPrivateZone: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inShell(t, func(s *shell) {
				s.azure.AddAKSWith(options).AddVolume(azuresim.VolumeOptions{})
				s.run(0, "delete shop --installer aks --snapshot --yes")
				s.lacks(s.out, "(restorable)")
				before := s.ids()

				s.run(0, "restore shop --yes")
				s.contains(s.out, "Restore 1 resource", "No restore can bring back AKS cluster shop")
				if made := sim.Without(s.ids(), before); len(made) != 1 || !strings.Contains(made[0], "/disks/") {
					s.Errorf("it made %v, want only the disk", made)
				}
			})
		})
	}
}

func TestWhatFailedToGoAheadOfAClusterKeepsItsOwnError(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		k := s.azure.AddAKS("", "shop")
		s.azure.Add("hub", azuresim.TypeDNSZone, "corp.example", "")
		s.azure.Add("hub", azuresim.TypeDNSLink, "corp.example/shop", fmt.Sprintf(`{"properties": {"virtualNetwork": {"id": %q}}}`, k.Vnet))
		defer s.expectGone()()
		s.azure.Inject(sim.Fault{Method: http.MethodDelete, Path: "/virtualNetworkLinks/", Status: http.StatusForbidden})
		s.run(1, "delete shop --installer aks --include likely --yes")
		s.lacks(s.out, "put back")
	})
}

func TestWhatARunHasJustMadeIsAmongTheOrphansAtOnce(t *testing.T) {
	t.Parallel()
	// Beyond some number, their group is listed instead of each being read.
	for _, volumes := range []int{1, 21} {
		inShell(t, func(s *shell) {
			k := s.azure.AddAKS("", "shop")
			for i := range volumes {
				k.AddVolume(azuresim.VolumeOptions{Claim: fmt.Sprintf("shop/db-%d", i)})
			}
			orphansAre := func(want int) {
				s.Helper()
				s.run(0, "orphans")
				if got := strings.Count(s.out, "shop/db-"); got < want {
					s.Errorf("%d orphans are listed, want %d:\n%s", got, want, s.out)
				}
				s.run(0, "clusters")
				s.contains(s.row("orphans"), fmt.Sprintf(" - %d ", want))
			}
			s.run(0, "delete shop --installer aks --snapshot --yes")
			orphansAre(volumes)
			s.run(0, "restore shop --yes")
			orphansAre(2 * volumes)
		})
	}
}

func TestARestoreSaysWhereItsVolumeGoes(t *testing.T) {
	t.Parallel()
	for flags, group := range map[string]string{"": dev, "--only verdict=data": "unmoor-snapshots"} {
		inShell(t, func(s *shell) {
			s.azure.AddKOps(azuresim.KOpsOptions{Name: dev}).AddVolume(azuresim.VolumeOptions{Claim: "shop/db-0"})
			s.run(0, "delete "+dev+" --snapshot --yes")
			s.run(0, "restore last --yes "+flags)
			s.inOrder(s.out, "1 will be restored into "+group, "-o kubernetes", "Done:", "1 restored into "+group, "-o kubernetes")
			s.contains(strings.ToLower(strings.Join(s.ids(), " ")), "/"+group+"/providers/microsoft.compute/disks/pvc-")
			s.run(0, "runs last")
			s.contains(s.out, "in "+group)
		})
	}
}

func TestTheDemoSaysHowToTryARestore(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]int{"restore payments-aks": 2, "restore last": 2, "runs last -o kubernetes": 2, "runs": 0} {
		var out strings.Builder
		env := cli.Env{Out: &out, Err: &out, Demo: func(transport.Options) []inventory.Source { return nil }}
		code := cli.Main(t.Context(), env, strings.Fields("--demo "+line))
		if said := out.String(); code != want || !strings.Contains(said, "starts afresh") || !strings.Contains(said, "press u") || strings.Contains(said, "unmoor-demo-") {
			t.Errorf("%s: exit %d\n%s", line, code, said)
		}
	}
}
