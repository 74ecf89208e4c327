package text

import (
	"slices"
	"strings"

	"unmoor/deleter"
	"unmoor/inventory"
)

// mostUnselected is how many unselected resources a report lists. More would push its outcome off the screen.
const mostUnselected = 10

// Report outlines what became of a plan. What is gone is only counted, since the plan listed it.
func Report(r *deleter.Report) Outline {
	cluster := r.Plan.Snapshot.Cluster
	done, relinked := "gone", "detached"
	if r.Plan.Undoes != "" {
		done, relinked = "restored", "attached"
	}
	counts := []string{Number(len(r.Done)) + " " + done}
	for _, c := range []struct {
		n    int
		word string
	}{
		{len(r.Relinked), relinked}, {len(r.Failed), "failed"}, {len(r.Recreated), "created again"},
		{len(r.Held), "held"}, {len(r.Unfinished), "unfinished"}, {len(r.Skipped), "not started"},
	} {
		if c.n > 0 {
			counts = append(counts, Number(c.n)+" "+c.word)
		}
	}

	verdict := []string{"Done", "Partly held", "Failed", "Interrupted"}[r.Outcome]
	o := Outline{
		Headline: verdict + ": " + strings.Join(counts, ", ") + " in " + Duration(r.Took),
		Facts:    []inventory.Fact{{Label: "Cluster", Value: Cluster(cluster)}, {Label: "Account", Value: cluster.Account.String()}},
		Advice:   Advice(r.Next()),
	}
	if r.RunID != "" {
		o.Facts = append(o.Facts, inventory.Fact{Label: "Run", Value: r.RunID})
	}
	for _, problem := range r.Problems {
		o.Problems = append(o.Problems, problem.Error())
	}
	for _, gap := range r.Plan.Snapshot.Gaps {
		if gap.Err == nil {
			o.Problems = append(o.Problems, gap.String())
		}
	}
	o.add("Failed", Danger, noteRows(r.Failed))
	o.add("Created again", Danger, noteRows(r.Recreated))
	o.add("Unfinished", Warning, noteRows(r.Unfinished))
	o.add("Held", Warning, noteRows(r.Held))
	o.add("Appeared meanwhile", Warning, resourceRows(r.Appeared))
	stays := r.Plan.Stays
	unasked := func(n deleter.Note) bool { return deleter.Criteria{}.Admits(n.Resource) }
	if special := slices.DeleteFunc(slices.Clone(stays), unasked); len(stays)-len(special) > mostUnselected {
		o.Facts = append(o.Facts, inventory.Fact{Label: "Kept", Value: Count(len(stays)-len(special), "resource") + " that were not selected"})
		stays = special
	}
	o.add("Stays", Neutral, stayingRows(stays))
	o.add("Cannot return", Neutral, resourceRows(r.Plan.Lost))
	return o
}
