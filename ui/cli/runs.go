package cli

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"unmoor/deleter"
	"unmoor/deleter/record"
	"unmoor/inventory"
	"unmoor/ui/text"
)

func (a *app) runsCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "runs [RUN]",
		Short: "List past runs, or show one",
		Example: `  unmoor runs
  unmoor runs last -o json`,
		Args: cobra.MaximumNArgs(1), ValidArgsFunction: a.completeRun,
	}
	a.outputFlag(c)
	c.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			runs, err := a.allRuns()
			a.printRuns(runs)
			return err
		}
		store, err := a.store(a.demo)
		if err != nil {
			return err
		}
		run, err := store.Run(args[0])
		if err == nil {
			a.printRun(run)
		}
		return err
	}
	return c
}

// allRuns returns the runs that can be read, newest first.
func (a *app) allRuns() ([]record.Summary, error) {
	store, err := a.store(a.demo)
	if err != nil {
		return nil, err
	}
	return deleter.NewEngine(nil, deleter.Options{Store: store}).Runs()
}

type runJSON struct {
	Run       string         `json:"run"`
	Started   time.Time      `json:"started"`
	Cluster   record.Cluster `json:"cluster"`
	Undoes    string         `json:"undoes,omitempty"`
	Outcome   string         `json:"outcome"`
	Planned   int            `json:"planned"`
	Done      int            `json:"done"`
	Resources []runRowJSON   `json:"resources,omitempty"`
}

type runRowJSON struct {
	ID     inventory.ID     `json:"id"`
	Kind   string           `json:"kind"`
	Name   string           `json:"name"`
	Action inventory.Action `json:"action,omitempty"`
	State  deleter.State    `json:"state"`
	Reason string           `json:"reason,omitempty"`
}

func describeRun(run *record.Run) runJSON {
	d := runJSON{Run: run.ID, Started: run.Started, Cluster: run.Cluster, Undoes: run.Undoes, Outcome: cmp.Or(run.End.State, "unfinished")}
	stored := make(map[inventory.ID]record.Resource, len(run.Resources))
	for _, r := range run.Resources {
		stored[r.ID] = r
	}
	for _, step := range run.Steps {
		for _, id := range step.Members() {
			last := cmp.Or(run.States[id], run.States[step.ID])
			d.Resources = append(d.Resources, runRowJSON{id, stored[id].Kind, stored[id].Name, step.Action, cmp.Or(deleter.State(last.State), deleter.Waiting), last.Reason})
			if d.Planned++; last.State == record.StateDone {
				d.Done++
			}
		}
	}
	for _, held := range run.Held {
		d.Resources = append(d.Resources, runRowJSON{held.ID, stored[held.ID].Kind, stored[held.ID].Name, "", deleter.Held, held.Reason})
	}
	return d
}

func (a *app) printRuns(runs []record.Summary) {
	described := make([]runJSON, len(runs))
	rows := [][]string{{"RUN", "STARTED", "ACTION", "CLUSTER", "ACCOUNT", "DONE", "OUTCOME"}}
	for i, run := range runs {
		d, action := runJSON{run.ID, run.Started, run.Cluster, run.Undoes, cmp.Or(run.Outcome, "unfinished"), run.Planned, run.Done, nil}, "delete"
		if d.Undoes != "" {
			action = "restore"
		}
		described[i] = d
		cluster := d.Cluster.Cluster()
		rows = append(rows, []string{d.Run, d.Started.Local().Format(time.DateTime), action, cluster.FullName(), shortAccount(cluster.Account), fmt.Sprintf("%d/%d", d.Done, d.Planned), d.Outcome})
	}
	switch {
	case a.output == formatJSON:
		writeJSON(a.out, described, true)
	case len(runs) == 0:
		a.note("no run is recorded")
	default:
		writeColumns(a.out, "", rows)
	}
}

func (a *app) printRun(run *record.Run) {
	d := describeRun(run)
	if a.output == formatJSON {
		writeJSON(a.out, d, true)
		return
	}
	cluster := d.Cluster.Cluster()
	fmt.Fprintln(a.out, text.Safe(fmt.Sprintf("Run %s: %s, %d of %d done", d.Run, d.Outcome, d.Done, d.Planned)))
	writeColumns(a.out, "  ", [][]string{{"Cluster", text.Cluster(cluster)}, {"Account", cluster.Account.String()}, {"Started", d.Started.Local().Format(time.DateTime)}})
	rows := [][]string{{"STATE", "KIND", "NAME", "REASON"}}
	for _, r := range d.Resources {
		rows = append(rows, []string{text.StateWord(r.Action, r.State), r.Kind, r.Name, r.Reason})
	}
	fmt.Fprintln(a.out)
	writeColumns(a.out, "", rows)
}
