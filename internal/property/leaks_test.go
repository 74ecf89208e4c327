package property

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/internal/lists"
	"unmoor/internal/sim"
	"unmoor/inventory"
)

func TestTwoRunsLeaveNoMoreThanOne(t *testing.T) { check(t, twoRunsAndOne) }

// twoRunsAndOne deletes one account's clusters at once, and its twin's after a run that asked for less and so destroyed evidence.
func twoRunsAndOne(d *dice, generate generator) {
	once, twice := d.twins(func(d *dice) *account {
		a := generate.varied(d)
		a.meddle(beforeReview)
		return a
	})
	flags := everything
	if d.seldom("fewer flags") {
		flags = once.flags()
	}
	once.delete(flags)

	less := plan.Criteria{Data: flags.Data && d.seldom("data at first"), Likely: flags.Likely && d.seldom("likely at first"), Detach: flags.Detach && d.maybe("--detach at first")}
	if d.maybe("only some at first") {
		less.Only = []plan.Selector{plan.Exactly(twice.someOf(twice.clusters[0]))}
	}
	twice.delete(less)
	time.Sleep(either(d, "pause", time.Second, 48*time.Hour))
	twice.delete(flags)
	if more := sim.Without(twice.IDs(), once.IDs()); len(more) > 0 {
		d.Fatalf("two runs have left what one deletes: %v", more)
	}
}

// someOf returns a pool of the cluster's, or about half of all that it made.
func (a *account) someOf(c *cluster) plan.Set {
	some, pools := plan.Set{}, slices.Sorted(maps.Keys(c.Pools))
	pool := either(a.dice, "pool", append([]string{""}, pools...)...)
	for _, id := range c.Made {
		some[inventory.ID(id)] = slices.Contains(c.Pools[pool], id) || pool == "" && a.roll(2) == 0
	}
	return some
}

func TestOrphansAreWhatNoClusterClaimsAndNothingElseIsLeft(t *testing.T) { check(t, orphansAndTheRest) }

func orphansAndTheRest(d *dice, generate generator) {
	a := generate.varied(d)
	if d.maybe("a teardown first") {
		a.delete(plan.Criteria{})
	}
	a.allow(limit{}, "", a.orphans...)
	limits := maps.Clone(a.limits)
	for _, c := range a.clusters {
		a.restrict(never, "a cluster claims it", sim.Without(c.Made, c.Unproven)...)
	}
	a.deleteOrphans()
	if left := lists.Filter(a.orphans, a.Has); len(left) > 0 {
		a.Fatalf("orphans are left: %v", left)
	}

	a.limits = limits
	a.delete(everything)
	a.deleteOrphans()
	for _, id := range sim.Without(a.left(a.clusters...), a.untraceable) {
		// A group stays for what the user has put in it.
		holdsTheUsers := slices.ContainsFunc(a.existing, func(other string) bool { return strings.HasPrefix(other, id+"/providers/") && !a.wasMade(other) })
		if !a.disturbed && !holdsTheUsers && !a.Has(wholeOf(id)) {
			a.Fatalf("%s is left after every command with every flag", id)
		}
	}
}

func TestADeleteOfAllLeavesNothingButTheOrphansThatItShows(t *testing.T) { check(t, deleteOfAll) }

// deleteOfAll runs one delete with every flag. What the cloud no longer ties to the cluster must be among the orphans beside it.
func deleteOfAll(d *dice, generate generator) {
	a := generate.varied(d)
	reports, excused := a.delete(everything), slices.Clone(a.untraceable)
	for _, r := range reports {
		if r.Outcome != run.OutcomeDone {
			return
		}
		for _, orphan := range r.Plan.Snapshot.Orphans {
			excused = append(excused, string(orphan.ID))
		}
	}
	for _, c := range a.clusters {
		for _, id := range a.left(c) {
			if isOrphan := slices.Contains(excused, id) && slices.Contains(c.Unproven, id); !isOrphan && !a.Has(wholeOf(id)) {
				a.Fatalf("%s is left without a word", id)
			}
		}
	}
}
