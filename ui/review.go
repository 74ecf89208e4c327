package ui

import (
	"context"
	"errors"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/inventory"
	"unmoor/ui/catalog"
	"unmoor/ui/choice"
	"unmoor/ui/confirm"
	"unmoor/ui/text"
)

func (a *app) reviewMarks(snapshot *inventory.Snapshot, marked *catalog.Marks, hidden int, unmark func([]*inventory.Resource) tea.Cmd) tea.Cmd {
	engine := a.options.Engine
	selection, working := marked.Selection(), ""
	if selection.NeedsSearch(snapshot) {
		working = "Searching for each " + snapshot.Unsearched.Label + " that goes with the cluster"
	}
	return a.reviewDelete(confirm.Options{
		Clusters: []inventory.Cluster{snapshot.Cluster}, Hidden: countHidden(hidden, "marked resource"), Working: working, Unmark: unmark,
	}, func(ctx context.Context) ([]choice.Request, []error) {
		today, picked, err := engine.Complete(ctx, snapshot, selection)
		if err != nil {
			return nil, []error{err}
		}
		return []choice.Request{{Snapshot: today, Selection: picked}}, nil
	})
}

// reviewClusters begins with what `unmoor delete` would plan for the clusters.
func (a *app) reviewClusters(clusters []inventory.Cluster, hidden int) tea.Cmd {
	engine := a.options.Engine
	options := confirm.Options{Clusters: clusters, Hidden: countHidden(hidden, "marked cluster")}
	return a.reviewDelete(options, func(ctx context.Context) (requests []choice.Request, problems []error) {
		for i, scanned := range engine.ScanAll(ctx, clusters) {
			if scanned.Err != nil {
				problems = append(problems, fmt.Errorf("%s is left out, since it could not be scanned: %w", text.Cluster(clusters[i]), scanned.Err))
				continue
			}
			all := plan.Criteria{}.Select(scanned.Snapshot)
			all.Named = true
			requests = append(requests, choice.Request{Snapshot: scanned.Snapshot, Selection: all})
		}
		return requests, problems
	})
}

// reviewDelete scans once, so that changing a choice only plans again.
func (a *app) reviewDelete(options confirm.Options, scan func(context.Context) ([]choice.Request, []error)) tea.Cmd {
	engine := a.options.Engine
	var requests []choice.Request
	var problems []error
	options.Propose = func(ctx context.Context, answers choice.Answers) (confirm.Proposal, error) {
		if requests == nil {
			requests, problems = scan(ctx)
		}
		if requests == nil {
			return confirm.Proposal{}, errors.Join(problems...)
		}
		plans, rows, err := choice.Delete(requests, answers)
		proposal := propose(engine, plans...)
		proposal.Rows, proposal.Problems = rows, problems
		return proposal, err
	}
	return a.review(options, nil)
}

// reviewRestore plans the undoing of a run: all of it, or only some of its resources.
func (a *app) reviewRestore(runID string, cluster inventory.Cluster, only plan.Set, hidden int) tea.Cmd {
	engine, scope := a.options.Engine, a.options.Scope
	var selectors []plan.Selector
	if len(only) > 0 {
		selectors = append(selectors, plan.Exactly(only))
	}
	return a.review(confirm.Options{
		Clusters: []inventory.Cluster{cluster}, Hidden: countHidden(hidden, "marked resource"),
		Propose: func(ctx context.Context, answers choice.Answers) (confirm.Proposal, error) {
			plans, rows, err := choice.Clear(answers, func(leeway choice.Leeway) ([]*plan.Plan, error) {
				restore, err := engine.PlanRestore(ctx, scope, runID, selectors, leeway.Reach...)
				return []*plan.Plan{restore}, err
			})
			return confirm.Proposal{Plans: plans, Rows: rows}, err
		},
	}, nil)
}

func (a *app) review(options confirm.Options, supersedes []*run.Report) tea.Cmd {
	options.ReadOnly, options.Save, options.Desktop = a.options.Engine.ReadOnly(), a.options.Engine.Save, a.desktop
	options.Start = func(plans []*plan.Plan) tea.Cmd {
		a.closeTop()
		return a.start(plans, supersedes)
	}
	return a.Open(confirm.New(a, options))
}

func propose(engine *deleter.Engine, plans ...*plan.Plan) confirm.Proposal {
	return confirm.Proposal{Plans: plans, Prices: text.CachedPrices(engine, text.AccountsOf(plans)...)}
}

func countHidden(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return text.Count(n, noun)
}
