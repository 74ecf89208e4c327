package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"unmoor/deleter"
	"unmoor/inventory"
)

const defaultSweepLimit, mostSweepLimit = 20, 10_000

func (a *app) sweepCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "sweep",
		Short: "Delete every cluster that matches a name pattern and is old enough",
		Example: `  unmoor sweep --match 'e2e-*' --older-than 24h --dry-run
  unmoor sweep --match 'e2e-*' --older-than 7d --subscription Platform --include data --yes`,
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
	}
	run, criteria := a.runFlags(c), criteriaFlags(c)
	sweep, ageFrom := deleter.Sweep{Limit: defaultSweepLimit}, "newest"
	c.Flags().Var(&parsedFlag{placeholder: "GLOB", parse: func(pattern string) error {
		match, err := deleter.Glob(pattern)
		sweep.Match = append(sweep.Match, match)
		return err
	}}, "match", "the clusters' names (required)")
	c.Flags().Var(durationFlag(&sweep.OlderThan, ""), "older-than", "the least age, such as 24h or 7d (required)")
	c.Flags().Var(countFlag(&sweep.Limit, mostSweepLimit), "limit", "the most clusters to take, oldest first")
	choiceFlag(c, &ageFrom, "age-from", "", "which owned resource gives a cluster its age", "newest", "oldest")
	c.Flags().Bool("ignore-not-found", false, "has no effect: a sweep that finds nothing succeeds")
	_ = errors.Join(c.MarkFlagRequired("match"), c.MarkFlagRequired("older-than"))

	c.RunE = func(c *cobra.Command, _ []string) error {
		if a.group != "" {
			return inventory.Usage("a sweep takes no --group", "use `unmoor delete` for a cluster whose name is ambiguous")
		}
		if run.yes && !run.dryRun && !namesItsAccounts(a.scope) {
			return inventory.Usage("a sweep with --yes needs a named account", "add --subscription or --project")
		}
		engine, err := a.engine()
		if err != nil {
			return err
		}
		sweep.Criteria, sweep.Installers, sweep.FromOldest = *criteria, strings.Fields(a.installer), ageFrom == "oldest"
		planned, err := engine.PlanSweep(a.explainingWaits(c.Context()), a.scope, sweep)
		if err != nil {
			return err
		}
		printer := a.printer()
		printer.passedOver(planned.PassedOver)
		for _, plan := range planned.Plans {
			printer.plan(plan, run.dryRun || !run.yes)
		}
		for _, problem := range planned.Problems {
			a.complain(problem)
		}

		switch {
		case len(planned.Plans) == 0:
			a.note("no cluster qualifies")
		case run.yes || run.dryRun || !a.InIsTerminal:
			err = a.carryOut(c.Context(), engine, printer, *run, planned.Plans...)
		default:
			a.note("nothing was changed; add --yes to go ahead")
		}
		incomplete := len(planned.Problems) > 0 || slices.ContainsFunc(planned.PassedOver, func(p deleter.PassedOver) bool { return p.Cause == deleter.Unreadable })
		if incomplete && (err == nil || errors.Is(err, exitHeld)) {
			return exitFailed
		}
		return err
	}
	return c
}

// namesItsAccounts reports whether every provider in scope has its account named by a flag.
func namesItsAccounts(scope inventory.Scope) bool {
	switch scope.Provider {
	case inventory.Azure:
		return scope.Subscription != ""
	case inventory.Scaleway:
		return scope.Project != ""
	}
	return scope.Project != "" || scope.Subscription != "" && scope.Profile == ""
}
