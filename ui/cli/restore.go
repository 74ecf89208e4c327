package cli

import (
	"github.com/spf13/cobra"

	"unmoor/deleter/plan"
)

func (a *app) restoreCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "restore RUN|CLUSTER",
		Short: "Bring back what a run deleted, except machines and data that has no snapshot",
		Example: `  unmoor restore last --dry-run
  unmoor restore dev.example.com
  unmoor restore last --only kind=network-security-group`,
		Args: explained(cobra.ExactArgs(1), "name one run, a cluster, or last; `unmoor runs` lists them"), ValidArgsFunction: a.completeRun,
	}
	a.runFlags(c)
	a.outputFlag(c)
	c.Flags().Var(selectorFlag(&a.criteria.Only, plan.ParseOnly), "only", "restore only this and what it needs: "+selectorHelp)
	c.RunE = func(c *cobra.Command, args []string) error {
		a.changes = !a.dryRun
		engine, err := a.engine()
		if err != nil {
			return err
		}
		if a.demo {
			return errDemoHasNoRuns
		}
		ctx, done := a.work(c.Context())
		p, err := engine.PlanRestore(ctx, a.scope, args[0], a.criteria.Only)
		done()
		if err != nil {
			return err
		}
		r, printer := review{plans: []*plan.Plan{p}}, a.printer()
		printer.review(r)
		reports, err := a.carryOut(c.Context(), engine, printer, r)
		if len(reports) == 0 {
			return err
		}
		return a.conclude(printer, r, reports)
	}
	return c
}
