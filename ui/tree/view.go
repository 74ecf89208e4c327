package tree

import (
	"slices"
	"strings"
	"time"

	"unmoor/inventory"
	"unmoor/ui/catalog"
	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

// sideBySide is the width from which the detail pane is beside the tree, and not below it.
const sideBySide = 110

// Status implements screen.Screen.
func (m *Model) Status() screen.Status {
	return screen.Status{Title: screen.ClusterTitle(m.options.Cluster), Hints: m.hints(), Busy: m.scan.running, Typing: m.filter.Typing()}
}

// View implements screen.Screen.
func (m *Model) View(width, height int) []string {
	if len(m.catalog.Entries) == 0 {
		return append([]string{""}, style.Hang(" ", m.viewEmpty(width-2))...)
	}
	top := slices.Concat([]string{m.viewBar(width)}, m.viewProblems(width), m.filter.View(m.filterNote(), width), []string{style.Rule("", width)})
	area := widget.Area{Top: len(top), Width: width, Height: height - len(top)}
	if width >= sideBySide {
		paneWidth := width * 2 / 5
		area.Width -= paneWidth + 3
		rows, pane := m.viewRows(area), m.viewPane(paneWidth, area.Height)
		for i := range rows {
			rows[i] = style.Fit(rows[i], area.Width) + style.Dim.Paint("│ ") + pane[i]
		}
		top[len(top)-1] = style.Rule(m.position(area), area.Width) + style.Dim.Paint("┬") + style.Rule("", paneWidth+2)
		return append(top, rows...)
	}
	paneHeight := max(area.Height/3-1, 2)
	area.Height -= paneHeight + 1
	rule := style.Rule(m.position(area), width)
	return slices.Concat(top, m.viewRows(area), []string{rule}, style.Hang(" ", m.viewPane(width-2, paneHeight)))
}

func (m *Model) viewRows(area widget.Area) []string {
	rows := m.rows.Rows()
	if len(rows) == 0 {
		return style.Fill([]string{style.Dim.Paint("  Nothing matches the filter")}, area.Height)
	}
	return m.rows.Cursor.View(area, func(i int) string { return m.viewRow(rows[i], area.Width) })
}

func (m *Model) position(area widget.Area) string {
	if rows := len(m.rows.Rows()); rows > area.Height {
		return style.Dim.Paint(text.Number(m.rows.Cursor.Index()+1) + "/" + text.Number(rows))
	}
	return ""
}

func (m *Model) viewPane(width, height int) []string {
	if m.rows.Current() == catalog.None {
		return style.Fill(nil, height)
	}
	n := m.node()
	if n.Entry != catalog.None {
		return m.details().Pane(n.Entry, width, height)
	}
	marked, markable := m.marksIn(m.rows.Current())
	lines := style.Strong.Wrap(n.Title, width)
	if markable == 0 {
		return style.Fill(append(lines, style.Plain.Wrap("Nothing here can be deleted.", width)...), height)
	}
	lines = append(lines, style.Plain.Wrap(text.Count(markable, "resource")+" of the cluster, "+text.Number(marked)+" marked.", width)...)
	if domains := m.catalog.FailureDomains; len(domains) > 0 && n.Title == string(inventory.RoleControlPlane) {
		lines = append(lines, style.Plain.Wrap("Failure domains: "+strings.Join(domains, ", "), width)...)
	}
	return style.Fill(append(lines, style.Dim.Wrap("Space marks what is owned and not data.", width)...), height)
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
	count := func(look style.Style, n int, word string) string {
		if n == 0 {
			return ""
		}
		return look.Paint(text.Number(n) + " " + word)
	}
	held := 0
	if m.plan != nil {
		held = len(m.plan.Held)
	}
	c, marked := m.catalog.Counts, style.Dotted(count(style.Accent, m.marks.Count(), "marked"), count(style.Warning, held, "held"))
	right := style.Dotted(count(style.Good, c.Owned, "owned"), count(style.Warning, c.Likely, "likely"), count(style.Danger, c.Data, "data"), marked)
	if style.Width(left+right)+2 > width {
		right = marked
	}
	return style.Spread(left, right, width-1)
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

func (m *Model) filterNote() string {
	note := style.Dim.Paint(text.Number(m.rows.MatchCount()) + " of " + text.Number(len(m.catalog.Entries)))
	if m.tally.hidden > 0 {
		note = style.Dotted(note, style.Warning.Paint("hides "+text.Count(m.tally.hidden, "mark")))
	}
	return note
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
		lines = append(lines, style.Hang(style.Danger.Paint("✗ "), style.Plain.Wrap(problem, width-2))...)
	}
	return lines
}
