package read

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/arm/rest"
	"unmoor/inventory/azure/model"
)

// valuesPerSearch keeps a query well within the size that Resource Graph takes.
const valuesPerSearch = 250

// IsHome reports whether ref lies in the reader's own subscription.
func (c *Reader) IsHome(ref string) bool { return arm.Within(arm.ID(ref), arm.ID(c.Subscription())) }

// AccountOf returns the other subscription of the tenant in which ref lies. It is zero for the reader's own, and for one that is out of reach.
func (c *Reader) AccountOf(ref string) inventory.Account {
	subscription := arm.Prefix(ref, 2)
	if !c.HasNeighbours() || strings.EqualFold(subscription, c.Subscription()) {
		return inventory.Account{}
	}
	return c.client.Tenant[arm.ID(subscription)]
}

// Subscriptions counts those that the reader can read, its own included.
func (c *Reader) Subscriptions() int { return max(len(c.client.Tenant), 1) }

// HasNeighbours reports whether the credentials reach any other subscription of the tenant.
func (c *Reader) HasNeighbours() bool { return c.Subscriptions() > 1 }

// listingOf is the collection's Listing, with its account.
func (c *Reader) listingOf(col Collection) inventory.Listing {
	listing := col.Listing()
	listing.Account = c.AccountOf(col.scope)
	return listing
}

// Hit is a row of Resource Graph. It only nominates.
type Hit struct {
	ID         string
	Properties json.RawMessage
}

// Mentions reports whether one of the hit's properties has one of the values.
func (h Hit) Mentions(values []string) bool {
	properties := strings.ToLower(string(h.Properties))
	return slices.ContainsFunc(values, func(value string) bool {
		value = `"` + strings.ToLower(value)
		return strings.Contains(properties, value+`"`) || strings.Contains(properties, value+`."`)
	})
}

// SearchRolesElsewhere nominates the role assignments that some principals have outside the subscription.
func (c *Reader) SearchRolesElsewhere(ctx context.Context, principals []string) ([]Hit, error) {
	return c.searchElsewhere(ctx, rest.Authorization, "type =~ "+arm.Quote(model.AssignmentKind.Type)+" and tostring(properties.principalId) in~ (%s)", principals)
}

// SearchRecordsElsewhere nominates the public records outside the subscription that have one of the values, in whichever field.
func (c *Reader) SearchRecordsElsewhere(ctx context.Context, values []string) ([]Hit, error) {
	return c.searchElsewhere(ctx, rest.DNSRecords, "type startswith 'microsoft.network/dnszones/' and tostring(properties) has_any (%s)", values)
}

func (c *Reader) searchElsewhere(ctx context.Context, table rest.Table, condition string, values []string) (all []Hit, _ error) {
	for some := range slices.Chunk(values, valuesPerSearch) {
		where := "subscriptionId !~ " + arm.Quote(arm.NameOf(c.Subscription())) + " and " + fmt.Sprintf(condition, strings.Join(lists.Map(some, arm.Quote), ", "))
		hits, _, err := rest.SearchTenant[Hit](ctx, c.client, table, where, "id, properties")
		if err == nil && slices.ContainsFunc(hits, func(hit Hit) bool { return hit.ID == "" }) {
			err = errNoID
		}
		if err != nil {
			return nil, searchFailure(err)
		}
		all = append(all, hits...)
	}
	return all, nil
}

// pointersElsewhere lists the zones of other subscriptions in which a record has been given one of the targets since
// the scan. One search serves the guards of all of the scan's addresses, since Resource Graph allows so few.
func (v *View) pointersElsewhere(ctx context.Context, plan inventory.GuardPlan) (records []*model.Resource, _ error) {
	zones, err := v.fetch(ctx, fmt.Sprint("zones elsewhere for ", plan.DNSValues), recently(), func(ctx context.Context) (reading, error) {
		found := reading{at: time.Now()}
		hits, err := v.SearchRecordsElsewhere(ctx, plan.DNSValues)
		for _, zone := range lists.SortedSet(lists.Map(hits, func(hit Hit) inventory.ID { return arm.TopLevel(arm.ID(hit.ID)) })) {
			found.resources = append(found.resources, model.Lead(string(zone)))
		}
		return found, err
	})
	for _, zone := range zones {
		if !v.Reaches(zone.Ref) || slices.Contains(plan.DNSZones, zone.ID) {
			continue
		}
		listed, err := v.fetchList(ctx, Below(zone.Ref, model.PublicDNSRecordKind))
		if err != nil && !errors.Is(err, inventory.ErrDenied) {
			return nil, err
		}
		records = append(records, listed...)
	}
	return records, err
}
