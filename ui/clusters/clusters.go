// Package clusters is the screen that lists the clusters.
package clusters

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/deleter"
	"unmoor/inventory"
	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

// Options is what the picker lists, and where it leads.
type Options struct {
	Engine      *deleter.Engine
	Scope       inventory.Scope
	Open        func(inventory.Cluster) tea.Cmd
	SwitchScope func() tea.Cmd
	// OpenDemo, if set, is offered when there are no credentials.
	OpenDemo func() tea.Cmd
}

// Model is the picker.
type Model struct {
	host    screen.Host
	options Options
	ctx     context.Context
	listing screen.Job

	found  found
	table  table // fitted to the rows found, when they are first drawn at a width
	shown  []row
	cursor widget.Cursor
	filter widget.Filter
	// steered is set once the user has moved: only then does the cursor stay with its cluster as rows arrive.
	steered bool
}

// found is the state of a search for clusters.
type found struct {
	rows     []row
	problems []error
	complete bool
}

// New returns a picker.
func New(host screen.Host, options Options) *Model {
	return &Model{host: host, options: options, filter: widget.NewFilter("name, cloud, account, installer or location")}
}

// Init implements screen.Screen.
func (m *Model) Init(ctx context.Context) tea.Cmd {
	m.ctx = ctx
	return m.Refresh()
}

// Refresh lists the clusters again. Rows that are already shown stay until that is done.
func (m *Model) Refresh() tea.Cmd {
	type listed struct {
		summaries []inventory.Summary
		found
	}
	ctx, first := m.listing.Restart(m.ctx), len(m.found.rows) == 0
	m.found.complete, m.found.problems = false, nil
	return screen.Stream(ctx, func(report func(listed)) {
		summaries, problems := m.options.Engine.Clusters(ctx, m.options.Scope, func(early []inventory.Summary) {
			if first {
				report(listed{summaries: early})
			}
		})
		report(listed{summaries, found{problems: problems, complete: true}})
	}, func(l listed) found {
		l.rows = newRows(l.summaries)
		return l.found
	}, func(f found) tea.Cmd {
		m.found, m.table = f, table{}
		m.narrow()
		return nil
	})
}

// narrow applies the filter.
func (m *Model) narrow() {
	was, had := m.current()
	words := strings.Fields(strings.ToLower(m.filter.Query()))
	m.shown = slices.DeleteFunc(slices.Clone(m.found.rows), func(r row) bool {
		described := strings.ToLower(text.Cluster(r.Cluster) + " " + r.Cluster.Account.String() + " " + r.Location)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(described, word) })
	})
	m.cursor.Place(slices.IndexFunc(m.shown, func(r row) bool { return m.steered && had && r.Cluster == was.Cluster }), len(m.shown))
}

func (m *Model) current() (row, bool) {
	if len(m.shown) == 0 {
		return row{}, false
	}
	return m.shown[m.cursor.Index()], true
}

func (m *Model) lacksCredentials() bool {
	return len(m.found.rows) == 0 && len(m.found.problems) > 0 &&
		!slices.ContainsFunc(m.found.problems, func(err error) bool { return !errors.Is(err, inventory.ErrNoCredentials) })
}

func (m *Model) offersDemo() bool { return m.lacksCredentials() && m.options.OpenDemo != nil }

// Update implements screen.Screen.
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	pressed, isKey := msg.(tea.KeyMsg)
	switch selected, exists := m.current(); {
	case isKey && m.filter.Update(pressed):
		m.narrow()
	case key.Matches(pressed, Keys.Open) && exists:
		m.steered = true
		return m.options.Open(selected.Cluster)
	case key.Matches(pressed, Keys.Demo) && m.offersDemo():
		return m.options.OpenDemo()
	case key.Matches(pressed, Keys.Switch):
		return m.options.SwitchScope()
	case key.Matches(pressed, Keys.Refresh):
		return m.Refresh()
	case key.Matches(pressed, Keys.Problems) && len(m.found.problems) == 0:
		m.host.Say(style.Plain, "No account has reported a problem")
	case key.Matches(pressed, Keys.Problems):
		return m.host.Open(widget.NewProblems(m.host, m.problems()))
	default:
		before := m.cursor.Index()
		if m.cursor.Update(msg) && m.cursor.Index() == before {
			return m.options.Open(selected.Cluster)
		}
		m.steered = m.steered || m.cursor.Index() != before
	}
	return nil
}

func (m *Model) problems() []string {
	problems := make([]string, len(m.found.problems))
	for i, err := range m.found.problems {
		problems[i] = err.Error()
	}
	return problems
}
