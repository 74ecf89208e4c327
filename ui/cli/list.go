package cli

import (
	"errors"

	"github.com/spf13/cobra"
)

func (a *app) listCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "list CLUSTER",
		Short: "Show a cluster's resources, verdicts and blockers",
		Example: `  unmoor list dev.example.com
  unmoor list team-a/edge -o json
  unmoor list shop-eu -o mermaid`,
	}
	a.takesCluster(c)
	a.outputFlag(c, formatTree, formatDot, formatMermaid)
	c.RunE = func(c *cobra.Command, args []string) error {
		f, err := a.find(c.Context(), args)
		if err != nil {
			return a.excuseFinished(err, false)
		}
		if draw := drawings[a.output]; draw != nil {
			draw(a.out, f.snapshot)
		} else {
			a.printer().snapshot(f.snapshot)
		}
		for _, gap := range f.snapshot.Gaps {
			a.note(gap.String())
		}
		if len(f.problems) == 0 && f.snapshot.Unreadable() {
			return exitFailed
		}
		return errors.Join(f.problems...)
	}
	return c
}
