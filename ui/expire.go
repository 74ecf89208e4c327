package ui

import (
	"context"
	"fmt"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"unmoor/deleter/plan"
	"unmoor/inventory"
	"unmoor/ui/choice"
	"unmoor/ui/confirm"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

// openExpiry asks for the clusters' new date.
func (a *app) openExpiry(clusters []inventory.Cluster, hidden int) tea.Cmd {
	item := func(label string, at time.Time) widget.MenuItem {
		return widget.MenuItem{Label: label, Choose: func() tea.Cmd {
			a.closeTop()
			return a.reviewExpiry(clusters, hidden, at)
		}}
	}
	var items []widget.MenuItem
	for _, days := range []int{7, 1, 14, 30, 90} {
		at := time.Now().UTC().AddDate(0, 0, days)
		items = append(items, item(fmt.Sprintf("%-11s %s", "in "+text.Count(days, "day"), inventory.Moment(at)), at))
	}
	items = append(items, item("never", time.Time{}))
	subject := text.Count(len(clusters), "cluster")
	if len(clusters) == 1 {
		subject = text.Cluster(clusters[0])
	}
	question := "When should " + subject + " expire? After that, `unmoor sweep --expired` may delete it."
	return a.Open(widget.NewMenu(a, "Expiry", question, func(context.Context) ([]widget.MenuItem, error) { return items, nil }))
}

// reviewExpiry plans what `unmoor expire` would.
func (a *app) reviewExpiry(clusters []inventory.Cluster, hidden int, at time.Time) tea.Cmd {
	engine := a.options.Engine
	return a.review(confirm.Options{
		Clusters: clusters, Hidden: countHidden(hidden, "marked cluster"),
		Propose: func(ctx context.Context, _ choice.Answers) (confirm.Proposal, error) {
			plans := make([]*plan.Plan, len(clusters))
			for i, scanned := range engine.ScanAll(ctx, clusters) {
				err := scanned.Err
				if err == nil {
					plans[i], err = plan.NewExpiry(scanned.Snapshot, at)
				}
				if err != nil {
					return confirm.Proposal{}, fmt.Errorf("%s: %w", text.Cluster(clusters[i]), err)
				}
			}
			return propose(engine, plans...), nil
		},
	}, nil)
}
