package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"unmoor/inventory"
	"unmoor/ui/text"
)

func (a *app) listCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "list CLUSTER",
		Short: "Show a cluster's resources, why each is the cluster's, and what blocks its delete",
		Example: `  unmoor list dev.example.com
  unmoor list team-a/edge -o json
  unmoor list shop-eu -o mermaid`,
	}
	a.takesClusters(c, explained(cobra.MaximumNArgs(1), "name one cluster at a time"))
	a.outputFlag(c, formatCSV, formatTree, formatDot, formatMermaid)
	c.RunE = func(c *cobra.Command, args []string) error {
		engine, found, err := a.findOne(c.Context(), args)
		if err != nil {
			return a.allowAbsent(err, false)
		}
		s := found.Snapshot
		if draw := drawings[a.output]; draw != nil {
			draw(a.out, s)
		} else {
			a.printSnapshot(s, a.readCosts(c.Context(), engine).cachedOrDemo(c.Context(), s.Cluster.Account).In(s.Cluster.Account))
		}
		for _, id := range s.Unfollowed {
			a.note("the cluster is " + text.TiedTo(string(id)))
		}
		if kind := s.Unsearched; kind != nil {
			a.note("the search for each " + kind.Label + " is slow in this account, and was left out; `unmoor delete --dry-run` makes it")
		}
		return cmp.Or(errors.Join(found.Problems...), a.noteGaps(s))
	}
	return c
}

// noteGaps says what was not read, and fails the command unless the user skipped all of that.
func (a *app) noteGaps(snapshots ...*inventory.Snapshot) error {
	for _, s := range snapshots {
		for _, gap := range text.Gaps(s) {
			a.note(gap)
		}
	}
	if slices.ContainsFunc(snapshots, (*inventory.Snapshot).Unreadable) {
		return exitFailed
	}
	return nil
}

func (a *app) printSnapshot(s *inventory.Snapshot, costs *inventory.Costs) {
	switch a.output {
	case formatJSON:
		writeJSON(a.out, priced{costs}.snapshot(s), true)
		return
	case formatCSV:
		writeResourcesCSV(a.out, placed(s, s.Resources(), costs))
		return
	}
	summary := s.Summary()
	fmt.Fprintln(a.out, text.Safe(text.Cluster(s.Cluster)+" in "+s.Cluster.Account.String()))
	facts := [][]string{
		{"State", string(summary.State)}, {"Owner", summary.Owner}, {"Control plane zones", strings.Join(s.FailureDomains(), ", ")},
		{"Cost", text.ClusterCost(costs.OfClusters(s)[0], text.Basis(costs))}, {"Searched", text.Searched(s)},
	}
	if len(s.Orphans) > 0 {
		facts = append(facts, []string{"Orphans nearby", text.Number(len(s.Orphans)) + "; see: unmoor orphans"})
	}
	writeColumns(a.out, "  ", slices.DeleteFunc(facts, func(fact []string) bool { return fact[1] == "" }))

	rows := [][]string{{"KIND", "NAME", "VERDICT", "POOL", "ZONES", "MONTHLY", "BLOCKED BY", "EVIDENCE"}}
	for _, r := range slices.SortedStableFunc(slices.Values(s.Resources()), func(a, b *inventory.Resource) int { return cmp.Compare(b.Verdict, a.Verdict) }) {
		words := evidence(r)
		if service := text.Service(r); service != "" {
			words += "; for " + service
		}
		rows = append(rows, []string{r.Kind.Name, nameCell(r), verdictCell(r), r.Pool, strings.Join(r.Zones, ","), costOf(r, costs), blockedBy(s.Blockers(r.ID)), withCloudName(words, r)})
	}
	fmt.Fprintln(a.out)
	writeColumns(a.out, "", rows)
}
