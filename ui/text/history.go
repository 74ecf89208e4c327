package text

import (
	"cmp"
	"slices"

	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/internal/lists"
	"unmoor/inventory"
)

// History sums up runs that followed one another, oldest first. They may differ in purpose, and share a cluster.
func History(reports []*run.Report, prices Prices) Overview {
	o := Overview{
		Head:  Head{Headline: "In all: " + join(", ", reportCounts(reports...)...)},
		Table: [][]string{{"CLUSTER", "ACCOUNT", "OUTCOME", "RESOURCES", "SAVES MONTHLY", "RUN"}},
	}
	plans, fates := PlansOf(reports), fatesOf(reports)
	saved, remaining := map[*run.Report]inventory.Cost{}, inventory.Cost{}
	for _, f := range fates {
		if cost := prices.For(f.by.Plan).Of(f.resource); f.gone {
			saved[f.by] = saved[f.by].Plus(cost)
		} else {
			remaining = remaining.Plus(cost)
		}
	}
	var total inventory.Cost
	clusters := map[string]bool{}
	for _, r := range reports {
		cluster := r.Plan.Snapshot.Cluster
		if cluster.Traits().Named {
			clusters[cluster.Key()] = true
		}
		total = total.Plus(saved[r])
		o.Table = append(o.Table, []string{Cluster(cluster), Account(cluster.Account), r.Outcome.String(), join(", ", reportCounts(r)...), Cost(saved[r]), r.RunID})
	}
	o.Totals = join(" · ", Count(len(reports), "run"), some(len(clusters), "cluster"), saves(total, prices.Basis(AccountsOf(plans)...)))
	o.addFact("Snapshots", backupsOfAll(plans, firstBackups(reports), prices))
	o.addFact("Still billed", Monthly(remaining))
	restored := slices.ContainsFunc(reports, func(r *run.Report) bool { return r.Plan.Intent == plan.ToRestore && len(r.Done) > 0 })
	o.addFact("Note", when(restored, "what you restored is billed again, so it does not count as saved"))
	return o
}

// fate is whether a resource is gone, and the run that last had a say in that.
type fate struct {
	resource *inventory.Resource
	gone     bool
	by       *run.Report
}

// fatesOf follows what the runs could have deleted, so that nothing is saved twice, or saved although it is back.
func fatesOf(reports []*run.Report) map[inventory.ID]fate {
	fates := map[inventory.ID]fate{}
	for _, r := range reports {
		switch r.Plan.Intent {
		case plan.ToDelete:
			for _, reviewed := range r.Plan.Snapshot.Deletable() {
				if !fates[reviewed.ID].gone {
					fates[reviewed.ID] = fate{reviewed, false, r}
				}
			}
			for _, done := range r.Done {
				if !fates[done.ID].gone {
					fates[done.ID] = fate{done, true, r}
				}
			}
		case plan.ToRestore:
			for _, back := range r.Done {
				priced := cmp.Or(fates[back.ID].resource, back) // a run's record has no charges
				delete(fates, back.ID)
				fates[cmp.Or(r.Results[back.ID].Made, back.ID)] = fate{priced, false, r}
			}
		}
	}
	return fates
}

// firstBackups returns the volumes that each run saved, without those whose snapshot a retry only found again.
func firstBackups(reports []*run.Report) [][]*inventory.Resource {
	counted := plan.Set{}
	return lists.Map(reports, func(r *run.Report) (volumes []*inventory.Resource) {
		for _, volume := range r.BackedUp {
			if backup := r.Results[volume.ID].Made; !counted[backup] {
				counted[backup], volumes = true, append(volumes, volume)
			}
		}
		return volumes
	})
}
