package text

import (
	"cmp"
	"slices"

	"unmoor/deleter/plan"
	"unmoor/internal/lists"
	"unmoor/inventory"
)

// mostInFull is how many rows that say little are still listed one by one.
const mostInFull = 10

func (o *Outline) add(section Section) {
	if len(section.Rows) > 0 {
		section.Title += " (" + Number(len(section.Rows)) + ")"
		o.Sections = append(o.Sections, section)
	}
}

// addWithMinor adds the minor rows to the section if they are few. More would bury the others, and get a section of their own.
func (o *Outline) addWithMinor(section Section, title string, minor []Row) {
	if len(minor) <= mostInFull {
		section.Rows, minor = append(section.Rows, minor...), nil
	}
	o.add(section)
	o.add(Section{Title: title, Tone: section.Tone, Rows: minor, Minor: true})
}

// addHeld lists what a root cause holds directly, and then what is held as a result.
func (o *Outline) addHeld(p *plan.Plan, notes []plan.Note) {
	var direct, indirect []Row
	for _, n := range notes {
		row := Row{Resource: n.Resource, Remark: Hold(o.worded(n))}
		if heldByRootCause(p, n) {
			direct = append(direct, row)
		} else {
			indirect = append(indirect, row)
		}
	}
	if len(direct) == 0 { // the cause must be given somewhere
		direct, indirect = indirect[:min(len(indirect), 1)], indirect[min(len(indirect), 1):]
	}
	o.addWithMinor(Section{Title: "Held", Tone: Warning, Rows: slices.Clip(direct), Gist: when(len(p.Steps) == 0, sharedProtection(notes))}, "Held as a result", indirect)
}

// sharedProtection words the one lock, tag or rule that holds several resources, or is empty if there are other causes.
func sharedProtection(notes []plan.Note) string {
	differs := func(n plan.Note) bool {
		if n.Cause != plan.Protected || n.Root == nil || n.Root.Protection == nil {
			return true
		}
		return n.Root.Protection.Name != notes[0].Root.Protection.Name
	}
	if len(notes) < 2 || slices.ContainsFunc(notes, differs) {
		return ""
	}
	return "protected: " + notes[0].Root.Protection.String()
}

func heldByRootCause(p *plan.Plan, n plan.Note) bool {
	hold := p.HoldOf(n.Resource.ID)
	if hold == nil || hold.By == nil {
		return true
	}
	return hold.By == n.Root && p.HoldOf(hold.By.ID) == nil
}

// staysAsAResult reports whether a resource stays only for what the user keeps: something further off, or all of its cluster.
func staysAsAResult(p *plan.Plan, n plan.Note) bool {
	return n.Cause == plan.Kept && !p.Kept[n.Resource.ID] && (p.Spared() || !heldByRootCause(p, n))
}

// addStays puts what stays for a reason of its own before what follows from that, and what merely was not selected.
// A volume whose machine goes is listed apart.
func (o *Outline) addStays(p *plan.Plan, costs *inventory.Costs, attached []plan.Attachment) {
	if p.Whole() { // it goes without saying that the cluster's own volumes lose their machines
		attached = lists.Filter(attached, func(a plan.Attachment) bool { return !a.Volume.Verdict.Deletable() })
	}
	onMachine := plan.Set{}
	for _, a := range attached {
		onMachine[a.Volume.ID] = true
	}
	var forAReason, asAResult, unselected []Row
	whyItStays := map[inventory.ID]string{}
	for _, n := range p.Stays {
		r := n.Resource
		// Among orphans nothing is proven, so only the selection says why one stays.
		if !p.Snapshot.Cluster.Traits().Provable && slices.Contains([]plan.Cause{plan.Data, plan.Unproven, plan.Protected}, n.Cause) {
			n.Cause, n.Reason = plan.Unselected, "it was not selected"
		}
		if n.Cause == plan.Unselected && !onMachine[r.ID] { // the section's title says why
			n.Reason = r.Account.Where()
		}
		bill := cmp.Or(Monthly(costs.Of(r)), when(r.Kind.Billed, "money"))
		row := Row{Resource: r, Remark: remark(Reason(o.worded(n)), Service(r), Bytes(r.Bytes), when(bill != "", "keeps costing "+bill))}
		switch {
		case onMachine[r.ID]:
			whyItStays[r.ID] = row.Remark
		case n.Cause == plan.Unselected:
			unselected = append(unselected, row)
		case staysAsAResult(p, n):
			asAResult = append(asAResult, row)
		default:
			forAReason = append(forAReason, row)
		}
	}
	if len(forAReason) == 0 && len(asAResult) > 0 { // the cause must be given somewhere
		forAReason, asAResult = asAResult[:1:1], asAResult[1:]
	}
	o.addWithMinor(Section{Title: "Stays", Rows: forAReason}, "Stays as a result", asAResult)
	o.add(Section{Title: "Stays, since you did not pick it", Rows: unselected, Minor: len(unselected) > mostInFull})
	o.add(Section{Title: "Stays, but its machine is deleted", Tone: Warning, Rows: lists.Map(attached, func(a plan.Attachment) Row {
		machine := a.Machine.String() + when(a.Machine.Pool != "", " of the pool "+a.Machine.Pool)
		return Row{Resource: a.Volume, Remark: remark(whyItStays[a.Volume.ID], "attached to "+machine)}
	})})
}

// addOrphans names what will still be billed beside the cluster.
func (o *Outline) addOrphans(s *inventory.Snapshot, costs *inventory.Costs) {
	o.add(Section{Title: join(", ", "Orphans nearby", Monthly(costs.Of(s.Orphans...))), Tone: Warning, Rows: resourceRows(s.Orphans, costs), Orphans: true})
}

func noteRows(notes []plan.Note) []Row {
	return lists.Map(notes, func(n plan.Note) Row { return Row{Resource: n.Resource, Remark: Reason(n)} })
}

func resourceRows(resources []*inventory.Resource, costs *inventory.Costs) []Row {
	return lists.Map(resources, func(r *inventory.Resource) Row {
		return Row{Resource: r, Remark: remark(r.Account.Where(), Service(r), Size(r), Monthly(costs.Of(r)))}
	})
}

// markSharedClaims finds the volumes that go by one claim, as a retained one and its successor do.
func (o *Outline) markSharedClaims(s *inventory.Snapshot) {
	named := map[string]int{}
	for _, r := range s.Resources() {
		if r.Claim() != "" {
			named[r.String()]++
		}
	}
	for _, section := range o.Sections {
		for i, row := range section.Rows {
			section.Rows[i].SharesClaim = row.Resource.Claim() != "" && named[row.Resource.String()] > 1
		}
	}
}

func (o *Outline) worded(n plan.Note) plan.Note {
	if o.besideChoices {
		return WithoutReach(n)
	}
	return n
}

// WithoutReach leaves out the tip that names a flag for other accounts. On the screens, a choice does the same.
func WithoutReach(n plan.Note) plan.Note {
	if n.Tip.Kind == inventory.ReachAccount {
		n.Tip = inventory.Tip{}
	}
	return n
}
