package deleter

import (
	"cmp"
	"fmt"
	"slices"

	"unmoor/deleter/plan"
	"unmoor/inventory"
)

// choose plans the matches that qualify. clusters are all that the accounts have, whether or not they match.
func (s Sweep) choose(matches []sweepMatch, bystanders []bystander, clusters []inventory.Cluster) (SweepPlan, error) {
	passNamesakes(matches)
	for _, c := range matches {
		if c.unpicked {
			bystanders = append(bystanders, bystander{c.Cluster, c.Snapshot})
		}
	}
	matches = slices.DeleteFunc(matches, func(c sweepMatch) bool { return c.unpicked })
	slices.SortFunc(matches, func(a, b sweepMatch) int {
		return cmp.Or(a.created.Compare(b.created), compareClusters(a.Cluster, b.Cluster))
	})
	var scanned, nearby []*inventory.Snapshot
	for _, c := range matches {
		if c.Snapshot != nil {
			scanned = append(scanned, c.Snapshot)
		}
	}
	for _, b := range bystanders {
		if b.snapshot != nil {
			nearby = append(nearby, b.snapshot)
		}
	}
	s.Criteria = s.Criteria.Among(slices.Concat(scanned, nearby)...)
	result, passed := s.takeOldest(matches)
	result.Keeps = s.keepsOf(append(passed, bystanders...))
	if !slices.ContainsFunc(matches, func(c sweepMatch) bool { return c.Cause == qualifies }) {
		return result, nil
	}
	// A keep for a cluster that is not swept today is no typo.
	s.Criteria.Keep = slices.DeleteFunc(s.Criteria.Keep, func(keep plan.Selector) bool {
		return slices.ContainsFunc(clusters, keep.Names) || keep.Meets(nearby...)
	})
	return result, s.Criteria.Check(scanned...)
}

// takeOldest plans sorted matches up to the limit. One in which nothing can go does not count.
func (s Sweep) takeOldest(matches []sweepMatch) (result SweepPlan, passed []bystander) {
	var taken []plan.Planner
	for _, c := range matches {
		if c.Cause == qualifies || c.Cause == AgeUnknown {
			planner := s.Criteria.Select(c.Snapshot).Planner(c.Snapshot)
			switch p := planner(nil); {
			case len(p.Steps) == 0:
				c.Cause = NothingCanGo
				c.Reason, c.Tip = whyNothingGoes(p)
			case c.Cause == AgeUnknown:
			case len(taken) == s.Limit:
				c.pass(OverLimit, s.limitReached())
			default:
				taken = append(taken, planner)
				continue
			}
		}
		if c.Cause != NeedsOptIn { // such a one is among the bystanders already
			passed = append(passed, bystander{c.Cluster, c.Snapshot})
		}
		result.PassedOver = append(result.PassedOver, c.PassedOver)
	}
	result.Plans = plan.Together(taken...)
	for _, p := range result.Plans {
		p.Expired = s.Expired
	}
	return result, passed
}

func whyNothingGoes(p *plan.Plan) (string, inventory.Tip) {
	const allStays = "all that is left of it stays"
	switch {
	case len(p.Held) > 0:
		return fmt.Sprintf("nothing more of it can go; %s is held: %s", p.Held[0].Resource, p.Held[0].Reason), p.Held[0].Tip
	case len(p.Stays) > 0:
		return fmt.Sprintf("%s, such as %s: %s", allStays, p.Stays[0].Resource, p.Stays[0].Reason), p.Stays[0].Tip
	}
	return allStays, inventory.Tip{}
}
