package confirm

import (
	"strings"

	"unmoor/deleter/plan"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

func addIrreversible(sheet *widget.Sheet, losses []string) {
	if len(losses) > 0 {
		label, painted := style.Danger.Bold().Paint("Cannot be undone  "), make([]string, len(losses))
		for i, loss := range losses {
			painted[i] = style.Plain.Paint(loss)
		}
		*sheet = append(*sheet, &widget.Fold{Draw: func(width int, _ bool) []string {
			return style.Hang(label, style.Flow(painted, width-style.Width(label)))
		}})
	}
}

func addPlan(sheet *widget.Sheet, o text.Outline, restores, detachHelps bool) {
	sheet.Sentences("✗", style.Danger, o.Problems...)
	sheet.Advice("!", style.Warning, o.Advice...)
	if detachHelps {
		sheet.Sentences("→", style.Plain, "A subnet that stays holds some of it; "+Keys.Detach.Help().Key+" removes just those associations")
	}
	first, heading := 0, "To delete"
	for first < len(o.Sections) && !o.Sections[first].Targets {
		first++
	}
	if restores {
		heading = "To restore"
	}
	sheet.Sections(o.Sections[:first]...)
	sheet.Targets(heading, o.Sections[first:])
}

// alerts lifts out of the clusters' folds what a user must not confirm unread.
func alerts(plans []*plan.Plan) (sheet widget.Sheet) {
	const mostNamed = 3
	var warnings []plan.Advice
	namesFor := map[plan.Advice][]string{}
	for _, p := range plans {
		name := p.Snapshot.Cluster.FullName()
		if p.Snapshot.Unreadable() {
			sheet.Sentences("✗", style.Danger, "Not all of "+name+" could be read; unfold its row to see what")
		}
		for _, warning := range p.Warnings() {
			if warning.Kind != plan.Stated {
				continue
			}
			if namesFor[warning] == nil {
				warnings = append(warnings, warning)
			}
			namesFor[warning] = append(namesFor[warning], name)
		}
	}
	for _, warning := range warnings {
		subject := text.Count(len(namesFor[warning]), "cluster")
		if len(namesFor[warning]) <= mostNamed {
			subject = strings.Join(namesFor[warning], ", ")
		}
		sheet.Advice("!", style.Warning, text.Suggestion{Text: subject + ": " + warning.Text, Command: warning.Command})
	}
	return sheet
}

// clusterSheet has the plan of one of several clusters.
func clusterSheet(p *plan.Plan, prices text.Prices, offersDetach bool) (sheet widget.Sheet) {
	account := p.Snapshot.Cluster.Account
	o := text.Plan(p, prices.In(account))
	sheet.Hanging("", style.Dim, account.String())
	addIrreversible(&sheet, o.Irreversible)
	addPlan(&sheet, o, false, offersDetach && p.DetachHelps())
	return sheet
}
