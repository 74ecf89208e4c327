package text

import (
	"cmp"
	"slices"
	"strings"

	"unmoor/deleter"
	"unmoor/inventory"
)

// Tone is how a section should strike the reader.
type Tone uint8

// The tones.
const (
	Neutral Tone = iota
	Good
	Warning
	Danger
)

// Outline is a plan or a report, ready to lay out.
type Outline struct {
	Headline string
	// Facts are short lines such as the account and the expected time.
	Facts    []inventory.Fact
	Sections []Section
	// Problems are failures, and Advice is warnings or next steps. Both are whole sentences.
	Problems, Advice []string
}

// Section is a titled list. None is empty.
type Section struct {
	Title string
	Tone  Tone
	Rows  []Row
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
		o.Sections = append(o.Sections, Section{title + " (" + Number(len(rows)) + ")", tone, rows})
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

func noteRows(notes []deleter.Note) []Row {
	rows := make([]Row, len(notes))
	for i, note := range notes {
		rows[i] = Row{Resource: note.Resource, Remark: note.Reason}
	}
	return rows
}

func resourceRows(resources []*inventory.Resource) []Row {
	rows := make([]Row, len(resources))
	for i, r := range resources {
		rows[i] = Row{Resource: r, Remark: remark(r.Workload, Size(r))}
	}
	return rows
}

func stayingRows(notes []deleter.Note) []Row {
	rows := make([]Row, len(notes))
	for i, note := range notes {
		r := note.Resource
		rows[i] = Row{Resource: r, Remark: remark(note.Reason, r.Workload, Bytes(r.Bytes), when(r.Kind.Billed, "keeps costing money"))}
	}
	return rows
}

func remark(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "; ")
}

func when(condition bool, s string) string {
	if condition {
		return s
	}
	return ""
}
