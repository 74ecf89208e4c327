package scan

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/azure/owner"
	"unmoor/inventory/azure/read"
)

// fewQueries is how many names are searched for one by one, before listings of the whole subscription are cheaper.
const fewQueries = 5

// manyQueries is how many names make even a listing for each too dear, where its provider allows few.
const manyQueries = 25

// scan is one reading of a subscription.
type scan struct {
	*read.View
	book    *owner.Rulebook
	account inventory.Account
	portal  string
	skip    inventory.Skipped
	queries []inventory.Query
	wanted  map[string]bool // the queries' names
	// wide says that most kinds are listed once for the whole subscription.
	wide bool
	// verifies says that the scan closes a run, and recordedZones are the public zones in which runs have had records.
	verifies      bool
	recordedZones map[inventory.ID]bool
	slow          atomic.Pointer[slowSearch]
	tenant        tenantSearch
	// allAssignments says that every role assignment is being listed, and assignmentsByGroup that only those in groups can be.
	allAssignments, assignmentsByGroup atomic.Bool
	// confined says that a listing of the subscription was left out, because the credentials reach only some groups.
	confined atomic.Bool
	// wantsMostGroups says that the names are many, and as many as half of the groups.
	wantsMostGroups atomic.Bool

	nodeGroups sync.Map // the IDs of those that are wanted
	indexed    sync.Map // the IDs of the groups that /resources has been asked about
	searched   sync.Map // the IDs of the groups that Resource Graph has been asked about
	users      sync.Map // by kind: the users that Resource Graph has found
	// publicZones are those whose records have been read. It is set when the loop ends.
	publicZones []inventory.ID

	mu        sync.Mutex
	readFor   map[string][]string // by a group's name in lower case: the names that led there
	nominated []*model.Resource   // the leads that followNewcomers has yet to check
}

func (c *Scanner) newScan(ctx context.Context, search inventory.Search) *scan {
	skip, queries := search.Skip, search.Queries
	s := &scan{
		View: c.reader.View(ctx, read.OwnReads(cmp.Or(search.Since, time.Now())), skip), book: c.book, account: c.account, portal: c.portal, skip: skip,
		queries: queries, wanted: map[string]bool{}, wide: len(queries) > fewQueries, readFor: map[string][]string{}, recordedZones: map[inventory.ID]bool{},
	}
	for _, query := range queries {
		s.wanted[query.Name] = true
		s.RecallDeletedGroups(query.Memory)
		for _, m := range query.Memory {
			if m.Resource.Kind.Name == model.PublicDNSRecord {
				s.recordedZones[arm.TopLevel(m.Resource.ID)] = true
			}
		}
	}
	s.verifies = s.isFor(inventory.ToVerify) && !s.isFor(inventory.ToPlan)
	s.allAssignments.Store(s.wide)
	return s
}

// goal is what the loop does with the reads that its seeds have started.
type goal struct {
	// wholeAccount says that the seeds were those of seedAccount.
	wholeAccount bool
	// judge returns the ledgers for each answer that the caller has to give.
	judge func(*owner.Index) [][]owner.Ledger
	// follows says that the verdicts lead to more reads, as they must before a plan is made.
	follows bool
}

// judged is the outcome of one round of the loop.
type judged struct {
	index   *owner.Index
	ledgers [][]owner.Ledger
	gaps    []inventory.Gap
}

// run reads and judges in turn, until the verdicts call for nothing more.
func (s *scan) run(ctx context.Context, progress func(inventory.Progress), g goal) judged {
	judgeAll := func(found []*model.Resource, gaps []inventory.Gap) judged {
		indexed := func(group inventory.ID) bool {
			return (s.isIndexed(group) || g.wholeAccount) && !s.skip.Has(&model.OtherKind.Kind)
		}
		if g.wholeAccount {
			found = s.believable(found)
		}
		x := s.book.NewIndex(s.account, found, indexed)
		return judged{x, g.judge(x), gaps}
	}
	preview := func(found []*model.Resource, gaps []inventory.Gap) []*inventory.Snapshot {
		if g.wholeAccount {
			return nil // anything would pass for an orphan until its cluster has been read
		}
		return s.snapshots(slices.Concat(judgeAll(found, gaps).ledgers...), gaps, nil)
	}
	for {
		round := judgeAll(s.Wait(progress, preview))
		mayFollow := g.follows && ctx.Err() == nil && groupsFailure(round.gaps) == nil
		if !mayFollow || !s.follow(round.index, slices.Concat(round.ledgers...)) && !s.joinSlowSearch() {
			s.publicZones = zonesRead(round)
			s.tenant.shutOut = lists.Filter(round.gaps, inventory.Gap.IsShutOut)
			round.gaps = slices.DeleteFunc(round.gaps, inventory.Gap.IsShutOut)
			return round
		}
	}
}

// anyWanted reports whether one of the marks is for a name that the scan looks for.
func (s *scan) anyWanted(marks []owner.Mark) bool {
	return slices.ContainsFunc(marks, func(m owner.Mark) bool { return s.wanted[m.Name] })
}

// isMarked is anyWanted for a resource that has just been read.
func (s *scan) isMarked(r *model.Resource) bool { return s.anyWanted(s.book.MarksOf(r)) }

func (s *scan) groupRef(name string) string { return s.Subscription() + "/resourceGroups/" + name }
