package screen

import "github.com/charmbracelet/bubbles/key"

// Words explains the words that several screens use, so that each means the same on all of them.
var Words = struct{ Stays, Held, Protected, Kept, Likely, Data, Orphan, Billed, ListPrices, Partial, Unknown key.Binding }{
	Stays:      Bind("stays", "is not deleted"),
	Held:       Bind("held", "you asked for it, but it cannot go"),
	Protected:  Bind("protected", "a tag, a lock or the team's file forbids deleting it"),
	Kept:       Bind("kept", "an earlier command named it with --keep"),
	Likely:     Bind("likely", "looks like the cluster's, but nothing proves it; Confirm calls it Unproven"),
	Data:       Bind("data", "lost without a snapshot"),
	Orphan:     Bind("orphan", "Kubernetes made it, but no cluster claims it"),
	Billed:     Bind("as billed", "from a recent week's bill"),
	ListPrices: Bind("list price", "from the cloud's price list"),
	Partial:    Bind("€61+", "at least that; the cost of a part is unknown"),
	Unknown:    Bind("?", "the cost is unknown"),
}

// Legend is the part of the help that explains a screen's words.
func Legend(words ...key.Binding) KeyGroup { return KeyGroup{"Legend", words} }

// OutcomeLegend explains the words of a plan or a report.
var OutcomeLegend = Legend(
	Bind("goes, gone", "is deleted"), Words.Stays, Words.Held, Words.Protected, Words.Kept, Words.Orphan,
	Bind("snapshot", "a copy of a volume, from which it can be restored"),
	Bind("restorable", "a restore can make it again"),
	Bind("drained", "its pods are moved off first"),
	Words.Billed, Words.ListPrices,
)

// StateLegend explains the states of a run's steps.
var StateLegend = Legend(
	Bind("waiting", "another step must end first"),
	Bind("retrying", "the cloud said not yet"),
	Bind("gone", "deleted"),
	Bind("saved", "its snapshot is finished"),
	Words.Held,
	Bind("failed", "the cloud refused it"),
	Bind("skipped", "never started"),
	Bind("unfinished", "started, but unmoor did not see it end"),
	Bind("+2", "two more go with it"),
)
