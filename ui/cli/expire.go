package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/ui/text"
)

// newDate is what expire's flags say. One of them is set.
type newDate struct {
	in    time.Duration
	at    time.Time
	never bool
}

func (a *app) expireCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "expire CLUSTER...",
		Short: "Set or remove the date after which `sweep --expired` deletes a cluster",
		Example: `  unmoor expire e2e-4821 e2e-4907 --in 7d --yes -o markdown
  unmoor expire dev.example.com --never --dry-run`,
	}
	a.takesClusters(c, cobra.ArbitraryArgs)
	a.runFlags(c)
	a.outputFlag(c, formatMarkdown)
	var date newDate
	c.Flags().Var(once(durationFlag(&date.in)), "in", "expire this long from now, such as 8h or 7d")
	c.Flags().Var(once(futureFlag(&date.at)), "at", "expire at this time, or at the end of this day in UTC")
	c.Flags().BoolVar(&date.never, "never", false, "remove the date")
	exclude(c, "never", "in", "at")
	exclude(c, "in", "at")

	c.RunE = func(c *cobra.Command, names []string) error {
		switch {
		case date == newDate{}:
			return inventory.Usage("no date is given", "add --in, --at or --never")
		case date.in > 0:
			date.at = time.Now().Add(date.in)
		}
		a.changes = !a.dryRun
		engine, snapshots, err := a.findEach(c.Context(), names)
		if err != nil || len(snapshots) == 0 {
			return err
		}
		plans := make([]*plan.Plan, len(snapshots))
		for i, s := range snapshots {
			if plans[i], err = plan.NewExpiry(s, date.at); err != nil {
				return err
			}
		}
		return a.setDates(c.Context(), engine, plans)
	}
	return c
}

// futureFlag refuses the past, where a mistyped year would leave nobody time to object.
func futureFlag(target *time.Time) *parsedFlag {
	return &parsedFlag{placeholder: "DATE", parse: func(value string) error {
		switch *target = inventory.ParseExpiry(value, time.Time{}).Time(); {
		case target.IsZero():
			return errors.New("use a date such as 2030-01-31, or a time such as 2030-01-31T10:00Z")
		case target.Before(time.Now()):
			return errors.New("it has passed")
		}
		return nil
	}}
}

// setDates shows the plans and carries them out. In Markdown, stdout gets only the notice, of the dates that were written.
func (a *app) setDates(ctx context.Context, engine *deleter.Engine, plans []*plan.Plan) error {
	r := review{plans: plans, pending: a.dryRun || !a.yes, prices: a.readCosts(ctx, engine).await(ctx, text.AccountsOf(plans)...)}
	p := a.printer()
	notice, announces := p.(markdownPrinter)
	if announces {
		p = notice.progress
	}
	p.review(r)
	reports, err := a.carryOut(ctx, engine, p, r)
	if len(reports) > 0 {
		err = a.conclude(p, r, reports)
	}
	if !a.dryRun {
		plans = text.PlansOf(lists.Filter(reports, func(r *run.Report) bool { return r.Outcome == run.OutcomeDone }))
	}
	if announces && len(plans) > 0 {
		notice.notice(plans, r.prices)
	}
	return err
}
