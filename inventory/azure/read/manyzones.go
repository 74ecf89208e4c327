package read

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/arm/rest"
	"unmoor/inventory/azure/model"
)

// fewZones is how many public zones are read again whenever they matter. DNS allows a subscription
// only a hundred reads a minute, so among more a zone is read again only if something nominates it.
const fewZones = 25

// zoneContents has the last listing of each public zone. The zero value is ready.
type zoneContents struct {
	mu     sync.Mutex
	byZone map[inventory.ID][]*model.Resource
}

func (z *zoneContents) note(zone inventory.ID, records []*model.Resource) {
	z.mu.Lock()
	defer z.mu.Unlock()
	if z.byZone == nil {
		z.byZone = map[inventory.ID][]*model.Resource{}
	}
	z.byZone[zone] = slices.Clone(records)
}

// ifSameSize returns a zone's last listing, if that has as many record sets as the zone says it has now.
func (z *zoneContents) ifSameSize(zone *model.Resource) (records []*model.Resource, same bool) {
	z.mu.Lock()
	defer z.mu.Unlock()
	records, listed := z.byZone[zone.ID]
	return records, listed && zone.RecordSets() == len(records) && len(records) > 0
}

func (z *zoneContents) areMany() bool {
	z.mu.Lock()
	defer z.mu.Unlock()
	return len(z.byZone) > fewZones
}

// LoadRecordsIfResized lists a public zone. Among many, it takes the last listing of one that has kept its size.
func (v *View) LoadRecordsIfResized(zone *model.Resource) {
	col := Below(zone.Ref, model.PublicDNSRecordKind)
	if records, same := v.publicRecords.ifSameSize(zone); same && v.publicRecords.areMany() {
		v.Go(col.Listing(), func(context.Context) ([]*model.Resource, error) { return records, nil })
		return
	}
	v.Load(col, nil)
}

// nominateZones returns the zones that may have a record for the targets: those that had one, those whose size has changed or is
// unknown, and those in which Resource Graph shows one. Only that finds a record which was edited, and it is up to a minute behind.
func (c *Reader) nominateZones(ctx context.Context, plan inventory.GuardPlan, t targets) (zones []inventory.ID, at time.Time, err error) {
	all := In(c.Subscription(), model.PublicZoneKind).with("$top", "1000")
	listed, err := c.listSince(ctx, all, recently())
	if err != nil && !errors.Is(err, rest.ErrNoRole) { // with roles only on groups, every size is unknown
		return nil, at, err
	}
	settled := map[inventory.ID]bool{}
	for _, zone := range listed.resources {
		records, same := c.publicRecords.ifSameSize(zone)
		if settled[zone.ID] = same && !slices.ContainsFunc(records, t.metBy); !settled[zone.ID] {
			zones = append(zones, zone.ID)
		}
	}
	zones = append(zones, lists.Filter(plan.DNSZones, func(zone inventory.ID) bool { return !settled[zone] })...)
	if plan.Skipped.Has(&model.ResourceGraphKind.Kind) {
		return lists.SortedSet(zones), listed.at, nil
	}
	found, err := c.searchZones(ctx, t)
	return lists.SortedSet(append(zones, found...)), listed.at, err
}

// searchZones looks for the targets anywhere in a record, so that it does not depend on how Resource Graph spells the fields.
func (c *Reader) searchZones(ctx context.Context, t targets) (zones []inventory.ID, err error) {
	const targetsPerSearch = 60
	for some := range slices.Chunk(t, targetsPerSearch) {
		mentions := lists.Map(some, func(value string) string { return "tostring(properties) contains " + arm.Quote(value) })
		condition := "type startswith 'microsoft.network/dnszones/' and (" + strings.Join(mentions, " or ") + ")"
		hits, _, err := rest.Search[struct{ ID string }](ctx, c.client, rest.DNSRecords, condition, "id")
		if err != nil {
			return nil, searchFailure(err)
		}
		for _, hit := range hits {
			zone := arm.TopLevel(arm.ID(hit.ID))
			if !c.Reaches(string(zone)) {
				return nil, errNoID
			}
			zones = append(zones, zone)
		}
	}
	return zones, nil
}
