// Package choice has what the confirm screen asks, and makes the plans that the answers call for.
package choice

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"

	"unmoor/deleter/plan"
	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/ui/screen"
	"unmoor/ui/text"
)

// Question is a choice that the command line makes with a flag.
type Question struct {
	Label string
	// Meaning explains the label in the help.
	Meaning string
	// Key goes to the next answer.
	Key key.Binding
	// words has the answers that it takes. An empty word for Proceed stands for the plan's own verb.
	words map[Answer]string
	// amounts returns a row's Amounts.
	amounts func([]*inventory.Resource) []string

	// about is set if the question widens the selection: a resource that it is about goes only if the answer allows that.
	about func(*inventory.Resource) bool
	// inTheWay is set if the question clears the way for the selection. It returns what a plan may not change, and allow lifts that.
	inTheWay func(*plan.Plan) []*inventory.Resource
	allow    func(*Leeway, []*plan.Plan)
}

// Questions are in the order of their rows. Detaching comes before other accounts, since a subnet can lie in one.
var Questions = []*Question{
	{
		Label: "Volumes", Meaning: "disks with your workloads' data", Key: screen.Bind("ctrl+n", "next answer for Volumes", "ctrl+n"),
		words: map[Answer]string{Keep: "keep", Snapshot: "snapshot, then delete", Proceed: ""}, amounts: countAndSize,
		about: (*inventory.Resource).CanBackUp,
	},
	{
		Label: "Other data", Meaning: "data that unmoor cannot snapshot, such as a share", Key: screen.Bind("ctrl+o", "next answer for Other data", "ctrl+o"),
		words: map[Answer]string{Keep: "keep", Proceed: ""}, amounts: countByKind("", ""),
		about: func(r *inventory.Resource) bool { return r.Data && !r.CanBackUp() },
	},
	{
		Label: "Unproven", Meaning: "what the tree calls likely: it looks like the cluster's, but nothing proves it", Key: screen.Bind("ctrl+l", "next answer for Unproven", "ctrl+l"),
		words: map[Answer]string{Keep: "keep", Proceed: ""}, amounts: countByKind("", "likely "),
		about: func(r *inventory.Resource) bool { return r.Verdict == inventory.Likely },
	},
	{
		Label: "Attached", Meaning: "used by a subnet that stays; detach takes it off that subnet", Key: screen.Bind("ctrl+t", "next answer for Attached", "ctrl+t"),
		words: map[Answer]string{Keep: "leave attached", Proceed: "detach"}, amounts: countByKind("to ", ""),
		inTheWay: associated, allow: func(l *Leeway, _ []*plan.Plan) { l.Detach = true },
	},
	{
		Label: "Elsewhere", Meaning: "in another subscription or project", Key: screen.Bind("ctrl+r", "next answer for Elsewhere", "ctrl+r"),
		words: map[Answer]string{Keep: "keep", Proceed: ""}, amounts: countByAccount,
		inTheWay: unreached, allow: func(l *Leeway, plans []*plan.Plan) { l.Reach = plan.OutOfReach(plans...) },
	},
}

// isUnprotected tells what an answer can change from what none can.
func isUnprotected(r *inventory.Resource) bool { return r.Protection == nil }

// unreached returns what the plan would change if its account were named. A delete changes only what was asked for, which has a hold.
func unreached(p *plan.Plan) []*inventory.Resource {
	return lists.Filter(p.RootCauses(plan.Unreached), func(r *inventory.Resource) bool {
		return isUnprotected(r) && (p.Intent != plan.ToDelete || p.HoldOf(r.ID) != nil)
	})
}

// associated returns what holds something by an association, if detaching would free that now or once its account may be changed.
func associated(p *plan.Plan) []*inventory.Resource {
	holders := p.RootCauses(plan.Associated)
	helpsNow := slices.ContainsFunc(p.Hints(), func(hint plan.Advice) bool { return hint.Kind == plan.TryDetach })
	return lists.Filter(holders, func(r *inventory.Resource) bool { return helpsNow || !p.Snapshot.InReach(r) })
}

func countAndSize(covered []*inventory.Resource) []string {
	var bytes int64
	for _, r := range covered {
		bytes += r.Bytes
	}
	count := text.Number(len(covered))
	if bytes == 0 {
		return []string{count}
	}
	return []string{count + " (" + text.Bytes(bytes) + ")", count}
}

// countByKind words amounts such as "to 1 subnet" or "2 likely disks".
func countByKind(preposition, adjective string) func([]*inventory.Resource) []string {
	return func(covered []*inventory.Resource) []string {
		count := func(noun string) string { return preposition + text.Count(len(covered), adjective+noun) }
		amounts := []string{count("resource"), strings.TrimSpace(preposition + text.Number(len(covered)) + " " + adjective)}
		label := covered[0].Kind.Label
		if slices.ContainsFunc(covered, func(r *inventory.Resource) bool { return r.Kind.Label != label }) {
			return amounts
		}
		return append([]string{count(label)}, amounts...)
	}
}

func countByAccount(covered []*inventory.Resource) []string {
	accounts := strings.Join(lists.Map(inventory.AccountsOf(covered), inventory.Account.Label), ", ")
	return []string{text.Number(len(covered)) + " in " + accounts, text.Count(len(covered), "resource")}
}
