package text

import (
	"cmp"

	"unmoor/deleter/plan"
	"unmoor/inventory"
)

func expiryHeadline(p *plan.Plan, subject string) string {
	if p.Asked.IsZero() {
		return "Let " + subject + " never expire"
	}
	return "Let " + subject + " expire at " + inventory.Deadline(p.Asked)
}

// ExpiresAfter says when a cluster will expire once its plan has run, or why it will not.
func ExpiresAfter(p *plan.Plan) string {
	switch at := p.Expiry().Time(); {
	case p.Snapshot.Protected():
		return "protected"
	case p.Snapshot.Spared:
		return "kept"
	case at.IsZero():
		return "never"
	default:
		return inventory.Deadline(at)
	}
}

// expiryPlans sums up plans that give one date.
func expiryPlans(plans []*plan.Plan, prices Prices) Overview {
	o := Overview{
		Head:  Head{Headline: expiryHeadline(plans[0], Count(len(plans), "cluster")), Totals: Count(plan.Digested(plans...).Going, "resource") + " to tag"},
		Table: [][]string{{"CLUSTER", "ACCOUNT", "OWNER", "EXPIRES", "MONTHLY"}},
	}
	for _, p := range plans {
		s := p.Snapshot
		o.Table = append(o.Table, []string{Cluster(s.Cluster), Account(s.Cluster.Account), cmp.Or(s.Summary().Owner, "-"), ExpiresAfter(p), Cost(p.CostOfStaying(prices.For(p)))})
	}
	return o
}
