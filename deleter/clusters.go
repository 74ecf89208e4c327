package deleter

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"unmoor/deleter/record"
	"unmoor/inventory"
)

// Clusters lists the clusters in scope, including those that only a run record still knows.
// One account's failure does not hide the others. update, if set, gets all rows so far, one call at a time.
func (e *Engine) Clusters(ctx context.Context, scope inventory.Scope, update func([]inventory.Summary)) ([]inventory.Summary, []error) {
	var mu sync.Mutex
	var all []inventory.Summary
	byAccount := map[inventory.Account][]inventory.Summary{}
	problems := e.eachCloud(ctx, scope, func(cloud inventory.Cloud) error {
		publish := func(rows []inventory.Summary) {
			mu.Lock()
			defer mu.Unlock()
			byAccount[cloud.Account()] = rows
			all = slices.Concat(slices.Collect(maps.Values(byAccount))...)
			slices.SortFunc(all, func(a, b inventory.Summary) int { return compareClusters(a.Cluster, b.Cluster) })
			if update != nil {
				update(all)
			}
		}
		rows, err := cloud.Clusters(ctx, e.options.Skip, publish)
		publish(rows)
		if err != nil {
			return err
		}
		rows, err = e.withRecorded(ctx, cloud, rows)
		publish(rows)
		return err
	})
	return all, problems
}

// withRecorded replaces the rows of each name that a record has not closed with what a full scan finds.
// A record can tie leftovers to a cluster that has lost its marks, and tell it from a namesake.
func (e *Engine) withRecorded(ctx context.Context, cloud inventory.Cloud, rows []inventory.Summary) ([]inventory.Summary, error) {
	runs, unreadable := e.options.Store.Runs(func(h record.Header) bool { return h.In(cloud.Account()) })
	names := unsettledNames(runs, rows)

	var mu sync.Mutex
	var scanning errgroup.Group
	scanning.SetLimit(concurrentScans)
	rows = slices.Clone(rows)
	for name := range names {
		scanning.Go(func() error {
			snapshots, history, err := e.scan(ctx, cloud, inventory.Query{Name: name}, nil)
			if errors.Is(err, inventory.ErrManaged) || errors.Is(err, inventory.ErrUsage) {
				return nil // the rows already say what there is to say
			} else if err != nil {
				return err
			}
			if len(snapshots)+len(e.options.Skip)+len(e.options.Declared) == 0 {
				e.options.Store.Settle(history)
			}
			mu.Lock()
			defer mu.Unlock()
			rows = slices.DeleteFunc(rows, func(row inventory.Summary) bool { return row.Cluster.Name == name })
			for _, s := range snapshots {
				rows = append(rows, s.Summary())
			}
			return nil
		})
	}
	err := scanning.Wait()
	return rows, cmp.Or(unreadable, err)
}

// unsettledNames returns the names for which the records may know better than the marks.
func unsettledNames(runs []*record.Run, rows []inventory.Summary) map[string]bool {
	names := map[string]bool{}
	open := slices.DeleteFunc(slices.Clone(runs), func(run *record.Run) bool { return run.Settled })
	for _, run := range open {
		// Its machines' identities may have role assignments that it could not list.
		names[run.Cluster.Name] = run.End.State == OutcomeFailed.String()
	}
	for _, run := range runs {
		// What the cluster borrowed keeps its marks when the cluster is gone.
		if len(run.Declared()) > 0 && slices.ContainsFunc(rows, func(row inventory.Summary) bool { return row.Cluster.Name == run.Cluster.Name }) {
			names[run.Cluster.Name] = true
		}
	}
	for _, m := range record.Memory(open) {
		names[m.Cluster.Name] = names[m.Cluster.Name] || !m.Gone
	}
	maps.DeleteFunc(names, func(_ string, unsettled bool) bool { return !unsettled })
	return names
}

func compareClusters(a, b inventory.Cluster) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Key(), b.Key()), cmp.Compare(a.Group, b.Group))
}
