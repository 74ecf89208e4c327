package deleter

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/deleter/run"
	"unmoor/inventory"
)

// Scanned is one cluster of ScanAll.
type Scanned = run.Scanned

// Scan loads a cluster that Clusters or FindAll has returned, to show it. If nothing is left of it, the snapshot is empty.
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
	scanned := e.scanClusters(ctx, []inventory.Cluster{cluster}, inventory.ToShow, nil, single)[0]
	return scanned.Snapshot, scanned.Err
}

// ScanAll loads several clusters to plan for them. They share the reads of their accounts.
func (e *Engine) ScanAll(ctx context.Context, clusters []inventory.Cluster) []Scanned {
	return e.scanClusters(ctx, clusters, inventory.ToPlan, nil, nil)
}

// Complete returns the snapshot and the selection to plan with. Where the selection has a managed cluster and the scan
// has left a kind Unsearched, it scans again, since nothing leads to that kind once the cluster has gone.
func (e *Engine) Complete(ctx context.Context, s *inventory.Snapshot, selection plan.Selection) (*inventory.Snapshot, plan.Selection, error) {
	if !selection.NeedsSearch(s) {
		return s, selection, nil
	}
	today := e.ScanAll(ctx, []inventory.Cluster{s.Cluster})[0]
	if today.Err != nil {
		return nil, selection, today.Err
	}
	return today.Snapshot, selection.AfterSearch(s, today.Snapshot), nil
}

// scanClusters takes more declarations for each cluster, or nil.
func (e *Engine) scanClusters(ctx context.Context, clusters []inventory.Cluster, purpose inventory.Purpose, declared []inventory.Declared, progress func(inventory.Progress)) []Scanned {
	inAccount := map[string][]int{}
	for i, c := range clusters {
		inAccount[c.Account.Key()] = append(inAccount[c.Account.Key()], i)
	}
	results, index := make([]Scanned, len(clusters)), sync.OnceValues(e.options.Store.Index)
	var scanning sync.WaitGroup
	for _, members := range inAccount {
		scanning.Go(func() {
			a, err := e.account(clusters[members[0]].Account, index)
			queries := make([]inventory.Query, len(members))
			for n, i := range members {
				queries[n], results[i].Err = queryFor(clusters[i]), err
				if queries[n].Purpose = purpose; declared != nil {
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
	case a.Err != nil:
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
	search, asked := inventory.Search{Skip: a.options.Skip, Since: a.began, Progress: progress}, []*answer{}
	for i, query := range queries {
		if answers[i].history, answers[i].Err = a.recall(&query); answers[i].Err == nil {
			search.Queries, asked = append(search.Queries, query), append(asked, &answers[i])
		}
	}
	if len(asked) == 0 {
		return answers
	}
	scanned, claimed := a.Scan(ctx, search), a.claimTest()
	var snapshots []*inventory.Snapshot
	for i, answer := range asked {
		if answer.Scanned = scanned[i]; ctx.Err() != nil {
			answer.Scanned = inventory.Scanned{Err: cutShort(ctx)} // its gaps would only be this
		}
		for _, s := range answer.Snapshots {
			a.annotate(s, answer.history, claimed)
			if err := a.addKeptElsewhere(s); err != nil {
				answer.Scanned = inventory.Scanned{Err: err}
			}
		}
		snapshots = append(snapshots, answer.Snapshots...)
	}
	a.protectScanned(ctx, snapshots)
	return answers
}

// cutShort is the error of a reading whose context has ended.
func cutShort(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err()
	}
	return fmt.Errorf("it gave no complete answer in time: %w", context.Cause(ctx))
}
