package change

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/azure/read"
	"unmoor/inventory/judge"
)

// These checks rest on a resource's definition and on today's cloud, so they hold for a run record of any age.

// checkNodeGroup refuses to make a node group, or something in one.
func (c *Changer) checkNodeGroup(ctx context.Context, r *inventory.Resource) (inventory.Comparison, error) {
	var group *model.Resource
	var err error
	if r.ID == arm.GroupOf(r.ID) {
		group, err = model.Decode(r.Raw, model.FromList, time.Time{})
	} else {
		group, err = c.reader.GetRecent(ctx, arm.GroupOf(r.Ref))
	}
	if err != nil || group.Manager() == "" {
		return inventory.Comparison{}, err
	}
	return inventory.Conflicting("it was run by " + model.KindOf(group.Manager()).Label + " " + arm.NameOf(group.ManagedBy) + ", which a restore cannot bring back"), nil
}

// checkDangling refuses to make a public DNS record that would point at nothing of the account's. An alias follows its target, and so never dangles.
func (c *Changer) checkDangling(ctx context.Context, r *inventory.Resource) (inventory.Comparison, error) {
	if model.KindOf(r.Ref) != model.PublicDNSRecordKind {
		return inventory.Comparison{}, nil
	}
	record, err := model.Decode(r.Raw, model.FromList, time.Time{})
	if err != nil || len(record.Uses) > 0 {
		return inventory.Comparison{}, err
	}
	return judge.Dangling(record.Common(), func(value string) (bool, error) {
		// A scan's record names its addresses. The subscription's list lags both ways, so it only nominates.
		nominated := slices.Clone(r.StaysWith)
		if len(nominated) == 0 {
			listed, err := c.reader.ListRecent(ctx, read.In(c.reader.Subscription(), model.KindNamed(model.Address)))
			if err != nil {
				return false, err
			}
			for _, address := range listed {
				if arm.OneOf(value, address.DNSValues()...) {
					nominated = append(nominated, address.ID)
				}
			}
		}
		for _, id := range nominated {
			address, err := c.reader.GetRecent(ctx, string(id))
			if err != nil {
				return false, err
			}
			if address.Is(model.Address) && arm.OneOf(value, address.DNSValues()...) {
				return c.lasts(ctx, address)
			}
		}
		return false, nil
	})
}

// lasts reports whether Azure is deleting neither a resource, nor its group, nor the cluster that runs that.
func (c *Changer) lasts(ctx context.Context, r *model.Resource) (bool, error) {
	group, err := c.reader.GetRecent(ctx, arm.GroupOf(r.Ref))
	if err != nil || r.Deleting || group.Deleting {
		return false, err
	}
	if group.Manager() == "" {
		return true, nil
	}
	cluster, err := c.reader.GetRecent(ctx, group.ManagedBy)
	return err == nil && !cluster.Deleting, err
}

// checkZones refuses to make a resource in an availability zone that its location no longer offers.
func (c *Changer) checkZones(ctx context.Context, r *inventory.Resource) (inventory.Comparison, error) {
	var zonal struct {
		Location   string
		Zones      []string
		Properties struct{ FrontendIPConfigurations []struct{ Zones []string } }
		// An edge zone has no availability zones.
		ExtendedLocation *struct{}
	}
	_ = json.Unmarshal(r.Raw, &zonal) // model.Definition reports a damaged one
	for _, frontend := range zonal.Properties.FrontendIPConfigurations {
		zonal.Zones = append(zonal.Zones, frontend.Zones...)
	}
	if len(zonal.Zones) == 0 || zonal.ExtendedLocation != nil {
		return inventory.Comparison{}, nil
	}
	offered, err := c.reader.OfferedZones(ctx, zonal.Location)
	for _, zone := range zonal.Zones {
		if err == nil && !slices.Contains(offered, zone) {
			return inventory.Conflicting(fmt.Sprintf("%s no longer offers zone %s to this subscription", zonal.Location, zone)), nil
		}
	}
	return inventory.Comparison{}, err
}
