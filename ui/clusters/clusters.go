// Package clusters is the overview: every cluster with its state, owner and cost.
package clusters

import (
	"cmp"
	"context"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/deleter"
	"unmoor/inventory"
	"unmoor/ui/pricing"
	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

// Options is what the overview lists, and where it leads.
type Options struct {
	Engine *deleter.Engine
	Scope  inventory.Scope
	// Installers, if there are any, are the only ones whose clusters are listed.
	Installers []string
	Open       func(inventory.Cluster) tea.Cmd
	Desktop    screen.Desktop
	Demo       bool
	// Review and Expire get the clusters to delete or to date, of which the filter hides some.
	Review, Expire        func(clusters []inventory.Cluster, hidden int) tea.Cmd
	SwitchScope, OpenRuns func() tea.Cmd
	// OpenDemo, if set, is offered when there are no credentials.
	OpenDemo func() tea.Cmd
}

// Model is the overview.
type Model struct {
	host               screen.Host
	options            Options
	ctx                context.Context
	listing, layingOut screen.Job

	// latest is what the clouds have said. shown lags behind while its rows are being laid out.
	latest listing
	shown  pricedListing
	rates  *pricing.Fetcher
	table  widget.Table[*row]
}

// New returns an overview.
func New(host screen.Host, options Options) *Model {
	return &Model{host: host, options: options, rates: pricing.NewFetcher(options.Engine.Costs), table: widget.Table[*row]{
		Key:      func(r *row) string { return r.Cluster.Key() + "\x00" + r.Cluster.Group },
		Markable: func(r *row) bool { return r.Cluster.Traits().Whole },
		Last:     func(r *row) bool { return r.Cluster.Traits().Remainder },
		Filter:   widget.NewFilter("any words, or owner= state= installer= tag= and ! for not"),
	}}
}

// Init implements screen.Screen.
func (m *Model) Init(ctx context.Context) tea.Cmd {
	m.ctx = ctx
	return m.Refresh()
}

// Update implements screen.Screen.
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	switch pressed, _ := msg.(tea.KeyMsg); {
	case m.table.Typed(msg):
	case key.Matches(pressed, Keys.Delete) && m.offersDemo():
		return m.options.OpenDemo()
	case key.Matches(pressed, Keys.Switch):
		return m.options.SwitchScope()
	case key.Matches(pressed, Keys.Runs):
		return m.options.OpenRuns()
	case key.Matches(pressed, Keys.Refresh):
		return m.Refresh()
	case key.Matches(pressed, Keys.Problems):
		return m.showProblems()
	case key.Matches(pressed, Keys.Delete):
		return m.withChosen(m.options.Review, "delete")
	case key.Matches(pressed, Keys.Expire):
		return m.withChosen(m.options.Expire, "give a date")
	case key.Matches(pressed, Keys.Copy):
		if r, exists := m.table.Choose(); exists {
			return screen.CopyText(m.ctx, m.host, m.options.Desktop, cmp.Or(r.id(), r.Cluster.FullName()))
		}
	case key.Matches(pressed, Keys.Browse):
		if r, exists := m.table.Choose(); exists {
			return screen.Browse(m.ctx, m.host, m.options.Desktop, r.url(), m.options.Demo)
		}
	case key.Matches(pressed, Keys.Sort):
		m.table.SortByNext()
	case key.Matches(pressed, Keys.Reverse):
		m.table.Reverse()
	case m.table.Marking(pressed):
		if r, exists := m.table.Current(); exists && !r.Cluster.Traits().Whole && key.Matches(pressed, widget.MarkKeys.Mark) {
			m.host.Say(style.Warning, text.WordingOf(r.Cluster).NotWhole)
		}
	case key.Matches(pressed, Keys.Open), m.table.Move(msg):
		if r, exists := m.table.Choose(); exists {
			return m.options.Open(r.Cluster)
		}
	}
	return nil
}

// withChosen hands on the marked clusters or, if there is none, the one at the cursor.
func (m *Model) withChosen(next func([]inventory.Cluster, int) tea.Cmd, verb string) tea.Cmd {
	var clusters []inventory.Cluster
	for _, r := range m.table.Marked() {
		clusters = append(clusters, r.Cluster)
	}
	if len(clusters) > 0 {
		_, hidden := m.table.Marks()
		return next(clusters, hidden)
	}
	switch r, exists := m.table.Choose(); {
	case !exists:
		m.host.Say(style.Warning, "There is no cluster to "+verb)
	case !r.Cluster.Traits().Whole:
		m.host.Say(style.Warning, text.WordingOf(r.Cluster).NotWhole)
	default:
		return next([]inventory.Cluster{r.Cluster}, 0)
	}
	return nil
}

// Unmark forgets the marks, once a run has dealt with them.
func (m *Model) Unmark() { m.table.UnmarkAll() }

func (m *Model) showProblems() tea.Cmd {
	if problems := append(m.shown.failures(), m.shown.costNotes()...); len(problems) > 0 {
		return m.host.Open(widget.NewProblems(m.host, problems))
	}
	m.host.Say(style.Plain, "Everything could be read")
	return nil
}

func (m *Model) offersDemo() bool { return m.shown.lacksCredentials() && m.options.OpenDemo != nil }
