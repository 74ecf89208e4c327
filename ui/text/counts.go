package text

import (
	"slices"

	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/inventory"
)

// reportCounts counts what reports did, as in "21 gone", "3 restored" and "1 held". The reports must be in the order of their runs.
func reportCounts(reports ...*run.Report) []string {
	return present(append(countChanges(reports), countSetbacks(reports)...)...)
}

// countChanges counts a change once, though two clusters share the resource or a retry finds it done.
func countChanges(reports []*run.Report) (counts []string) {
	changes, last := map[inventory.Action]int{}, map[inventory.ID]inventory.Action{}
	count := func(action inventory.Action, resources []*inventory.Resource) {
		for _, r := range resources {
			if last[r.ID] != action {
				last[r.ID] = action
				changes[action]++
			}
		}
	}
	var intents []plan.Intent
	for _, r := range reports {
		intent := r.Plan.Intent
		if !slices.Contains(intents, intent) {
			intents = append(intents, intent)
		}
		count(intent.Action(), r.Done)
		count(intent.Relink(), r.Relinked)
	}
	if len(intents) == 0 {
		intents = []plan.Intent{intentOf(reports)}
	}
	for _, intent := range intents {
		action, relink := intent.Action(), intent.Relink()
		counts = append(counts, Number(changes[action])+" "+action.Words().Done, tally(changes[relink], relink.Words().Done))
	}
	return counts
}

var setbacks = []struct {
	word  string
	notes func(*run.Report) []plan.Note
}{
	{"failed", func(r *run.Report) []plan.Note { return r.Failed }},
	{"created again", func(r *run.Report) []plan.Note { return r.Recreated }},
	{"held", func(r *run.Report) []plan.Note { return r.Held }},
	{"unfinished", func(r *run.Report) []plan.Note { return r.Unfinished }},
	{"not started", func(r *run.Report) []plan.Note { return r.Skipped }},
}

// countSetbacks counts what was left undone, going by the last run that tried.
func countSetbacks(reports []*run.Report) (counts []string) {
	type attempt struct {
		intent plan.Intent
		id     inventory.ID
	}
	lastTried := map[attempt]*run.Report{}
	for _, r := range reports {
		for _, done := range slices.Concat(r.Done, r.Relinked) {
			lastTried[attempt{r.Plan.Intent, done.ID}] = r
		}
		for _, setback := range setbacks {
			for _, n := range setback.notes(r) {
				lastTried[attempt{r.Plan.Intent, n.Resource.ID}] = r
			}
		}
	}
	for _, setback := range setbacks {
		standing := 0
		for _, r := range reports {
			for _, n := range setback.notes(r) {
				if lastTried[attempt{r.Plan.Intent, n.Resource.ID}] == r {
					standing++
				}
			}
		}
		counts = append(counts, tally(standing, setback.word))
	}
	return counts
}
