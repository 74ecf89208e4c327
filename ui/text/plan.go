package text

import (
	"strings"
	"time"

	"unmoor/deleter"
	"unmoor/inventory"
)

// Plan outlines what confirming a plan would do. Every target has a row.
func Plan(p *deleter.Plan) Outline {
	cluster, targets := p.Snapshot.Cluster, Count(len(p.Targets()), "resource")
	o := Outline{Advice: Advice(p.Warnings()), Facts: []inventory.Fact{{Label: "Account", Value: cluster.Account.String()}}}
	switch {
	case len(p.Steps) == 0 && p.Undoes != "":
		o.Headline = "Nothing to restore of " + Cluster(cluster) + " from run " + p.Undoes
	case p.Undoes != "":
		o.Headline = "Restore " + targets + " of " + Cluster(cluster) + " from run " + p.Undoes
	case len(p.Steps) == 0:
		o.Headline = "Nothing to delete of " + Cluster(cluster)
	case p.Whole() && len(p.Held) == 0:
		o.Headline = "Delete all of " + Cluster(cluster) + ": " + targets
	case p.Whole():
		o.Headline = "Delete all that is not held of " + Cluster(cluster) + ": " + targets
	default:
		o.Headline = "Delete part of " + Cluster(cluster) + ": " + targets
	}
	if len(p.Steps) > 0 {
		o.Facts = append(o.Facts, inventory.Fact{Label: "Expected", Value: "about " + Duration(max(p.Expected, time.Second))})
	}
	for _, gap := range p.Snapshot.Gaps {
		o.Problems = append(o.Problems, gap.String())
	}

	rows := stepRows(p)
	o.add("Data to be destroyed"+when(rows.dataBytes > 0, ", "+Bytes(rows.dataBytes)), Danger, rows.data)
	o.add("Held", Warning, noteRows(p.HeldNotes()))
	o.add("Created again since the review", Warning, noteRows(p.Replaced))
	o.add("Detach", Warning, rows.byAction[inventory.Detach])
	o.add("Delete", Neutral, rows.byAction[inventory.Delete])
	o.add("Create", Neutral, rows.byAction[inventory.Create])
	o.add("Attach", Neutral, rows.byAction[inventory.Attach])
	o.add("Stays", Neutral, stayingRows(p.Stays))
	o.add("Already in place", Good, resourceRows(p.InPlace))
	o.add("Cannot return", Warning, resourceRows(p.Lost))
	return o
}

type planRows struct {
	byAction  map[inventory.Action][]Row
	data      []Row
	dataBytes int64
}

func stepRows(p *deleter.Plan) planRows {
	rows := planRows{byAction: map[inventory.Action][]Row{}}
	for _, step := range p.Steps {
		for _, r := range step.Members() {
			along, deletes := r != step.Resource, step.Action == inventory.Delete
			row := Row{Resource: r, Along: along, Remark: remark(
				associations(p, step), r.Workload, when(deletes, Size(r)),
				when(deletes && r.Verdict == inventory.Likely, "only likely the cluster's"),
				when(deletes && r.Undoable(), "restorable"),
			)}
			if r.Data && deletes {
				row.Along, row.Remark = false, remark(row.Remark, when(along, "goes with "+step.Resource.String()))
				rows.data, rows.dataBytes = append(rows.data, row), rows.dataBytes+r.Bytes
				continue
			}
			row.Along = along && !step.Resource.Data
			rows.byAction[step.Action] = append(rows.byAction[step.Action], row)
		}
	}
	return rows
}

func associations(p *deleter.Plan, step *deleter.Step) string {
	var targets []string
	for _, a := range step.Associations {
		if target := p.Snapshot.Get(a.Target); target != nil {
			targets = append(targets, target.String())
		}
	}
	if step.Action == inventory.Detach {
		return "stays, and loses " + strings.Join(targets, ", ")
	}
	return when(len(targets) > 0, "gets back "+strings.Join(targets, ", "))
}
