package scan

import (
	"context"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/azure/read"
)

// loadGroup lists a group's resources, and for one that could be deleted the common stores of data too.
func (s *scan) loadGroup(name string, owned bool) {
	group := s.groupRef(name)
	for _, kind := range model.Kinds {
		switch {
		case !kind.ListedInGroups(), kind.Listed == model.InOwnedGroup && !owned:
		case !s.listsByGroup(kind):
			s.Load(read.In(s.Subscription(), kind), s.loadChildren)
		default:
			s.Load(read.In(group, kind), s.loadChildren)
		}
	}
	s.indexed.Store(arm.ID(group), true)
	if s.wantsMostGroups.Load() {
		group = s.Subscription() // the same index, in far fewer pages
	}
	s.Load(read.In(group, model.OtherKind).WithDates(), nil)
}

// loadEverywhere starts listEverywhere, and calls then, unless that is nil, with what it finds.
func (s *scan) loadEverywhere(kind *model.Kind, then func([]*model.Resource)) {
	s.Go(inventory.Listing{Kind: &kind.Kind, Key: "everywhere"}, func(ctx context.Context) ([]*model.Resource, error) {
		found, err := s.listEverywhere(ctx, kind)
		if then != nil {
			then(found)
		}
		return found, err
	})
}

// listEverywhere lists a kind that no reference leads to. Credentials that reach only some groups cannot, and do without.
func (s *scan) listEverywhere(ctx context.Context, kind *model.Kind) ([]*model.Resource, error) {
	found, err := s.List(ctx, read.In(s.Subscription(), kind))
	if s.ReachesOnlyGroups(ctx, err) {
		s.confined.Store(true)
		return nil, nil
	}
	return found, err
}

// loadBelow lists what only its parent shows, such as a scale set's instances or a zone's records.
func (s *scan) loadBelow(parent *model.Resource) {
	if parent.Is(model.PublicZone) && s.verifies && !s.recordedZones[parent.ID] {
		s.LoadRecordsIfResized(parent)
		return
	}
	for _, kind := range parent.ChildKinds() {
		s.Load(read.Below(parent.Ref, kind), nil)
	}
}

// loadChildren starts at once on what marked resources are sure to need, which saves a round of following.
func (s *scan) loadChildren(found []*model.Resource) {
	var principals []string
	for _, r := range found {
		if _, wanted := s.nodeGroups.Load(arm.GroupOf(r.ID)); wanted {
			principals = append(principals, r.Principal)
			s.loadBelow(r)
		}
		for _, m := range s.book.MarksOf(r) {
			if !s.wanted[m.Name] {
				continue
			}
			principals = append(principals, r.Principals()...)
			s.loadBelow(r)
			if len(r.Balancer().Frontends) > 0 {
				s.loadPrivateLinks()
			}
			s.loadNeeds(m.Installer, r)
		}
	}
	s.loadAssignments(principals)
}

func idOf(r *model.Resource) inventory.ID { return r.ID }

func idsOf(resources []*model.Resource) map[inventory.ID]bool {
	ids := make(map[inventory.ID]bool, len(resources))
	for _, r := range resources {
		ids[r.ID] = true
	}
	return ids
}
