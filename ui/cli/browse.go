package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"unmoor/deleter"
	"unmoor/inventory"
	"unmoor/ui"
	"unmoor/ui/text"
)

func (a *app) browseCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "browse [CLUSTER]",
		Short: "Open the interactive screens (the default)",
		Example: `  unmoor browse
  unmoor browse dev.example.com --read-only`,
	}
	a.takesClusters(c, explained(cobra.MaximumNArgs(1), "name one cluster at a time"))
	a.browseFlags(c)
	return c
}

func (a *app) browseFlags(c *cobra.Command) {
	c.Flags().BoolVar(&a.mouse, "mouse", false, "let the mouse scroll and pick rows")
	a.parallelFlag(c)
	c.RunE = func(c *cobra.Command, args []string) error {
		if !a.InIsTerminal || !a.OutIsTerminal {
			return inventory.Usage("the screens need a terminal", "without one, use `unmoor clusters`, `list` and `delete`")
		}
		options := ui.Options{
			Demo: a.demo, Mouse: a.mouse, Input: a.In, Output: a.Out,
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
		if len(reports.All) > 0 && errors.Is(err, context.Canceled) {
			err = nil // the reports say whether a run was cut short
		}
		r := review{plans: text.PlansOf(reports.All), history: reports.All}
		r.prices = text.CachedPrices(options.Engine, text.AccountsOf(r.plans)...)
		return cmp.Or(err, a.conclude(a.printer(), r, reports.Standing))
	}
}
