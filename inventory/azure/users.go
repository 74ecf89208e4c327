package azure

import (
	"context"
	"maps"
	"slices"
	"time"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// userSearch finds the users of a kind that has no back-references to them. They can lie in any group.
type userSearch struct {
	// listedAs is the kind under which the search is skipped or fails.
	listedAs           *row
	condition, columns string
}

// userSearches is by the kind that is used.
var userSearches = map[string]*userSearch{
	kindNetwork:  {zoneLinkRow, "type =~ " + quote(zoneLinkRow.armType), "id, properties"},
	kindIdentity: {identityRow, "isnotnull(identity.userAssignedIdentities)", "id, identity"},
}

// usersByID has the users of each resource. They are only leads, which a GET must confirm.
type usersByID map[inventory.ID][]inventory.ID

type userRow struct {
	ID         string
	Identity   identities
	Properties struct{ VirtualNetwork struct{ ID string } }
}

func (c *cloud) searchUsers(ctx context.Context, search *userSearch) (usersByID, error) {
	users, _, err := c.userReads.Get(ctx, search.condition, time.Now().Add(-sharedRead), func(ctx context.Context) (usersByID, error) {
		found, err := arm.Search[userRow](ctx, c.client, search.condition, search.columns)
		users := usersByID{}
		for _, user := range found {
			for _, used := range append(slices.Collect(maps.Keys(user.Identity.UserAssignedIdentities)), user.Properties.VirtualNetwork.ID) {
				users[arm.ID(used)] = append(users[arm.ID(used)], arm.ID(user.ID))
			}
		}
		return users, err
	})
	return users, err
}

// loadUsers starts the search for the users of a kind, if it has one.
func (s *scan) loadUsers(kind string) {
	if search := userSearches[kind]; search != nil {
		s.Go(inventory.Listing{Kind: &search.listedAs.Kind, Key: "users"}, func(ctx context.Context) ([]*resource, error) {
			users, err := s.searchUsers(ctx, search)
			s.users.Store(kind, users)
			return nil, err
		})
	}
}

func (s *scan) followUsers(g *graph, r *resource) {
	s.loadUsers(r.Kind.Name)
	if users, searched := s.users.Load(r.Kind.Name); searched {
		s.readUnknown(g, users.(usersByID)[r.ID]...)
	}
}

func (f *refresh) loadUsers(r *inventory.Resource) {
	if search := userSearches[r.Kind.Name]; search != nil {
		f.Go(inventory.Listing{Kind: &search.listedAs.Kind, Key: "users of " + string(r.ID)}, func(ctx context.Context) ([]*resource, error) {
			users, err := f.searchUsers(ctx, search)
			for _, user := range users[r.ID] {
				if !f.wanted[user] && !f.knownGone(user) {
					f.confirm(string(user), false)
				}
			}
			return nil, err
		})
	}
}
