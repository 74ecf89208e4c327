package azure

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// missingZone says which of r's availability zones its location no longer offers, or returns "".
func (c *cloud) missingZone(ctx context.Context, r *inventory.Resource) (string, error) {
	var zonal struct {
		Location   string
		Zones      []string
		Properties struct{ FrontendIPConfigurations []struct{ Zones []string } }
		// An edge zone has no availability zones.
		ExtendedLocation *struct{}
	}
	_ = json.Unmarshal(r.Raw, &zonal) // definition reports a damaged one
	for _, frontend := range zonal.Properties.FrontendIPConfigurations {
		zonal.Zones = append(zonal.Zones, frontend.Zones...)
	}
	if len(zonal.Zones) == 0 || zonal.ExtendedLocation != nil {
		return "", nil
	}
	offered, _, err := c.zones.Get(ctx, zonal.Location, time.Time{}, func(ctx context.Context) ([]string, error) {
		return c.offeredZones(ctx, zonal.Location)
	})
	for _, zone := range zonal.Zones {
		if err == nil && !slices.Contains(offered, zone) {
			return fmt.Sprintf("%s no longer offers zone %s to this subscription", zonal.Location, zone), nil
		}
	}
	return "", err
}

// offeredZones returns the zones in which the subscription can have at least one size of VM.
func (c *cloud) offeredZones(ctx context.Context, location string) ([]string, error) {
	query := url.Values{"$filter": {"location eq " + quote(location)}}
	skus, _, err := arm.List[armcompute.ResourceSKU](ctx, c.client.Client, c.client.URL(c.root+"/providers/Microsoft.Compute/skus", skusAPI, query))
	var offered []string
	for _, sku := range skus {
		for _, info := range sku.LocationInfo {
			if val(sku.ResourceType) != "virtualMachines" || !strings.EqualFold(val(val(info).Location), location) {
				continue
			}
			for _, zone := range values(info.Zones) {
				if !restricted(sku, zone) && !slices.Contains(offered, zone) {
					offered = append(offered, zone)
				}
			}
		}
	}
	return offered, err
}

func restricted(sku armcompute.ResourceSKU, zone string) bool {
	return slices.ContainsFunc(sku.Restrictions, func(r *armcompute.ResourceSKURestrictions) bool {
		return val(val(r).Type) == armcompute.ResourceSKURestrictionsTypeLocation || slices.Contains(values(val(val(r).RestrictionInfo).Zones), zone)
	})
}
