package scan

import (
	"context"
	"slices"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/azure/read"
)

// groupsPerSearch keeps a query short. Resource Graph allows only three a second, however much each asks.
const groupsPerSearch = 100

// searchGroups asks what lies in some groups, many in one query.
func (s *scan) searchGroups(groups []inventory.ID) {
	groups = lists.Filter(lists.SortedSet(groups), func(group inventory.ID) bool {
		_, asked := s.searched.LoadOrStore(group, true)
		return !asked
	})
	for some := range slices.Chunk(groups, groupsPerSearch) {
		s.Go(inventory.Listing{Kind: &model.ResourceGraphKind.Kind, Key: "in " + string(some[0])}, func(ctx context.Context) ([]*model.Resource, error) {
			unlisted, listed, err := s.SearchContents(ctx, some...)
			if s.nominates() {
				s.nominate(listed)
			}
			return unlisted, err
		})
	}
}

// loadUsers starts the search for the users of a kind, if it has one.
func (s *scan) loadUsers(kind string) {
	if read.SearchesUsers(kind) {
		s.Go(inventory.Listing{Kind: &model.ResourceGraphKind.Kind, Key: "users of " + kind}, func(ctx context.Context) ([]*model.Resource, error) {
			users, err := s.SearchUsers(ctx, kind)
			s.users.Store(kind, users)
			return nil, err
		})
	}
}

// followUsers reads the users of r that only the search has shown.
func (s *scan) followUsers(g *model.Graph, r *model.Resource) {
	s.loadUsers(r.Kind.Name)
	users, searched := s.users.Load(r.Kind.Name)
	if !searched {
		return
	}
	for _, user := range users.(read.FoundUsers).LeadsTo(r.ID) {
		if known := g.ByID[user.ID]; !g.IsAbsent(user.ID) && (known == nil || known.Unconfirmed()) {
			s.readUnknown(g, user.ID)
			if user.Is(model.Peering) {
				continue // only its network's own answer counts, since that shows no absence
			}
			user.Account = s.AccountOf(user.Ref)
			s.Go(inventory.Listing{Kind: &model.ResourceGraphKind.Kind, Key: string(user.ID + " uses " + r.ID)}, func(context.Context) ([]*model.Resource, error) { return []*model.Resource{user}, nil })
		}
	}
}
