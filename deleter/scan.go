package deleter

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"unmoor/deleter/record"
	"unmoor/inventory"
)

// Scanned is one cluster of ScanAll.
type Scanned struct {
	Snapshot *inventory.Snapshot
	Err      error
}

// Scan loads a cluster that Clusters or Find has returned. If nothing is left of it, the snapshot is empty.
// progress, if set, gets at most one partial snapshot at a time.
func (e *Engine) Scan(ctx context.Context, cluster inventory.Cluster, progress func(inventory.Progress)) (*inventory.Snapshot, error) {
	var single func(inventory.Progress)
	if progress != nil {
		single = func(p inventory.Progress) {
			if len(p.Snapshots) > 1 {
				p.Snapshots = nil
			}
			progress(p)
		}
	}
	scanned := e.scanClusters(ctx, []inventory.Cluster{cluster}, nil, single)[0]
	return scanned.Snapshot, scanned.Err
}

// ScanAll is Scan for several clusters, which share the reads of their accounts.
func (e *Engine) ScanAll(ctx context.Context, clusters []inventory.Cluster) []Scanned {
	return e.scanClusters(ctx, clusters, nil, nil)
}

// scanClusters takes more declarations for each cluster, or nil.
func (e *Engine) scanClusters(ctx context.Context, clusters []inventory.Cluster, declared []inventory.Declared, progress func(inventory.Progress)) []Scanned {
	byAccount := map[string][]int{}
	for i, c := range clusters {
		byAccount[c.Account.Key()] = append(byAccount[c.Account.Key()], i)
	}
	results, index := make([]Scanned, len(clusters)), sync.OnceValues(e.options.Store.Index)
	var scanning sync.WaitGroup
	for _, members := range byAccount {
		scanning.Go(func() {
			a, err := e.account(clusters[members[0]].Account, index)
			queries := make([]inventory.Query, len(members))
			for n, i := range members {
				if queries[n], results[i].Err = queryFor(clusters[i]), err; declared != nil {
					queries[n].Declared = declared[i]
				}
			}
			if err != nil {
				return
			}
			for n, answer := range a.scan(ctx, queries, progress) {
				results[members[n]] = answer.one(clusters[members[n]])
			}
		})
	}
	scanning.Wait()
	return results
}

func queryFor(c inventory.Cluster) inventory.Query {
	return inventory.Query{Name: c.Name, Installer: c.Installer.Name, Namespace: c.Namespace, Group: c.Group}
}

// answer is what a query found, with the records behind it. Those are nil if they could not be read.
type answer struct {
	inventory.Scanned
	history *record.History
}

func (a answer) one(cluster inventory.Cluster) Scanned {
	switch {
	case a.Err != nil && !errors.Is(a.Err, inventory.ErrManaged):
		return Scanned{Err: a.Err}
	case len(a.Snapshots) > 1:
		return Scanned{Err: ambiguous(a.Snapshots)}
	case len(a.Snapshots) == 1:
		return Scanned{Snapshot: a.Snapshots[0]}
	}
	return Scanned{Snapshot: inventory.NewSnapshot(cluster, nil, nil)}
}

// scan answers the queries with one reading of the account, and hands the cloud what the records remember.
func (a account) scan(ctx context.Context, queries []inventory.Query, progress func(inventory.Progress)) []answer {
	answers := make([]answer, len(queries))
	search, asked := inventory.Search{Skip: a.options.Skip, Progress: progress}, []*answer{}
	for i, query := range queries {
		if answers[i].history, answers[i].Err = a.recall(&query); answers[i].Err == nil {
			search.Queries, asked = append(search.Queries, query), append(asked, &answers[i])
		}
	}
	if len(asked) == 0 {
		return answers
	}
	scanned, kept := a.Scan(ctx, search), a.records.Kept()
	for i, answer := range asked {
		if answer.Scanned = scanned[i]; ctx.Err() != nil {
			answer.Scanned = inventory.Scanned{Err: cutShort(ctx)} // its gaps would only be this
		}
		for _, s := range answer.Snapshots {
			a.annotate(s, answer.history, kept)
		}
	}
	return answers
}

// cutShort is the error of a reading whose context has ended.
func cutShort(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err()
	}
	return fmt.Errorf("it gave no complete answer in time: %w", context.Cause(ctx))
}

// recall adds to a query what the records and the manifest say.
func (a account) recall(query *inventory.Query) (*record.History, error) {
	cluster := inventory.Cluster{Name: query.Name, Installer: inventory.Installer{Name: query.Installer}}
	history, err := a.records.History(cluster)
	if err != nil {
		return nil, err
	}
	query.Memory, query.Declared = history.Memory, slices.Concat(query.Declared, a.options.Declared, history.Declared)
	slices.SortStableFunc(query.Declared, func(a, b inventory.Declaration) int { return strings.Compare(a.Name, b.Name) })
	query.Declared = slices.Compact(query.Declared)
	if cluster.IsOrphans() {
		query.Memory = a.records.Claims()
	}
	return history, nil
}

// annotate adds to a fresh snapshot what only the engine knows.
func (a account) annotate(s *inventory.Snapshot, history *record.History, kept record.Kept) {
	key := s.Cluster.Key()
	s.Memory = slices.DeleteFunc(slices.Clone(history.Memory), func(m inventory.Remembered) bool { return m.Cluster.Key() != key })
	s.Pace, s.Kept = a.options.Pace, map[inventory.ID]bool{}
	for _, r := range s.Resources() {
		if kept.Has(r) {
			s.Kept[r.ID] = true
		}
	}
	for _, d := range a.options.Declared {
		// Once an earlier run has deleted all that used a borrowed resource, only its record shows that one.
		if d.Field != "" && !d.Optional && !slices.ContainsFunc(s.Resources(), d.Covers) && !slices.ContainsFunc(history.Borrowed, d.Covers) {
			s.Unmatched = append(s.Unmatched, d)
		}
	}
}

func ambiguous(snapshots []*inventory.Snapshot) error {
	choices := make([]inventory.Cluster, len(snapshots))
	for i, s := range snapshots {
		choices[i] = s.Cluster
	}
	slices.SortFunc(choices, compareClusters)
	return &AmbiguousError{choices}
}
