package read

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/arm/rest"
	"unmoor/inventory/azure/model"
)

// Searches reports whether Resource Graph is asked what lies in a resource of a kind, or what uses it.
func Searches(kind string) bool { return slices.Contains(model.ResourceGraphKind.TiedBy, kind) }

// SearchesUsers reports whether a kind has users to which it has no back-references.
func SearchesUsers(kind string) bool { return userSearches[kind] != nil }

var errNoID = &inventory.Error{Message: "it returned a row without an ID"}

// searchFailure names Resource Graph in the error of a search that is part of another kind's read.
func searchFailure(err error) error {
	return inventory.FirstFailure([]inventory.Gap{{Listing: inventory.Listing{Kind: &model.ResourceGraphKind.Kind}, Err: err}})
}

// SearchContents returns leads to what lies in some groups. Those of the kinds that have lists of their own there come apart, as listed.
func (v *View) SearchContents(ctx context.Context, groups ...inventory.ID) (unlisted, listed []*model.Resource, err error) {
	quoted := lists.Map(groups, func(group inventory.ID) string { return arm.Quote(arm.NameOf(group)) })
	condition := "resourceGroup in~ (" + strings.Join(quoted, ", ") + ")"
	leads, err := v.fetch(ctx, condition, v.fresh.since, func(ctx context.Context) (reading, error) {
		hits, at, err := rest.Search[struct{ ID string }](ctx, v.client, rest.Resources, condition, "id")
		found := reading{at: at}
		for _, hit := range hits {
			if hit.ID == "" {
				return found, errNoID
			}
			if made := arm.TopLevel(hit.ID); made != "" {
				found.resources = append(found.resources, model.Lead(made))
			}
		}
		return found, err
	})
	for _, lead := range leads {
		if lead.AzureKind.ListedInGroups() {
			listed = append(listed, lead)
		} else {
			unlisted = append(unlisted, lead)
		}
	}
	return unlisted, listed, err
}

// userSearch finds the users of a kind that has no back-references to them. They can lie anywhere in the tenant.
// In its condition, {home} stands for the path of the subscription that has what they use.
type userSearch struct{ condition, columns string }

// userSearches is by the kind that is used. A peering has no row of its own, and shows in that of its network.
var userSearches = map[string]*userSearch{
	model.Network: {
		"(type =~ " + arm.Quote(model.ZoneLinkKind.Type) + " and tostring(properties.virtualNetwork.id) startswith {home}) or (type =~ " +
			arm.Quote(model.KindNamed(model.Network).Type) + " and not(id startswith {home}) and tostring(properties.virtualNetworkPeerings) contains {home})",
		"id, properties",
	},
	model.Identity: {"tostring(identity.userAssignedIdentities) contains {home}", "id, identity"},
}

// FoundUsers is the answer of a userSearch.
type FoundUsers struct {
	byUsed map[inventory.ID][]string
	at     time.Time
}

// LeadsTo returns a lead to each user of a resource.
func (u FoundUsers) LeadsTo(used inventory.ID) (leads []*model.Resource) {
	for _, user := range u.byUsed[used] {
		leads = append(leads, model.Lead(user, used))
	}
	return leads
}

type userHit struct {
	ID         string
	Identity   model.Identities
	Properties struct {
		VirtualNetwork         struct{ ID string }
		VirtualNetworkPeerings []struct {
			ID         string
			Properties struct{ RemoteVirtualNetwork struct{ ID string } }
		}
	}
}

// SearchUsers finds the users of all resources of a kind. Scans and guards share the answer for a moment, as it lags anyway.
func (v *View) SearchUsers(ctx context.Context, kind string) (FoundUsers, error) {
	search := userSearches[kind]
	users, _, err := v.userReads.Get(ctx, search.condition, recently(), func(ctx context.Context) (FoundUsers, error) {
		condition := strings.ReplaceAll(search.condition, "{home}", arm.Quote(v.Subscription()+"/"))
		found, at, err := rest.SearchTenant[userHit](ctx, v.client, rest.Resources, condition, search.columns)
		users := FoundUsers{map[inventory.ID][]string{}, at}
		for _, user := range found {
			if user.ID == "" {
				return users, errNoID
			}
			for _, peering := range user.Properties.VirtualNetworkPeerings {
				used := arm.ID(peering.Properties.RemoteVirtualNetwork.ID)
				users.byUsed[used] = append(users.byUsed[used], peering.ID)
			}
			for _, used := range append(slices.Collect(maps.Keys(user.Identity.UserAssignedIdentities)), user.Properties.VirtualNetwork.ID) {
				users.byUsed[arm.ID(used)] = append(users.byUsed[arm.ID(used)], user.ID)
			}
		}
		return users, err
	})
	if err == nil {
		v.noteRead(users.at)
	}
	return users, err
}
