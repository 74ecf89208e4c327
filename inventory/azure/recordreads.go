package azure

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"unmoor/inventory"
	"unmoor/inventory/judge"
)

// loadPublicRecords reads every public zone, since nothing leads from an address to the records that point at it.
func (s *scan) loadPublicRecords() {
	s.loadEverywhere(publicZoneRow, func(zones []*resource) {
		for _, zone := range zones {
			s.loadBelow(zone)
		}
	})
}

// largePages asks DNS for more than the hundred record sets that it gives by itself.
var largePages = url.Values{"$top": {"1000"}}

// loadPrivateLinks reads which networks the private zones serve, and the records of those with a wanted cluster's mark. No reference
// leads there, and /resources may not list links. The privatelink zones, which large accounts have by the hundred, are left out.
func (s *scan) loadPrivateLinks() {
	s.loadEverywhere(zoneRow, func(zones []*resource) {
		for _, zone := range zones {
			if !zone.unlinked && !strings.HasPrefix(strings.ToLower(zone.Name), "privatelink.") {
				s.load(listingBelow(zone), zoneLinkRow, collectionBelow(zone.Ref, zoneLinkRow), nil, func(links []*resource) {
					if slices.ContainsFunc(links, s.isMarked) {
						s.loadBelow(zone)
					}
				})
			}
		}
	})
}

// followDNS reads the zones that could hold a record for something of the cluster's.
func (s *scan) followDNS(x *index, r *resource) {
	if r.is(kindAddress, kindPublicRecord) {
		s.loadPublicRecords()
	}
	for _, frontend := range r.frontends {
		s.loadPrivateLinks()
		for _, link := range x.Blockers(frontend.network) {
			if zone := x.byID[link.Parent]; zone != nil && zone.is(kindZone) {
				s.loadBelow(zone)
			}
		}
	}
}

// recordsMaxAge is how old a read of a zone may be for an address's guard. Many zones would use up the budget otherwise.
const recordsMaxAge = 30 * time.Second

// loadRecordsOn looks in the zones that scans have read for records that were pointed at an address since.
func (f *refresh) loadRecordsOn(reviewed *inventory.Resource) {
	address, err := decode(reviewed.Raw, false)
	if err != nil {
		return // only a scan's resource is deleted, and that has its body
	}
	pointsHere := func(value string) bool { return oneOf(strings.TrimSuffix(value, "."), address.dnsValues()...) }
	for key := range f.publicZones.Range {
		records := key.(string)
		f.Go(inventory.Listing{Kind: &publicRecordRow.Kind, Key: records + " " + string(reviewed.ID)}, func(ctx context.Context) ([]*resource, error) {
			found, _, err := f.reads.Get(ctx, "recent "+records, time.Now().Add(-recordsMaxAge), func(ctx context.Context) (reading, error) {
				return f.list(ctx, publicRecordRow, records, largePages)
			})
			return slices.DeleteFunc(slices.Clone(found.resources), func(r *resource) bool {
				return f.wanted[r.ID] || !judge.IsPointer(r.plain()) || !slices.ContainsFunc(r.DNS.Values, pointsHere)
			}), err
		})
	}
}
