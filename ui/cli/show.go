package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"unmoor/deleter/record"
)

func (a *app) showCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "show FILE",
		Short: "Print a saved plan; needs no credentials",
		Example: `  unmoor delete e2e-4821 --out plan.json
  unmoor show plan.json -o markdown`,
		Args: explained(cobra.ExactArgs(1), "name one file that --out saved"),
	}
	a.outputFlag(c, formatMarkdown)
	c.RunE = func(c *cobra.Command, args []string) error {
		engine, saved, err := a.load(c.Context(), args[0])
		if err != nil {
			return err
		}
		if len(saved.All()) == 0 {
			a.note("the plan has no cluster")
		}
		a.printer().review(review{plans: engine.View(saved), saved: &saved, pending: true})
		return nil
	}
	return c
}

// origin says who saved a plan, and when.
func origin(saved *record.SavedPlan) string {
	return "Saved by " + cmp.Or(saved.SavedBy, "an unknown user") + " at " + cmp.Or(saved.Saved, "an unknown time")
}
