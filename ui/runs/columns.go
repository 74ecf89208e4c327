package runs

import (
	"cmp"
	"strings"
	"time"

	"unmoor/deleter"
	"unmoor/deleter/record"
	"unmoor/inventory"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

var runColumns = []widget.Column[record.Summary]{
	{Title: "CLUSTER", Wide: true, Text: func(run record.Summary) string { return run.Cluster.Cluster().FullName() }},
	{Title: "ACCOUNT", Spare: 2, Text: func(run record.Summary) string { return text.Account(run.Cluster.Cluster().Account) }, Style: widget.Dimmed[record.Summary]},
	{Title: "RUN", Spare: 1, Text: func(run record.Summary) string { return run.ID }, Style: widget.Dimmed[record.Summary]},
	{Title: "AGE", Numeric: true, Text: func(run record.Summary) string { return text.Age(run.Started, time.Now()) }},
	{Title: "OUTCOME", Text: outcomeOf, Style: func(run record.Summary) style.Style { return styleOf(deleter.State(run.Outcome)) }},
	{Title: "RESOURCES", Text: countOf},
}

// outcomeOf cannot tell a run that is still going from one that died.
func outcomeOf(run record.Summary) string { return cmp.Or(run.Outcome, string(deleter.Unfinished)) }

func countOf(run record.Summary) string {
	action, count := inventory.Delete, text.Number(run.Done)
	if run.Undoes != "" {
		action = inventory.Create
	}
	if run.Done != run.Planned {
		count += " of " + text.Number(run.Planned)
	}
	return count + " " + text.StateWord(action, deleter.Done)
}

func styleOf(state deleter.State) style.Style {
	switch state {
	case deleter.Done:
		return style.Good
	case deleter.Failed:
		return style.Danger
	}
	return style.Warning
}

var resourceColumns = []widget.Column[deleter.PastRow]{
	{Title: "KIND", Text: func(r deleter.PastRow) string { return r.Resource.Kind.Label }, Style: widget.Dimmed[deleter.PastRow]},
	{Title: "NAME", Wide: true, Text: func(r deleter.PastRow) string { return r.Resource.Name }},
	{Title: "PLACE", Spare: 1, Text: func(r deleter.PastRow) string { return strings.ToLower(r.Resource.Place) }, Style: widget.Dimmed[deleter.PastRow]},
	{Title: "STATE", Text: func(r deleter.PastRow) string { return text.StateWord(r.Action, r.State) }, Style: func(r deleter.PastRow) style.Style { return styleOf(r.State) }},
}
