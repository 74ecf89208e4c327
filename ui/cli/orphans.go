package cli

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"unmoor/deleter"
	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/ui/text"
)

func (a *app) orphansCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "orphans",
		Short: "List what Kubernetes or an installer made that belongs to no known cluster",
		Example: `  unmoor orphans
  unmoor orphans --provider azure -o csv`,
		Args: explained(cobra.NoArgs, "this lists every orphan, and takes no name"), ValidArgsFunction: cobra.NoFileCompletions,
	}
	a.outputFlag(c, formatMarkdown, formatCSV)
	c.RunE = func(c *cobra.Command, _ []string) error {
		engine, snapshots, err := a.findOrphans(c.Context())
		if len(snapshots) > 0 || err == nil {
			a.printOrphans(snapshots, a.readCosts(c.Context(), engine).await(c.Context(), lists.Map(snapshots, accountOf)...))
		}
		return cmp.Or(err, a.noteGaps(snapshots...))
	}
	return c
}

// findOrphans returns those of the accounts that could be read, even with an error.
func (a *app) findOrphans(ctx context.Context) (*deleter.Engine, []*inventory.Snapshot, error) {
	engine, err := a.engine()
	if err != nil {
		return nil, nil, err
	}
	ctx, done := a.work(ctx)
	defer done()
	snapshots, problems := engine.FindOrphans(ctx, a.scope)
	if len(snapshots)+len(problems) == 0 {
		a.note("no orphan was found")
	}
	return engine, snapshots, errors.Join(problems...)
}

func accountOf(s *inventory.Snapshot) inventory.Account { return s.Cluster.Account }

func (a *app) printOrphans(snapshots []*inventory.Snapshot, prices text.Prices) {
	described, totals := []placedJSON{}, make([]inventory.Cost, len(snapshots))
	rows := [][]string{{"KIND", "NAME", "ACCOUNT", "PLACE", "SERVICE", "SIZE", "AGE", "DETACHED", "MONTHLY", "EVIDENCE"}}
	for i, s := range snapshots {
		costs, orphans := prices.In(s.Cluster.Account), s.Deletable()
		described, totals[i] = append(described, placed(s, orphans, costs)...), costs.Of(orphans...)
		for _, r := range orphans {
			rows = append(rows, []string{
				r.Kind.Name, r.DisplayName(), text.Account(s.Cluster.Account), r.Place, cmp.Or(text.Service(r), "-"), cmp.Or(text.Size(r), "-"),
				text.Age(r.Created, time.Now()), text.Age(r.Detached, time.Now()), costOf(r, costs), withCloudName(evidence(r), r),
			})
		}
	}
	switch {
	case a.output == formatJSON:
		writeJSON(a.out, described, true)
	case a.output == formatCSV:
		writeResourcesCSV(a.out, described)
	case len(described) > 0:
		a.layout().listing(rows, costFooter(lists.Map(snapshots, accountOf), totals, prices))
	}
}
