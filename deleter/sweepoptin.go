package deleter

import (
	"context"
	"slices"
	"sync"

	"unmoor/inventory"
)

// explainOptIns looks up, in the list of clusters, those that a sweep has passed over for their installer alone.
// It only changes what is said of them: they stay whatever it finds, so a list that cannot be read is no problem.
func (e *Engine) explainOptIns(ctx context.Context, scope inventory.Scope, sweep Sweep, passed []PassedOver) (explained []PassedOver) {
	var mu sync.Mutex
	listed := map[string][]*inventory.Snapshot{}
	needsOptIn := func(p PassedOver) bool { return p.Cause == NeedsOptIn }
	if !slices.ContainsFunc(passed, needsOptIn) {
		return passed
	}
	_ = e.eachAccount(ctx, scope, func(a account) error {
		if !slices.ContainsFunc(passed, func(p PassedOver) bool { return needsOptIn(p) && p.Cluster.Account.Key() == a.Account().Key() }) {
			return nil
		}
		rows, err := a.Clusters(ctx, a.options.Skip, func([]inventory.Summary) {})
		if err != nil { // what was not read may have the date
			return err
		}
		rows = a.annotated(rows)
		mu.Lock()
		defer mu.Unlock()
		for _, row := range rows {
			listed[row.Cluster.Key()] = append(listed[row.Cluster.Key()], row.Snapshot)
		}
		return nil
	})
	for _, p := range passed {
		if snapshots := listed[p.Cluster.Key()]; needsOptIn(p) && len(snapshots) == 1 {
			switch c := sweep.examine(snapshots[0]); {
			case c.unpicked:
				continue
			case c.Cause == qualifies:
				p.Snapshot = c.Snapshot
			case c.Cause != Unreadable:
				p = c.PassedOver
			}
		}
		explained = append(explained, p)
	}
	return explained
}
