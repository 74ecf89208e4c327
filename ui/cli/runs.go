package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"unmoor/deleter"
	"unmoor/deleter/record"
	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/ui/text"
)

func (a *app) runsCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "runs [RUN]",
		Short: "List past runs, or show one",
		Example: `  unmoor runs
  unmoor runs last -o json
  unmoor runs last -o kubernetes | kubectl apply -f -`,
		Args: explained(cobra.MaximumNArgs(1), "name one run at most"), ValidArgsFunction: a.completeRun,
	}
	a.outputFlag(c, formatKubernetes)
	c.RunE = func(c *cobra.Command, args []string) error {
		engine, err := a.newEngine(a.demo)
		if err != nil {
			return err
		}
		if a.demo && len(args) > 0 {
			return errDemoHasNoRuns
		}
		ctx, done := a.work(c.Context())
		defer done()
		if a.output == formatKubernetes {
			return a.printClaims(ctx, engine, args)
		}
		if len(args) == 0 {
			runs, err := await(ctx, "the run records", engine.Runs)
			if len(runs) > 0 || err == nil {
				a.printRuns(runs)
			}
			return err
		}
		run, err := await(ctx, "the run records", func() (*deleter.PastRun, error) { return engine.PastRun(args[0]) })
		if err == nil {
			a.printRun(run)
		}
		return err
	}
	return c
}

var errDemoHasNoRuns = inventory.Usage("no run is recorded, since each demo starts afresh",
	"to try a restore, open `unmoor --demo`, delete a cluster, and press u on its summary; R lists the runs there")

func describeRun(run record.Summary) runJSON {
	return runJSON{run.ID, run.Started, run.Cluster, run.Intent, run.Undoes, cmp.Or(run.Outcome, "unfinished"), run.Planned, run.Done, nil}
}

func (a *app) printRuns(runs []record.Summary) {
	described := lists.Map(runs, describeRun)
	switch {
	case a.output == formatJSON:
		writeJSON(a.out, described, true)
	case len(runs) == 0 && a.demo:
		a.note(text.Error(errDemoHasNoRuns))
	case len(runs) == 0:
		a.note("no run is recorded")
	default:
		writeColumns(a.out, "", append([][]string{{"RUN", "STARTED", "ACTION", "CLUSTER", "ACCOUNT", "DONE", "OUTCOME"}}, lists.Map(described, runRow)...))
	}
}

func runRow(d runJSON) []string {
	cluster := d.Cluster.Cluster()
	return []string{d.Run, d.Started.Local().Format(time.DateTime), string(d.Intent), cluster.FullName(), text.Account(cluster.Account), fmt.Sprintf("%d/%d", d.Done, d.Planned), d.Outcome}
}

func (a *app) printRun(run *deleter.PastRun) {
	d := describeRun(run.Summary)
	if a.output == formatJSON {
		d.Resources = lists.Map(run.Rows, func(row deleter.PastRow) runRowJSON {
			return runRowJSON{row.Resource.ID, row.Resource.Kind.Name, row.Resource.Name, row.Action, row.State, text.WithTip(row.Reason, row.Tip), row.Result}
		})
		writeJSON(a.out, d, true)
		return
	}
	cluster := run.Snapshot.Cluster
	fmt.Fprintln(a.out, text.Safe(fmt.Sprintf("Run %s: %s, %d of %d done", d.Run, d.Outcome, d.Done, d.Planned)))
	writeColumns(a.out, "  ", [][]string{{"Cluster", text.Cluster(cluster)}, {"Account", cluster.Account.String()}, {"Started", d.Started.Local().Format(time.DateTime)}})
	rows := [][]string{{"STATE", "KIND", "NAME", "NOTE"}}
	for _, row := range run.Rows {
		r := row.Resource
		note := text.WithTip(row.Reason, row.Tip)
		if note == "" && row.Result.Made != "" {
			note = "in " + strings.ToLower(row.Place)
		}
		rows = append(rows, []string{text.StateWord(row.Action, row.State), r.Kind.Name, r.DisplayName(), withCloudName(note, r)})
	}
	fmt.Fprintln(a.out)
	writeColumns(a.out, "", rows)
}
