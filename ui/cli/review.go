package cli

import (
	"slices"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/deleter/run"
	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/ui/text"
)

// review is the plans of one command.
type review struct {
	plans      []*plan.Plan
	criteria   plan.Criteria
	sweep      bool
	passedOver []deleter.PassedOver
	// keeps are for the clusters that have no plan.
	keeps  []record.Keep
	prices text.Prices
	// saved is the file that the plans are shown from, if they are.
	saved *record.SavedPlan
	// pending says that no run follows at once, so the plans have the last word.
	pending bool
	// history is set when the plans ran one after another, in the screens.
	history []*run.Report
}

// savings returns what each plan saves, and the rates that give those figures their basis. A file has its own.
func (r review) savings() ([]inventory.Cost, text.Prices) {
	if r.saved == nil {
		return lists.Map(r.plans, func(p *plan.Plan) inventory.Cost { return p.Saving(r.prices.For(p)) }), r.prices
	}
	prices := text.Prices{}
	return lists.Map(r.saved.All(), func(p record.ClusterPlan) inventory.Cost {
		if p.Saving == nil {
			return inventory.Cost{Partial: true}
		}
		prices[p.Cluster.Cluster().Account.Key()] = &inventory.Costs{Basis: p.Saving.Basis}
		return inventory.Cost{Amounts: p.Saving.Amounts, Partial: p.Saving.Partial}
	}), prices
}

// outlines returns each plan's outline, and their overview.
func (r review) outlines() ([]text.Outline, text.Overview) {
	savings, prices := r.savings()
	outlines, accounts := make([]text.Outline, len(r.plans)), text.AccountsOf(r.plans)
	for i, p := range r.plans {
		outlines[i] = text.Plan(p, r.prices.For(p))
		if r.saved != nil {
			outlines[i].Totals = text.PlansSaving(r.plans[i:i+1], savings[i:i+1], prices.Basis(accounts[i])).Totals
		} else if r.pending {
			outlines[i].Advice = append(outlines[i].Advice, r.suggestions(p, p.Hints())...)
		}
	}
	if r.saved != nil {
		return outlines, text.PlansSaving(r.plans, savings, prices.Basis(accounts...))
	}
	return withoutRepeats(outlines), r.ofSweep(text.Plans(r.plans, prices))
}

// outcomes returns each report's outline, and their overview.
func (r review) outcomes(reports []*run.Report) ([]text.Outline, text.Overview) {
	outlines := withoutRepeats(lists.Map(reports, func(report *run.Report) text.Outline {
		o := text.Report(report, r.prices.For(report.Plan))
		o.Advice = r.suggestions(report.Plan, report.Next())
		return o
	}))
	if r.history != nil {
		return outlines, text.History(r.history, r.prices)
	}
	return outlines, r.ofSweep(text.Reports(reports, r.prices))
}

// suggestions words the advice. It leaves out an --include that would change nothing, since --only picks none of that.
func (r review) suggestions(p *plan.Plan, all []plan.Advice) []text.Suggestion {
	widest := r.criteria
	widest.Data, widest.Likely = true, true
	includingPicksMore := func() bool { return len(widest.Select(p.Snapshot).Delete) != len(r.criteria.Select(p.Snapshot).Delete) }
	if len(r.criteria.Only) > 0 && len(p.Held) == 0 && !includingPicksMore() {
		all = slices.DeleteFunc(all, func(a plan.Advice) bool {
			return a.Kind == plan.IncludeData || a.Kind == plan.TakeBackups || a.Kind == plan.IncludeLikely || a.Kind == plan.IncludeLikelyData
		})
	}
	return text.WithFlags(all)
}

// withoutRepeats leaves out a list of orphans that earlier clusters' lists have covered, as in a sweep of one zone.
func withoutRepeats(outlines []text.Outline) []text.Outline {
	named := map[inventory.ID]bool{}
	for i, o := range outlines {
		outlines[i].Sections = slices.DeleteFunc(o.Sections, func(section text.Section) bool {
			if !section.Orphans {
				return false
			}
			before := len(named)
			for _, row := range section.Rows {
				named[row.Resource.ID] = true
			}
			return len(named) == before
		})
	}
	return outlines
}
