package azure

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"

	"unmoor/inventory"
)

func (c *cloud) Probe(ctx context.Context, change inventory.Change) (inventory.Finding, error) {
	live, finding, err := c.compare(ctx, change)
	if err == nil && live == nil && finding.Conflict == "" {
		finding.Conflict, err = c.missingZone(ctx, change.Resources[0])
	}
	return finding, err
}

// compare holds a Create or Attach against the live resource, which is nil if there is none.
func (c *cloud) compare(ctx context.Context, change inventory.Change) (live *item, finding inventory.Finding, err error) {
	recorded := change.Resources[0]
	source := recorded.Ref
	if rowOf(source).place == inParent {
		source = parentOf(source) // which has its incarnation
	}
	found, err := c.read(ctx, source)
	if err != nil {
		return nil, finding, err
	}
	if i := slices.IndexFunc(found.items, func(it *item) bool { return it.ID == recorded.ID && it.presence == present }); i >= 0 {
		live = found.items[i]
	}
	switch {
	case live != nil && live.state == "Deleting":
		finding.Conflict = "Azure is still deleting it; restore again when that is done"
	case change.Action == inventory.Attach:
		finding = compareAssociations(recorded, live, change.Associations)
	case live != nil:
		finding, err = compareDefinitions(recorded, live)
	}
	return live, finding, err
}

const nameTaken = "a different resource has taken its name"

func compareAssociations(recorded *inventory.Resource, live *item, wanted []inventory.Association) inventory.Finding {
	switch {
	case live == nil:
		return inventory.Finding{Conflict: "it is gone"}
	case live.Incarnation != recorded.Incarnation:
		return inventory.Finding{Conflict: nameTaken}
	}
	inPlace := true
	for _, a := range wanted {
		i := slices.IndexFunc(live.Associations, func(has inventory.Association) bool { return has.Slot == a.Slot })
		if i >= 0 && live.Associations[i].Target != a.Target {
			return inventory.Finding{Conflict: "it has since been given " + nameOf(live.Associations[i].Target) + " instead"}
		}
		inPlace = inPlace && i >= 0
	}
	return inventory.Finding{InPlace: inPlace}
}

func compareDefinitions(recorded *inventory.Resource, live *item) (inventory.Finding, error) {
	if live.Incarnation != "" && live.Incarnation == recorded.Incarnation && live.row.place != inParent {
		return inventory.Finding{InPlace: true}, nil // it was never deleted
	}
	want, err := definition(recorded)
	if err != nil {
		return inventory.Finding{}, err
	}
	if have, err := definition(&live.Resource); err != nil || !reflect.DeepEqual(canonical(want), canonical(have)) {
		return inventory.Finding{Conflict: nameTaken}, err
	}
	return inventory.Finding{InPlace: live.state != "Failed"}, nil
}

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
	skus, _, err := listAs[armcompute.ResourceSKU](ctx, c.client, c.url(c.root+"/providers/Microsoft.Compute/skus", skusAPI, query))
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
