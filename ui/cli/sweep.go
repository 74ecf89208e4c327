package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"unmoor/deleter"
	"unmoor/inventory"
)

const defaultSweepLimit, mostSweepLimit = 20, 10_000

func (a *app) sweepCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "sweep",
		Short: "Delete every cluster that has expired, or that matches and is old enough",
		Example: `  unmoor sweep --match 'e2e-*' --older-than 24h --dry-run
  unmoor sweep --expired --dry-run
  unmoor sweep --match 'e2e-*' --older-than 7d --subscription Platform --include data --yes`,
		Args: explained(cobra.NoArgs, "a sweep takes no names; give a pattern to --match, in quotes so that the shell leaves it alone"), ValidArgsFunction: cobra.NoFileCompletions,
	}
	a.deleteFlags(c)
	a.sweepFlags(c)
	c.RunE = func(c *cobra.Command, _ []string) error {
		sweep, fromFile := a.sweep, a.savedPlan != ""
		underspecified := !sweep.Expired && (len(a.match) == 0 || sweep.OlderThan == 0)
		deletesUnreviewed := a.yes && !a.dryRun && !fromFile
		switch {
		case underspecified && !fromFile:
			return inventory.Usage("a sweep needs --match and --older-than, or --expired", "for example: unmoor sweep --match 'e2e-*' --older-than 7d --dry-run")
		case a.group != "":
			return inventory.Usage("a sweep takes no --group", "use `unmoor delete` for a cluster whose name is ambiguous")
		case deletesUnreviewed && !namesItsAccounts(a.scope):
			return inventory.Usage("a sweep with --yes needs a named account", "add --subscription or --project")
		}
		a.changes = a.mayChange() && (a.yes || fromFile)
		if fromFile {
			return a.carryOutSaved(c.Context(), nil)
		}
		engine, err := a.engine()
		if err != nil {
			return err
		}
		if sweep.Match, err = a.matches(engine); err != nil {
			return err
		}
		sweep.Criteria, sweep.Installers, sweep.PlanOnly = a.criteria, a.installers, !a.changes
		ctx, done := a.work(c.Context())
		planned, err := engine.PlanSweep(ctx, a.scope, sweep)
		done()
		if err != nil {
			return err
		}
		a.complain(errors.Join(planned.Problems...))
		// Nobody is asked to confirm a sweep, since a typed count would say little about a pattern.
		unconfirmed := a.mayChange() && !a.yes && a.InIsTerminal
		a.dryRun = a.dryRun || unconfirmed
		err = a.propose(c.Context(), engine, review{plans: planned.Plans, passedOver: planned.PassedOver, keeps: planned.Keeps, sweep: true})
		if len(planned.Plans) == 0 {
			a.note("no cluster qualifies")
		} else if unconfirmed {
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

func (a *app) sweepFlags(c *cobra.Command) {
	sweep := &a.sweep
	a.matchFlag(c)
	c.Flags().BoolVar(&sweep.Expired, "expired", false, "delete the clusters whose date has passed (the tag "+inventory.ExpiryTag+")")
	c.Flags().Var(once(durationFlag(&sweep.OlderThan)), "older-than", "only clusters at least this old, such as 24h or 7d (required without --expired)")
	c.Flags().Var(once(countFlag(&sweep.Limit, mostSweepLimit)), "limit", "delete at most this many clusters, oldest first")
	ageFrom := once(choiceFlag("newest", func(choice string) { sweep.FromOldest = choice == "oldest" }, "newest", "oldest"))
	c.Flags().Var(ageFrom, "age-from", "count a cluster's age from its newest or its oldest resource")
	exclude(c, "plan", "match", "expired", "older-than", "limit", "age-from")
}
