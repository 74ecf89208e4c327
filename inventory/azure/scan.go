package azure

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"unmoor/inventory"
)

// scan is one search for the clusters of a name. It starts from the marks and spreads
// along references, so its requests grow with the cluster and not with the account.
type scan struct {
	*cloud
	*inventory.Loader[*resource]
	query inventory.Query
	skip  inventory.Skipped
	// allAssignments says that every role assignment is being listed.
	allAssignments atomic.Bool
}

func (c *cloud) Scan(ctx context.Context, search inventory.Search) []inventory.Scanned {
	scanned := make([]inventory.Scanned, len(search.Queries))
	for i, query := range search.Queries {
		scanned[i].Snapshots, scanned[i].Err = c.scanOne(ctx, search, query)
	}
	return scanned
}

func (c *cloud) Names(ctx context.Context, skip inventory.Skipped) (names []inventory.Cluster, err error) {
	rows, err := c.Clusters(ctx, skip, nil)
	for _, row := range rows {
		names = append(names, row.Cluster)
	}
	return names, err
}

func (c *cloud) scanOne(ctx context.Context, search inventory.Search, query inventory.Query) ([]*inventory.Snapshot, error) {
	if query.Namespace != "" {
		return nil, nil
	}
	s := &scan{cloud: c, Loader: inventory.NewLoader[*resource](ctx, search.Skip), skip: search.Skip, query: query}
	c.recallDeletedGroups(query.Memory)
	s.loadSeeds()

	assemble := func(read []*resource, gaps []inventory.Gap) []*inventory.Snapshot {
		return c.snapshots(c.candidates(query, read), gaps)
	}
	for {
		read, gaps := s.Wait(search.Progress, assemble)
		// Without the groups' tags, neither a copied tag nor a keep tag would be noticed.
		if i := slices.IndexFunc(gaps, func(g inventory.Gap) bool { return g.Kind == &groupRow.Kind && g.Place == "" }); i >= 0 {
			if gaps[i].Err == nil {
				return nil, inventory.Usage("resource groups cannot be skipped", "")
			}
			return nil, gaps[i].Err
		}
		candidates := c.candidates(query, read)
		if ctx.Err() != nil || !s.follow(candidates) {
			return s.conclude(candidates, read, gaps)
		}
	}
}

func (s *scan) conclude(candidates []candidate, read []*resource, gaps []inventory.Gap) ([]*inventory.Snapshot, error) {
	if len(candidates) == 1 && candidates[0].tangled && s.query.Group == "" {
		group := candidates[0].cluster.Group
		return nil, inventory.Usage(
			fmt.Sprintf("several clusters named %s share the group %s, and their tags cannot tell them apart", s.query.Name, group),
			"with --group "+group+" their resources show as likely, to be picked by hand")
	}
	if snapshots := s.snapshots(candidates, gaps); len(snapshots) > 0 {
		return snapshots, nil
	}
	for _, it := range read {
		if managed, ok := managedCluster(it); ok && managed.Name == s.query.Name {
			return nil, managed.Refusal()
		}
	}
	return nil, inventory.FirstFailure(slices.DeleteFunc(gaps, func(g inventory.Gap) bool { return g.Kind == &lockRow.Kind }))
}
