package text

import (
	"cmp"
	"slices"

	"unmoor/deleter/plan"
	"unmoor/inventory"

	"github.com/dustin/go-humanize/english"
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

// Head is what a plan or a report leads with.
type Head struct {
	Headline string
	// Totals is one line of counts and the saving. It may be empty.
	Totals string
	// Facts are short lines such as the account and the expected time.
	Facts []inventory.Fact
	// KeyFacts are those of Facts that a low screen still shows.
	KeyFacts []inventory.Fact
	// Irreversible lists what cannot be undone, in a few words each.
	Irreversible []string
	// DataLost is the one of Irreversible that is about data, or "".
	DataLost string
}

// Outline is a plan or a report, ready to lay out in the order of its fields.
type Outline struct {
	Head
	Sections []Section
	Problems []string
	// Advice leaves out what is done with a flag or a key, which each interface words for itself.
	Advice []Suggestion

	besideChoices bool
}

// Section is a titled list. None is empty.
type Section struct {
	Title string
	Tone  Tone
	Rows  []Row
	// Gist, if set, stands for the rows while the section is folded.
	Gist string
	// Targets marks the sections, one for each kind, that list what is changed. They come last.
	Targets bool
	// Minor marks a long list that says little, which Kinds can stand for.
	Minor bool
	// Orphans marks the section that names what lies beside the cluster, and so may lie beside others too.
	Orphans bool
}

// Row is a resource with a remark.
type Row struct {
	Resource *inventory.Resource
	// Along says that the resource goes with the nearest row above that is not Along.
	Along  bool
	Remark string
	// SharesClaim says that the claim alone would not tell this volume from another of its cluster.
	SharesClaim bool
}

// Name is what a screen calls the row's resource.
func (r Row) Name() string {
	return r.Resource.DisplayName() + when(r.SharesClaim, " ("+r.Resource.Name+")")
}

// Kinds counts the section's resources, as in "8 instances and 2 disks". Machines come first, and then what is billed.
func (s Section) Kinds() string {
	var kinds []plan.KindCount
	for _, row := range s.Rows {
		i := slices.IndexFunc(kinds, func(k plan.KindCount) bool { return k.Kind.Label == row.Resource.Kind.Label })
		if i < 0 {
			i, kinds = len(kinds), append(kinds, plan.KindCount{Kind: row.Resource.Kind})
		}
		kinds[i].Count++
	}
	rank := func(k plan.KindCount) int { return slices.Index([]bool{k.Kind.Machine, k.Kind.Billed, true}, true) }
	slices.SortStableFunc(kinds, func(a, b plan.KindCount) int { return cmp.Or(rank(a)-rank(b), b.Count-a.Count) })
	return countKinds(kinds)
}

// countKinds names the first few kinds, and counts the resources of the others together.
func countKinds(kinds []plan.KindCount) string {
	const mostNamed = 4
	var counts []string
	others := 0
	for i, k := range kinds {
		if i < mostNamed-1 || len(kinds) == mostNamed {
			counts = append(counts, Count(k.Count, k.Kind.Label))
		} else {
			others += k.Count
		}
	}
	return english.WordSeries(present(append(counts, some(others, "other resource"))...), "and")
}

func (h *Head) addFact(label, value string) {
	if h.addAside(label, value); value != "" {
		h.KeyFacts = append(h.KeyFacts, inventory.Fact{Label: label, Value: value})
	}
}

// addAside adds a fact that follows from others, or that nobody needs in order to decide.
func (h *Head) addAside(label, value string) {
	if value != "" {
		h.Facts = append(h.Facts, inventory.Fact{Label: label, Value: value})
	}
}
