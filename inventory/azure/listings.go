package azure

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"unmoor/inventory"
)

// fewPrincipals is how many identities are asked for one by one, before one listing of all role assignments is cheaper.
const fewPrincipals = 8

// load starts a listing, and calls then with what it finds.
func (s *scan) load(listing inventory.Listing, r *row, collection string, query url.Values, then func([]*resource)) {
	listing.Kind = &r.Kind
	s.Go(listing, func(ctx context.Context) ([]*resource, error) {
		found, err := s.list(ctx, r, collection, query)
		if then != nil {
			then(found.resources)
		}
		return found.resources, err
	})
}

func (s *scan) marked(it *resource) bool {
	return slices.ContainsFunc(installers, func(in *installer) bool { return in.marks(s.query.Name, it) })
}

func (s *scan) loadSeeds() {
	name := s.query.Name
	s.loadLocks()
	s.load(inventory.Listing{}, groupRow, s.groups(), nil, func(groups []*resource) {
		for _, group := range groups {
			owned := slices.ContainsFunc(installers, func(in *installer) bool { return in.ownsGroup(name, group) })
			// The default name finds a cluster in the user's group while /resources does not show it yet.
			if s.marked(group) || oneOf(group.Name, s.query.Group, name) {
				s.loadGroup(group.Name, owned)
			}
		}
	})

	var tags []inventory.Tag
	for _, in := range installers {
		tags = append(tags, in.mark(name))
	}
	for _, key := range controllerClusterTags {
		if name != defaultClusterName {
			tags = append(tags, inventory.Tag{Key: key, Value: name})
		}
	}
	for _, tag := range tags {
		// The answer has no tags and may be stale, so it only says which groups to read.
		s.Go(inventory.Listing{Kind: &otherRow.Kind, Key: tag.Key}, func(ctx context.Context) ([]*resource, error) {
			filter := "tagName eq " + quote(tag.Key) + " and tagValue eq " + quote(tag.Value)
			found, err := s.list(ctx, otherRow, resourcesIn(s.root), url.Values{"$filter": {filter}})
			for _, it := range found.resources {
				if it.Place != "" && !s.knownGone(it.ID) {
					s.loadGroup(it.Place, false)
				}
			}
			return nil, err
		})
	}

	var principals []string
	for _, m := range s.query.Memory {
		principals = append(principals, m.Resource.Principal)
		if m.Resource.Kind.Name == kindGroup || m.Resource.Kind.Name == kindScaleSet || m.Resource.Kind.Name == kindVM {
			s.loadGroup(m.Resource.Place, false)
		}
	}
	s.loadAssignments(principals)
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// loadGroup lists a group's resources, and for one that could be deleted the common stores of data too.
func (s *scan) loadGroup(name string, owned bool) {
	place, ref := inventory.Listing{Place: strings.ToLower(name)}, s.groupRef(name)
	for _, r := range rows {
		if r.place == inGroup || r.place == inOwnedGroup && owned {
			s.load(place, r, collectionIn(ref, r), nil, s.loadChildren)
		}
	}
	s.load(place, otherRow, resourcesIn(ref), url.Values{"$expand": {"createdTime"}}, nil)
}

// loadChildren starts at once on what marked resources are sure to need, which saves a round of following.
func (s *scan) loadChildren(found []*resource) {
	var principals []string
	for _, it := range found {
		if !s.marked(it) {
			continue
		}
		principals = append(principals, it.Principal)
		for _, identity := range it.inline {
			principals = append(principals, identity.principal)
		}
		s.loadBelow(it)
		if capz.marks(s.query.Name, it) {
			s.loadLinkedZones()
		}
	}
	s.loadAssignments(principals)
}

// loadBelow lists a scale set's instances, or a zone's links and records.
func (s *scan) loadBelow(parent *resource) {
	for _, r := range childRows(parent) {
		var query url.Values
		if r == instanceRow {
			query = url.Values{"$expand": {"instanceView"}}
		}
		s.load(listingBelow(parent), r, collectionBelow(parent.Ref, r), query, nil)
	}
}

func listingBelow(parent *resource) inventory.Listing {
	return inventory.Listing{Place: strings.ToLower(parent.Place), Key: string(parent.ID)}
}

func childRows(parent *resource) []*row {
	switch {
	case parent.is(kindScaleSet) && !parent.flexible:
		return []*row{instanceRow}
	case parent.is(kindZone):
		return []*row{zoneLinkRow, recordRow}
	}
	return nil
}

// loadLinkedZones looks for CAPZ's links in zones that users brought. No reference leads there, and
// /resources may not list links. The privatelink zones, which large accounts have by the hundred, are never CAPZ's.
func (s *scan) loadLinkedZones() {
	s.load(inventory.Listing{}, zoneRow, collectionIn(s.root, zoneRow), nil, func(zones []*resource) {
		for _, zone := range zones {
			if !zone.idle && !strings.HasPrefix(strings.ToLower(zone.Name), "privatelink.") {
				s.load(listingBelow(zone), zoneLinkRow, collectionBelow(zone.Ref, zoneLinkRow), nil, func(links []*resource) {
					if slices.ContainsFunc(links, s.marked) {
						s.loadBelow(zone)
					}
				})
			}
		}
	})
}

func (s *scan) loadAssignments(principals []string) {
	slices.Sort(principals)
	principals = slices.DeleteFunc(slices.Compact(principals), func(p string) bool { return p == "" })
	if len(principals) > fewPrincipals {
		s.allAssignments.Store(true)
	}
	if s.allAssignments.Load() && len(principals) > 0 {
		principals = []string{""}
	}
	for _, principal := range principals {
		query := url.Values{}
		if principal != "" {
			query.Set("$filter", "principalId eq "+quote(principal))
		}
		s.Go(inventory.Listing{Kind: &assignmentRow.Kind, Key: principal}, func(ctx context.Context) ([]*resource, error) {
			found, err := s.list(ctx, assignmentRow, collectionIn(s.root, assignmentRow), query)
			// The listing includes what is inherited from above the subscription.
			return slices.DeleteFunc(found.resources, func(it *resource) bool { return !s.owns(it.Ref) }), err
		})
	}
}
