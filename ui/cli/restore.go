package cli

import (
	"github.com/spf13/cobra"

	"unmoor/deleter"
)

func (a *app) restoreCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "restore RUN",
		Short: "Create again what a run deleted, except machines and data",
		Example: `  unmoor restore last --dry-run
  unmoor restore last --only kind=network-security-group`,
		Args: cobra.ExactArgs(1), ValidArgsFunction: a.completeRun,
	}
	run := a.runFlags(c)
	var only []deleter.Selector
	c.Flags().Var(selectorFlag(&only), "only", "restore only this and what it needs: a glob on name or ID, or kind=, tag= or pool= (repeatable)")
	c.RunE = func(c *cobra.Command, args []string) error {
		engine, err := a.engine()
		if err != nil {
			return err
		}
		plan, err := engine.PlanRestore(a.explainingWaits(c.Context()), a.scope, args[0], only)
		if err != nil {
			return err
		}
		printer := a.printer()
		printer.plan(plan, false)
		return a.carryOut(c.Context(), engine, printer, *run, plan)
	}
	return c
}
