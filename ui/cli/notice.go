package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"unmoor/deleter/plan"
	"unmoor/internal/lists"
	"unmoor/ui/text"
)

// notice tells the owners when their clusters go, and how to object.
func (m markdownPrinter) notice(plans []*plan.Plan, prices text.Prices) {
	if plans[0].Asked.IsZero() {
		m.block("## ", "Clusters that no longer expire")
		m.byOwner(plans, prices)
		return
	}
	if going := lists.Filter(plans, willExpire); len(going) > 0 {
		m.block("## ", "Clusters that will be deleted")
		m.block("", "Each goes in the first sweep after its date. If you still need yours, move the date with the command below it.")
		m.byOwner(going, prices)
	}
	if staying := slices.DeleteFunc(slices.Clone(plans), willExpire); len(staying) > 0 {
		m.block("## ", "Clusters that stay")
		m.block("", "These have the date too, but no sweep deletes them.")
		m.byOwner(staying, prices)
	}
}

// willExpire reports whether a sweep can take the cluster for its date, once the plan has run.
func willExpire(p *plan.Plan) bool {
	return !p.Snapshot.Protected() && !p.Snapshot.Spared && !p.Expiry().Time().IsZero()
}

// byOwner writes a table for each owner, and below it the commands that move the dates.
func (m markdownPrinter) byOwner(plans []*plan.Plan, prices text.Prices) {
	ownerOf := func(p *plan.Plan) string { return cmp.Or(p.Snapshot.Summary().Owner, "No known owner") }
	owned := map[string][]*plan.Plan{}
	for _, p := range plans {
		owner := strings.ToLower(ownerOf(p))
		owned[owner] = append(owned[owner], p)
	}
	for _, owner := range slices.Sorted(maps.Keys(owned)) {
		table, commands := [][]string{{"CLUSTER", "ACCOUNT", "EXPIRES", "MONTHLY"}}, ""
		for _, p := range owned[owner] {
			c := p.Snapshot.Cluster
			table = append(table, []string{text.Cluster(c), text.Account(c.Account), text.ExpiresAfter(p), text.Cost(p.CostOfStaying(prices.For(p)))})
			if willExpire(p) {
				commands += "    " + text.Safe("unmoor expire "+arguments(c, byAccount|byInstaller)+" --in 30d") + "\n"
			}
		}
		m.block("### ", ownerOf(owned[owner][0]))
		m.listing(table, nil)
		if commands != "" {
			fmt.Fprintln(m.out, commands)
		}
	}
}
