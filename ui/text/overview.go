package text

import (
	"strings"

	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/internal/lists"
	"unmoor/inventory"
)

// Overview sums up the plans or the reports of several clusters.
type Overview struct {
	Head
	// Table has a header, and then a row for each cluster in the order given.
	Table [][]string
	// Upcoming names the clusters that expire within a week. It ends the output of a sweep.
	Upcoming string
}

// Plans sums up plans that delete, or that give a date.
func Plans(plans []*plan.Plan, prices Prices) Overview {
	if len(plans) > 0 && plans[0].Intent == plan.ToExpire {
		return expiryPlans(plans, prices)
	}
	savings := make([]inventory.Cost, len(plans))
	var remaining inventory.Cost
	for i, p := range plans {
		costs := prices.For(p)
		savings[i], remaining = p.Saving(costs), remaining.Plus(p.CostOfStaying(costs))
	}
	o := PlansSaving(plans, savings, prices.Basis(AccountsOf(plans)...))
	o.addFact("Snapshots", backupsOfAll(plans, lists.Map(plans, (*plan.Plan).BackedUp), prices))
	o.addBills(remaining, plans, prices)
	return o
}

// backupsOfAll counts the snapshots of plans that share one policy, as those of one run do. savedBy has each plan's volumes.
func backupsOfAll(plans []*plan.Plan, savedBy [][]*inventory.Resource, prices Prices) (words string) {
	var volumes []*inventory.Resource
	var cost inventory.Cost
	for i, p := range plans {
		if saved := savedBy[i]; len(saved) > 0 {
			volumes, cost = append(volumes, saved...), cost.Plus(prices.For(p).OfBackups(saved...))
			words = backupsCosting(p.BackupPolicy(), volumes, cost)
		}
	}
	return words
}

// addBills says what goes on costing money, which the table does not show.
func (o *Overview) addBills(remaining inventory.Cost, plans []*plan.Plan, prices Prices) {
	var cost inventory.Cost
	counted := plan.Set{} // an orphan can lie beside several clusters
	for _, p := range plans {
		for _, orphan := range p.Snapshot.Orphans {
			if !counted[orphan.ID] {
				counted[orphan.ID], cost = true, cost.Plus(prices.For(p).Of(orphan))
			}
		}
	}
	o.addFact("Still billed", Monthly(remaining))
	o.addAside("Orphans nearby", when(len(counted) > 0, join(", ", Number(len(counted)), Monthly(cost))))
}

// PlansSaving is Plans where each plan's saving is given, as a saved plan gives it.
func PlansSaving(plans []*plan.Plan, savings []inventory.Cost, basis string) Overview {
	d := plan.Digested(plans...)
	o := Overview{
		Head: Head{
			Headline: "Delete " + Count(d.Going, "resource") + " of " + Count(len(plans), "cluster"), Totals: planTotals(d, Sum(savings...), basis),
			Irreversible: Irreversible(d), DataLost: dataLost(d),
		},
		Table: [][]string{{"CLUSTER", "ACCOUNT", "GO", "HELD", "STAY", "SAVES MONTHLY"}},
	}
	for i, p := range plans {
		cluster := p.Snapshot.Cluster
		if !cluster.Traits().Whole {
			o.Headline = "Delete " + Count(d.Going, WordingOf(cluster).Item)
		}
		o.Table = append(o.Table, []string{
			Cluster(cluster), Account(cluster.Account), Number(len(p.Targets())), Number(len(p.Held)), Number(len(p.Stays) + len(p.Replaced)), Cost(savings[i]),
		})
	}
	return o
}

// Reports sums up what became of the plans of one command.
func Reports(reports []*run.Report, prices Prices) Overview {
	done := strings.ToUpper(DoneHeading(intentOf(reports)))
	o := Overview{Head: Head{Headline: reportHeadline(reports...)}, Table: [][]string{{"CLUSTER", "ACCOUNT", "OUTCOME", done, "HELD", "FAILED", "STAY", "SAVES MONTHLY", "RUN"}}}
	var total, remaining inventory.Cost
	plans := PlansOf(reports)
	for _, r := range reports {
		cluster := r.Plan.Snapshot.Cluster
		saving := Saved(r, prices.For(r.Plan))
		total, remaining = total.Plus(saving), remaining.Plus(Remaining(r, prices.For(r.Plan)))
		o.Table = append(o.Table, []string{
			Cluster(cluster), Account(cluster.Account), r.Outcome.String(),
			Number(len(r.Done)), Number(len(r.Held)), Number(len(r.Failed) + len(r.Recreated)), Number(len(r.Plan.Stays)), Cost(saving), r.RunID,
		})
	}
	o.Totals = saves(total, prices.Basis(AccountsOf(plans)...))
	o.addFact("Snapshots", backupsOfAll(plans, lists.Map(reports, func(r *run.Report) []*inventory.Resource { return r.BackedUp }), prices))
	o.addBills(remaining, plans, prices)
	return o
}
