package confirm

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"unmoor/deleter/plan"
	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

func (r *review) addPlan(sheet *widget.Sheet, p *plan.Plan, o text.Outline) {
	sheet.Sentences("✗", style.Danger, o.Problems...)
	first := 0
	for first < len(o.Sections) && !o.Sections[first].Targets {
		first++
	}
	var plain, withCommand []text.Suggestion
	for _, warning := range p.Warnings() {
		if advice := word(p, warning); advice.Command != "" {
			withCommand = append(withCommand, r.takeCommand(warning.Kind, advice))
		} else if advice.Text != "" {
			plain = append(plain, advice)
		}
	}
	sheet.Advice("!", style.Warning, plain...)
	if len(p.Steps) == 0 {
		sheet.Sentences("→", style.Plain, r.waysOn(p)...)
	}
	sheet.Sections(o.Sections[:first]...)
	sheet.Advice("!", style.Warning, withCommand...)
	sheet.Targets("To "+r.verb(), o.Sections[first:])
}

// waysOn says what frees a plan without steps, where no choice does.
func (r *review) waysOn(p *plan.Plan) (ways []string) {
	if slices.ContainsFunc(p.Hints(), func(hint plan.Advice) bool { return hint.Kind == plan.NameKept }) {
		ways = append(ways, screen.InKeys[plan.NameKept])
	}
	if len(r.rows) > 0 || r.intent != plan.ToDelete {
		return ways
	}
	for _, hold := range p.Held {
		if way := wayPast(p, hold); way != "" {
			return append(ways, way)
		}
	}
	return ways
}

// wayPast says what frees a resource that the root cause holds directly. It is empty if the list of holds says that.
func wayPast(p *plan.Plan, hold *plan.Hold) string {
	switch {
	case hold.Cause == plan.Managed:
		return "Go back, and mark " + screen.WhatFrees(hold)
	case hold.By == nil || hold.By != hold.Root:
		return ""
	case hold.Cause == plan.Unselected && slices.Contains(p.Snapshot.Blockers(hold.Resource.ID), hold.Root):
		return "Press esc, then b on " + hold.Resource.String() + " to mark what blocks it"
	case hold.Cause == plan.Unselected || hold.Cause == plan.Data || hold.Cause == plan.Unproven:
		return "To delete " + hold.Root.String() + " too, go back and mark it"
	case hold.Cause == plan.Stranger:
		return "Move or delete " + hold.Root.String() + " yourself first"
	}
	return ""
}

// word leaves out of a warning what the page says anyway.
func word(p *plan.Plan, warning plan.Advice) text.Suggestion {
	switch {
	case warning.Kind == plan.OrphansNearby: // they have a section
		return text.Suggestion{}
	case warning.BacksUpByHand: // the row for volumes does that
		return text.Suggestion{}
	case warning.Kind == plan.NotDrained && warning.Count == plan.Digested(p).RunningMachines: // "Cannot be undone" counts them
		return text.Suggestion{Text: "The machines will not be drained"}
	}
	return text.Advise(warning)
}

// takeCommand notes the advice's command for the key that copies them. One for another tool can fill the screen, and is left out.
func (r *review) takeCommand(kind plan.AdviceKind, advice text.Suggestion) text.Suggestion {
	r.commands.Add(advice)
	if kind == plan.Stated && advice.Command != "" {
		return text.Suggestion{Text: advice.Text + " (" + Keys.Copy.Help().Key + " copies the command)"}
	}
	return advice
}

// alerts lifts out of the clusters' folds what a user must not confirm unread.
func (r *review) alerts(plans []*plan.Plan) (sheet widget.Sheet) {
	var warnings []plan.Advice
	var untouched []string
	copiedInUse := 0
	namesFor := map[plan.Advice][]string{}
	for _, p := range plans {
		name := p.Snapshot.Cluster.FullName()
		if p.Snapshot.Unreadable() {
			sheet.Sentences("✗", style.Danger, "Not all of "+name+" could be read; unfold its row to see what")
		}
		if len(p.Steps) == 0 {
			untouched = append(untouched, name)
			continue
		}
		for _, warning := range p.Warnings() {
			if warning.Kind == plan.LaterWritesLost {
				copiedInUse += warning.Count
			}
			if !warning.IsParticular() || warning.BacksUpByHand {
				continue
			}
			if namesFor[warning] == nil {
				warnings = append(warnings, warning)
			}
			namesFor[warning] = append(namesFor[warning], name)
		}
	}
	if n := len(untouched); n > 0 {
		sheet.Sentences("!", style.Warning, "Nothing of "+nameOrCount(untouched)+" goes; unfold "+english.PluralWord(n, "its row", "their rows")+" to see why")
	}
	if copiedInUse > 0 {
		sheet.Advice("!", style.Warning, text.Advise(plan.Advice{Kind: plan.LaterWritesLost, Count: copiedInUse}))
	}
	for _, warning := range warnings {
		which := nameOrCount(namesFor[warning])
		sheet.Advice("!", style.Warning, r.takeCommand(warning.Kind, text.Suggestion{Text: which + ": " + text.Advise(warning).Text, Command: warning.Command}))
	}
	return sheet
}

func nameOrCount(clusters []string) string {
	const mostNamed = 3
	if len(clusters) > mostNamed {
		return text.Count(len(clusters), "cluster")
	}
	return strings.Join(clusters, ", ")
}
