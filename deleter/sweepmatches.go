package deleter

import (
	"context"
	"fmt"
	"slices"
	"time"

	"unmoor/deleter/plan"
	"unmoor/internal/lists"
	"unmoor/inventory"
)

// fewClusters is the number of clusters up to which scanning each is cheaper than counting the whole account first.
const fewClusters = 20

// sweepMatch is a cluster that matches a sweep.
type sweepMatch struct {
	PassedOver
	created time.Time
	// unpicked says that the scan has shown it not to match after all. It still makes a namesake ambiguous.
	unpicked bool
}

func (c *sweepMatch) takable() bool { return c.Cause == qualifies && !c.unpicked }

func (c *sweepMatch) pass(cause PassCause, reason string) {
	c.Cause, c.Reason, c.Tip = cause, reason, inventory.Tip{}
}

func (s Sweep) matchesName(c inventory.Cluster) bool {
	return slices.ContainsFunc(s.Match, func(match plan.Match) bool { return match.MayPick(c) })
}

// covers reports whether a cluster's name and installer are among those that the sweep asks for.
func (s Sweep) covers(c inventory.Cluster) bool {
	return s.matchesName(c) && (len(s.Installers) == 0 || slices.Contains(s.Installers, c.Installer.Name))
}

// mayTake reports whether only a scan could still rule a cluster out.
func (s Sweep) mayTake(c inventory.Cluster) bool {
	return s.covers(c) && !NeedsOptingIn(c, s.Installers)
}

// examineMatches examines those of an account's clusters that match.
func (a account) examineMatches(ctx context.Context, sweep Sweep, clusters []inventory.Cluster) (matches []sweepMatch) {
	var named []inventory.Cluster
	for _, c := range clusters {
		switch {
		case sweep.mayTake(c):
			named = append(named, c)
		case sweep.covers(c):
			matches = append(matches, sweepMatch{PassedOver: PassedOver{Cluster: c, Cause: NeedsOptIn}})
		}
	}
	// A keep may bear on any cluster, and on more of it than the list of clusters shows.
	if len(named) <= max(sweep.Limit, fewClusters) || len(sweep.Criteria.Keep) > 0 {
		return append(matches, a.scanMatches(ctx, sweep, named)...)
	}
	return append(matches, a.scanOldest(ctx, sweep, named)...)
}

// scanOldest scans no more clusters than the limit needs. The list of clusters is far cheaper than
// their scans, and gives their ages. It only ever rules a cluster out: whatever goes has been scanned.
func (a account) scanOldest(ctx context.Context, sweep Sweep, named []inventory.Cluster) (matches []sweepMatch) {
	rows, _ := a.Clusters(ctx, a.options.Skip, func([]inventory.Summary) {}) // a cluster without a row is scanned
	counted := map[string]sweepMatch{}
	for _, row := range a.annotated(rows) {
		if row.Counted() {
			counted[row.Cluster.Key()] = sweep.examine(row.Snapshot)
		}
	}
	var next []inventory.Cluster
	var queue []sweepMatch
	for _, cluster := range named {
		switch c := counted[cluster.Key()]; {
		case c.Cause == TooYoung:
			matches = append(matches, c)
		case c.takable() && c.Snapshot != nil:
			queue = append(queue, c)
		default:
			next = append(next, cluster)
		}
	}
	slices.SortStableFunc(queue, func(a, b sweepMatch) int { return a.created.Compare(b.created) })

	for wanted := sweep.Limit; wanted > 0 && len(next)+len(queue) > 0; next = nil {
		n := min(max(wanted, fewClusters), len(queue))
		for _, c := range queue[:n] {
			next = append(next, c.Cluster)
		}
		queue = queue[n:]
		for _, c := range a.scanMatches(ctx, sweep, next) {
			if matches = append(matches, c); c.takable() && len(plan.New(c.Snapshot, sweep.Criteria.Select(c.Snapshot)).Steps) > 0 {
				wanted--
			}
		}
	}
	for _, c := range queue {
		c.pass(OverLimit, sweep.limitReached())
		matches = append(matches, c)
	}
	return matches
}

func (s Sweep) limitReached() string { return fmt.Sprintf("the limit of %d is reached", s.Limit) }

func (a account) scanMatches(ctx context.Context, sweep Sweep, clusters []inventory.Cluster) (matches []sweepMatch) {
	queries := lists.Map(clusters, queryFor)
	var snapshots []*inventory.Snapshot
	for i, answer := range a.scan(ctx, queries, nil) {
		if a.markIfGone(queries[i], answer); answer.Err != nil {
			matches = append(matches, sweepMatch{PassedOver: PassedOver{
				Cluster: clusters[i], Cause: Unreadable, Reason: "its age is unknown: " + answer.Err.Error(), Tip: inventory.AsError(answer.Err).Tip,
			}})
		} else {
			snapshots = append(snapshots, answer.Snapshots...)
		}
	}
	for _, s := range slices.DeleteFunc(snapshots, duplicateTest(snapshots)) {
		matches = append(matches, sweep.examine(s))
	}
	passNamesakes(matches) // now, so that they use up none of the limit
	return matches
}

// examine makes a sweepMatch of a cluster, and passes over it unless it qualifies.
func (s Sweep) examine(snapshot *inventory.Snapshot) sweepMatch {
	c := sweepMatch{PassedOver: PassedOver{Cluster: snapshot.Cluster, Snapshot: snapshot}}
	oldest, newest := snapshot.Created()
	if c.created = newest; s.FromOldest {
		c.created = oldest
	}
	keep, spared := s.Criteria.Spares(snapshot)
	failure := inventory.FirstFailure(snapshot.Gaps)
	c.unpicked = failure == nil && !plan.AnyPicks(s.Match, snapshot.Summary()) // what was not read might have matched
	switch age := time.Since(c.created); {
	case snapshot.ProtectedWhole != nil:
		c.pass(Protected, "it is protected: "+snapshot.ProtectedWhole.String())
	case spared:
		c.Cause, c.Keep = Spared, keep.String()
	case snapshot.Spared:
		c.Cause = SparedEarlier
	case failure != nil: // what could not be read may be the newest thing in it
		c.pass(Unreadable, "its age is unknown: "+failure.Error())
	case s.Expired && !snapshot.Expiry().Passed(time.Now()):
		c.pass(NotExpired, snapshot.Expiry().String())
	case c.created.IsZero():
		c.pass(AgeUnknown, "its age is unknown: nothing that it owns has a creation time")
	case age < s.OlderThan:
		c.pass(TooYoung, "it is only "+ageInWords(age)+" old")
	}
	return c
}

// ageInWords gives an age as a sweep's least age is written. It rounds down, so that the age never seems to have reached the limit.
func ageInWords(age time.Duration) string {
	const day = 24 * time.Hour
	if age >= 2*day {
		return fmt.Sprintf("%dd", age/day)
	}
	if age < time.Minute {
		return "seconds"
	}
	return inventory.Duration(age.Truncate(time.Minute))
}
