package cli

import (
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/inventory"
	"unmoor/ui/text"
)

func (a *app) matchFlag(c *cobra.Command) {
	c.Flags().Var(&parsedFlag{placeholder: "TERMS", parse: func(terms string) error {
		a.match = append(a.match, terms)
		_, err := plan.ParseMatch(terms, nil)
		return err
	}}, "match", "pick clusters by a name such as 'e2e-*', or by owner=, state=, installer= or tag=; ! means not (repeatable)")
}

// matches reads --match once the installers are known. Without the flag, its one match picks everything.
func (a *app) matches(engine *deleter.Engine) ([]plan.Match, error) {
	matches := make([]plan.Match, max(len(a.match), 1))
	for i, terms := range a.match {
		var err error
		if matches[i], err = plan.ParseMatch(terms, engine.Installers()); err != nil {
			return nil, err
		}
	}
	return matches, nil
}

func (a *app) sortFlag(c *cobra.Command) {
	choose := func(column string) { a.sortBy = column }
	flag := choiceFlag("name", choose, slices.Sorted(maps.Keys(text.ClusterOrders))...)
	flag.placeholder = "COLUMN"
	c.Flags().Var(flag, "sort", "the column to sort by, such as monthly, age or expires")
}

// sorted orders the rows by --sort, with the orphans last.
func (a *app) sorted(rows []inventory.Summary, prices text.Prices) []inventory.Summary {
	compare := text.ClusterOrders[a.sortBy]
	if compare == nil {
		return rows
	}
	var clusters []text.ClusterRow
	for i, cost := range prices.OfRows(rows) {
		if rows[i].Cluster.Traits().Named {
			clusters = append(clusters, text.NewClusterRow(rows[i], cost))
		}
	}
	slices.SortStableFunc(clusters, compare)
	rows = slices.Clone(rows)
	for i, row := range clusters {
		rows[i] = row.Summary
	}
	return rows
}
