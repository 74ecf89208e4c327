package deleter

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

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
		leftovers, err := e.leftovers(ctx, cloud, rows)
		publish(slices.Concat(rows, leftovers))
		return err
	})
	return all, problems
}

// leftovers scans for the clusters that have lost their marks while a record still ties something to them.
func (e *Engine) leftovers(ctx context.Context, cloud inventory.Cloud, listed []inventory.Summary) ([]inventory.Summary, error) {
	runs, unreadable := e.options.Store.Runs(func(h record.Header) bool {
		return accountKey(h.Cluster.Cluster().Account) == accountKey(cloud.Account())
	})
	isListed := func(c inventory.Cluster) bool {
		return slices.ContainsFunc(listed, func(row inventory.Summary) bool {
			return row.Cluster.Key() == c.Key() && (c.Group == "" || row.Cluster.Group == c.Group)
		})
	}
	open := map[inventory.Cluster]bool{}
	for _, m := range record.Memory(runs) {
		if !m.Gone {
			m.Cluster.Account = cloud.Account()
			open[m.Cluster] = true
		}
	}
	for _, run := range runs {
		// Its machines' identities may have role assignments that it could not list.
		if cluster := run.Cluster.Cluster(); run.Undoes == "" && run.End.State == OutcomeFailed.String() {
			cluster.Account = cloud.Account()
			open[cluster] = true
		}
	}

	rows, problems := newMailbox[inventory.Summary](), newMailbox[error]()
	var scanning sync.WaitGroup
	for cluster := range open {
		if isListed(cluster) {
			continue
		}
		scanning.Go(func() {
			snapshot, err := e.Scan(ctx, cluster, nil)
			if err == nil && snapshot.Exists() {
				rows.put(snapshot.Summary())
			}
			problems.put(err)
		})
	}
	scanning.Wait()
	return rows.drain(), cmp.Or(unreadable, errors.Join(problems.drain()...))
}

func compareClusters(a, b inventory.Cluster) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Key(), b.Key()), cmp.Compare(a.Group, b.Group))
}
