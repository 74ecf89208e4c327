package tree

import (
	"slices"
	"strings"
	"time"

	"unmoor/inventory"
	"unmoor/ui/catalog"
	"unmoor/ui/screen"
	"unmoor/ui/status"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

const paneLines = 7

// Status implements screen.Screen.
func (m *Model) Status() screen.Status {
	return screen.Status{Title: screen.ClusterTitle(m.options.Cluster), Hints: m.hints(), Busy: m.scan.running, Typing: m.filter.Typing()}
}

// View implements screen.Screen.
func (m *Model) View(width, height int) []string {
	if len(m.catalog.Entries) == 0 {
		return style.Inset(m.viewEmpty(width - 2))
	}
	note := widget.Passing(m.rows.MatchCount(), len(m.catalog.Entries), m.markCounts.hidden)
	top := slices.Concat([]string{m.viewBar(width)}, m.viewProblems(width), m.viewHeldCluster(width), m.filter.View(note, width))
	return widget.Split{List: m.viewRows, Position: m.rows.Cursor.Position, Pane: m.viewPane, PaneLines: paneLines}.View(top, width, height)
}

func (m *Model) viewRows(area widget.Area) []string {
	rows, columns := m.rows.Rows(), m.fitColumns(area.Width)
	if len(rows) == 0 && m.whyNoMatch != "" {
		return style.Fill(style.Hang("  ", append([]string{""}, style.Warning.Wrap("Nothing matches; "+m.whyNoMatch, area.Width-3)...)), area.Height)
	}
	if shown := m.shownPlan(); len(rows) == 0 && shown.forecast && shown.plan != nil && shown.held == nil {
		return style.Fill([]string{"", style.Plain.Paint("  Nothing would be held if you deleted the cluster")}, area.Height)
	}
	area.Top, area.Height = area.Top+1, area.Height-1
	return append([]string{columns.titles()}, m.rows.Cursor.View(area, func(i int) string { return m.viewRow(rows[i], columns) })...)
}

func (m *Model) viewPane(width, height int) []string {
	if m.rows.Current() == catalog.None {
		return style.Fill(nil, height)
	}
	n := m.node()
	if n.Entry != catalog.None {
		return m.details().pane(n.Entry, width, height)
	}
	marked, markable := m.marksIn(m.rows.Current())
	lines := style.Strong.Wrap(n.Title, width)
	if markable == 0 {
		return style.Fill(append(lines, style.Plain.Wrap("Nothing here can be deleted.", width)...), height)
	}
	lines = append(lines, style.Plain.Wrap(text.Count(markable, "resource")+", "+text.Number(marked)+" marked.", width)...)
	if domains := m.catalog.FailureDomains; len(domains) > 0 && n.Role == inventory.RoleControlPlane {
		lines = append(lines, style.Plain.Wrap("Failure domains: "+strings.Join(domains, ", "), width)...)
	}
	return style.Fill(append(lines, style.Dim.Wrap(m.whatSpaceDoes(), width)...), height)
}

// viewBar has the arrangements, or the scan's progress, and the counts.
func (m *Model) viewBar(width int) string {
	left := style.Dim.Paint(" by")
	for a, name := range catalog.Arrangements {
		if catalog.Arrangement(a) == m.rows.Arrangement() {
			left += style.Accent.Paint(" [" + name + "]")
		} else if width >= 80 {
			left += style.Dim.Paint(" " + name)
		}
	}
	if m.scan.running {
		left = " " + m.viewScan()
	}
	held, cost, basis := 0, "", ""
	if p := m.shownPlan().plan; p != nil {
		held = len(p.Held)
	}
	if m.costs.rows != nil && len(m.costs.rows.Total.Amounts) > 0 {
		cost, basis = style.Plain.Paint(text.Cost(m.costs.rows.Total)+" a month"), style.Dim.Paint(" "+text.Basis(m.costs.rows.Rates))
	}
	c, marked := m.catalog.Counts, style.Dotted(style.Accent.Tally(m.marks.Count(), "marked"), style.Warning.Tally(held, m.heldWord()))
	counts := style.Dotted(style.Good.Tally(c[status.Free], "owned"), c.Cautions(), marked)
	for _, right := range []string{style.Dotted(cost+basis, counts), style.Dotted(cost, counts), counts} {
		if style.Width(left+right)+3 <= width {
			return style.Spread(left, right, width-1)
		}
	}
	return style.Spread(left, marked, width-1)
}

func (m *Model) viewScan() string {
	state := style.Plain.Paint(" scanning")
	if m.scan.Total > 0 {
		state += style.Dim.Paint(" " + text.Number(m.scan.Done) + "/" + text.Number(m.scan.Total))
	}
	if wait := time.Until(m.scan.ThrottledUntil); wait > 0 {
		state += style.Warning.Paint(", throttled for " + text.Duration(wait))
	}
	return style.Spinner() + state
}

func (m *Model) viewProblems(width int) []string {
	problems := m.problems()
	if len(problems) == 0 {
		return nil
	}
	more := style.Accent.Paint(Keys.Problems.Help().Key) + style.Dim.Paint(" "+text.Count(len(problems), "problem"))
	return []string{style.Spread(style.Danger.Paint(" ✗ "+problems[0]), more, width-1)}
}

// viewHeldCluster gives the cause once, since all that a held managed cluster runs is held too.
func (m *Model) viewHeldCluster(width int) []string {
	const mostLines = 2
	if m.catalog.Service == catalog.None {
		return nil
	}
	hold := m.details().hold(m.catalog.Service)
	if hold == nil {
		return nil
	}
	return style.Hang(style.Warning.Bold().Paint(" ! "), style.Clip(style.Warning.Wrap("Cluster "+m.heldWord()+": "+reason(hold), width-4), mostLines))
}

func (m *Model) viewEmpty(width int) []string {
	var lines []string
	switch {
	case m.scan.running:
		lines = []string{m.viewScan()}
	case m.scan.err == nil:
		lines = style.Plain.Wrap("Nothing was found of "+m.options.Cluster.FullName()+".", width)
	}
	for _, problem := range m.problems() {
		lines = append(lines, style.Failure(problem, width)...)
	}
	return lines
}
