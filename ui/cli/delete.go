package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/internal/lists"
	"unmoor/inventory"
)

func (a *app) deleteCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "delete CLUSTER...",
		Short: "Delete clusters, after showing the plan and asking you to confirm",
		Long: "Delete clusters, after showing the plan and asking you to confirm.\n\n" +
			"unmoor deletes only what it can prove is the cluster's. Persistent volumes and other data stay unless\n" +
			"you add --snapshot or --include data. Anything with a lock or an unmoor-keep tag always stays.",
		Example: `  unmoor delete dev.example.com --dry-run
  unmoor delete dev.example.com --include data --keep shop/postgres-0
  unmoor delete dev.example.com --snapshot
  unmoor delete dev.example.com --only pool=gpu --yes
  unmoor delete e2e-4821 e2e-4907 --out plan.json
  unmoor delete --plan plan.json --yes
  unmoor delete --orphans --only kind=disk --include data,likely --dry-run`,
	}
	a.takesClusters(c, cobra.ArbitraryArgs)
	a.deleteFlags(c)
	c.Flags().BoolVar(&a.orphans, "orphans", false, "delete the orphans that --only picks, instead of a cluster")
	c.Flags().BoolVar(&a.ignoreNotFound, "ignore-not-found", false, "exit 0 if there is no such cluster")
	exclude(c, "plan", "manifest", "orphans")
	exclude(c, "orphans", "manifest")

	c.RunE = func(c *cobra.Command, names []string) error {
		a.changes = a.mayChange()
		if a.savedPlan != "" {
			return a.carryOutSaved(c.Context(), names)
		}
		var engine *deleter.Engine
		var snapshots []*inventory.Snapshot
		var err error
		if a.orphans {
			engine, snapshots, err = a.orphansToDelete(c.Context(), names)
		} else {
			engine, snapshots, err = a.findEach(c.Context(), names)
		}
		if err != nil || len(snapshots) == 0 {
			return err
		}
		plans, err := a.criteria.Plans(snapshots...)
		if err != nil {
			// What could not be read may be just what a selector meant.
			return cmp.Or(inventory.FirstFailure(slices.Concat(lists.Map(snapshots, gapsOf)...)), err)
		}
		if affected := slices.DeleteFunc(slices.Clone(plans), asksNothing); a.orphans && len(affected) > 0 {
			plans = affected
		}
		return a.propose(c.Context(), engine, review{plans: plans})
	}
	return c
}

func gapsOf(s *inventory.Snapshot) []inventory.Gap { return s.Gaps }

func asksNothing(p *plan.Plan) bool { return len(p.Steps)+len(p.Held) == 0 && !p.Snapshot.Unreadable() }

func (a *app) orphansToDelete(ctx context.Context, names []string) (*deleter.Engine, []*inventory.Snapshot, error) {
	switch {
	case len(names)+len(a.installers) > 0 || a.group != "":
		return nil, nil, inventory.Usage("orphans belong to no cluster, so --orphans takes no name, --installer or --group", "pick among them with --only")
	case len(a.criteria.Only) == 0:
		return nil, nil, inventory.Usage("--orphans needs --only", "`unmoor orphans` lists them")
	}
	return a.findOrphans(ctx)
}
