package cli

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"unmoor/inventory"
)

// mostEarlyRows keeps an early table on the screen, since what has scrolled away cannot be redrawn.
const mostEarlyRows = 12

func (a *app) clustersCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "clusters",
		Short: "List the clusters found",
		Example: `  unmoor clusters
  unmoor clusters --provider scaleway -o json`,
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
	}
	a.outputFlag(c)
	c.RunE = func(c *cobra.Command, _ []string) error {
		engine, err := a.engine()
		if err != nil {
			return err
		}
		var update func([]inventory.Summary)
		drawn := 0
		erase := func() {
			if drawn > 0 {
				fmt.Fprint(a.out, ansi.CursorUp(drawn)+ansi.EraseScreenBelow)
			}
		}
		ctx := c.Context()
		if !a.OutIsTerminal || a.output != formatTable {
			ctx = a.explainingWaits(ctx) // a note would upset the redrawing below
		} else {
			update = func(rows []inventory.Summary) {
				var table bytes.Buffer
				rows = a.narrowed(rows)
				(&tablePrinter{out: &table}).clusters(rows[:min(len(rows), mostEarlyRows)])
				erase()
				// Without wrapping, each row is one line to go back over.
				fmt.Fprint(a.out, ansi.ResetModeAutoWrap+table.String()+ansi.SetModeAutoWrap)
				drawn = strings.Count(table.String(), "\n")
			}
		}
		rows, problems := engine.Clusters(ctx, a.scope, update)
		erase()
		if rows = a.narrowed(rows); len(rows) > 0 || len(problems) == 0 {
			a.printer().clusters(rows)
		}
		if len(rows)+len(problems) == 0 {
			a.note("no kOps or Cluster API cluster was found")
		}
		return errors.Join(problems...)
	}
	return c
}

func (a *app) narrowed(rows []inventory.Summary) []inventory.Summary {
	return slices.DeleteFunc(slices.Clone(rows), func(row inventory.Summary) bool {
		return a.installer != "" && row.Cluster.Installer.Name != a.installer
	})
}
