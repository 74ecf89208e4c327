package cli

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"unmoor/deleter/record"
	"unmoor/inventory"
)

// completionPatience is how long a shell is kept waiting for the clouds.
const completionPatience = 8 * time.Second

func (a *app) completeCluster(c *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	var names []string
	if engine, err := a.newEngine(a.demo); err == nil && len(args) == 0 {
		ctx, cancel := context.WithTimeout(c.Context(), completionPatience)
		defer cancel()
		clusters, _ := engine.Names(ctx, a.scope)
		for _, cluster := range clusters {
			names = append(names, cluster.FullName())
		}
	}
	return offer(names)
}

func (a *app) completeKind(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	engine, err := a.newEngine(a.demo)
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return offer(kindNames(engine))
}

func (a *app) completeRun(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	var ids []string
	if runs, _ := a.allRuns(); len(runs) > 0 && len(args) == 0 {
		ids = []string{record.Last}
		for _, run := range runs {
			ids = append(ids, run.ID)
		}
	}
	return offer(ids)
}

// offer leaves an odd word for the user to type, since shells evaluate what they are offered.
func offer(words []string) ([]string, cobra.ShellCompDirective) {
	plain := slices.DeleteFunc(words, func(word string) bool { return inventory.Command(word) != word })
	return slices.Compact(plain), cobra.ShellCompDirectiveNoFileComp
}
