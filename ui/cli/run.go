package cli

import (
	"bufio"
	"context"
	"fmt"
	"slices"
	"strings"

	"unmoor/deleter"
	"unmoor/inventory"
	"unmoor/ui/text"
)

// printer writes results to stdout in one format.
type printer interface {
	clusters([]inventory.Summary)
	snapshot(*inventory.Snapshot)
	absent(*deleter.NotFoundError)
	// plan adds the flags that would delete more if hints is set.
	plan(p *deleter.Plan, hints bool)
	passedOver([]deleter.PassedOver)
	event(deleter.Event)
	report(*deleter.Report)
}

// carryOut runs plans that have been printed, if the flags and the user allow it.
func (a *app) carryOut(ctx context.Context, engine *deleter.Engine, p printer, flags runFlags, plans ...*deleter.Plan) error {
	switch {
	case a.out.err != nil: // nobody has seen the plan
		return exitFailed
	case flags.dryRun:
		if slices.ContainsFunc(plans, func(plan *deleter.Plan) bool { return plan.Snapshot.Unreadable() }) {
			a.note("the plan is incomplete, since part of the account could not be read; --skip-kind accepts that for a kind")
			return exitFailed
		}
		return nil
	case flags.yes || a.readOnly: // Start refuses the latter, so there is nothing to ask
	case !a.InIsTerminal:
		return errNoTerminal
	case len(plans[0].Steps) > 0:
		if err := a.confirm(ctx, plans[0].Snapshot.Cluster); err != nil {
			return err
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}

	run, err := engine.Start(ctx, plans...)
	if err != nil {
		return err
	}
	for events := run.Next(); len(events) > 0; events = run.Next() {
		for _, event := range events {
			p.event(event)
		}
		if a.out.err != nil {
			run.Stop()
		}
	}
	if a.out.err == nil {
		return conclude(p, run.Wait())
	}
	a.note("stdout takes no more, so the report follows here")
	return conclude(&tablePrinter{out: a.Err}, run.Wait())
}

var errNoTerminal = inventory.Usage("nothing was changed, since there is no terminal to confirm on", "add --yes to go ahead, or --dry-run")

// conclude prints the reports and returns the exit code of the most pressing one.
func conclude(p printer, reports []*deleter.Report) error {
	outcome := deleter.OutcomeDone
	for _, report := range reports {
		p.report(report)
		outcome = max(outcome, report.Outcome)
	}
	return exitFor(outcome)
}

func (a *app) confirm(ctx context.Context, cluster inventory.Cluster) error {
	fmt.Fprintf(a.Err, "\nType %s to go ahead in %s: ", text.Safe(cluster.Name), text.Safe(cluster.Account.String()))
	typed := make(chan string, 1)
	go func() { // a read cannot be cancelled; on an interrupt it ends with the process
		line, _ := bufio.NewReader(a.In).ReadString('\n')
		typed <- strings.TrimSpace(line)
	}()
	select {
	case <-ctx.Done():
		fmt.Fprintln(a.Err)
	case name := <-typed:
		if name == text.Safe(cluster.Name) || name == text.Safe(cluster.FullName()) {
			return nil
		}
	}
	a.note("not confirmed; nothing was changed")
	return exitInterrupted
}
