package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/inventory"
	"unmoor/ui"
)

func (a *app) browseCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "browse [CLUSTER]",
		Short: "Open the screens (the default)",
		Example: `  unmoor browse
  unmoor browse dev.example.com --read-only`,
	}
	a.takesClusters(c, cobra.MaximumNArgs(1))
	a.browseFlags(c)
	return c
}

func (a *app) browseFlags(c *cobra.Command) {
	mouse := c.Flags().Bool("mouse", false, "let the mouse scroll and pick rows")
	a.parallelFlag(c)
	c.RunE = func(c *cobra.Command, args []string) error {
		if !a.InIsTerminal || !a.OutIsTerminal {
			return inventory.Usage("the screens need a terminal", "without one, use `unmoor clusters`, `list` and `delete`")
		}
		options := ui.Options{
			Demo: a.demo, Mouse: *mouse, Input: a.In, Output: a.Out,
			OpenDemo: func() (*deleter.Engine, error) { return a.newEngine(true) },
		}
		var err error
		if len(args) == 0 && a.manifest == "" {
			options.Engine, err = a.engine()
		} else {
			var found deleter.Found
			if options.Engine, found, err = a.findOne(c.Context(), args); err == nil {
				options.Snapshot, options.Problems = found.Snapshot, found.Problems
			}
		}
		if err != nil {
			return err
		}
		options.Scope, options.Installers = a.scope, a.installers

		reports, err := ui.Run(c.Context(), options)
		if len(reports) > 0 && errors.Is(err, context.Canceled) {
			err = nil // the reports say whether a run was cut short
		}
		r := review{plans: mapped(reports, func(report *deleter.Report) *plan.Plan { return report.Plan })}
		r.prices = a.readCosts(c.Context(), options.Engine).cached(r.accounts())
		return cmp.Or(err, a.conclude(a.printer(), r, reports))
	}
}
