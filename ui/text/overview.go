package text

import (
	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/inventory"
)

// Overview sums up the plans or the reports of several clusters.
type Overview struct {
	Headline, Totals string
	Irreversible     []string
	// Table has a header, and then a row for each cluster in the order given.
	Table [][]string
}

// Plans sums up plans that delete.
func Plans(plans []*plan.Plan, prices Prices) Overview {
	savings, accounts := make([]inventory.Cost, len(plans)), make([]inventory.Account, len(plans))
	for i, p := range plans {
		accounts[i] = p.Snapshot.Cluster.Account
		savings[i] = p.Saving(prices.In(accounts[i]))
	}
	return PlansSaving(plans, savings, prices.Basis(accounts...))
}

// PlansSaving is Plans where each plan's saving is given, as a saved plan gives it.
func PlansSaving(plans []*plan.Plan, savings []inventory.Cost, basis string) Overview {
	d := plan.Digested(plans...)
	o := Overview{
		Headline: "Delete " + Count(d.Going, "resource") + " of " + Count(len(plans), "cluster"), Totals: planTotals(d, Sum(savings...), basis),
		Irreversible: Irreversible(d), Table: [][]string{{"CLUSTER", "ACCOUNT", "GO", "HELD", "STAY", "SAVES MONTHLY"}},
	}
	for i, p := range plans {
		cluster := p.Snapshot.Cluster
		if cluster.IsOrphans() {
			o.Headline = "Delete " + Count(d.Going, "orphan")
		}
		o.Table = append(o.Table, []string{
			Cluster(cluster), Account(cluster.Account), Number(len(p.Targets())), Number(len(p.Held)), Number(len(p.Stays) + len(p.Replaced)), Cost(savings[i]),
		})
	}
	return o
}

// Reports sums up what became of plans that delete.
func Reports(reports []*deleter.Report, prices Prices) Overview {
	o := Overview{Headline: reportHeadline(reports...), Table: [][]string{{"CLUSTER", "ACCOUNT", "OUTCOME", "GONE", "HELD", "FAILED", "STAY", "SAVES MONTHLY", "RUN"}}}
	var total inventory.Cost
	var accounts []inventory.Account
	for _, r := range reports {
		cluster := r.Plan.Snapshot.Cluster
		saving := Saved(r, prices.In(cluster.Account))
		total, accounts = total.Plus(saving), append(accounts, cluster.Account)
		o.Table = append(o.Table, []string{
			Cluster(cluster), Account(cluster.Account), r.Outcome.String(),
			Number(len(r.Done)), Number(len(r.Held)), Number(len(r.Failed) + len(r.Recreated)), Number(len(r.Plan.Stays)), Cost(saving), r.RunID,
		})
	}
	o.Totals = join(" · ", Count(len(reports), "cluster"), saves(total, prices.Basis(accounts...)))
	return o
}
