package cli_test

import (
	"slices"
	"testing"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
)

// published is a cluster, with its Service's address, beside a neighbour that writes to the same zone.
type published struct {
	*sim.Cluster
	address, neighboursAddress string
	addRecord                  func(recordType, name, value string) string
}

func TestCNAMEForANameInItsZoneGoesWithThatName(t *testing.T) {
	t.Parallel()
	for installer, build := range map[string]func(*shell) published{
		"kapsule": func(s *shell) published {
			c := s.scaleway
			k, neighbour := c.AddKapsule(scwsim.KapsuleOptions{Name: "shop"}), c.AddKapsule(scwsim.KapsuleOptions{Name: "shop-2"})
			return published{&k.Cluster, c.Address(c.AddServiceLB(k, "web").IP), c.Address(c.AddServiceLB(neighbour, "web").IP), func(recordType, name, value string) string {
				return c.AddRecord(k.Place, "example.com", scwsim.Record{Name: name, Type: recordType, Data: value})
			}}
		},
		"aks": func(s *shell) published {
			c := s.azure
			k, neighbour, zone := c.AddAKS("apps", "shop"), c.AddAKS("apps", "shop-2"), c.AddPublicZone("dns", "example.com")
			service := azuresim.ServiceOptions{}
			return published{&k.Cluster, k.AddService(service).PublicIP, neighbour.AddService(service).PublicIP, func(recordType, name, value string) string {
				return c.AddRecord(zone, recordType, name, value)
			}}
		},
	} {
		inShell(t, func(s *shell) {
			k, command := build(s), "delete shop --yes --installer "+installer
			publish := func(recordType, name, value string) []string {
				ownerName := sim.Registry{Prefix: "k8s."}.OwnerName(name, recordType)
				return []string{k.addRecord(recordType, name, value), k.addRecord("TXT", ownerName, sim.OwnerText("shop"))}
			}
			owned := slices.Concat(publish("A", "ingress", k.address), publish("CNAME", "hub", "ingress.example.com."))
			byHand := []string{k.addRecord("CNAME", "www", "hub.example.com.")}
			k.addRecord("A", "ingress2", k.neighboursAddress)
			publish("CNAME", "moved", "ingress2.example.com.")
			byDefault, all := s.expectGone(sim.Without(k.Made, k.Unproven), owned), s.expectGone(k.Made, owned, byHand)

			s.run(0, command)
			byDefault()
			s.contains(s.out, "www.example.com", "k8s.cname-moved.example.com stays")
			s.run(0, command+" --include likely")
			all()

			// Its name is in the user's own zone, so it cannot lead to a stranger.
			before := len(s.ids())
			s.run(0, "restore last --yes --only name=www*")
			if got := len(s.ids()) - before; got != 1 {
				s.Errorf("%s: %d records returned, want 1", installer, got)
			}
		})
	}
}
