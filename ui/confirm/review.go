package confirm

import (
	"github.com/dustin/go-humanize/english"

	"unmoor/deleter/plan"
	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/ui/choice"
	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

// Proposal is the plans to confirm together.
type Proposal struct {
	Plans  []*plan.Plan
	Prices text.Prices
	// Rows are the choices that apply.
	Rows []choice.Row
	// Problems are why some of the clusters have no plan.
	Problems []error
}

// review is a proposal, laid out.
type review struct {
	// plans are those that have steps.
	plans    []*plan.Plan
	phrase   string
	head     widget.Head
	list     *widget.Folds
	commands screen.Commands
	intent   plan.Intent
	rows     []choice.Row
	atFirst  plan.Set
}

// newReview takes what the screen's first plan changes, or nil if this is that plan.
func newReview(p Proposal, hidden string, atFirst plan.Set) *review {
	r := &review{intent: p.Plans[0].Intent, rows: p.Rows, atFirst: atFirst}
	r.plans = lists.Filter(p.Plans, func(each *plan.Plan) bool { return len(each.Steps) > 0 })
	if len(r.plans) > 0 {
		r.phrase = text.Confirmation(r.intent, text.ClustersOf(r.plans)...)
	}

	var sheet widget.Sheet
	for _, problem := range p.Problems {
		sheet.Sentences("✗", style.Danger, text.Error(problem))
	}
	r.addWithheld(&sheet)
	r.addAdded(&sheet)
	outlines := lists.Map(p.Plans, func(each *plan.Plan) widget.ClusterOutline {
		o := text.PlanBesideChoices(each, p.Prices.For(each))
		return widget.ClusterOutline{
			Head: o.Head, Style: style.Plain, Caption: each.Snapshot.Cluster.Account.String(),
			AddBody: func(body *widget.Sheet) { r.addPlan(body, each, o) },
		}
	})
	r.head = sheet.Outlines(outlines, func() (text.Overview, widget.Sheet) { return text.Plans(p.Plans, p.Prices), r.alerts(p.Plans) })
	switch {
	case r.deletes():
		r.head.Headline, r.head.Style = text.Deleting(r.plans...), style.Danger
	case r.intent == plan.ToDelete && len(r.rows) > 0: // nothing goes yet, as the prompt says, but a choice can change that
		r.head.Headline = "Delete " + subject(p.Plans)
	case r.intent == plan.ToDelete && len(p.Plans) > 1:
		r.head.Headline = "Nothing to delete of " + subject(p.Plans)
	}
	if hidden != "" {
		r.head.Warning = "This includes " + hidden + " that the filter hid"
	}
	r.list = widget.NewFolds(sheet)
	return r
}

// addWithheld explains an answer that does less than its row says, since a second row covers the same resources.
func (r *review) addWithheld(sheet *widget.Sheet) {
	for _, row := range r.rows {
		if n := len(row.Withheld); n > 0 {
			kinds := text.Section{Rows: lists.Map(row.Withheld, func(each *inventory.Resource) text.Row { return text.Row{Resource: each} })}.Kinds()
			sheet.Sentences("!", style.Warning, kinds+" "+english.PluralWord(n, "stays", "stay")+" unless you change "+row.Label+" too")
		}
	}
}

// addAdded lists what the answers have added to the first plan's targets. A subnet that is only detached from is none.
func (r *review) addAdded(sheet *widget.Sheet) {
	changed := plan.Set{}
	var added []text.Row
	for _, p := range r.plans {
		for _, target := range p.Targets() {
			if !changed[target.ID] && !r.atFirst[target.ID] {
				added = append(added, text.Row{Resource: target})
			}
			changed[target.ID] = true
		}
	}
	if r.atFirst == nil {
		r.atFirst = changed
	} else if len(added) > 0 {
		sheet.Sections(text.Section{Title: "Added by your choices (" + text.Number(len(added)) + ")", Tone: text.Warning, Rows: added})
		(*sheet)[len(*sheet)-1].Shut = true // its one line names them, and the plan below has them in full
	}
}

// deletes reports whether confirming would delete something.
func (r *review) deletes() bool { return r.intent == plan.ToDelete && len(r.plans) > 0 }

// verb says what confirming does. A new date, or none, expires nothing by itself.
func (r *review) verb() string {
	if r.intent == plan.ToExpire {
		return "change the date"
	}
	return string(r.intent)
}

// subject names one cluster, or counts several.
func subject(plans []*plan.Plan) string {
	if len(plans) == 1 {
		return text.Cluster(plans[0].Snapshot.Cluster)
	}
	return text.Count(len(plans), "cluster")
}
