// Package scan finds a subscription's clusters. It has one loop: read, judge, and follow the verdicts to what else
// is worth reading. A cluster's scan, the overview and the orphans are goals for that loop, with different seeds.
package scan

import (
	"context"
	"slices"
	"sync"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/azure/owner"
	"unmoor/inventory/azure/read"
)

// Scanner answers the questions about a subscription's clusters. It keeps nothing from one scan to the next.
type Scanner struct {
	reader  *read.Reader
	book    *owner.Rulebook
	account inventory.Account
	portal  string
}

// New returns the scanner of an account. portal is the address of its web console.
func New(reader *read.Reader, book *owner.Rulebook, account inventory.Account, portal string) *Scanner {
	return &Scanner{reader, book, account, portal}
}

// Names implements inventory.Cloud. It judges nothing, which makes it cheap.
func (c *Scanner) Names(ctx context.Context, skip inventory.Skipped) ([]inventory.Cluster, error) {
	var mu sync.Mutex
	var shown []*model.Resource
	s := c.newScan(ctx, inventory.Search{Skip: skip})
	s.Load(read.In(s.Subscription(), model.GroupKind), nil)
	s.searchByKinds(func(found []*model.Resource) {
		mu.Lock()
		defer mu.Unlock()
		shown = append(shown, found...)
	})
	groups, gaps := s.Wait(nil, nil)

	exists := idsOf(groups)
	shown = slices.DeleteFunc(append(shown, groups...), func(r *model.Resource) bool { return !exists[arm.GroupOf(r.ID)] })
	return c.book.ClusterNames(c.account, shown), inventory.FirstFailure(gaps)
}

// Clusters implements inventory.Cloud.
func (c *Scanner) Clusters(ctx context.Context, skip inventory.Skipped, early func([]inventory.Summary)) (summaries []inventory.Summary, _ error) {
	s := c.newScan(ctx, inventory.Search{Skip: skip})
	gaps := s.seedAccount(func(groups []*model.Resource) {
		if marked := c.book.MarkedClusters(c.account, groups); early != nil && len(marked) > 0 {
			early(marked)
		}
	})
	result := s.run(ctx, nil, goal{wholeAccount: true, judge: func(x *owner.Index) [][]owner.Ledger {
		clusters := x.JudgeEveryCluster()
		return [][]owner.Ledger{append(clusters, x.JudgeOrphans(clusters, nil))}
	}})
	for _, snapshot := range s.snapshots(result.ledgers[0], nil, nil) {
		snapshot.Partial, snapshot.Skimmed, snapshot.MayLive = true, true, snapshot.MayLive || mayBeHiddenBy(snapshot, gaps)
		summaries = append(summaries, snapshot.Summary())
	}
	return summaries, inventory.FirstFailure(gaps)
}

// Scan implements inventory.Cloud.
func (c *Scanner) Scan(ctx context.Context, search inventory.Search) []inventory.Scanned {
	scanned := make([]inventory.Scanned, len(search.Queries))
	var queries []inventory.Query
	var places []int
	for i, query := range search.Queries {
		switch {
		case query.ForOrphans():
			scanned[i] = c.scanOrphans(ctx, search, query)
		case query.Namespace == "":
			queries, places = append(queries, query), append(places, i)
		}
	}
	if len(queries) > 0 {
		for i, result := range c.scanClusters(ctx, search, queries) {
			scanned[places[i]] = result
		}
	}
	return scanned
}

// scanClusters starts from the marks, so its requests grow with the clusters that are wanted and not with the account.
func (c *Scanner) scanClusters(ctx context.Context, search inventory.Search, queries []inventory.Query) []inventory.Scanned {
	ctx, endSlowSearch := context.WithCancel(ctx)
	defer endSlowSearch()
	s := c.newScan(ctx, inventory.Search{Queries: queries, Skip: search.Skip, Since: search.Since})
	s.seedQueries()
	result := s.run(ctx, search.Progress, goal{follows: true, judge: func(x *owner.Index) [][]owner.Ledger { return lists.Map(queries, x.JudgeQuery) }})
	if err := groupsFailure(result.gaps); err != nil {
		return slices.Repeat([]inventory.Scanned{{Err: err}}, len(queries))
	}
	orphans := result.index.OrphansAround(slices.Concat(result.ledgers...), c.portal)
	scanned := make([]inventory.Scanned, len(queries))
	for i, query := range queries {
		scanned[i] = s.conclude(result.index, query, result.ledgers[i], s.gapsFor(query.Name, result.ledgers[i], result.gaps), orphans)
	}
	return scanned
}

// scanOrphans starts from the whole account, and then reads around the orphans what any plan needs.
func (c *Scanner) scanOrphans(ctx context.Context, search inventory.Search, query inventory.Query) inventory.Scanned {
	s := c.newScan(ctx, inventory.Search{Skip: search.Skip})
	s.LoadLocksAround(s.Subscription())
	s.seedMade(query.Made)
	s.seedAccount(func([]*model.Resource) {})
	result := s.run(ctx, search.Progress, goal{wholeAccount: true, follows: true, judge: func(x *owner.Index) [][]owner.Ledger {
		return [][]owner.Ledger{{x.JudgeOrphans(x.JudgeEveryCluster(), query.Memory)}}
	}})
	if err := groupsFailure(result.gaps); err != nil {
		return inventory.Scanned{Err: err}
	}
	if snapshots := s.snapshots(result.ledgers[0], result.gaps, nil); len(snapshots) > 0 {
		return inventory.Scanned{Snapshots: snapshots}
	}
	return inventory.Scanned{Err: inventory.FirstFailure(result.gaps)}
}
