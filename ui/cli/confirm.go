package cli

import (
	"bufio"
	"context"
	"fmt"
	"slices"
	"strings"

	"unmoor/deleter/plan"
	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/ui/text"
)

// permit returns why plans that have been printed may not run, if they may not. It asks the user if need be.
func (a *app) permit(ctx context.Context, r review) error {
	switch {
	case a.out.err != nil: // nobody has seen the plan
		return exitFailed
	case a.dryRun && slices.ContainsFunc(r.plans, func(p *plan.Plan) bool { return p.Incomplete() != nil }):
		a.note("the plan is incomplete, since part of the account could not be read; to go ahead without a kind of resource, add --skip-kind")
		return exitFailed
	case a.dryRun || a.yes || a.readOnly: // in read-only mode Start refuses, so there is nothing to ask
	case !a.InIsTerminal:
		return inventory.Usage("nothing was changed, since there is no terminal to confirm on", "add --yes to go ahead, or --dry-run")
	case slices.ContainsFunc(r.plans, func(p *plan.Plan) bool { return len(p.Steps) > 0 }):
		return a.confirm(ctx, r.plans[0].Intent, text.ClustersOf(slices.DeleteFunc(slices.Clone(r.plans), (*plan.Plan).Spared)))
	}
	return nil
}

func (a *app) confirm(ctx context.Context, intent plan.Intent, clusters []inventory.Cluster) error {
	phrase := text.Confirmation(intent, clusters...)
	accounts := lists.SortedSet(lists.Map(clusters, func(c inventory.Cluster) string { return c.Account.String() }))
	fmt.Fprintf(a.stderr, "\nType %s to go ahead in %s: ", quotedIfSpaced(phrase), text.Safe(strings.Join(accounts, " and ")))
	line, _ := await(ctx, "the confirmation", func() (string, error) { return bufio.NewReader(a.In).ReadString('\n') })
	typed := strings.TrimSpace(line)
	typedFullName := len(clusters) == 1 && typed == text.Safe(clusters[0].FullName())
	if ctx.Err() != nil {
		fmt.Fprintln(a.stderr)
	} else if typed == phrase || typedFullName {
		return nil
	}
	a.note("not confirmed; nothing was changed")
	return exitInterrupted
}

func quotedIfSpaced(phrase string) string {
	if strings.Contains(phrase, " ") {
		return `"` + phrase + `"`
	}
	return phrase
}
