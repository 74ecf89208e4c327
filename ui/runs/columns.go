package runs

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/deleter/run"
	"unmoor/internal/lists"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

var runColumns = []widget.Column[record.Summary]{
	{Title: "CLUSTER", Wide: true, Text: func(past record.Summary) string { return past.Cluster.Cluster().FullName() }},
	{Title: "ACCOUNT", Spare: 2, Text: func(past record.Summary) string { return text.Account(past.Cluster.Cluster().Account) }, Style: widget.Dimmed[record.Summary]},
	{Title: "RUN", Spare: 1, Text: func(past record.Summary) string { return past.ID }, Style: widget.Dimmed[record.Summary]},
	{Title: "AGE", Numeric: true, Text: func(past record.Summary) string { return text.Age(past.Started, time.Now()) }},
	{Title: "OUTCOME", Text: outcomeOf, Style: func(past record.Summary) style.Style { return styleOf(run.State(past.Outcome)) }},
	{Title: "RESOURCES", Text: countOf},
}

// outcomeOf cannot tell a run that is still going from one that died.
func outcomeOf(past record.Summary) string { return cmp.Or(past.Outcome, string(run.Unfinished)) }

func countOf(past record.Summary) string {
	count := text.Number(past.Done - past.Relinked)
	if past.Done != past.Planned {
		count += " of " + text.Number(past.Planned-past.Relinked)
	}
	return count + " " + text.StateWord(past.Intent.Action(), run.Done)
}

// countRows counts a run's rows by their state, as in "40 gone" and "1 saved". What the run was for comes first.
func countRows(intent plan.Intent, rows []deleter.PastRow) []string {
	words, counts := []string{text.StateWord(intent.Action(), run.Done)}, map[string]int{}
	for _, r := range rows {
		word := text.StateWord(r.Action, r.State)
		if counts[word]++; !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return lists.Map(words, func(word string) string { return text.Number(counts[word]) + " " + word })
}

func styleOf(state run.State) style.Style {
	switch state {
	case run.Done:
		return style.Good
	case run.Failed:
		return style.Danger
	}
	return style.Warning
}

var resourceColumns = []widget.Column[deleter.PastRow]{
	{Title: "KIND", Text: func(r deleter.PastRow) string { return text.StepKind(r.Action, r.Resource) }, Style: widget.Dimmed[deleter.PastRow]},
	{Title: "NAME", Wide: true, Text: func(r deleter.PastRow) string { return r.Resource.DisplayName() }},
	{Title: "PLACE", Spare: 1, Text: func(r deleter.PastRow) string { return strings.ToLower(r.Place) }, Style: widget.Dimmed[deleter.PastRow]},
	{Title: "STATE", Text: func(r deleter.PastRow) string { return text.StateWord(r.Action, r.State) }, Style: func(r deleter.PastRow) style.Style { return styleOf(r.State) }},
}
