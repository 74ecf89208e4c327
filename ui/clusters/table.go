package clusters

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"unmoor/deleter/plan"
	"unmoor/inventory"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

// pending fills a cell whose value is on its way.
const pending = "…"

// row is a cluster, or an account's orphans.
type row struct {
	text.ClusterRow
	// label is the name, with what tells the cluster from others of that name in a table too narrow for all columns.
	label      string
	awaitsCost bool
	contents   contents
}

func newGrid(l pricedListing) widget.Grid[*row] {
	accountsOf := map[string][]inventory.Account{}
	nameOf := func(c inventory.Cluster) string { return c.Installer.Name + " " + c.FullName() }
	for _, s := range l.summaries {
		accountsOf[nameOf(s.Cluster)] = append(accountsOf[nameOf(s.Cluster)], s.Cluster.Account)
	}
	rows, costs := make([]*row, len(l.summaries)), l.answers.Prices().OfRows(l.summaries)
	for i, s := range l.summaries {
		answer := l.answers.Of(s.Cluster.Account)
		awaitsRates := answer.Awaited && answer.Rates == nil
		rows[i] = &row{
			ClusterRow: text.NewClusterRow(s, costs[i]), label: label(s.Cluster, accountsOf[nameOf(s.Cluster)]), contents: contentsOf(s.Snapshot, answer.Rates),
			awaitsCost: !s.Counted() || awaitsRates,
		}
	}
	return widget.NewGrid(columns, rows, func(r *row) string { return text.Cluster(r.Cluster) + " " + r.Cluster.Account.String() }).WithTerms(matchTerm)
}

// label names a cluster. accounts are those that have one of its name and installer.
func label(c inventory.Cluster, accounts []inventory.Account) string {
	own := c.Account
	others := slices.DeleteFunc(slices.Clone(accounts), func(a inventory.Account) bool { return a.Key() == own.Key() })
	var asides []string
	switch {
	case len(others) == 0:
	case own.Name == "" || slices.ContainsFunc(others, func(a inventory.Account) bool { return a.Name == own.Name }):
		asides = append(asides, own.ID)
	default:
		asides = append(asides, own.Name)
	}
	if c.Group != "" {
		asides = append(asides, c.Group)
	}
	if len(asides) == 0 {
		return c.FullName()
	}
	return c.FullName() + " (" + strings.Join(asides, ", ") + ")"
}

var columns = []widget.Column[*row]{
	{Title: "NAME", Wide: true, Text: func(r *row) string { return r.label }, Compare: widget.By(func(r *row) string { return r.label })},
	{Title: "CLOUD", Spare: 4, Text: func(r *row) string { return string(r.Cluster.Account.Provider) }, Style: widget.Dimmed[*row]},
	{Title: "ACCOUNT", Spare: 5, Text: func(r *row) string { return cmp.Or(r.Cluster.Account.Name, r.Cluster.Account.ID) }, Style: widget.Dimmed[*row]},
	{Title: "LOCATION", Spare: 6, Text: func(r *row) string { return r.Location }, Style: widget.Dimmed[*row]},
	{Title: "INSTALLER", Text: ofCluster(func(r *row) string { return r.Cluster.Installer.Label }), Compare: by("installer")},
	{
		Title: "STATE", Text: counted(func(r *row) string { return string(r.State) }), Style: func(r *row) style.Style { return style.OfState(r.State) },
		Compare: by("state"),
	},
	{Title: "OWNER", Spare: 1, MaxWidth: 14, Text: counted(func(r *row) string { return r.Owner }), Compare: by("owner")},
	{Title: "AGE", Spare: 2, Numeric: true, Text: ofCluster(func(r *row) string { return text.Age(r.Created, time.Now()) }), Compare: byAge},
	{Title: "EXPIRES", Text: func(r *row) string { return r.Expires(time.Now()) }, Compare: by("expires")},
	{Title: "MACHINES", Spare: 3, Numeric: true, Text: counted(func(r *row) string { return text.Number(r.Machines) }), Compare: widget.By(func(r *row) int { return r.Machines })},
	{Title: "MONTHLY", Numeric: true, Text: (*row).monthly, Compare: byCost},
}

func ofCluster(cell func(*row) string) func(*row) string {
	return func(r *row) string {
		if !r.Cluster.Traits().Lives {
			return "-"
		}
		return cmp.Or(cell(r), "-")
	}
}

func counted(cell func(*row) string) func(*row) string {
	return ofCluster(func(r *row) string {
		if !r.Counted() {
			return pending
		}
		return cell(r)
	})
}

func (r *row) monthly() string {
	if r.awaitsCost {
		return pending
	}
	return text.Cost(r.Cost)
}

// by sorts as the command line does.
func by(column string) func(a, b *row) int {
	compare := text.ClusterOrders[column]
	return func(a, b *row) int { return compare(a.ClusterRow, b.ClusterRow) }
}

func byAge(a, b *row) int { return text.CompareAges(a.Created, b.Created) }

func byCost(a, b *row) int { return text.CompareCosts(a.Cost, b.Cost) }

// matchTerm gives the filter the terms that pick clusters. One that is still incomplete matches nothing.
func matchTerm(word string) func(*row) bool {
	if !plan.IsMatchTerm(word) {
		return nil
	}
	match, err := plan.ParseMatch(word, nil)
	return func(r *row) bool { return err == nil && match.Picks(r.Summary) }
}
