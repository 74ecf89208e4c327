package read

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/judge"
)

// LoadPointersTo finds the records that point at the addresses today, other than those to leave out. It looks in the zones that their scan has read.
func (v *View) LoadPointersTo(addresses []*inventory.Resource, leaveOut map[inventory.ID]bool) {
	var values []string
	var plan inventory.GuardPlan // which the addresses of one scan have in common
	for _, reviewed := range addresses {
		// Only a scan's resource is deleted, and that has its body.
		if address, err := model.Decode(reviewed.Raw, model.FromList, time.Time{}); err == nil {
			values, plan = append(values, address.DNSValues()...), reviewed.GuardPlan
		}
	}
	if len(values) == 0 {
		return
	}
	targets := targets(lists.SortedSet(lists.Map(values, strings.ToLower)))
	holds := func(r *model.Resource) bool { return !leaveOut[r.ID] && targets.metBy(r) }
	if len(plan.DNSValues) > 0 {
		v.Go(inventory.Listing{Kind: &model.PublicDNSRecordKind.Kind, Key: "pointers elsewhere"}, func(ctx context.Context) ([]*model.Resource, error) {
			records, err := v.pointersElsewhere(ctx, plan)
			return lists.Filter(records, holds), err
		})
	}
	if len(plan.DNSZones) == 0 {
		return
	}
	v.Go(inventory.Listing{Kind: &model.PublicDNSRecordKind.Kind, Key: "pointers"}, func(ctx context.Context) ([]*model.Resource, error) {
		pointers, err := v.recentPointers(ctx, plan, targets)
		if err == nil {
			pointers, err = v.confirmPointers(ctx, lists.Filter(pointers, holds))
		}
		return lists.Filter(pointers, holds), err
	})
}

// targets are the values by which a record can point at some addresses, sorted and in lower case.
type targets []string

func (t targets) metBy(record *model.Resource) bool {
	return judge.IsPointer(record.Common()) && slices.ContainsFunc(record.DNS.Values, func(value string) bool {
		_, found := slices.BinarySearch(t, strings.ToLower(strings.TrimSuffix(value, ".")))
		return found
	})
}

// recentPointers reads every zone if they are few, and otherwise those that are nominated. Guards share a recent answer.
func (v *View) recentPointers(ctx context.Context, plan inventory.GuardPlan, t targets) ([]*model.Resource, error) {
	if len(plan.DNSZones) <= fewZones {
		return v.fetch(ctx, fmt.Sprint("pointers in ", plan.DNSZones), time.Time{}, func(ctx context.Context) (reading, error) { return v.readPointers(ctx, plan.DNSZones) })
	}
	return v.fetch(ctx, fmt.Sprint("pointers to ", t), time.Time{}, func(ctx context.Context) (reading, error) {
		zones, nominated, err := v.nominateZones(ctx, plan, t)
		if err != nil || len(zones) == 0 {
			return reading{at: nominated}, err
		}
		found, err := v.readPointers(ctx, zones)
		found.at = slices.MinFunc([]time.Time{found.at, nominated}, time.Time.Compare)
		return found, err
	})
}

// confirmPointers lists again each zone that showed one of the records before the view's time, as a run may have deleted that since.
// One listing does for all of a zone's records, however many there are.
func (v *View) confirmPointers(ctx context.Context, shown []*model.Resource) ([]*model.Resource, error) {
	outdated := func(r *model.Resource) bool { return !r.Seen.At.After(v.fresh.since) }
	current := lists.Filter(shown, func(r *model.Resource) bool { return !outdated(r) })
	for _, zone := range lists.SortedSet(lists.Map(lists.Filter(shown, outdated), func(r *model.Resource) inventory.ID { return r.Parent })) {
		records, err := v.fetchList(ctx, Below(string(zone), model.PublicDNSRecordKind))
		if err != nil {
			return nil, err
		}
		current = append(current, records...)
	}
	return current, nil
}

// readPointers reads the records that point somewhere. It waits until the budget allows
// all zones at once, or the first would be too old for a guard by the time of the last.
func (c *Reader) readPointers(ctx context.Context, zones []inventory.ID) (reading, error) {
	done := inventory.Waiting(ctx, "the rate limit of DNS")
	select {
	case <-time.After(c.client.UntilAffordable(string(zones[0]), len(zones))):
	case <-ctx.Done():
	}
	done()

	loader := inventory.NewLoader[reading](ctx, nil)
	for _, zone := range zones {
		col := Below(string(zone), model.PublicDNSRecordKind)
		loader.Go(col.Listing(), func(ctx context.Context) ([]reading, error) {
			found, err := c.listAt(ctx, col)
			return []reading{found}, err
		})
	}
	readings, gaps := loader.Wait(nil, nil)
	all := reading{at: time.Now()}
	for _, zone := range readings {
		all.resources = append(all.resources, lists.Filter(zone.resources, func(r *model.Resource) bool { return judge.IsPointer(r.Common()) })...)
		if zone.at.Before(all.at) {
			all.at = zone.at
		}
	}
	if len(gaps) > 0 {
		return all, gaps[0].Err
	}
	return all, nil
}
