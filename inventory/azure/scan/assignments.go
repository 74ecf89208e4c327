package scan

import (
	"context"
	"slices"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/azure/read"
)

// fewPrincipals is how many identities are asked for one by one, before one listing of all role assignments is cheaper.
const fewPrincipals = 8

func (s *scan) loadAssignments(principals []string) {
	principals = slices.DeleteFunc(lists.SortedSet(principals), func(p string) bool { return p == "" })
	if len(principals) > fewPrincipals {
		s.allAssignments.Store(true)
	}
	if s.allAssignments.Load() && len(principals) > 0 {
		principals = []string{""}
	}
	for _, principal := range principals {
		col := read.In(s.Subscription(), model.AssignmentKind)
		if principal != "" {
			col = col.Where("principalId eq " + arm.Quote(principal))
		}
		s.Go(col.Listing(), func(ctx context.Context) ([]*model.Resource, error) {
			found, err := s.listAssignments(ctx, col, s.Subscription())
			if s.ReachesOnlyGroups(ctx, err) {
				s.assignmentsByGroup.Store(true)
				return nil, nil
			}
			return found, err
		})
	}
}

// loadAssignmentsIn serves credentials that reach only some groups, and so can neither see nor delete assignments elsewhere.
func (s *scan) loadAssignmentsIn(group inventory.ID) {
	if s.assignmentsByGroup.Load() {
		col := read.In(string(group), model.AssignmentKind)
		s.Go(col.Listing(), func(ctx context.Context) ([]*model.Resource, error) {
			return s.listAssignments(ctx, col, string(group))
		})
	}
}

func (s *scan) listAssignments(ctx context.Context, col read.Collection, scope string) ([]*model.Resource, error) {
	found, err := s.List(ctx, col)
	// The listing includes what is inherited from above.
	for _, r := range found {
		if !s.IsHome(r.Ref) {
			s.tenant.note(read.Hit{ID: r.Ref, Properties: r.Raw})
		}
	}
	return slices.DeleteFunc(found, func(r *model.Resource) bool { return !arm.Within(r.ID, arm.ID(scope)) }), err
}
