package cli

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"unmoor/deleter/plan"
	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/ui/text"
)

// mostEarlyRows keeps an early table on the screen, since what has scrolled away cannot be redrawn.
const mostEarlyRows = 12

func (a *app) clustersCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "clusters",
		Short: "List the clusters with their state, owner and cost",
		Example: `  unmoor clusters
  unmoor clusters --match '!state=active' --sort monthly
  unmoor clusters --provider scaleway -o json`,
		Args: explained(cobra.NoArgs, "this lists every cluster; `unmoor list CLUSTER` shows one"), ValidArgsFunction: cobra.NoFileCompletions,
	}
	a.outputFlag(c, formatMarkdown, formatCSV)
	a.matchFlag(c)
	a.sortFlag(c)
	c.RunE = func(c *cobra.Command, _ []string) error {
		engine, err := a.engine()
		if err != nil {
			return err
		}
		matches, err := a.matches(engine)
		if err != nil {
			return err
		}
		costs := a.readCosts(c.Context(), engine)
		ctx, done := a.work(c.Context())
		rows, problems := engine.Clusters(ctx, a.scope, func(rows []inventory.Summary) {
			rows = a.listed(rows, matches)
			costs.ask(lists.Map(rows, accountOfRow)...)
			a.preview(rows)
		})
		done()
		rows = a.listed(rows, matches)
		prices := costs.await(c.Context(), lists.Map(rows, accountOfRow)...)
		if len(rows) > 0 || len(problems) == 0 {
			a.printClusters(a.sorted(rows, prices), prices)
		}
		if none := len(rows)+len(problems) == 0; none && len(a.match) > 0 {
			a.note("no cluster matches")
		} else if none {
			a.note("no cluster was found")
		}
		return errors.Join(problems...)
	}
	return c
}

func accountOfRow(row inventory.Summary) inventory.Account { return row.Cluster.Account }

// listed applies --installer and --match, and puts the orphans last. A program gets only clusters, whose names it can pass on.
func (a *app) listed(rows []inventory.Summary, matches []plan.Match) []inventory.Summary {
	var clusters, orphans []inventory.Summary
	for _, row := range rows {
		switch {
		case !a.admits(row.Cluster) || !plan.AnyPicks(matches, row):
		case row.Cluster.Traits().Named:
			clusters = append(clusters, row)
		case len(a.match) == 0 && (a.output == formatTable || a.output == formatMarkdown):
			orphans = append(orphans, row)
		}
	}
	return slices.Concat(clusters, orphans)
}

// preview shows the first rows on a terminal until anything else is written.
func (a *app) preview(rows []inventory.Summary) {
	rows = rows[:min(len(rows), mostEarlyRows)]
	if len(rows) > 0 && a.OutIsTerminal && a.output == formatTable {
		var table strings.Builder
		writeColumns(&table, "", clusterTable(rows, text.Prices{}.OfRows(rows)))
		a.waiting.preview(a.Out, table.String())
	}
}

func (a *app) printClusters(rows []inventory.Summary, prices text.Prices) {
	costs := prices.OfRows(rows)
	described := make([]summaryJSON, len(rows))
	for i, row := range rows {
		described[i] = priced{prices.In(row.Cluster.Account)}.summary(row, costs[i])
	}
	switch {
	case a.output == formatJSON:
		writeJSON(a.out, described, true)
	case a.output == formatCSV:
		writeClustersCSV(a.out, described)
	case len(rows) > 0:
		a.layout().listing(clusterTable(rows, costs), append(caveats(rows, costs), costFooter(lists.Map(rows, accountOfRow), costs, prices)...))
	}
}

// caveats says where the table's figures may differ from a plan's.
func caveats(rows []inventory.Summary, costs []inventory.Cost) (lines []string) {
	if slices.ContainsFunc(rows, inventory.Summary.Skimmed) {
		lines = append(lines, "A + means at least that much. To see all of a cluster: unmoor list CLUSTER")
	}
	if n := len(lists.Filter(costs, func(c inventory.Cost) bool { return c.PastMachines })); n > 0 {
		lines = append(lines, "The cost of "+text.Count(n, "cluster")+" includes past machines, which are already gone, so a delete saves less")
	}
	return lines
}

func clusterTable(summaries []inventory.Summary, costs []inventory.Cost) [][]string {
	rows := [][]string{{"NAME", "INSTALLER", "STATE", "OWNER", "ACCOUNT", "LOCATION", "AGE", "MACHINES", "RESOURCES", "MONTHLY", "NOTE"}}
	var expires []string
	for i, s := range summaries {
		traits, installer, machines, resources := s.Cluster.Traits(), "-", "-", "-"
		if s.Counted() {
			resources = text.NumberOrMore(s.Resources, s.Skimmed())
		}
		if s.Counted() && traits.Lives {
			machines = text.Number(s.Machines)
		}
		if traits.Named {
			installer = s.Cluster.Installer.Label
		}
		rows = append(rows, []string{
			s.Cluster.FullName(), installer, cmp.Or(string(s.State), "-"), cmp.Or(s.Owner, "-"), text.Account(s.Cluster.Account), cmp.Or(s.Location, "-"),
			text.Age(s.Created, time.Now()), machines, resources, text.Cost(costs[i]), text.WordingOf(s.Cluster).HowToReach,
		})
		expires = append(expires, text.NewClusterRow(s, costs[i]).Expires(time.Now()))
	}
	return withColumn(rows, slices.Index(rows[0], "AGE")+1, "EXPIRES", expires)
}
