package clusters

import (
	"errors"
	"maps"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"unmoor/inventory"
	"unmoor/ui/screen"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

// listing is the state of a search for clusters.
type listing struct {
	summaries []inventory.Summary
	problems  []error
	complete  bool
}

// pricedListing is a listing with its accounts' costs. The maps are by Account.Key.
type pricedListing struct {
	listing
	prices text.Prices
	// pricing has the accounts whose costs were asked for, and is true until the answer is in.
	pricing    map[string]bool
	priceNotes map[string]string
}

// Refresh lists the clusters again. Rows that are already shown stay until that is done.
func (m *Model) Refresh() tea.Cmd {
	ctx, first := m.listing.Restart(m.ctx), len(m.latest.summaries) == 0
	m.layingOut.Restart(m.ctx)
	m.latest.complete, m.latest.problems = false, nil
	m.shown.complete, m.shown.problems = false, nil
	if m.latest.prices == nil {
		m.latest.prices, m.latest.pricing, m.latest.priceNotes = text.Prices{}, map[string]bool{}, map[string]string{}
	}
	maps.DeleteFunc(m.latest.pricing, func(_ string, awaited bool) bool { return !awaited })
	return screen.Stream(ctx, func(report func(listing)) {
		summaries, problems := m.options.Engine.Clusters(ctx, m.options.Scope, func(early []inventory.Summary) {
			if first {
				report(listing{summaries: early})
			}
		})
		report(listing{summaries, problems, true})
	}, m.ofInstallers, func(l listing) tea.Cmd {
		m.latest.listing = l
		return tea.Batch(m.askForCosts(), m.layOut())
	})
}

func (m *Model) ofInstallers(l listing) listing {
	if wanted := m.options.Installers; len(wanted) > 0 {
		l.summaries = slices.DeleteFunc(slices.Clone(l.summaries), func(s inventory.Summary) bool { return !slices.Contains(wanted, s.Cluster.Installer.Name) })
	}
	return l
}

func (m *Model) askForCosts() tea.Cmd {
	var cmds []tea.Cmd
	for _, s := range m.latest.summaries {
		account, key := s.Cluster.Account, s.Cluster.Account.Key()
		if _, asked := m.latest.pricing[key]; asked {
			continue
		}
		m.latest.pricing[key] = true
		cmds = append(cmds, screen.Try(m.ctx, func() (*inventory.Costs, error) { return m.options.Engine.Costs(m.ctx, account) }, func(costs *inventory.Costs, err error) tea.Cmd {
			m.latest.prices[key], m.latest.pricing[key] = costs, false
			if delete(m.latest.priceNotes, key); err != nil {
				m.latest.priceNotes[key] = "No costs for " + text.Account(account) + ": " + err.Error()
			}
			return m.layOut()
		}))
	}
	return tea.Batch(cmds...)
}

func (m *Model) layOut() tea.Cmd {
	l := pricedListing{m.latest.listing, maps.Clone(m.latest.prices), maps.Clone(m.latest.pricing), maps.Clone(m.latest.priceNotes)}
	return screen.Work(m.layingOut.Restart(m.ctx), func() widget.Grid[*row] { return newGrid(l) }, func(grid widget.Grid[*row]) tea.Cmd {
		m.shown = l
		m.table.Show(grid)
		return nil
	})
}

func (l pricedListing) awaitsCosts() bool {
	return slices.Contains(slices.Collect(maps.Values(l.pricing)), true)
}

func (l pricedListing) costNotes() []string { return slices.Sorted(maps.Values(l.priceNotes)) }

func (l listing) failures() []string {
	failures := make([]string, len(l.problems))
	for i, err := range l.problems {
		failures[i] = err.Error()
	}
	return failures
}

func (l listing) lacksCredentials() bool {
	return len(l.summaries) == 0 && len(l.problems) > 0 &&
		!slices.ContainsFunc(l.problems, func(err error) bool { return !errors.Is(err, inventory.ErrNoCredentials) })
}
