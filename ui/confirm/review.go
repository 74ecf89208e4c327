package confirm

import (
	"strings"

	"unmoor/deleter"
	"unmoor/inventory"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

// review is a plan, laid out.
type review struct {
	plan     *deleter.Plan
	headline string
	facts    []inventory.Fact
	blocks   widget.Blocks
	// stakes names the data that goes, beside the name field, wherever the list is scrolled to.
	stakes      string
	detachHelps bool
}

func newReview(plan *deleter.Plan, options Options, detach bool) *review {
	o := text.Plan(plan, nil)
	r := &review{plan: plan, headline: o.Headline, facts: o.Facts, detachHelps: options.Detachable && !detach && plan.DetachHelps()}

	var advice []string
	for _, a := range o.Advice {
		advice = append(advice, a.String())
	}
	if options.Hidden > 0 {
		advice = append(advice, "The filter hid "+text.Count(options.Hidden, "marked resource")+"; this list has everything")
	}
	widget.AddSentences(&r.blocks, "✗", style.Danger, o.Problems)
	widget.AddSentences(&r.blocks, "!", style.Warning, advice)
	if r.detachHelps {
		widget.AddSentences(&r.blocks, "→", style.Plain, []string{"A subnet that stays holds some of it; " + Keys.Detach.Help().Key + " removes just those associations"})
	}
	widget.AddSections(&r.blocks, o.Sections)

	titles := make([]string, len(o.Sections))
	for i, section := range o.Sections {
		titles[i] = section.Title
		if section.Tone == text.Danger {
			r.stakes = section.Title
		}
	}
	if len(titles) > 1 {
		r.facts = append(r.facts, inventory.Fact{Label: "Below", Value: strings.Join(titles, " · ")})
	}
	return r
}

func (r *review) savable() bool { return r.plan.Undoes == "" && len(r.plan.Steps) > 0 }
