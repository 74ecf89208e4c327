package scan

import (
	"slices"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/azure/owner"
	"unmoor/inventory/azure/read"
)

// loadPublicDNS reads every public zone, since nothing leads from an address to the records that point at it.
func (s *scan) loadPublicDNS() {
	s.loadEverywhere(model.PublicZoneKind, func(zones []*model.Resource) {
		for _, zone := range zones {
			s.loadBelow(zone)
		}
	})
}

// loadPrivateLinks reads which networks the private zones serve, and the records of those with a wanted cluster's mark. No reference
// leads there, and /resources may not list links. The privatelink zones, which large accounts have by the hundred, are left out.
func (s *scan) loadPrivateLinks() {
	s.loadEverywhere(model.PrivateZoneKind, func(zones []*model.Resource) {
		for _, zone := range zones {
			if !zone.Unlinked() && !isPrivateLinkZone(zone.Name) {
				s.Load(read.Below(zone.Ref, model.ZoneLinkKind), func(links []*model.Resource) {
					if slices.ContainsFunc(links, s.isMarked) {
						s.loadBelow(zone)
					}
				})
			}
		}
	})
}

func isPrivateLinkZone(name string) bool {
	return strings.HasPrefix(strings.ToLower(name), "privatelink.")
}

// followDNS reads the zones that could hold a record for something of the cluster's.
func (s *scan) followDNS(x *owner.Index, r *model.Resource) {
	if r.Is(model.Address, model.PublicDNSRecord) || len(r.Balancer().Frontends) > 0 {
		s.loadPublicDNS()
	}
	for _, frontend := range r.Balancer().Frontends {
		s.loadPrivateLinks()
		s.readZonesElsewhere(frontend.Network)
		for _, link := range x.Blockers(frontend.Network) {
			if zone := x.ByID[link.Parent]; zone != nil && zone.Is(model.PrivateZone) {
				s.loadBelow(zone)
			}
		}
	}
}

// zonesRead returns the public zones whose records are in no gap. A scan in which a cluster has an address lists them all.
func zonesRead(round judged) (zones []inventory.ID) {
	unread := map[inventory.ID]bool{}
	for _, gap := range round.gaps {
		unread[inventory.ID(gap.Key)] = true // a listing below a zone has that as its key
	}
	for _, r := range round.index.All {
		if r.Is(model.PublicZone) && !unread[r.ID] {
			zones = append(zones, r.ID)
		}
	}
	return zones
}
