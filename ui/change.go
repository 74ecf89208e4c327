package ui

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"unmoor/deleter"
	"unmoor/inventory"
	"unmoor/ui/catalog"
	"unmoor/ui/clusters"
	"unmoor/ui/confirm"
	"unmoor/ui/progress"
	"unmoor/ui/style"
	"unmoor/ui/summary"
	"unmoor/ui/tree"
)

func (a *app) reviewDeletion(snapshot *inventory.Snapshot, marked *catalog.Marks, hidden int) tea.Cmd {
	return a.review(confirm.Options{
		Cluster: snapshot.Cluster, Hidden: hidden, Detachable: true,
		Plan: func(_ context.Context, detach bool) (*deleter.Plan, error) {
			selection := marked.Selection()
			if detach {
				selection.Detach = deleter.Detachable(snapshot)
			}
			return deleter.NewPlan(snapshot, selection), nil
		},
	}, nil)
}

func (a *app) reviewRestore(report *deleter.Report) tea.Cmd {
	engine, scope := a.options.Engine, a.options.Scope
	return a.review(confirm.Options{
		Cluster: report.Plan.Snapshot.Cluster,
		Plan: func(ctx context.Context, _ bool) (*deleter.Plan, error) {
			return engine.PlanRestore(ctx, scope, report.RunID, nil)
		},
	}, nil)
}

// retry runs what was already confirmed. Stopping a run takes the confirmation back.
func (a *app) retry(report *deleter.Report, plan *deleter.Plan) tea.Cmd {
	if report.Outcome != deleter.OutcomeInterrupted {
		return a.start(plan, report)
	}
	return a.review(confirm.Options{
		Cluster: plan.Snapshot.Cluster,
		Plan:    func(context.Context, bool) (*deleter.Plan, error) { return plan, nil },
	}, report)
}

func (a *app) review(options confirm.Options, supersedes *deleter.Report) tea.Cmd {
	options.ReadOnly, options.Save = a.options.Engine.ReadOnly(), a.options.Engine.Save
	options.Start = func(plan *deleter.Plan) tea.Cmd {
		a.keep(len(a.layers) - 1)
		return a.start(plan, supersedes)
	}
	return a.Open(confirm.New(a, options))
}

func (a *app) start(plan *deleter.Plan, supersedes *deleter.Report) tea.Cmd {
	engine, depth := a.options.Engine, len(a.layers)
	return a.Open(progress.New(a, progress.Options{
		Plan:  plan,
		Start: func(ctx context.Context) (progress.Run, error) { return a.ledger.start(ctx, engine, plan, supersedes) },
		End: func(report *deleter.Report, err error) tea.Cmd {
			a.keep(depth)
			switch {
			case a.quitting && err != nil:
				a.err = context.Canceled
				return tea.Quit
			case a.quitting:
				return tea.Quit
			case err != nil:
				a.Say(style.Danger, "Nothing was started: "+err.Error())
				return nil
			}
			return a.summarize(report)
		},
	}))
}

// summarize shows a report on top of its cluster's tree, in the place of any earlier one.
func (a *app) summarize(report *deleter.Report) tea.Cmd {
	resources, _ := find[*tree.Model](&a.stack)
	a.keep(a.depth(resources) + 1)
	a.frame.Notice = ""
	return a.Open(summary.New(a, summary.Options{
		Report:  report,
		Retry:   func(plan *deleter.Plan) tea.Cmd { return a.retry(report, plan) },
		Restore: func() tea.Cmd { return a.reviewRestore(report) },
		Leave:   func() tea.Cmd { return a.leaveSummary(report, resources) },
	}))
}

// leaveSummary goes back to the tree or, if the cluster is gone, to the picker. Both are out of date.
func (a *app) leaveSummary(report *deleter.Report, resources *tree.Model) tea.Cmd {
	if after := report.After; after != nil && !after.Exists() && !after.Unreadable() {
		return a.openPicker()
	}
	a.keep(a.depth(resources) + 1)
	if list, ok := find[*clusters.Model](&a.stack); ok {
		return tea.Batch(resources.Rescan(), list.Refresh())
	}
	return resources.Rescan()
}
