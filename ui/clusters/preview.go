package clusters

import (
	"slices"
	"time"

	"unmoor/inventory"
	"unmoor/ui/style"
	"unmoor/ui/text"
)

// viewPreview gives in full what the table may have cut or left out, and what the cluster has.
func (m *Model) viewPreview(width, height int) []string {
	const tall, listWidth = 20, 44
	r, exists := m.table.Current()
	if !exists {
		return nil
	}
	title, cost := text.WordingOf(r.Cluster).Title, text.ClusterCost(r.Cost, m.shown.answers.Prices().Basis(r.Cluster.Account))
	if height < tall {
		lines := []string{
			style.Spread(style.Strong.Paint(title), r.contents.statuses.CautionsOrMore(r.Skimmed()), width),
			style.Dotted(style.Plain.Paint(r.Location), style.Dim.Paint(r.Cluster.Account.String())),
			style.Dotted(style.Plain.Paint(cost), style.Plain.Paint(r.ownedBy()), style.Plain.Paint(r.age()), style.Plain.Paint(text.BackupsEnd(r.Snapshot))),
		}
		if height > previewLines+1 {
			return append(lines, r.viewKinds(min(width, listWidth), height-len(lines))...)
		}
		var kinds []string
		for _, k := range r.contents.kinds {
			kinds = append(kinds, style.Plain.Paint(text.Count(len(k.resources), k.label)))
		}
		return append(lines, style.Flow(kinds, width)...)
	}
	lines := slices.Concat(style.Strong.Wrap(title, width), []string{""}, style.Facts(r.facts(cost), width), []string{""})
	if r.Counted() {
		lines = append(lines, style.Spread(style.Strong.Paint(text.Resources(r.Summary)), r.contents.statuses.CautionsOrMore(r.Skimmed()), width))
	}
	return append(lines, r.viewKinds(width, height-len(lines))...)
}

func (r *row) ownedBy() string {
	if r.Owner == "" {
		return ""
	}
	return "owner " + r.Owner
}

func (r *row) age() string {
	if r.Created.IsZero() || !r.Cluster.Traits().Lives {
		return ""
	}
	return text.Age(r.Created, time.Now()) + " old"
}

func (r *row) facts(cost string) []inventory.Fact {
	created := ""
	if !r.Created.IsZero() {
		created = r.Created.Format(time.DateOnly) + ", " + text.Age(r.Created, time.Now()) + " ago"
	}
	return []inventory.Fact{
		{Label: "Account", Value: r.Cluster.Account.String()}, {Label: "Location", Value: r.Location},
		{Label: "State", Value: string(r.State)}, {Label: "Owner", Value: r.Owner}, {Label: "Created", Value: created}, {Label: "Cost", Value: cost},
		{Label: "ID", Value: r.id()},
		{Label: "Saved", Value: text.BackupsEnd(r.Snapshot)},
	}
}

func (r *row) viewKinds(width, height int) (lines []string) {
	for i, k := range r.contents.kinds {
		if rest := len(r.contents.kinds) - i; i >= height-1 && rest > 1 {
			return append(lines, style.Dim.Paint("  and "+text.Count(rest, "other kind")))
		}
		cost := ""
		if len(k.cost.Amounts) > 0 {
			cost = text.Cost(k.cost)
		}
		lines = append(lines, style.Spread("  "+style.Plain.Paint(text.Count(len(k.resources), k.label)), style.Plain.Paint(cost), width))
	}
	return lines
}
