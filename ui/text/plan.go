package text

import (
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"unmoor/deleter/plan"
	"unmoor/internal/lists"
	"unmoor/inventory"
)

// Plan outlines what confirming a plan would do: the totals, what cannot be undone, what stays, and then every target.
func Plan(p *plan.Plan, costs *inventory.Costs) Outline { return outlinePlan(p, costs, false) }

// PlanBesideChoices is Plan for a screen that asks what the flags ask.
func PlanBesideChoices(p *plan.Plan, costs *inventory.Costs) Outline {
	return outlinePlan(p, costs, true)
}

func outlinePlan(p *plan.Plan, costs *inventory.Costs, besideChoices bool) Outline {
	d := plan.Digested(p)
	o := Outline{Head: Head{Headline: planHeadline(p, d), Irreversible: Irreversible(d), DataLost: dataLost(d)}, besideChoices: besideChoices}
	if p.Intent == plan.ToDelete {
		o.Totals = planTotals(d, p.Saving(costs), Basis(costs))
	}
	o.addFact("Account", p.Snapshot.Cluster.Account.String())
	o.addFact("Also changes", join(", ", lists.Map(plan.Reached(p), inventory.Account.String)...))
	if len(p.Snapshot.Unfollowed) > 0 {
		o.addFact("Searched", Searched(p.Snapshot))
	} else if p.Snapshot.AccountsSearched > 1 {
		o.addAside("Searched", Searched(p.Snapshot))
	}
	o.addFact("Expected", expected(p))
	o.addFact("Snapshots", backups(p, d.BackedUp, costs))
	o.addFact("Volumes", volumePlaces("will be restored into", p.VolumePlaces()))
	o.addAside("Net saving", netSaving(p.Saving(costs), costs.OfBackups(d.BackedUp...)))
	o.addFact("Still billed", when(p.Intent == plan.ToDelete, Monthly(p.CostOfStaying(costs))))
	if search := p.Snapshot.SearchedWith; search != nil && p.Intent == plan.ToDelete && slices.ContainsFunc(p.Targets(), isPlace) {
		o.addAside("Checked", "the groups for other resources, with "+search.Label)
	}
	o.advise(p.Warnings())
	o.Problems = Gaps(p.Snapshot)

	o.add(Section{Title: "Data to be destroyed", Tone: Danger, Rows: resourceRows(d.Data, nil)})
	o.add(Section{Title: "Data to snapshot, then delete", Tone: Warning, Rows: backupRows(p, d.BackedUp)})
	o.addHeld(p, p.HeldNotes())
	o.add(Section{Title: "Created again since the review", Tone: Warning, Rows: noteRows(p.Replaced)})
	o.addStays(p, costs, d.Attached)
	o.add(Section{Title: "Side effects", Tone: Warning, Rows: noteRows(d.SideEffects)})
	o.addOrphans(p.Snapshot, costs)
	o.add(Section{Title: "Cannot return", Tone: Warning, Rows: resourceRows(p.Lost, nil)})
	o.add(Section{Title: "Already in place", Tone: Good, Rows: resourceRows(p.InPlace, nil)})
	for _, detaching := range []bool{true, false} { // a change to what is not the cluster's comes first
		for _, group := range d.Groups {
			if group.Action.Unlinks() == detaching && group.Action != inventory.TakeBackup {
				o.Sections = append(o.Sections, targets(p, group))
			}
		}
	}
	o.markSharedClaims(p.Snapshot)
	return o
}

// Gaps words what a scan did not read. Several reads of one kind and place that fail alike make one line.
func Gaps(s *inventory.Snapshot) []string { return slices.Compact(lists.Map(s.Gaps, Gap)) }

func isPlace(r *inventory.Resource) bool { return r.Kind.Role == inventory.RolePlace }

func planHeadline(p *plan.Plan, d plan.Digest) string {
	cluster, targets := Cluster(p.Snapshot.Cluster), Count(d.Going, "resource")
	switch {
	case len(p.Steps) == 0 && p.Intent == plan.ToExpire:
		return cluster + " has no date to remove"
	case p.Intent == plan.ToExpire:
		return expiryHeadline(p, cluster)
	case len(p.Steps) == 0 && p.Intent == plan.ToRestore:
		return "Nothing to restore of " + cluster + " from run " + p.Undoes
	case p.Intent == plan.ToRestore:
		return "Restore " + targets + " of " + cluster + " from run " + p.Undoes
	case len(p.Steps) == 0 && len(p.Held) > 0:
		return "Nothing to delete of " + cluster + ": all that you asked for is held"
	case len(p.Steps) == 0:
		return "Nothing to delete of " + cluster
	case !p.Snapshot.Cluster.Traits().Whole:
		return Deleting(p)
	}
	left := d.Held + d.Staying
	return Deleting(p) + ": " + targets + when(left > 0 && p.Whole(), ", leaving "+Number(left))
}

func planTotals(d plan.Digest, saving inventory.Cost, basis string) string {
	return join(" · ", Number(d.Going)+" "+english.PluralWord(d.Going, "goes", "go"), tally(d.Held, "held"),
		tally(d.Staying, english.PluralWord(d.Staying, "stays", "stay")), saves(saving, basis))
}

func saves(saving inventory.Cost, basis string) string {
	return when(len(saving.Amounts) > 0, "saves "+MonthlyOn(saving, basis))
}

func expected(p *plan.Plan) string {
	return when(len(p.Steps) > 0, "about "+Duration(max(p.Expected, time.Second)))
}

// Irreversible lists what no restore brings back, such as "the whole control plane" and "3 addresses".
func Irreversible(d plan.Digest) []string {
	return present(
		when(d.ControlPlanes == 1, "the whole control plane"), when(d.ControlPlanes > 1, Count(d.ControlPlanes, "whole control plane")),
		some(d.RunningMachines, "running machine"), dataLost(d), some(len(d.Addresses), "address"), some(len(d.Disks), "disk"),
	)
}

func dataLost(d plan.Digest) string {
	return when(len(d.Data) > 0, "the data in "+Count(len(d.Data), "resource")+when(d.DataBytes > 0, " ("+Bytes(d.DataBytes)+")"))
}

// targets lists the steps for one kind, under a title such as "5 scale sets with 9 instances".
func targets(p *plan.Plan, group plan.Group) Section {
	section := Section{Targets: true, Title: join(" ", capitalized(group.Action.Words().Title), Count(len(group.Steps), group.Kind.Label),
		when(len(group.Along) > 0, "with "+countKinds(group.Along)), when(group.Undoable, "(restorable)"))}
	if group.Action.Unlinks() {
		section.Tone = Warning
	}
	for _, step := range group.Steps {
		for _, r := range step.Members() {
			section.Rows = append(section.Rows, Row{Resource: r, Along: r != step.Resource, Remark: targetRemark(p, step, r)})
		}
	}
	return section
}

func targetRemark(p *plan.Plan, step *plan.Step, r *inventory.Resource) string {
	parts := []string{r.Account.Where(), associations(p, step), step.Tag.String(), Service(r)}
	if step.Action.Destroys() {
		unproven := r.Verdict == inventory.Likely && p.Snapshot.Cluster.Traits().Provable
		parts = append(parts, Size(r), when(r.Data, "data"+when(p.BacksUp(r), ", after its snapshot")), when(unproven, "not proven to be the cluster's"))
	}
	return remark(append(parts, when(r.SavedAs != "", "from its snapshot"+when(step.Into != "", ", into "+strings.ToLower(step.Into))))...)
}

func associations(p *plan.Plan, step *plan.Step) string {
	var targets []string
	for _, a := range step.Associations {
		targets = append(targets, p.Describe(a.Target))
	}
	return when(len(targets) > 0, step.Action.Words().Links+" "+join(", ", targets...))
}
