package cli_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
)

const (
	publicZone = "example.org"
	allOfIt    = "--yes --installer kapsule --include data,likely"
)

func TestAnOwnerRecordThatStaysIsNamedAndNothingSaysAll(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		blue, green := s.scaleway.AddKapsule(scwsim.KapsuleOptions{Name: "blue"}), s.scaleway.AddKapsule(scwsim.KapsuleOptions{Name: "green"})
		s.scaleway.AddRecord(scwsim.Place{}, publicZone, scwsim.Record{Name: "www", Data: s.scaleway.Address(s.scaleway.AddServiceLB(green, "shop/web").ID)})
		s.scaleway.AddOwnerRecord(publicZone, "blue.a-www", "blue")
		s.scaleway.AddOwnerRecord(publicZone, "green.a-www", "green")
		defer s.expectGone(blue.Made)()
		s.run(0, "delete blue "+allOfIt)
		if !regexp.MustCompile(`(?s)^Delete blue.*Done:.*blue\.a-www`).MatchString(s.out) {
			s.Errorf("the plan says all, or the report leaves the record out:\n%s", s.out)
		}
	})
}

func TestAPrivateAddressInAPublicZoneGoesIfItsOwnerNamesTheCluster(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		k := s.scaleway.AddKapsule(scwsim.KapsuleOptions{Name: "shop"})
		service := s.scaleway.AddServiceLB(k, "shop/web")
		address := s.scaleway.PrivateAddress(service.ID)
		record, owner := s.scaleway.AddExternalDNS(publicZone, "grafana", address, "shop", true)
		s.scaleway.AddExternalDNS(publicZone, "theirs", address, "default", true)
		s.scaleway.AddExternalDNS(publicZone, "elsewhere", "10.99.0.7", "shop", true)
		defer s.expectGone(append(k.Made, record, owner))()
		s.run(0, "delete shop --keep kind=load-balancer "+allOfIt)
		s.checkStays(record, owner)
		s.run(0, "delete shop --only kind=load-balancer "+allOfIt)
		s.run(0, "delete shop "+allOfIt)
	})
	inShell(t, func(s *shell) {
		k := s.addAged("dev", day)
		k.AddService(azuresim.ServiceOptions{Internal: true})
		s.run(0, "list dev -o json")
		address := regexp.MustCompile(`(?s)"name": "dev-internal".*?"(10\.[\d.]+)"`).FindStringSubmatch(s.out)[1]
		zone := s.azure.AddPublicZone("dns", publicZone)
		record, owner := s.azure.AddRecord(zone, "A", "grafana", address), s.azure.AddRecord(zone, "TXT", "a-grafana", sim.OwnerText("dev"))
		s.azure.AddRecord(zone, "A", "theirs", address)
		time.Sleep(time.Hour) // for the subscription's list of zones
		defer s.expectGone(append(k.Made, record, owner))()
		s.run(0, "delete dev --yes")
		s.checkStays(record, owner)
		s.run(0, "delete dev --yes --include likely")
	})
}

func TestAPrivateAddressUnderAnotherOwnerStaysAndIsNamed(t *testing.T) {
	t.Parallel()
	for _, owners := range [][]string{{"default"}, {"its-lost-name"}, {"default", "next-door"}} {
		inShell(t, func(s *shell) {
			k := s.scaleway.AddKapsule(scwsim.KapsuleOptions{Name: "shop"})
			address := s.scaleway.PrivateAddress(s.scaleway.AddServiceLB(k, "shop/web").ID)
			for _, owner := range owners {
				s.scaleway.AddExternalDNS(publicZone, "grafana-"+owner, address, owner, true)
			}
			defer s.expectGone(k.Made)()
			s.run(0, "delete shop "+allOfIt)
			named, saysAll := strings.Contains(s.out, "has the private address of"), strings.Contains(s.out, "Delete all")
			if named != (len(owners) == 1) || named == saysAll {
				s.Errorf("with the owners %v:\n%s", owners, s.out)
			}
		})
	}
}
