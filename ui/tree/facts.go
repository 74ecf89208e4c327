package tree

import (
	"slices"
	"strings"
	"time"

	"unmoor/inventory"
	"unmoor/ui/text"
)

// basicFacts are those that fit a low pane. Some may be empty.
func (m details) basicFacts(r *inventory.Resource) []inventory.Fact {
	size, cost := "Size", text.MonthlyOn(m.rates.Of(r), text.Basis(m.rates))
	if r.Size == "" && r.DNS == nil && len(r.Addresses) > 0 {
		size = "Address"
	}
	alias := inventory.Fact{Label: "For", Value: r.Workload}
	if r.Claim() != "" { // that is its title
		alias = inventory.Fact{Label: "Name", Value: r.Name}
	}
	return []inventory.Fact{
		{Label: size, Value: text.Size(r)}, {Label: "Age", Value: since(r.Created)},
		{Label: "Detached", Value: since(text.Detached(m.catalog.Snapshot, r))}, {Label: "Cost", Value: cost}, alias, {Label: "Zones", Value: strings.Join(r.Zones, ", ")},
	}
}

func since(then time.Time) string {
	if then.IsZero() {
		return ""
	}
	return text.Age(then, time.Now())
}

func (m details) facts(r *inventory.Resource) []inventory.Fact {
	return slices.Concat(m.basicFacts(r), []inventory.Fact{
		{Label: "State", Value: stateOf(r)}, {Label: "Busy", Value: r.BusyReason}, {Label: "Pool", Value: r.Pool},
		{Label: "Account", Value: r.Account.Label()}, {Label: "Place", Value: r.Place}, {Label: "Location", Value: r.Location}, {Label: "Creator", Value: r.Creator},
		{Label: "If deleted", Value: strings.Join(r.SideEffects, "; ")},
	}, r.Facts, []inventory.Fact{{Label: "ID", Value: r.Ref}})
}

func stateOf(r *inventory.Resource) string {
	switch {
	case r.Deleting:
		return "deleting"
	case r.Failed:
		return "failed"
	case r.Running:
		return "running"
	case r.Kind.Machine || r.Kind.Service:
		return "stopped"
	}
	return ""
}
