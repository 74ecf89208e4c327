package scan

import (
	"context"
	"path"
	"slices"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/azure/read"
)

// fewParents is how many listings of federated credentials Azure allows in about two seconds.
const fewParents = 10

// slowSearch is the search for a kind that only a listing below each of many parents shows.
type slowSearch struct {
	kind     *model.Kind
	listings []read.Collection
}

// searchBelowEvery lists a kind below every parent in the subscription. Among many that takes a minute or more, so
// it runs beside the scan's rounds, and only if a plan is to be made.
func (s *scan) searchBelowEvery(kind *model.Kind) {
	parentKind := model.KindOfType(path.Dir(kind.Type))
	s.GoAtOnce(inventory.Listing{Kind: &parentKind.Kind, Key: "with a " + kind.Name}, func(ctx context.Context) ([]*model.Resource, error) {
		parents, err := s.listEverywhere(ctx, parentKind)
		listings := lists.Map(parents, func(parent *model.Resource) read.Collection { return read.Below(parent.Ref, kind) })
		if len(listings) <= fewParents {
			s.loadEach(listings)
			return parents, err
		}
		s.slow.Store(&slowSearch{kind, listings})
		if s.isFor(inventory.ToPlan) {
			go s.Prefetch(ctx, listings) // it ends with the scan's context
			return parents, err
		}
		// What lies in a node group goes with its cluster, so it is shown in any case.
		for i, parent := range parents {
			if _, wanted := s.nodeGroups.Load(arm.GroupOf(parent.ID)); wanted {
				s.Load(listings[i], nil)
			}
		}
		return parents, err
	})
}

func (s *scan) loadEach(listings []read.Collection) {
	for _, col := range listings {
		s.Load(col, nil)
	}
}

// joinSlowSearch takes in what the slow search finds, and reports whether that is news.
func (s *scan) joinSlowSearch() bool {
	before := s.Started()
	if search := s.slow.Load(); search != nil && s.isFor(inventory.ToPlan) {
		s.loadEach(search.listings)
	}
	return s.Started() > before
}

// unsearched returns the kind whose slow search the scan has left out, or nil.
func (s *scan) unsearched() *inventory.Kind {
	if search := s.slow.Load(); search != nil && !s.isFor(inventory.ToPlan) {
		return &search.kind.Kind
	}
	return nil
}

// isFor reports whether any of the queries has that purpose.
func (s *scan) isFor(purpose inventory.Purpose) bool {
	return slices.ContainsFunc(s.queries, func(q inventory.Query) bool { return q.Purpose == purpose })
}
