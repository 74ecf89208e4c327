package deleter

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"unmoor/inventory"
)

// concurrentScans keeps scans of many clusters from crowding each other out of the read budget.
const concurrentScans = 4

// Sweep describes which clusters are stale.
type Sweep struct {
	Match     func(name string) bool
	Installer string // empty for any
	OlderThan time.Duration
	// FromOldest takes a cluster's age from its oldest owned resource, not its newest.
	FromOldest bool
	// Limit is the most clusters to work on. Fully held ones do not count.
	Limit    int
	Criteria Criteria
}

// PassedOver is a cluster that matched a sweep but is left alone.
type PassedOver struct {
	Cluster inventory.Cluster
	Reason  string
	// Unreadable says that the reason is a failure.
	Unreadable bool
}

// SweepPlan is the plans of a sweep, oldest cluster first.
type SweepPlan struct {
	Plans      []*Plan
	PassedOver []PassedOver
	// Problems are the accounts that could not be read in full.
	Problems []error
}

type candidate struct {
	PassedOver
	snapshot *inventory.Snapshot
	created  time.Time
}

// PlanSweep plans the teardown of every cluster in scope that matches and is old enough.
func (e *Engine) PlanSweep(ctx context.Context, scope inventory.Scope, sweep Sweep) (SweepPlan, error) {
	rows, problems := e.Clusters(ctx, scope, nil)
	if len(rows) == 0 && len(problems) > 0 {
		return SweepPlan{}, errors.Join(problems...)
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(row inventory.Summary) bool {
		c := row.Cluster
		return sweep.Installer != "" && c.Installer.Name != sweep.Installer || !sweep.Match(c.Name) && !sweep.Match(c.FullName())
	})
	namesakes := map[string]int{}
	for _, row := range rows {
		namesakes[row.Cluster.FullName()]++
	}

	candidates := make([]candidate, len(rows))
	var scanning errgroup.Group
	scanning.SetLimit(concurrentScans)
	for i, row := range rows {
		candidates[i].Cluster = row.Cluster
		if n := namesakes[row.Cluster.FullName()]; n > 1 || row.Cluster.Group != "" {
			candidates[i].Reason = "its name is ambiguous"
			continue
		}
		scanning.Go(func() error {
			e.examine(ctx, &candidates[i], sweep)
			return ctx.Err()
		})
	}
	if err := scanning.Wait(); err != nil {
		return SweepPlan{}, err
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return a.created.Compare(b.created) })

	var qualified []*inventory.Snapshot
	result, taken := SweepPlan{Problems: problems}, 0
	for _, c := range candidates {
		if c.Reason == "" {
			qualified = append(qualified, c.snapshot)
			switch plan := NewPlan(c.snapshot, sweep.Criteria.Select(c.snapshot)); {
			case len(plan.Steps)+len(plan.Held) == 0:
				c.Reason = "nothing that is left of it is selected"
			case len(plan.Steps) > 0 && taken == sweep.Limit:
				c.Reason = fmt.Sprintf("the limit of %d is reached", sweep.Limit)
			default:
				result.Plans = append(result.Plans, plan)
				taken += min(len(plan.Steps), 1)
				continue
			}
		}
		result.PassedOver = append(result.PassedOver, c.PassedOver)
	}
	if len(qualified) == 0 {
		return result, nil
	}
	return result, sweep.Criteria.Check(qualified...)
}

// examine scans a candidate, and gives it a Reason unless it qualifies.
func (e *Engine) examine(ctx context.Context, c *candidate, sweep Sweep) {
	snapshot, err := e.Scan(ctx, c.Cluster, nil)
	if _, several := errors.AsType[*AmbiguousError](err); several {
		c.Reason = "its name is ambiguous"
		return
	}
	if err == nil {
		err = inventory.FirstFailure(snapshot.Gaps)
	}
	if err != nil {
		// What could not be read may be the newest thing in it.
		c.Reason, c.Unreadable = "its age is unknown: "+err.Error(), true
		return
	}
	oldest, newest := snapshot.Created()
	c.snapshot, c.created = snapshot, newest
	if sweep.FromOldest {
		c.created = oldest
	}
	switch age := time.Since(c.created); {
	case c.created.IsZero():
		c.Reason = "its age is unknown: nothing that it owns has a creation time"
	case age < sweep.OlderThan:
		c.Reason = "it is only " + max(age, 0).Round(time.Minute).String() + " old"
	}
}
