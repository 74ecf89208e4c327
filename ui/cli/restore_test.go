package cli_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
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
