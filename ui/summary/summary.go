// Package summary is the screen that says what became of a run.
package summary

import (
	"context"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/text"
)

// Options is a report for each cluster, and where they lead.
type Options struct {
	Reports []*run.Report
	// Prices runs in a command.
	Prices  func() text.Prices
	Desktop screen.Desktop
	// Retry gets the reports that left something unfinished, and a plan for each.
	Retry          func([]*run.Report, []*plan.Plan) tea.Cmd
	Restore, Leave func() tea.Cmd
}

// Model is the summary screen.
type Model struct {
	host    screen.Host
	options Options
	ctx     context.Context
	content *content // nil until it is made
}

// New returns the summary of a run.
func New(host screen.Host, options Options) *Model {
	return &Model{host: host, options: options}
}

// Init implements screen.Screen.
func (m *Model) Init(ctx context.Context) tea.Cmd {
	m.ctx = ctx
	return screen.Work(ctx, func() *content { return newContent(m.options.Reports, m.options.Prices()) }, func(c *content) tea.Cmd {
		m.content = c
		return nil
	})
}

// Update implements screen.Screen.
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	c := m.content
	switch pressed, _ := msg.(tea.KeyMsg); {
	case c == nil:
	case key.Matches(pressed, Keys.Leave, screen.Keys.Back):
		return m.options.Leave()
	case key.Matches(pressed, Keys.Retry) && len(c.retries) == 0:
		m.host.Say(style.Plain, "Nothing failed or was left undone, so there is nothing to retry")
	case key.Matches(pressed, Keys.Retry):
		return m.options.Retry(c.unfinished, c.retries)
	case key.Matches(pressed, Keys.Restore) && !c.restorable:
		m.host.Say(style.Plain, "This run removed nothing that can be restored")
	case key.Matches(pressed, Keys.Restore):
		return m.options.Restore()
	case key.Matches(pressed, Keys.Copy):
		return c.commands.Copy(m.ctx, m.host, m.options.Desktop)
	default:
		c.list.Update(msg)
	}
	return nil
}

// View implements screen.Screen.
func (m *Model) View(width, height int) []string {
	if m.content == nil {
		return style.Working("Summing up")
	}
	top := append(m.content.head.View(width, height), style.Rule("", width))
	return append(top, m.content.list.View(width, max(height-len(top), 0))...)
}

// Status implements screen.Screen.
func (m *Model) Status() screen.Status {
	return screen.Status{Title: screen.ClusterTitle(text.ClustersOf(text.PlansOf(m.options.Reports))...), Hints: m.hints(), Busy: m.content == nil}
}
