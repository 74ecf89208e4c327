// Package runs has the screens that list past runs, and take the marks for a restore.
package runs

import (
	"context"
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/inventory"
	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

// Options is where the runs come from, and where they lead.
type Options struct {
	Engine *deleter.Engine
	// Restore gets the marked resources, of which the filter hides some. None stands for all.
	Restore func(runID string, cluster inventory.Cluster, only plan.Set, hidden int) tea.Cmd
}

// Model is the list of runs.
type Model struct {
	host    screen.Host
	options Options
	ctx     context.Context
	table   widget.Table[record.Summary]
	loaded  bool
	err     error
}

// New returns a list that is yet to be read.
func New(host screen.Host, options Options) *Model {
	return &Model{host: host, options: options, table: widget.Table[record.Summary]{
		Key: func(run record.Summary) string { return run.ID }, Filter: widget.NewFilter("any words: cluster, account, outcome, run"),
	}}
}

// Init implements screen.Screen.
func (m *Model) Init(ctx context.Context) tea.Cmd {
	m.ctx = ctx
	return m.Refresh()
}

// Refresh reads the records again.
func (m *Model) Refresh() tea.Cmd {
	return screen.Try(m.ctx, func() (widget.Grid[record.Summary], error) {
		runs, err := m.options.Engine.Runs()
		return widget.NewGrid(runColumns, runs, func(run record.Summary) string { return run.Cluster.Account }), err
	}, func(grid widget.Grid[record.Summary], err error) tea.Cmd {
		m.loaded, m.err = true, err
		m.table.Show(grid)
		return nil
	})
}

// Update implements screen.Screen.
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	switch pressed, _ := msg.(tea.KeyMsg); {
	case m.table.Typed(msg):
	case key.Matches(pressed, screen.Keys.Back):
		return m.host.Back()
	case key.Matches(pressed, Keys.Open), m.table.Move(msg):
		if run, exists := m.table.Choose(); exists {
			return m.host.Open(newRunScreen(m.host, m.options, run))
		}
	}
	return nil
}

// View implements screen.Screen.
func (m *Model) View(width, height int) []string {
	top := m.table.FilterLine(width)
	if m.err != nil {
		problem := style.Failure(text.Error(m.err), width-2)
		top = append(top, style.Hang(" ", problem[:min(len(problem), height/3)])...)
	}
	switch {
	case !m.loaded:
		return style.Working("Reading the records")
	case len(m.table.Rows()) == 0:
		return append(top, "", " No run is recorded. Each delete and restore will be listed here.")
	}
	return widget.Split{List: m.table.View, Position: m.table.Position, Pane: m.viewPane, PaneLines: 4}.View(top, width, height)
}

func (m *Model) viewPane(width, _ int) []string {
	run, exists := m.table.Current()
	if !exists {
		return nil
	}
	cluster := m.options.Engine.StoredCluster(run.Cluster)
	return append(style.Strong.Wrap(text.Cluster(cluster), width), style.Facts([]inventory.Fact{
		{Label: "Account", Value: cluster.Account.String()}, {Label: "Run", Value: run.ID}, {Label: "Undoes", Value: run.Undoes},
		{Label: "Started", Value: run.Started.Local().Format(time.DateTime)},
	}, width)...)
}

// Status implements screen.Screen.
func (m *Model) Status() screen.Status {
	hints := []key.Binding{screen.Hint(Keys.Open, "open"), widget.FilterKeys.Open, m.table.Filter.EscapeHint()}
	switch {
	case m.table.Filter.Typing():
		hints = m.table.Filter.Hints()
	case len(m.table.Rows()) == 0:
		hints = []key.Binding{screen.Keys.Back}
	}
	title := style.Dotted(style.Strong.Paint("Runs"), style.Dim.Tally(len(m.table.Rows()), "recorded"))
	return screen.Status{Title: title, Hints: hints, Busy: !m.loaded, Typing: m.table.Filter.Typing()}
}
