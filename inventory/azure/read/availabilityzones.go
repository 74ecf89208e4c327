package read

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"

	"unmoor/internal/lists"
	"unmoor/internal/optional"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/arm/rest"
)

const skusAPI = "2021-07-01"

// OfferedZones returns the zones in which the subscription can have at least one size of VM.
func (c *Reader) OfferedZones(ctx context.Context, location string) ([]string, error) {
	offered, _, err := c.zones.Get(ctx, location, time.Time{}, func(ctx context.Context) ([]string, error) { return c.listZones(ctx, location) })
	return offered, err
}

func (c *Reader) listZones(ctx context.Context, location string) ([]string, error) {
	query := url.Values{"$filter": {"location eq " + arm.Quote(location)}}
	skus, _, err := rest.List[armcompute.ResourceSKU](ctx, c.client.Client, c.client.URL(c.Subscription()+"/providers/Microsoft.Compute/skus", skusAPI, query))
	var offered []string
	for _, sku := range skus {
		for _, info := range sku.LocationInfo {
			if optional.Value(sku.ResourceType) != "virtualMachines" || !strings.EqualFold(optional.Value(optional.Value(info).Location), location) {
				continue
			}
			for _, zone := range lists.Map(info.Zones, optional.Value) {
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
		return optional.Value(optional.Value(r).Type) == armcompute.ResourceSKURestrictionsTypeLocation || slices.Contains(lists.Map(optional.Value(optional.Value(r).RestrictionInfo).Zones, optional.Value), zone)
	})
}
