package ui

import (
	"context"
	"errors"

	tea "github.com/charmbracelet/bubbletea"

	"unmoor/deleter"
	"unmoor/inventory"
	"unmoor/ui/clusters"
	"unmoor/ui/runs"
	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/tree"
	"unmoor/ui/widget"
)

// Back implements screen.Host. Behind a cluster that was opened directly lies the overview.
func (a *app) Back() tea.Cmd {
	if len(a.layers) == 1 {
		return a.openOverview()
	}
	a.closeTop()
	return nil
}

// openOverview starts afresh, with the current engine and scope.
func (a *app) openOverview() tea.Cmd {
	options := clusters.Options{
		Engine: a.options.Engine, Scope: a.options.Scope, Installers: a.options.Installers, Desktop: a.desktop, Demo: a.options.Demo,
		Open: a.openCluster, Review: a.reviewClusters, Expire: a.openExpiry, SwitchScope: a.openScopes, OpenRuns: a.openRuns,
	}
	if a.options.OpenDemo != nil && !a.options.Demo {
		options.OpenDemo = a.openDemo
	}
	a.closeFrom(0)
	return a.Open(clusters.New(a, options))
}

func (a *app) openDemo() tea.Cmd {
	return screen.Try(a.ctx, a.options.OpenDemo, func(engine *deleter.Engine, err error) tea.Cmd {
		switch {
		case a.options.Demo: // the key was pressed twice
			return nil
		case err != nil:
			a.Say(style.Danger, "The demo could not be opened: "+text.Error(err))
			return nil
		}
		a.options.Engine, a.options.Scope, a.options.Demo = engine, inventory.Scope{}, true
		return a.openOverview()
	})
}

func (a *app) openScopes() tea.Cmd {
	engine, current := a.options.Engine, a.options.Scope
	return a.Open(widget.NewMenu(a, "Accounts", "Where should unmoor look for clusters?", func(ctx context.Context) ([]widget.MenuItem, error) {
		choices, problems := engine.Choices(ctx, current)
		var items []widget.MenuItem
		for _, choice := range append([]inventory.Choice{{Label: "the default accounts of every cloud"}}, choices...) {
			items = append(items, widget.MenuItem{Label: choice.Label, Choose: func() tea.Cmd {
				a.options.Scope = choice.Scope
				return a.openOverview()
			}})
		}
		return items, errors.Join(problems...)
	}))
}

func (a *app) openCluster(cluster inventory.Cluster) tea.Cmd {
	return a.openTree(tree.Options{Cluster: cluster})
}

func (a *app) openTree(options tree.Options) tea.Cmd {
	engine := a.options.Engine
	options.Scan, options.Costs, options.ReadOnly = engine.Scan, engine.Costs, engine.ReadOnly()
	options.Desktop, options.Demo, options.Review, options.Disambiguate = a.desktop, a.options.Demo, a.reviewMarks, a.openSameNamed
	return a.Open(tree.New(a, options))
}

func (a *app) openRuns() tea.Cmd {
	return a.Open(runs.New(a, runs.Options{Engine: a.options.Engine, Restore: a.reviewRestore}))
}

// openSameNamed puts a choice of clusters in the place of the tree that could not tell them apart.
func (a *app) openSameNamed(clusters []inventory.Cluster) tea.Cmd {
	ambiguous, _ := findScreen[*tree.Model](&a.stack)
	if a.top() != ambiguous {
		return nil // it shows the error, and a rescan asks again
	}
	depth := a.depth(ambiguous)
	items := make([]widget.MenuItem, len(clusters))
	for i, cluster := range clusters {
		items[i] = widget.MenuItem{Label: text.Cluster(cluster), Choose: func() tea.Cmd {
			a.closeFrom(depth)
			return a.openCluster(cluster)
		}}
	}
	a.closeFrom(depth)
	question := "Several clusters in " + clusters[0].Account.String() + " have this name. Which one do you mean?"
	return a.Open(widget.NewMenu(a, clusters[0].Name, question, func(context.Context) ([]widget.MenuItem, error) { return items, nil }))
}
