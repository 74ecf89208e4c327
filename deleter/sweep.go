package deleter

import (
	"context"
	"errors"
	"slices"
	"time"

	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/internal/mailbox"
	"unmoor/inventory"
)

// Sweep describes which clusters are stale.
type Sweep struct {
	// Match has the patterns, of which one must pick a cluster.
	Match []plan.Match
	// Expired takes only the clusters whose date has passed.
	Expired bool
	// Installers, if it has any, are the only ones taken. An installer that is OptIn must be in it.
	Installers []string
	OlderThan  time.Duration
	// FromOldest takes a cluster's age from its oldest owned resource, not its newest.
	FromOldest bool
	// Limit is the most clusters to work on.
	Limit    int
	Criteria plan.Criteria
	// PlanOnly says that no run has to fit into the same time limit.
	PlanOnly bool
}

// PassedOver is a cluster that matched a sweep but is left alone.
type PassedOver struct {
	Cluster inventory.Cluster
	Cause   PassCause
	// Reason and Tip are for people alone, and add to what Cause says. text.PassedOver words them all.
	Reason string
	Tip    inventory.Tip
	// Keep is the selector for which the cluster is Spared.
	Keep string
	// Snapshot is nil if the cluster was not read. It is Partial if only the list of clusters was.
	Snapshot *inventory.Snapshot
}

// PassCause says why a sweep passes over a cluster.
type PassCause uint8

// The causes. Only Unreadable is a failure.
const (
	qualifies PassCause = iota // not passed over, so far
	TooYoung
	AgeUnknown
	Unreadable
	Ambiguous
	NeedsOptIn
	Spared // by a keep of this sweep
	SparedEarlier
	NothingCanGo // all that is left of it is held, kept or not selected
	OverLimit
	Protected // as a whole, by the team's file
	NotExpired
)

// SweepPlan is the plans of a sweep, oldest cluster first.
type SweepPlan struct {
	Plans      []*plan.Plan
	PassedOver []PassedOver
	// Problems are the accounts that could not be read in full.
	Problems []error

	// Keeps are for the clusters that have no plan. Hand them to Remember or SaveKeeping.
	Keeps []record.Keep
}

// PlanSweep plans the teardown of every cluster in scope that matches and is old enough.
func (e *Engine) PlanSweep(ctx context.Context, scope inventory.Scope, sweep Sweep) (SweepPlan, error) {
	// A silent account must leave time to sweep the others.
	reading := ctx
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		reading, cancel = context.WithTimeoutCause(ctx, sweep.timeToRead(time.Until(deadline)), errors.New("the sweep's time for reading is up"))
		defer cancel()
	}
	found, nearby, named := mailbox.New[sweepMatch](), mailbox.New[bystander](), mailbox.New[inventory.Cluster]()
	problems := e.eachAccount(reading, scope, func(a account) error {
		clusters, err := a.names(reading)
		named.Put(clusters...)
		found.Put(a.examineMatches(reading, sweep, clusters)...)
		nearby.Put(a.bystanders(reading, sweep, clusters)...)
		if err != nil { // the account may have clusters that were not even named
			nearby.Put(bystander{cluster: inventory.Cluster{Account: a.Account()}})
		}
		return err
	})
	clusters := named.Drain()
	switch {
	case ctx.Err() != nil:
		return SweepPlan{}, cutShort(ctx)
	case len(clusters) == 0 && len(problems) > 0:
		return SweepPlan{}, errors.Join(problems...)
	}
	result, err := sweep.choose(e.withoutVanished(ctx, found.Drain()), nearby.Drain(), clusters)
	backups, unread := e.expiredBackups(reading, scope, sweep)
	result.Plans, result.Problems = append(result.Plans, backups...), slices.Concat(problems, unread)
	result.PassedOver = e.explainOptIns(reading, scope, sweep, result.PassedOver)
	return result, err
}

// timeToRead returns the share of a time limit that reading the accounts may take.
func (s Sweep) timeToRead(limit time.Duration) time.Duration {
	if s.PlanOnly {
		return limit - limit/20
	}
	return limit / 2
}

// NeedsOptingIn reports whether a command that asks no one must leave the cluster alone, given the installers that it names.
func NeedsOptingIn(c inventory.Cluster, installers []string) bool {
	return c.Installer.OptIn && !slices.Contains(installers, c.Installer.Name)
}
