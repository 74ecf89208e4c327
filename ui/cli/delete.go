package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/inventory"
	"unmoor/ui/text"
)

func (a *app) deleteCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "delete CLUSTER...",
		Short: "Print the plan, and delete after a typed confirmation or with --yes",
		Long: "Print the plan, and delete after a typed confirmation or with --yes.\n\n" +
			"Only what is proven to be the cluster's goes. Persistent volumes and other data stay unless you\n" +
			"add --include data. Anything with a lock or an unmoor-keep tag always stays.",
		Example: `  unmoor delete dev.example.com --dry-run
  unmoor delete dev.example.com --include data --keep name=shop/postgres-0
  unmoor delete dev.example.com --only pool=gpu --yes
  unmoor delete e2e-4821 e2e-4907 --out plan.json
  unmoor delete --plan plan.json --yes
  unmoor delete --orphans --only kind=disk --include data,likely --dry-run`,
	}
	a.takesClusters(c, cobra.ArbitraryArgs)
	flags := a.deleteFlags(c)
	orphans := c.Flags().Bool("orphans", false, "delete the orphans that --only names, and no cluster")
	ignoreNotFound := c.Flags().Bool("ignore-not-found", false, "exit 0 if there is no such cluster")
	exclude(c, "plan", "manifest", "orphans")
	exclude(c, "orphans", "manifest")

	c.RunE = func(c *cobra.Command, names []string) error {
		a.changes = flags.mayChange()
		if flags.saved != "" {
			return a.carryOutSaved(c.Context(), flags, names)
		}
		var engine *deleter.Engine
		var snapshots []*inventory.Snapshot
		var err error
		if *orphans {
			engine, snapshots, err = a.findOrphans(c.Context(), names, flags.criteria)
		} else {
			engine, snapshots, err = a.findEach(c.Context(), names, *ignoreNotFound)
		}
		if err != nil || len(snapshots) == 0 {
			return err
		}
		plans, err := flags.criteria.Plans(snapshots...)
		if err != nil {
			// What could not be read may be just what a selector meant.
			return cmp.Or(inventory.FirstFailure(slices.Concat(mapped(snapshots, gapsOf)...)), err)
		}
		if affected := slices.DeleteFunc(slices.Clone(plans), asksNothing); *orphans && len(affected) > 0 {
			plans = affected
		}
		return a.propose(c.Context(), engine, flags, review{plans: plans})
	}
	return c
}

func gapsOf(s *inventory.Snapshot) []inventory.Gap { return s.Gaps }

func asksNothing(p *plan.Plan) bool { return len(p.Steps)+len(p.Held) == 0 && !p.Snapshot.Unreadable() }

// findEach returns each named cluster once. If any name is in doubt, it returns none.
func (a *app) findEach(ctx context.Context, names []string, ignoreNotFound bool) (*deleter.Engine, []*inventory.Snapshot, error) {
	engine, found, err := a.find(ctx, names)
	if err != nil {
		return nil, nil, err
	}
	var snapshots []*inventory.Snapshot
	var problems []error
	for _, f := range found {
		switch {
		case f.Err != nil:
			problems = append(problems, a.allowAbsent(f.Err, ignoreNotFound))
		case len(f.Problems) > 0:
			cluster := f.Snapshot.Cluster
			problems = append(append(problems, f.Problems...), &inventory.Error{
				Message: "the name may be ambiguous, since not every account could be searched",
				Advice:  "to go ahead in the one that has it, name it: " + arguments(cluster, []inventory.Cluster{{Installer: cluster.Installer}}),
			})
		case !slices.ContainsFunc(snapshots, func(s *inventory.Snapshot) bool { return s.Cluster == f.Snapshot.Cluster }):
			snapshots = append(snapshots, f.Snapshot)
		}
	}
	return engine, snapshots, errors.Join(problems...)
}

func (a *app) findOrphans(ctx context.Context, names []string, criteria plan.Criteria) (*deleter.Engine, []*inventory.Snapshot, error) {
	switch {
	case len(names)+len(a.installers) > 0 || a.group != "":
		return nil, nil, inventory.Usage("orphans belong to no cluster, so --orphans takes no name, --installer or --group", "pick among them with --only")
	case len(criteria.Only) == 0:
		return nil, nil, inventory.Usage("--orphans needs --only", "`unmoor orphans` lists them")
	}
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

// checkOptIn keeps a command that asks no one from the clusters that it must be told to take.
func (a *app) checkOptIn(plans []*plan.Plan) error {
	var refusals []error
	for _, p := range plans {
		if c := p.Snapshot.Cluster; deleter.NeedsOptingIn(c, a.installers) {
			refusals = append(refusals, inventory.Usage(
				"nothing was changed, since --yes takes "+text.Cluster(c)+" only if its installer is named", "add "+inventory.Command(installerFlags(plans)...)))
		}
	}
	return errors.Join(refusals...)
}

// installerFlags returns the flags that name every plan's installer, since naming one leaves out the others.
func installerFlags(plans []*plan.Plan) (words []string) {
	for _, name := range sortedSet(mapped(plans, func(p *plan.Plan) string { return p.Snapshot.Cluster.Installer.Name })) {
		words = append(words, "--installer", name)
	}
	return words
}
