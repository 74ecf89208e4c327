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

// Names finds the clusters in scope in a few requests, including those that only a run record still knows.
// It may name one that has just gone, and it does not tell same-named clusters in one account apart.
func (e *Engine) Names(ctx context.Context, scope inventory.Scope) ([]inventory.Cluster, []error) {
	found := newMailbox[inventory.Cluster]()
	problems := e.eachAccount(ctx, scope, func(a account) error {
		clusters, err := a.names(ctx)
		found.put(clusters...)
		return err
	})
	return slices.SortedFunc(slices.Values(found.drain()), compareClusters), problems
}

func (a account) names(ctx context.Context) ([]inventory.Cluster, error) {
	marked, err := a.Names(ctx, a.options.Skip)
	recorded := a.records.Clusters(record.Summary.Open)
	for _, d := range a.records.Damaged() {
		if c := d.Cluster.Cluster(); c.Name != "" && !c.IsOrphans() {
			recorded = append(recorded, c)
		}
	}
	byKey := map[string]inventory.Cluster{}
	for _, c := range slices.Concat(recorded, marked) {
		c.Account, c.Installer, c.Group = a.Account(), a.engine.Installer(c.Installer.Name), ""
		byKey[c.Key()] = c
	}
	return slices.SortedFunc(maps.Values(byKey), compareClusters), err
}

// Clusters lists the clusters in scope, including those that only a run record still knows, and each account's orphans.
// One account's failure does not hide the others. update, if set, gets all rows so far, one call at a time.
func (e *Engine) Clusters(ctx context.Context, scope inventory.Scope, update func([]inventory.Summary)) ([]inventory.Summary, []error) {
	var mu sync.Mutex
	var all []inventory.Summary
	byAccount := map[inventory.Account][]inventory.Summary{}
	problems := e.eachAccount(ctx, scope, func(a account) error {
		publish := func(rows []inventory.Summary) {
			mu.Lock()
			defer mu.Unlock()
			byAccount[a.Account()] = rows
			all = slices.Concat(slices.Collect(maps.Values(byAccount))...)
			slices.SortFunc(all, func(a, b inventory.Summary) int { return compareClusters(a.Cluster, b.Cluster) })
			if update != nil {
				update(all)
			}
		}
		rows, err := a.Clusters(ctx, a.options.Skip, publish)
		publish(rows)
		if err != nil {
			return err
		}
		rows, err = a.withRecorded(ctx, rows)
		publish(rows)
		return err
	})
	return all, problems
}

// withRecorded replaces the rows of each name for which the records may know better than the marks with what a
// full scan finds. A record can tie leftovers to a cluster that has lost its marks, and tell it from a namesake.
func (a account) withRecorded(ctx context.Context, rows []inventory.Summary) ([]inventory.Summary, error) {
	var problem error
	if damaged := a.records.Damaged(); len(damaged) > 0 {
		problem = damaged[0]
	}
	queries := a.recordedQueries(rows)
	rescanned := map[inventory.Cluster]bool{}
	var recorded []*inventory.Snapshot
	for i, answer := range a.scan(ctx, queries, nil) {
		switch err := answer.Err; {
		case errors.Is(err, inventory.ErrManaged) || errors.Is(err, inventory.ErrUsage): // the rows already say what there is to say
		case err != nil:
			problem = cmp.Or(problem, err)
		default:
			rescanned[nameOf(queries[i].Name, queries[i].Installer)], recorded = true, append(recorded, answer.Snapshots...)
			if len(answer.Snapshots)+len(a.options.Skip)+len(a.options.Declared) == 0 {
				answer.history.MarkGone()
			}
		}
	}
	repeats := repeating(recorded)
	rows = slices.DeleteFunc(slices.Clone(rows), func(row inventory.Summary) bool {
		return rescanned[nameOf(row.Cluster.Name, row.Cluster.Installer.Name)] || row.Snapshot != nil && repeats(row.Snapshot)
	})
	for _, s := range recorded {
		rows = append(rows, s.Summary())
	}
	return rows, problem
}

// nameOf is equal for clusters of one name, and differs for the orphans and a cluster that is called so.
func nameOf(name, installer string) inventory.Cluster {
	if installer == inventory.Orphans.Name {
		return inventory.OrphansOf(inventory.Account{})
	}
	return inventory.Cluster{Name: name}
}

func (a account) recordedQueries(rows []inventory.Summary) (queries []inventory.Query) {
	listed, asked := map[inventory.Cluster]bool{}, map[string]bool{}
	for _, row := range rows {
		listed[nameOf(row.Cluster.Name, row.Cluster.Installer.Name)] = true
	}
	// What a cluster borrowed keeps its marks when the cluster is gone.
	for _, c := range a.records.Clusters(func(s record.Summary) bool { return s.Open() || s.Borrows && listed[nameOf(s.Cluster.Name, "")] }) {
		if !asked[c.Name] {
			asked[c.Name], queries = true, append(queries, inventory.Query{Name: c.Name})
		}
	}
	if orphans := inventory.OrphansOf(inventory.Account{}); len(queries) > 0 && listed[orphans] {
		queries = append(queries, queryFor(orphans))
	}
	return queries
}

// repeating returns a test for a cluster that has nothing but what one of the recorded ones has too.
// The leftovers of a managed cluster show both under its recorded name and under its ID.
func repeating(recorded []*inventory.Snapshot) func(*inventory.Snapshot) bool {
	owners := map[inventory.ID]*inventory.Snapshot{}
	for _, s := range recorded {
		for _, r := range s.Deletable() {
			if len(s.Memory) > 0 {
				owners[r.ID] = s
			}
		}
	}
	return func(s *inventory.Snapshot) bool {
		return len(owners) > 0 && len(s.Memory) == 0 && s.Exists() && !slices.ContainsFunc(s.Deletable(), func(r *inventory.Resource) bool {
			return owners[r.ID] == nil || owners[r.ID].Cluster.Name == s.Cluster.Name
		})
	}
}

func compareClusters(a, b inventory.Cluster) int {
	if order := cmp.Compare(a.Name, b.Name); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Key(), b.Key()), cmp.Compare(a.Group, b.Group))
}
