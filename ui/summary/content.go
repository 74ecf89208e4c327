package summary

import (
	"cmp"
	"slices"

	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

// content is what takes time to work out from large reports.
type content struct {
	head widget.Head
	list *widget.Folds
	// unfinished are the reports that left work, and retries the plans for that work.
	unfinished []*run.Report
	retries    []*plan.Plan
	restorable bool
	commands   screen.Commands
}

var styles = [...]style.Style{
	run.OutcomeDone: style.Good, run.OutcomeHeld: style.Warning, run.OutcomeFailed: style.Danger, run.OutcomeInterrupted: style.Warning,
}

func newContent(reports []*run.Report, prices text.Prices) *content {
	// What went worst comes first.
	reports = slices.SortedStableFunc(slices.Values(reports), func(a, b *run.Report) int { return cmp.Compare(b.Outcome, a.Outcome) })
	c := &content{}
	var outlines []widget.ClusterOutline
	for _, r := range reports {
		if retry := r.Retry(); retry != nil {
			c.unfinished, c.retries = append(c.unfinished, r), append(c.retries, retry)
		}
		c.restorable = c.restorable || r.Restorable()
		o := text.ReportBesideChoices(r, prices.For(r.Plan))
		c.commands.Add(o.Advice...)
		outlines = append(outlines, widget.ClusterOutline{Head: o.Head, Style: styles[r.Outcome], AddBody: func(body *widget.Sheet) { body.Append(sheetOf(r, o)...) }})
	}
	var sheet widget.Sheet
	c.head = sheet.Outlines(outlines, func() (text.Overview, widget.Sheet) { return text.Reports(reports, prices), alerts(reports) })
	c.head.Style, c.list = styles[reports[0].Outcome], widget.NewFolds(sheet)
	return c
}

// alerts gives the first cause for each of several clusters that is not done.
func alerts(reports []*run.Report) (sheet widget.Sheet) {
	for _, r := range reports {
		name := r.Plan.Snapshot.Cluster.FullName() + ": "
		switch failures := slices.Concat(r.Failed, r.Recreated); {
		case len(failures) > 0:
			sheet.Sentences("✗", style.Danger, name+failures[0].Resource.String()+" failed: "+failures[0].Reason)
		case len(r.Problems) > 0:
			sheet.Sentences("✗", style.Danger, name+text.Error(r.Problems[0]))
		case len(r.Held) > 0:
			sheet.Sentences("!", style.Warning, name+r.Held[0].Resource.String()+" is held: "+text.Hold(text.WithoutReach(r.Held[0])))
		}
	}
	return sheet
}

// sheetOf puts what went wrong before the next steps, and the long lists after them.
func sheetOf(r *run.Report, o text.Outline) (sheet widget.Sheet) {
	sheet.Sentences("✗", style.Danger, o.Problems...)
	urgent := 0
	for urgent < len(o.Sections) && o.Sections[urgent].Tone == text.Danger {
		urgent++
	}
	sheet.Sections(o.Sections[:urgent]...)
	for _, fold := range sheet {
		fold.Open = true
	}
	next := r.Next()
	for _, advice := range next {
		if sentence := screen.InKeys[advice.Kind]; sentence != "" {
			sheet.Sentences("→", style.Plain, sentence)
		}
	}
	if sentence := screen.ToReach[r.Plan.Intent]; sentence != "" && len(plan.OutOfReach(r.Plan)) > 0 {
		sheet.Sentences("→", style.Plain, sentence)
	}
	for _, advice := range next {
		if worded := screen.AdviseWithKey(advice); worded.Text != "" {
			sheet.Advice("→", style.Plain, worded)
		}
	}
	sheet.Sections(o.Sections[urgent:]...)
	sheet.Targets(text.DoneHeading(r.Plan.Intent), text.Gone(r))
	return sheet
}
