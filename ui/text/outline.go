package text

import (
	"cmp"
	"slices"
	"strings"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/inventory"
)

// Tone is how something should strike the reader.
type Tone uint8

// The tones.
const (
	Neutral Tone = iota
	Good
	Warning
	Danger
)

// Outline is a plan or a report, ready to lay out in the order of its fields.
type Outline struct {
	Headline string
	// Totals is one line of counts and the saving. It may be empty.
	Totals string
	// Facts are short lines such as the account and the expected time.
	Facts []inventory.Fact
	// Irreversible lists what cannot be undone, in a few words each.
	Irreversible []string
	Sections     []Section
	Problems     []string
	// Advice leaves out what is done with a flag or a key, which each interface words for itself.
	Advice []Suggestion
}

// Section is a titled list. None is empty.
type Section struct {
	Title string
	Tone  Tone
	Rows  []Row
	// Targets marks the sections, one for each kind, that list what is changed. They come last.
	Targets bool
	// Orphans marks the section that names what lies beside the cluster, and so may lie beside others too.
	Orphans bool
}

// Row is a resource with a remark.
type Row struct {
	Resource *inventory.Resource
	// Along says that the resource goes with the nearest row above that is not Along.
	Along  bool
	Remark string
}

func (o *Outline) add(title string, tone Tone, rows []Row) {
	if len(rows) > 0 {
		o.Sections = append(o.Sections, Section{Title: title + " (" + Number(len(rows)) + ")", Tone: tone, Rows: rows})
	}
}

func (o *Outline) addFact(label, value string) {
	if value != "" {
		o.Facts = append(o.Facts, inventory.Fact{Label: label, Value: value})
	}
}

// addOrphans names what will still be billed beside the cluster.
func (o *Outline) addOrphans(s *inventory.Snapshot, costs *inventory.Costs) {
	o.add(join(", ", "Orphans nearby", Monthly(costs.Of(s.Orphans...))), Warning, resourceRows(s.Orphans, costs))
	if len(s.Orphans) > 0 {
		o.Sections[len(o.Sections)-1].Orphans = true
	}
}

// Size returns a resource's size in a few words, or "".
func Size(r *inventory.Resource) string { return cmp.Or(Bytes(r.Bytes), r.Gist()) }

// StateWord is what a step's state is called, given what the step does.
func StateWord(action inventory.Action, state deleter.State) string {
	words := map[inventory.Action][2]string{
		inventory.Delete: {"deleting", "gone"},
		inventory.Detach: {"detaching", "detached"},
		inventory.Create: {"creating", "restored"},
		inventory.Attach: {"attaching", "attached"},
	}[action]
	switch state {
	case deleter.Working:
		return words[0]
	case deleter.Done:
		return words[1]
	}
	return string(state)
}

func rowsOf[T any](list []T, row func(T) Row) []Row {
	rows := make([]Row, len(list))
	for i, element := range list {
		rows[i] = row(element)
	}
	return rows
}

func noteRows(notes []plan.Note) []Row {
	return rowsOf(notes, func(n plan.Note) Row { return Row{Resource: n.Resource, Remark: n.Reason} })
}

// heldRows puts first what a root cause holds directly. If much more is held in turn, the cause is not repeated for each.
func heldRows(p *plan.Plan, notes []plan.Note) []Row {
	const mostInFull = 10
	var direct, inTurn []Row
	for _, n := range notes {
		row, hold := Row{Resource: n.Resource, Remark: Hold(n)}, p.HoldOf(n.Resource.ID)
		if hold == nil || hold.By == nil || hold.By == n.Root && p.HoldOf(hold.By.ID) == nil {
			direct = append(direct, row)
			continue
		}
		if len(notes) > mostInFull {
			row.Remark = "held with " + hold.By.String()
		}
		inTurn = append(inTurn, row)
	}
	return append(direct, inTurn...)
}

func resourceRows(resources []*inventory.Resource, costs *inventory.Costs) []Row {
	return rowsOf(resources, func(r *inventory.Resource) Row {
		return Row{Resource: r, Remark: remark(r.Workload, Size(r), Monthly(costs.Of(r)))}
	})
}

func stayingRows(notes []plan.Note, costs *inventory.Costs) []Row {
	return rowsOf(notes, func(n plan.Note) Row {
		r := n.Resource
		bill := cmp.Or(Monthly(costs.Of(r)), when(r.Kind.Billed, "money"))
		return Row{Resource: r, Remark: remark(n.Reason, r.Workload, Bytes(r.Bytes), when(bill != "", "keeps costing "+bill))}
	})
}

// join leaves out the parts that are empty.
func join(separator string, parts ...string) string {
	return strings.Join(present(parts...), separator)
}

func present(parts ...string) []string {
	return slices.DeleteFunc(parts, func(s string) bool { return s == "" })
}

func remark(parts ...string) string { return join("; ", parts...) }

func when(condition bool, s string) string {
	if condition {
		return s
	}
	return ""
}

// some is Count, but empty for none.
func some(n int, noun string) string { return when(n > 0, Count(n, noun)) }

// tally is a number with a word that has no plural, and empty for none.
func tally(n int, word string) string { return when(n > 0, Number(n)+" "+word) }
