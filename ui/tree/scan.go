package tree

import (
	"errors"

	tea "github.com/charmbracelet/bubbletea"

	"unmoor/deleter"
	"unmoor/inventory"
	"unmoor/ui/catalog"
	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

// scan is the state of the newest scan.
type scan struct {
	job screen.Job
	scanned
	// succeeded is set once any scan has.
	succeeded bool
}

// scanned is what a scan has found so far.
type scanned struct {
	inventory.Progress
	running bool
	err     error
	catalog *catalog.Catalog
}

// Refresh scans the cluster. A complete tree stays until the next is complete, since a partial one would lose marks.
func (m *Model) Refresh() tea.Cmd { return m.load(m.options.Scan) }

func (m *Model) load(scan Scanner) tea.Cmd {
	ctx, early := m.scan.job.Restart(m.ctx), !m.scan.succeeded
	m.scan.scanned = scanned{running: true}
	return screen.Stream(ctx, func(report func(scanned)) {
		snapshot, err := scan(ctx, m.options.Cluster, func(p inventory.Progress) { report(scanned{Progress: p, running: true}) })
		last := scanned{err: err}
		if err == nil {
			last.Snapshots, last.Gaps = []*inventory.Snapshot{snapshot}, snapshot.Gaps
		}
		report(last)
	}, func(f scanned) scanned {
		if len(f.Snapshots) == 1 && (early || !f.running) {
			f.catalog = catalog.New(f.Snapshots[0])
		}
		return f
	}, m.showScanned)
}

func (m *Model) showScanned(f scanned) tea.Cmd {
	m.scan.scanned = f
	if ambiguous, ok := errors.AsType[*deleter.AmbiguousError](f.err); ok {
		return m.options.Disambiguate(ambiguous.Choices)
	}
	if f.catalog == nil {
		return nil
	}
	markedEarly := !f.running && !m.scan.succeeded && m.marks.Count() > 0
	m.scan.succeeded = m.scan.succeeded || !f.running

	var dropped []*inventory.Resource
	m.catalog, m.planned, m.anchor = f.catalog, planned{}, catalog.None
	m.marks, dropped = m.marks.Carry(f.catalog)
	m.rows.Follow(f.catalog)
	if markedEarly {
		m.host.Say(style.Warning, "The scan has finished. Rows that appeared or changed after you marked are not marked")
	} else if len(dropped) > 0 {
		m.host.Say(style.Warning, "Dropped "+text.Count(len(dropped), "mark")+": "+dropped[0].String()+others(len(dropped)-1)+" changed since you marked it")
	}
	return tea.Batch(m.marksChanged(), m.price(), m.applySelector())
}

func others(n int) string {
	if n == 0 {
		return ""
	}
	return " and " + text.Count(n, "other")
}

func (m *Model) problems() []string {
	var problems []string
	if m.scan.err != nil {
		problems = append(problems, "The scan failed: "+text.Error(m.scan.err))
	}
	for _, err := range m.options.Problems {
		problems = append(problems, "Another cluster of this name may be in an account that could not be searched: "+text.Error(err))
	}
	for _, gap := range m.scan.Gaps {
		problems = append(problems, text.Gap(gap))
	}
	return problems
}

func (m *Model) showProblems() tea.Cmd {
	problems := m.problems()
	if m.costs.Err != nil {
		problems = append(problems, "No costs: "+text.Error(m.costs.Err))
	}
	if len(problems) > 0 {
		return m.host.Open(widget.NewProblems(m.host, problems))
	}
	m.host.Say(style.Plain, "Everything could be read")
	return nil
}
