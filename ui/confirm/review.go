package confirm

import (
	"slices"
	"strings"

	"unmoor/deleter/plan"
	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

// Proposal is the plans to confirm together.
type Proposal struct {
	Plans  []*plan.Plan
	Prices text.Prices
	// Problems are why some of the clusters have no plan.
	Problems []error
}

// review is a proposal, laid out.
type review struct {
	// plans are those that have steps.
	plans  []*plan.Plan
	phrase string
	head   widget.Head
	list   *widget.Folds
	// dataWarning names the data that goes, beside the field, wherever the list is scrolled to.
	dataWarning                         string
	commands                            screen.Commands
	restores, offersDetach, detachHelps bool
}

func newReview(p Proposal, hidden string, offersDetach bool) *review {
	r := &review{restores: p.Plans[0].Undoes != "", offersDetach: offersDetach}
	r.plans = slices.DeleteFunc(slices.Clone(p.Plans), func(each *plan.Plan) bool { return len(each.Steps) == 0 })
	if len(r.plans) > 0 {
		r.phrase, r.dataWarning = text.Confirmation(text.ClustersOf(r.plans)...), dataWarning(r.plans)
	}

	var sheet widget.Sheet
	for _, problem := range p.Problems {
		sheet.Sentences("✗", style.Danger, problem.Error())
	}
	if first := p.Plans[0]; len(p.Plans) == 1 {
		o := text.Plan(first, p.Prices.In(first.Snapshot.Cluster.Account))
		r.head = widget.Head{Head: o.Head}
		addIrreversible(&sheet, o.Irreversible)
		r.addPlan(&sheet, first, o)
	} else {
		o := text.Plans(p.Plans, p.Prices)
		r.head = widget.Head{Head: o.Head}
		addIrreversible(&sheet, o.Irreversible)
		rows := make([]widget.ClusterRow, len(p.Plans))
		for i, each := range p.Plans {
			rows[i] = widget.ClusterRow{Cells: o.Table[i+1], Style: style.Plain, Below: r.clusterSheet(each, p.Prices)}
		}
		sheet.Clusters(o.Table[0], rows)
		sheet.Append(alerts(p.Plans)...)
	}
	if hidden != "" {
		r.head.Warning = "The filter hid " + hidden + "; this list has everything"
	}
	if r.head.Style = style.Danger; r.restores || len(r.plans) == 0 {
		r.head.Style = style.Plain
	}
	r.list = widget.NewFolds(sheet)
	return r
}

func dataWarning(plans []*plan.Plan) string {
	d := plan.Digested(plans...)
	if len(d.Data) == 0 {
		return ""
	}
	return strings.TrimSuffix("Destroys data: "+text.Count(len(d.Data), "resource")+", "+text.Bytes(d.DataBytes), ", ")
}

func (r *review) savable() bool { return !r.restores && len(r.plans) > 0 }
