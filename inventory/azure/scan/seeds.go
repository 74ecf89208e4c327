package scan

import (
	"context"
	"slices"
	"strings"

	"unmoor/internal/lists"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/azure/owner"
	"unmoor/inventory/azure/read"
)

// seedQueries starts the listings that show in which groups the queries' clusters lie.
func (s *scan) seedQueries() {
	s.LoadLocksAround(s.Subscription())
	// The default name finds a cluster in the user's group while /resources does not show it yet.
	namedBy := map[string][]string{}
	var principals []string
	for _, query := range s.queries {
		groups := []string{query.Name, query.Group}
		for _, m := range query.Memory {
			principals = append(principals, m.Resource.Principal)
			if kind := m.Resource.Kind.Name; kind == model.Group || kind == model.ScaleSet || kind == model.VM {
				groups = append(groups, m.Resource.Place)
			}
		}
		for _, group := range slices.Compact(groups) {
			namedBy[strings.ToLower(group)] = append(namedBy[strings.ToLower(group)], query.Name)
		}
		if !s.wide {
			s.searchByTags(query.Name)
			// A managed cluster may have lost its node group.
			s.search("name eq "+arm.Quote(query.Name), func(found []*model.Resource) {
				s.seedByTags(slices.DeleteFunc(found, func(r *model.Resource) bool { return !r.Kind.Service }))
			})
		}
		for _, n := range s.book.NeedsToFind(query.Name) {
			s.meet(n, nil)
		}
	}
	s.Load(read.In(s.Subscription(), model.GroupKind), func(groups []*model.Resource) {
		s.wantsMostGroups.Store(len(s.queries) > manyQueries && 2*len(s.queries) >= len(groups))
		for _, group := range groups {
			for _, name := range namedBy[strings.ToLower(group.Name)] {
				s.seed(name, group.Name, false)
			}
		}
		s.seedByTags(groups)
		if s.wide {
			s.searchByKinds(s.seedByTags)
		}
		// Most groups that will go are marked, so asking now saves a round of following.
		s.searchGroups(lists.Map(lists.Filter(groups, s.isMarked), idOf))
	})
	s.loadAssignments(principals)
}

// searchByTags asks /resources for one name. The answers have no tags and may be stale, so they only say which groups to read.
func (s *scan) searchByTags(name string) {
	for _, tag := range s.book.TagsToFind(name) {
		s.search("tagName eq "+arm.Quote(tag.Key)+" and tagValue eq "+arm.Quote(tag.Value), func(found []*model.Resource) {
			for _, r := range found {
				s.seed(name, r.Place, false)
			}
		})
	}
}

// searchByKinds asks /resources for each kind that can name a cluster. Those short listings run side by side, which the pages of one long one cannot.
func (s *scan) searchByKinds(then func([]*model.Resource)) {
	for _, kind := range s.book.KindsToFind() {
		s.search("resourceType eq "+arm.Quote(kind.Type), then)
	}
}

// search hands then what /resources finds for a filter, and keeps none of it.
func (s *scan) search(filter string, then func([]*model.Resource)) {
	col := read.In(s.Subscription(), model.OtherKind).Where(filter).WithDates()
	s.Go(col.Listing(), func(ctx context.Context) ([]*model.Resource, error) {
		found, err := s.ListOnce(ctx, col)
		then(slices.DeleteFunc(found, func(r *model.Resource) bool {
			return r.Place == "" || s.KnownGone(r.ID) || s.GoneSince(r.Parent, r.Created)
		}))
		return nil, err
	})
}

func (s *scan) seedByTags(found []*model.Resource) {
	for _, r := range found {
		for _, m := range s.book.MarksOf(r) {
			if !s.wanted[m.Name] {
				continue
			}
			if r.Manager() != "" {
				s.nodeGroups.Store(r.ID, true)
				s.Confirm(string(r.Manager()))
				s.seed(m.Name, arm.NameOf(arm.GroupOf(r.Manager())), false)
			} else if r.Kind.Service {
				s.Confirm(r.Ref)
			}
			s.seed(m.Name, r.Place, r.Is(model.Group) && !m.Borrowed(r))
			if r.Is(model.Group) {
				s.loadNeeds(m.Installer, r)
			}
		}
		if name := owner.ControllerTag(r); s.wanted[name] && name != owner.DefaultClusterName {
			s.seed(name, r.Place, false)
		}
	}
}

// seed reads a group for the clusters of a name.
func (s *scan) seed(name, group string, owned bool) {
	s.mu.Lock()
	place := strings.ToLower(group)
	known := slices.Contains(s.readFor[place], name)
	if !known {
		s.readFor[place] = append(s.readFor[place], name)
	}
	s.mu.Unlock()
	if !known || owned {
		s.loadGroup(group, owned)
		s.loadPublicDNS()
		s.loadUsers(model.Network)
	}
}
