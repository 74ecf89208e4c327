package deleter

import (
	"context"
	"errors"
	"slices"
	"strings"

	"unmoor/deleter/record"
	"unmoor/inventory"
)

// Scan loads a cluster that Clusters or Find has returned. If nothing is left of it, the snapshot is empty.
// progress, if set, gets at most one partial snapshot at a time.
func (e *Engine) Scan(ctx context.Context, cluster inventory.Cluster, progress func(inventory.Progress)) (*inventory.Snapshot, error) {
	if progress == nil {
		return e.scanOne(ctx, cluster, nil, nil)
	}
	return e.scanOne(ctx, cluster, nil, func(p inventory.Progress) {
		if len(p.Snapshots) > 1 {
			p.Snapshots = nil
		}
		progress(p)
	})
}

func (e *Engine) scanOne(ctx context.Context, cluster inventory.Cluster, declared inventory.Declared, progress func(inventory.Progress)) (*inventory.Snapshot, error) {
	cloud, err := e.cloud(cluster.Account)
	if err != nil {
		return nil, err
	}
	query := inventory.Query{Name: cluster.Name, Installer: cluster.Installer.Name, Namespace: cluster.Namespace, Group: cluster.Group, Declared: declared}
	switch snapshots, _, err := e.scan(ctx, cloud, query, progress); {
	case err != nil && !errors.Is(err, inventory.ErrManaged):
		return nil, err
	case len(snapshots) > 1:
		return nil, ambiguous(snapshots)
	case len(snapshots) == 1:
		return snapshots[0], nil
	}
	return inventory.NewSnapshot(cluster, nil, nil), nil
}

// scan hands the cloud what the records remember, and returns those records too.
func (e *Engine) scan(ctx context.Context, cloud inventory.Cloud, query inventory.Query, progress func(inventory.Progress)) ([]*inventory.Snapshot, []*record.Run, error) {
	runs, err := e.options.Store.Runs(func(h record.Header) bool { return h.Cluster.Name == query.Name && h.In(cloud.Account()) })
	if err != nil {
		return nil, nil, err
	}
	query.Memory, query.Declared = record.Memory(runs), slices.Concat(query.Declared, e.options.Declared)
	for _, run := range runs {
		query.Declared = append(query.Declared, run.Declared()...)
	}
	slices.SortFunc(query.Declared, func(a, b inventory.Declaration) int { return strings.Compare(a.Name, b.Name) })
	query.Declared = slices.Compact(query.Declared)

	scanned := cloud.Scan(ctx, inventory.Search{Queries: []inventory.Query{query}, Skip: e.options.Skip, Progress: progress})[0]
	if ctx.Err() != nil {
		return nil, nil, ctx.Err() // its gaps would only be this
	}
	for _, s := range scanned.Snapshots {
		key := s.Cluster.Key()
		s.Memory = slices.DeleteFunc(slices.Clone(query.Memory), func(m inventory.Remembered) bool { return m.Cluster.Key() != key })
	}
	return scanned.Snapshots, runs, scanned.Err
}

func ambiguous(snapshots []*inventory.Snapshot) error {
	choices := make([]inventory.Cluster, len(snapshots))
	for i, s := range snapshots {
		choices[i] = s.Cluster
	}
	slices.SortFunc(choices, compareClusters)
	return &AmbiguousError{choices}
}
