// Package tree is the screen that shows a cluster's resources and takes the marks.
package tree

import (
	"context"
	"sync"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/inventory"
	"unmoor/ui/catalog"
	"unmoor/ui/pricing"
	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

// Scanner loads a cluster, and reports its progress meanwhile.
type Scanner func(context.Context, inventory.Cluster, func(inventory.Progress)) (*inventory.Snapshot, error)

// Options is what the tree shows, and where it leads.
type Options struct {
	Cluster inventory.Cluster
	// Snapshot, if set, is a scan that is already made. Problems are the accounts that could not be searched for it.
	Snapshot       *inventory.Snapshot
	Problems       []error
	Costs          pricing.Source
	Scan           Scanner
	Desktop        screen.Desktop
	Demo, ReadOnly bool
	// Review gets a complete snapshot and a copy of the marks, of which hidden are filtered out. With unmark it can take marks back.
	Review func(s *inventory.Snapshot, marked *catalog.Marks, hidden int, unmark func([]*inventory.Resource) tea.Cmd) tea.Cmd
	// Disambiguate is called when the cluster turns out to be several.
	Disambiguate func([]inventory.Cluster) tea.Cmd
}

// Model is the tree screen.
type Model struct {
	host    screen.Host
	options Options
	ctx     context.Context
	scan    scan

	catalog    *catalog.Catalog
	rows       *catalog.Rows
	filter     widget.Filter
	marks      *catalog.Marks
	markCounts markCounts
	costs      costing
	// whyNoMatch is set once selecting has worked that out.
	whyNoMatch string
	selecting  screen.Job
	// selectingTurn lets one selector run at a time, so that quick typing in a large tree skips the outdated ones.
	selectingTurn sync.Mutex

	// planned lags behind the marks while planning is under way.
	planned
	planning, outdated bool

	anchor  int            // the node at which a range begins, or catalog.None
	trail   []inventory.ID // where the jumps to blockers came from
	leaving bool           // the last key was a first Back, with marks to lose
}

// New returns the tree of a cluster that is yet to be scanned.
func New(host screen.Host, options Options) *Model {
	empty := catalog.New(inventory.NewSnapshot(options.Cluster, nil, nil))
	m := &Model{
		host: host, options: options, catalog: empty, rows: catalog.NewRows(empty), marks: catalog.NewMarks(empty),
		filter: widget.NewFilter("any words, held, data, or name= kind= pool= tag= verdict= with *"), anchor: catalog.None,
	}
	m.recount()
	return m
}

// Init implements screen.Screen.
func (m *Model) Init(ctx context.Context) tea.Cmd {
	m.ctx = ctx
	if m.options.Snapshot != nil {
		return tea.Batch(m.load(func(context.Context, inventory.Cluster, func(inventory.Progress)) (*inventory.Snapshot, error) {
			return m.options.Snapshot, nil
		}), m.askForCosts())
	}
	return tea.Batch(m.Refresh(), m.askForCosts())
}

// Update implements screen.Screen.
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	pressed, isKey := msg.(tea.KeyMsg)
	if !isKey {
		return m.updateMouse(msg)
	}
	leaving := m.leaving
	m.leaving = false
	switch {
	case m.anchor != catalog.None && key.Matches(pressed, screen.Keys.Back):
		m.anchor = catalog.None
	case m.filter.Update(pressed):
		return m.applyFilter()
	case key.Matches(pressed, screen.Keys.Back):
		return m.leave(leaving)
	case key.Matches(pressed, Keys.Rescan):
		return m.Refresh()
	case key.Matches(pressed, Keys.Problems):
		return m.showProblems()
	case key.Matches(pressed, Keys.Delete):
		return m.review()
	case key.Matches(pressed, Keys.Arrange):
		m.arrange((m.rows.Arrangement() + 1) % catalog.Arrangement(len(catalog.Arrangements)))
	case key.Matches(pressed, Keys.ArrangeBy):
		m.arrange(catalog.Arrangement(pressed.Runes[0] - '1'))
	case m.rows.Current() != catalog.None:
		return m.updateRow(pressed)
	}
	return nil
}

// updateRow handles the keys that need a row under the cursor.
func (m *Model) updateRow(pressed tea.KeyMsg) tea.Cmd {
	switch {
	case key.Matches(pressed, widget.MarkKeys.Mark):
		return m.toggle()
	case key.Matches(pressed, widget.MarkKeys.All):
		return m.toggleAll(m.rows.Matching(0, len(m.rows.Layout().Nodes)), m.rows.Filtered())
	case key.Matches(pressed, Keys.MarkBlockers):
		return m.markBlockers()
	case key.Matches(pressed, widget.MarkKeys.None):
		m.marks = catalog.NewMarks(m.catalog)
		return m.marksChanged()
	case key.Matches(pressed, Keys.Range):
		m.toggleRange()
	case key.Matches(pressed, Keys.Details):
		return m.showDetails()
	case key.Matches(pressed, Keys.Copy):
		return m.copyID()
	case key.Matches(pressed, Keys.Browse):
		return m.browse()
	case key.Matches(pressed, Keys.Fold):
		m.foldOrClimb()
	case key.Matches(pressed, Keys.Unfold):
		m.rows.Fold(false)
	case key.Matches(pressed, Keys.FoldAll, Keys.UnfoldAll):
		m.anchor = catalog.None
		m.rows.FoldAll(key.Matches(pressed, Keys.FoldAll))
	case key.Matches(pressed, Keys.ToBlocker):
		m.jumpToBlocker()
	case key.Matches(pressed, Keys.JumpBack):
		m.jumpBack()
	default:
		m.rows.Cursor.Update(pressed)
	}
	return nil
}

func (m *Model) leave(again bool) tea.Cmd {
	if m.marks.Count() == 0 || again {
		return m.host.Back()
	}
	m.leaving = true
	m.host.Say(style.Warning, "Going back forgets the marks. Press esc again to go back")
	return nil
}

func (m *Model) review() tea.Cmd {
	switch {
	case m.scan.running:
		m.host.Say(style.Warning, "The scan is still going. Press d again when it has finished")
	case m.scan.err != nil:
		m.host.Say(style.Warning, "The last scan failed, and deleting needs a complete one. Press r to scan again")
	case m.marks.Count() == 0:
		m.host.Say(style.Warning, text.WordingOf(m.options.Cluster).NothingMarked)
	default:
		return m.options.Review(m.catalog.Snapshot, m.marks.Clone(), m.markCounts.hidden, m.unmarkKept)
	}
	return nil
}

func (m *Model) node() catalog.Node { return m.rows.Layout().Nodes[m.rows.Current()] }

func (m *Model) details() details { return details{m.catalog, m.marks, m.shownPlan(), m.costs.Rates} }
