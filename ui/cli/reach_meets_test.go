package cli_test

import (
	"testing"
	"time"

	"unmoor/internal/sim/azuresim"
)

// peered adds a cluster whose only tie to the hub is a peering, and returns the far half.
func (s *shell) peered(hub *azuresim.Hub, name string) (*azuresim.CAPZ, string) {
	k := s.azure.AddCAPZ(azuresim.CAPZOptions{Name: name, Workers: 1})
	_, far := hub.Peer(&k.Installation)
	return k, far
}

func TestKeepingTheHubsZoneOrNetworkKeepsWhatLiesInIt(t *testing.T) {
	withHub(t, func(s *shell, _ *azuresim.Hub, blue spoke) {
		s.run(0, "delete blue --yes --reach Sandbox --keep example.com --keep", "kind=virtual-network hub-vnet")
		s.run(0, "delete blue --yes --reach Sandbox")
		s.checkStays(append(blue.dns.Owners, blue.dns.Record, blue.address, blue.farPeering)...)
		if s.azure.Has(blue.role) {
			s.Error("the role stays, although it lies in neither")
		}
	})
}

func TestKeepingTheHubsGroupKeepsItsRoles(t *testing.T) {
	withHub(t, func(s *shell, _ *azuresim.Hub, _ spoke) {
		s.run(0, "delete blue --yes --reach Sandbox --keep hub")
		s.checkHubUntouched()
	})
}

func TestTeamFileProtectsAGroupThatHasOnlyARole(t *testing.T) {
	withHub(t, func(s *shell, _ *azuresim.Hub, blue spoke) {
		group := s.azure.AddGroup("/subscriptions/" + otherAccount + "/resourceGroups/images")
		s.azure.Tag(group, "env", "prod")
		role := s.azure.AssignRole(s.azure.Add(group, azuresim.TypeRegistry, "prodimages", ""), blue.Workers[0].ID)
		s.configFile = s.write("team.yaml", `protect: ["tag=env=prod"]`)
		s.run(3, "delete blue --yes --reach Sandbox")
		s.checkStays(role)
	})
}

func TestFarHalfThatAPlanLeavesOutHoldsNothing(t *testing.T) {
	withHub(t, func(s *shell, hub *azuresim.Hub, _ spoke) {
		k, _ := s.peered(hub, "red")
		s.run(0, "delete red --out "+s.path("plan.json"))
		check := s.expectGone(k.Made)
		s.run(0, "delete --yes --reach Sandbox --plan "+s.path("plan.json"))
		s.checkHubUntouched()
		s.run(0, "delete red --yes --reach Sandbox")
		check()
	})
}

func TestFarHalfIsFoundOnceTheHubCanBeRead(t *testing.T) {
	withHub(t, func(s *shell, hub *azuresim.Hub, _ spoke) {
		k, _ := s.peered(hub, "red")
		check := s.expectGone(k.Made)
		s.azure.CloseSubscription(otherAccount)
		s.run(2, "delete red --yes --reach Sandbox")
		s.lacks(s.err, `\n`)
		s.run(0, "delete red --yes")
		s.azure.Heal()
		time.Sleep(time.Hour)
		s.run(0, "delete red --yes --reach Sandbox")
		check()
	})
}

func TestFarHalfOfANetworkThatIsBackStays(t *testing.T) {
	withHub(t, func(s *shell, hub *azuresim.Hub, _ spoke) {
		k, far := s.peered(hub, "red")
		s.azure.CloseSubscription(otherAccount)
		s.run(0, "delete red --yes")
		s.azure.Heal()
		s.azure.Add(k.Group, azuresim.TypeVnet, "red-vnet", "")
		s.run(0, "delete red --yes --reach Sandbox --include likely")
		s.checkStays(far)
	})
}

func TestPeeredClustersOfTwoAccountsLeaveNothingToReach(t *testing.T) {
	withHub(t, func(s *shell, hub *azuresim.Hub, _ spoke) {
		two := s.azure.AddCAPZ(azuresim.CAPZOptions{Name: "e2e-2", Subscription: otherAccount})
		hub.Vnet = two.Vnet
		one, _ := s.peered(hub, "e2e-1")
		defer s.expectGone(one.Made, two.Made)()
		s.run(0, "sweep --match e2e-* --older-than 1h --yes --subscription Platform --subscription Sandbox")
		s.lacks(s.out, "--reach", "leaving")
	})
}

func TestPlanSaysThatNoOtherSubscriptionWasSearched(t *testing.T) {
	withHub(t, func(s *shell, _ *azuresim.Hub, _ spoke) {
		s.run(0, "delete blue --dry-run --skip-kind resource-graph")
		s.contains(s.out, "no other subscription was searched")
		s.lacks(s.out, "all of")
	})
}

func TestASavedPlanDoesNotSayAllOfAClusterThatLeadsToAClosedHub(t *testing.T) {
	withHub(t, func(s *shell, _ *azuresim.Hub, _ spoke) {
		s.azure.CloseSubscription(otherAccount)
		s.run(0, "delete blue --out", s.path("plan.json"))
		s.run(0, "show", s.path("plan.json"))
		s.contains(s.out, "Delete blue")
	})
}

func TestRecordOnAReleasedAddressIsNamedOnceTheHubCanBeRead(t *testing.T) {
	withHub(t, func(s *shell, _ *azuresim.Hub, blue spoke) {
		address := s.azure.Address(blue.address)
		s.azure.CloseSubscription(otherAccount)
		s.run(0, "delete blue --yes")
		s.azure.Heal()
		s.run(0, "delete blue --yes --reach Sandbox --include likely")
		s.contains(s.out, "blue.example.com in subscription Sandbox points at "+address)
		s.lacks(s.out, "green", "all of")
		s.checkStays(blue.dns.Record)
	})
}
