package text

import (
	"cmp"
	"slices"
	"time"

	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/inventory"
)

// Report outlines what became of a plan. What is gone is only counted, and Gone lists it.
func Report(r *run.Report, costs *inventory.Costs) Outline { return outlineReport(r, costs, false) }

// ReportBesideChoices is Report for a screen.
func ReportBesideChoices(r *run.Report, costs *inventory.Costs) Outline {
	return outlineReport(r, costs, true)
}

func outlineReport(r *run.Report, costs *inventory.Costs, besideChoices bool) Outline {
	s := r.Plan.Snapshot
	o := Outline{Head: Head{Headline: reportHeadline(r), Totals: saves(Saved(r, costs), Basis(costs))}, besideChoices: besideChoices}
	o.addAside("Cluster", when(s.Cluster.Traits().Named, Cluster(s.Cluster)))
	o.addAside("Account", s.Cluster.Account.String())
	o.addFact("Run", r.RunID)
	o.addFact("Snapshots", backups(r.Plan, r.BackedUp, costs))
	o.addFact("Volumes", volumePlaces("restored into", r.VolumePlaces()))
	o.addFact("Still billed", Monthly(Remaining(r, costs)))
	o.advise(r.Next())
	for _, problem := range r.Problems {
		o.Problems = append(o.Problems, Error(problem))
	}
	for _, gap := range s.Gaps {
		if gap.Err == nil {
			o.Problems = append(o.Problems, Gap(gap))
		}
	}
	o.add(Section{Title: "Failed", Tone: Danger, Rows: noteRows(r.Failed)})
	o.add(Section{Title: "Created again", Tone: Danger, Rows: noteRows(r.Recreated)})
	o.add(Section{Title: "Unfinished", Tone: Warning, Rows: noteRows(r.Unfinished)})
	o.addHeld(r.Plan, r.Held)
	o.add(Section{Title: "Appeared during the run", Tone: Warning, Rows: resourceRows(r.Appeared, costs)})
	o.addStays(r.Plan, costs, nil)
	o.addOrphans(s, costs)
	o.addWithMinor(Section{Title: "Cannot return"}, "Cannot return", resourceRows(r.Plan.Lost, nil)) // the plan has listed them
	o.markSharedClaims(s)
	return o
}

var outcomeHeadings = map[run.Outcome]string{
	run.OutcomeDone: "Done", run.OutcomeHeld: "Partly held", run.OutcomeFailed: "Failed", run.OutcomeInterrupted: "Interrupted",
}

// reportHeadline gives the most pressing outcome of the reports, and their counts.
func reportHeadline(reports ...*run.Report) string {
	var outcome run.Outcome
	var took time.Duration
	for _, r := range reports {
		outcome, took = max(outcome, r.Outcome), max(took, r.Took)
	}
	counts := reportCounts(reports...)
	counts[0] += " in " + Duration(took)
	return outcomeHeadings[outcome] + ": " + join(", ", counts...)
}

// intentOf returns what the reports of one command were for.
func intentOf(reports []*run.Report) plan.Intent {
	if len(reports) == 0 {
		return plan.ToDelete
	}
	return reports[0].Plan.Intent
}

// Saved returns what the resources that a run deleted had cost.
func Saved(r *run.Report, costs *inventory.Costs) inventory.Cost {
	if r.Plan.Intent != plan.ToDelete {
		return inventory.Cost{}
	}
	return costs.Of(r.Plan.WithoutRepeats(r.Done)...)
}

// Remaining returns the cost of what a run left of the cluster.
func Remaining(r *run.Report, costs *inventory.Costs) inventory.Cost {
	if r.Plan.Intent != plan.ToDelete {
		return inventory.Cost{}
	}
	gone := make(plan.Set, len(r.Done))
	for _, done := range r.Done {
		gone[done.ID] = true
	}
	return costs.Of(slices.DeleteFunc(r.Plan.Snapshot.Deletable(), func(left *inventory.Resource) bool { return gone[left.ID] })...)
}

// Gone lists what a run deleted or restored, by kind.
func Gone(r *run.Report) (sections []Section) {
	byLabel := slices.SortedStableFunc(slices.Values(r.Done), func(a, b *inventory.Resource) int { return cmp.Compare(a.Kind.Label, b.Kind.Label) })
	for len(byLabel) > 0 {
		label := byLabel[0].Kind.Label
		n := slices.IndexFunc(byLabel, func(r *inventory.Resource) bool { return r.Kind.Label != label })
		if n < 0 {
			n = len(byLabel)
		}
		sections, byLabel = append(sections, Section{Title: Count(n, label), Rows: resourceRows(byLabel[:n], nil), Targets: true}), byLabel[n:]
	}
	return sections
}

// DoneHeading is the heading of what Gone lists, such as "Gone" or "Restored".
func DoneHeading(intent plan.Intent) string { return capitalized(intent.Action().Words().Done) }

// StateWord is what a step's state is called, given what the step does.
func StateWord(action inventory.Action, state run.State) string {
	switch state {
	case run.Working:
		return action.Words().Working
	case run.Done:
		return action.Words().Done
	}
	return string(state)
}

// StepKind stands before the name of a step's resource. It tells the step that takes a volume's snapshot from the one that deletes the volume.
func StepKind(action inventory.Action, r *inventory.Resource) string {
	if action == inventory.TakeBackup {
		return "snapshot of"
	}
	return r.Kind.Label
}
