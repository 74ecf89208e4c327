package deleter

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"unmoor/deleter/record"
	"unmoor/inventory"
)

// withRecorded replaces the rows of each name for which the records may know better than the marks with what a
// full scan finds. A record can tie leftovers to a cluster that has lost its marks, and tell it from a namesake.
func (a account) withRecorded(ctx context.Context, rows []inventory.Summary) ([]inventory.Summary, error) {
	var problem error
	if damaged := a.records.Damaged(); len(damaged) > 0 {
		problem = damaged[0]
	}
	queries := a.recordedQueries(rows)
	rescanned := map[inventory.NameKey]bool{}
	var recorded []*inventory.Snapshot
	for i, answer := range a.scan(ctx, queries, nil) {
		switch err := answer.Err; {
		case errors.Is(err, inventory.ErrUsage): // the rows already say what there is to say
		case err != nil:
			problem = cmp.Or(problem, err)
		default:
			rescanned[queries[i].NameKey()], recorded = true, append(recorded, answer.Snapshots...)
			a.markIfGone(queries[i], answer)
		}
	}
	isDuplicate := duplicateTest(recorded)
	rows = slices.DeleteFunc(slices.Clone(rows), func(row inventory.Summary) bool {
		return rescanned[row.Cluster.NameKey()] || row.Snapshot != nil && isDuplicate(row.Snapshot)
	})
	for _, s := range recorded {
		rows = append(rows, s.Summary())
	}
	return rows, problem
}

// markIfGone spares later commands the search for a cluster of which an unhindered scan has found nothing.
func (a account) markIfGone(query inventory.Query, answer answer) {
	if answer.Err == nil && len(answer.Snapshots)+len(a.options.Skip)+len(a.options.Declared) == 0 {
		answer.history.MarkGone(query)
	}
}

func (a account) recordedQueries(rows []inventory.Summary) (queries []inventory.Query) {
	listed, asked := map[inventory.NameKey][]inventory.Summary{}, map[string]bool{}
	for _, row := range rows {
		name := row.Cluster.NameKey()
		listed[name] = append(listed[name], row)
	}
	clusters := a.records.Clusters(record.Summary.Open)
	for _, row := range rows { // what a cluster borrowed keeps its marks when the cluster is gone
		if !row.Cluster.Traits().Remainder && len(a.keeps.Borrowed(row.Cluster)) > 0 {
			clusters = append(clusters, row.Cluster)
		}
	}
	for _, c := range clusters {
		if !asked[c.Name] && !a.showsAllRecorded(listed[c.NameKey()]) {
			queries = append(queries, inventory.Query{Name: c.Name})
		}
		asked[c.Name] = true
	}
	// What the records add to a cluster, they take from the remainder.
	mayShrink := len(queries) > 0 && slices.ContainsFunc(rows, func(row inventory.Summary) bool { return row.Cluster.Traits().Remainder })
	if mayShrink || a.missesLatelyMade(rows) {
		queries = append(queries, queryFor(inventory.OrphansOf(a.Account())))
	}
	return queries
}

// missesLatelyMade reports whether a run has just made a backup or a volume that no row has.
func (a account) missesLatelyMade(rows []inventory.Summary) bool {
	return slices.ContainsFunc(a.records.LatelyMade(), func(made inventory.ID) bool {
		return !slices.ContainsFunc(rows, func(row inventory.Summary) bool { return row.Snapshot != nil && row.Snapshot.Get(made) != nil })
	})
}

// showsAllRecorded reports whether the rows of a name are one cluster, to which its records would add nothing.
func (a account) showsAllRecorded(rows []inventory.Summary) bool {
	if len(rows) != 1 || !rows[0].Counted() {
		return false
	}
	history, err := a.records.History(rows[0].Cluster)
	return err == nil && len(a.keeps.Borrowed(rows[0].Cluster)) == 0 && !slices.ContainsFunc(history.Memory, func(m inventory.Remembered) bool {
		now := rows[0].Snapshot.Get(m.Resource.ID)
		return !m.Gone && (now == nil || !now.Verdict.Deletable())
	})
}

// duplicateTest returns a test for a cluster all of whose resources a recorded cluster of another name has too.
// The leftovers of a managed cluster show both under its recorded name and under its ID.
func duplicateTest(recorded []*inventory.Snapshot) func(*inventory.Snapshot) bool {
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
