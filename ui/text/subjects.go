package text

import (
	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/inventory"
)

func mapped[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, element := range list {
		converted[i] = convert(element)
	}
	return converted
}

// PlansOf returns the plan of each report.
func PlansOf(reports []*deleter.Report) []*plan.Plan {
	return mapped(reports, func(r *deleter.Report) *plan.Plan { return r.Plan })
}

// ClustersOf returns the cluster of each plan.
func ClustersOf(plans []*plan.Plan) []inventory.Cluster {
	return mapped(plans, func(p *plan.Plan) inventory.Cluster { return p.Snapshot.Cluster })
}

// AccountsOf returns the account of each plan.
func AccountsOf(plans []*plan.Plan) []inventory.Account {
	return mapped(plans, func(p *plan.Plan) inventory.Account { return p.Snapshot.Cluster.Account })
}
