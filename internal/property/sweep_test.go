package property

import (
	"slices"
	"testing"

	"unmoor/deleter/plan"
	"unmoor/internal/sim"
)

func TestASweepTakesTheStaleClustersThatItMayAndNoOthers(t *testing.T) { check(t, unattendedSweep) }

func unattendedSweep(d *dice, generate generator) {
	a := generate.varied(d)
	var installers []string
	if d.maybe("--installer") {
		installers = a.installers()[:1+d.roll(len(a.clusters))]
	}
	sweep := a.sweepOf(a.flags(), installers)
	if d.maybe("it matches every name") {
		sweep.Match = append(sweep.Match, plan.Match{})
		for _, c := range a.bystanders {
			sweep.Criteria.Keep = append(sweep.Criteria.Keep, a.selector(c.Name)...)
		}
	}
	a.startLagging()

	var stale []*cluster
	for _, c := range a.clusters {
		why := either(d, "spared", "", "", "its name is kept", "its tag is kept", "it is still being built")
		switch {
		case !c.admittedBy(installers):
			why = "--installer does not name its installer"
		case why == "its name is kept":
			sweep.Criteria.Keep = append(sweep.Criteria.Keep, a.selector(c.Name)...)
		case why == "its tag is kept" && len(c.places) > 0:
			a.Tag(c.places[0], "owner", "team-b")
			sweep.Criteria.Keep = append(sweep.Criteria.Keep, a.selector("tag=owner=team-b")...)
		case why == "it is still being built" && c.renew != nil:
			c.renew()
		default:
			stale = append(stale, c)
			continue
		}
		a.restrict(never, why, c.Made...)
	}
	a.observe()
	a.sweep(a.process(), sweep)
	for _, c := range stale {
		// Data and what is unproven may hold a managed cluster, and nothing holds any other's machines.
		mayBeHeld := a.disturbed || c.service != "" && (!sweep.Criteria.Data || !sweep.Criteria.Likely)
		for pool, ids := range c.Pools {
			if !mayBeHeld && slices.ContainsFunc(sim.Without(ids, c.Unproven), a.Has) {
				a.Fatalf("the sweep has left the pool %s of %s", pool, c.Name)
			}
		}
	}
}
