package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"unmoor/deleter"
	"unmoor/deleter/record"
	"unmoor/inventory"
	"unmoor/ui/text"
)

func (a *app) deleteCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "delete CLUSTER",
		Short: "Print the plan, and delete after the typed name or with --yes",
		Example: `  unmoor delete dev.example.com --dry-run
  unmoor delete dev.example.com --include data --yes
  unmoor delete dev.example.com --only pool=gpu --yes
  unmoor delete e2e-4821 --out plan.json
  unmoor delete --plan plan.json --yes`,
	}
	a.takesCluster(c)
	run, criteria := a.runFlags(c), criteriaFlags(c)
	var out, saved string
	c.Flags().Var(nameFlag(&out, "FILE"), "out", "save the plan for review, and delete nothing")
	c.Flags().Var(nameFlag(&saved, "FILE"), "plan", "delete only what this saved plan names")
	ignoreNotFound := c.Flags().Bool("ignore-not-found", false, "exit 0 if there is no such cluster")
	c.MarkFlagsMutuallyExclusive("out", "yes")
	for _, other := range []string{"out", "only", "keep", "detach", "manifest"} {
		c.MarkFlagsMutuallyExclusive("plan", other)
	}

	c.RunE = func(c *cobra.Command, args []string) (err error) {
		var engine *deleter.Engine
		var plan *deleter.Plan
		if saved != "" {
			engine, plan, err = a.reopen(c.Context(), saved, args, criteria.Likely)
		} else {
			engine, plan, err = a.plan(c.Context(), args, *criteria)
		}
		if err != nil {
			return a.excuseFinished(err, *ignoreNotFound)
		}
		printer := a.printer()
		printer.plan(plan, run.dryRun || !run.yes)
		if out != "" {
			if err := engine.Save(out, plan); err != nil {
				return err
			}
			a.note("saved; to carry it out: " + a.commandFor(out, criteria.Likely))
			run.dryRun = true
		}
		return a.carryOut(c.Context(), engine, printer, *run, plan)
	}
	return c
}

func (a *app) plan(ctx context.Context, args []string, criteria deleter.Criteria) (*deleter.Engine, *deleter.Plan, error) {
	f, err := a.find(ctx, args)
	if err != nil {
		return nil, nil, err
	}
	if len(f.problems) > 0 {
		unsure := &inventory.Error{
			Message: "the name may be ambiguous, since not every account could be searched",
			Advice:  "to go ahead in the one that has it, name it: " + arguments(f.snapshot.Cluster, []inventory.Cluster{{Installer: f.snapshot.Cluster.Installer}}),
		}
		return nil, nil, errors.Join(append(f.problems, unsure)...)
	}
	plans, err := criteria.Plans(f.snapshot)
	if err != nil {
		// What could not be read may be just what the selector meant.
		return nil, nil, cmp.Or(inventory.FirstFailure(f.snapshot.Gaps), err)
	}
	return f.engine, plans[0], nil
}

// commandFor returns the command that carries out a saved plan, with the flags that the file cannot stand in for.
func (a *app) commandFor(path string, likely bool) string {
	words := []string{"unmoor", "delete", "--plan", path, "--yes"}
	for _, flag := range [][2]string{
		{"--subscription", a.scope.Subscription}, {"--project", a.scope.Project}, {"--profile", a.scope.Profile}, {"--skip-kind", strings.Join(a.skip, ",")},
	} {
		if flag[1] != "" {
			words = append(words, flag[:]...)
		}
	}
	if likely {
		words = append(words, "--include", "likely")
	}
	if a.demo {
		words = append(words, "--demo")
	}
	return inventory.Command(words...)
}

func (a *app) reopen(ctx context.Context, path string, args []string, likely bool) (*deleter.Engine, *deleter.Plan, error) {
	saved, err := record.LoadPlan(path)
	if err != nil {
		return nil, nil, err
	}
	cluster := saved.Cluster.Cluster()
	otherName := len(args) > 0 && args[0] != cluster.Name && args[0] != cluster.FullName()
	if otherName || a.installer != "" && a.installer != cluster.Installer.Name || a.group != "" && !strings.EqualFold(a.group, cluster.Group) {
		return nil, nil, inventory.Usage("the plan is for "+text.Cluster(cluster)+", and the command names another cluster", "")
	}
	engine, err := a.engine()
	if err != nil {
		return nil, nil, err
	}
	plans, err := engine.Reopen(a.explainingWaits(ctx), a.scope, saved, likely)
	if err != nil {
		return nil, nil, err
	}
	return engine, plans[0], nil
}

// excuseFinished makes a success of a cluster that an earlier run deleted or, with always, of any that is not there.
func (a *app) excuseFinished(err error, always bool) error {
	missing, ok := errors.AsType[*deleter.NotFoundError](err)
	if !ok || missing.FinishedBy == "" && !always {
		return err
	}
	a.note(missing.Error())
	if len(a.skip) > 0 {
		a.note("not checked (--skip-kind): " + strings.Join(a.skip, ", "))
	}
	a.printer().absent(missing)
	return nil
}
