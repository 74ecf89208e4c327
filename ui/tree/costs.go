package tree

import (
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/inventory"
	"unmoor/ui/catalog"
	"unmoor/ui/screen"
)

// pricing is the account's rates, and what the rows cost at those.
type pricing struct {
	rates *inventory.Costs
	err   error
	job   screen.Job
	// costs is nil until the catalog in use has been priced.
	costs *catalog.Costs
	// width outlasts costs, so that the column stands still during a scan.
	width int
}

func (m *Model) askForCosts() tea.Cmd {
	return screen.Try(m.ctx, func() (*inventory.Costs, error) { return m.options.Costs(m.ctx, m.options.Cluster.Account) }, func(rates *inventory.Costs, err error) tea.Cmd {
		m.pricing.rates, m.pricing.err = rates, err
		return m.price()
	})
}

func (m *Model) price() tea.Cmd {
	c, rates := m.catalog, m.pricing.rates
	if m.pricing.costs = nil; rates == nil {
		return nil
	}
	return screen.Work(m.pricing.job.Restart(m.ctx), func() *catalog.Costs { return c.Costs(rates) }, func(costs *catalog.Costs) tea.Cmd {
		m.pricing.costs, m.pricing.width = costs, costs.Width
		return nil
	})
}
