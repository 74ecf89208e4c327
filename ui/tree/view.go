package tree

import (
	"slices"
	"strings"
	"time"

	"unmoor/inventory"
	"unmoor/ui/catalog"
	"unmoor/ui/cursor"
	"unmoor/ui/look"
	"unmoor/ui/screen"
	"unmoor/ui/text"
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
		return append([]string{""}, look.Hang(" ", m.viewEmpty(width-2))...)
	}
	top := slices.Concat([]string{m.viewBar(width)}, m.viewProblems(width), m.filter.View(m.filterNote(), width), []string{look.Rule("", width)})
	area := cursor.Area{Top: len(top), Width: width, Height: height - len(top)}
	if width >= sideBySide {
		paneWidth := width * 2 / 5
		area.Width -= paneWidth + 3
		rows, pane := m.viewRows(area), m.viewPane(paneWidth, area.Height)
		for i := range rows {
			rows[i] = look.Fit(rows[i], area.Width) + look.Dim.Paint("│ ") + pane[i]
		}
		top[len(top)-1] = look.Rule(m.position(area), area.Width) + look.Dim.Paint("┬") + look.Rule("", paneWidth+2)
		return append(top, rows...)
	}
	paneHeight := max(area.Height/3-1, 2)
	area.Height -= paneHeight + 1
	rule := look.Rule(m.position(area), width)
	return slices.Concat(top, m.viewRows(area), []string{rule}, look.Hang(" ", m.viewPane(width-2, paneHeight)))
}

func (m *Model) viewRows(area cursor.Area) []string {
	rows := m.rows.Rows()
	if len(rows) == 0 {
		return look.Fill([]string{look.Dim.Paint("  Nothing matches the filter")}, area.Height)
	}
	return m.rows.Cursor.View(area, func(i int) string { return m.viewRow(rows[i], area.Width) })
}

func (m *Model) position(area cursor.Area) string {
	if rows := len(m.rows.Rows()); rows > area.Height {
		return look.Dim.Paint(text.Number(m.rows.Cursor.Index()+1) + "/" + text.Number(rows))
	}
	return ""
}

func (m *Model) viewPane(width, height int) []string {
	if m.rows.Current() == catalog.None {
		return look.Fill(nil, height)
	}
	n := m.node()
	if n.Entry != catalog.None {
		return m.details().Pane(n.Entry, width, height)
	}
	marked, markable := m.marksIn(m.rows.Current())
	lines := look.Strong.Wrap(n.Title, width)
	if markable == 0 {
		return look.Fill(append(lines, look.Plain.Wrap("Nothing here can be deleted.", width)...), height)
	}
	lines = append(lines, look.Plain.Wrap(text.Count(markable, "resource")+" of the cluster, "+text.Number(marked)+" marked.", width)...)
	if domains := m.catalog.FailureDomains; len(domains) > 0 && n.Title == string(inventory.RoleControlPlane) {
		lines = append(lines, look.Plain.Wrap("Failure domains: "+strings.Join(domains, ", "), width)...)
	}
	return look.Fill(append(lines, look.Dim.Wrap("Space marks what is owned and not data.", width)...), height)
}

// viewBar has the arrangements, or the scan's progress, and the counts.
func (m *Model) viewBar(width int) string {
	left := look.Dim.Paint(" by")
	for a, name := range catalog.Arrangements {
		if catalog.Arrangement(a) == m.rows.Arrangement() {
			left += look.Accent.Paint(" [" + name + "]")
		} else if width >= 80 {
			left += look.Dim.Paint(" " + name)
		}
	}
	if m.scan.running {
		left = " " + m.viewScan()
	}
	count := func(style look.Style, n int, word string) string {
		if n == 0 {
			return ""
		}
		return style.Paint(text.Number(n) + " " + word)
	}
	held := 0
	if m.plan != nil {
		held = len(m.plan.Held)
	}
	c, marked := m.catalog.Counts, look.Dotted(count(look.Accent, m.marks.Count(), "marked"), count(look.Warning, held, "held"))
	right := look.Dotted(count(look.Good, c.Owned, "owned"), count(look.Warning, c.Likely, "likely"), count(look.Danger, c.Data, "data"), marked)
	if look.Width(left+right)+2 > width {
		right = marked
	}
	return look.Spread(left, right, width-1)
}

func (m *Model) viewScan() string {
	state := look.Plain.Paint(" scanning")
	if m.scan.Total > 0 {
		state += look.Dim.Paint(" " + text.Number(m.scan.Done) + "/" + text.Number(m.scan.Total))
	}
	if wait := time.Until(m.scan.ThrottledUntil); wait > 0 {
		state += look.Warning.Paint(", throttled for " + text.Duration(wait))
	}
	return look.Spinner() + state
}

func (m *Model) viewProblems(width int) []string {
	problems := m.problems()
	if len(problems) == 0 {
		return nil
	}
	more := look.Accent.Paint(Keys.Problems.Help().Key) + look.Dim.Paint(" "+text.Count(len(problems), "problem"))
	return []string{look.Spread(look.Danger.Paint(" ✗ "+problems[0]), more, width-1)}
}

func (m *Model) filterNote() string {
	note := look.Dim.Paint(text.Number(m.rows.MatchCount()) + " of " + text.Number(len(m.catalog.Entries)))
	if m.tally.hidden > 0 {
		note = look.Dotted(note, look.Warning.Paint("hides "+text.Count(m.tally.hidden, "mark")))
	}
	return note
}

func (m *Model) viewEmpty(width int) []string {
	var lines []string
	switch {
	case m.scan.running:
		lines = []string{m.viewScan()}
	case m.scan.err == nil:
		lines = look.Plain.Wrap("Nothing was found of "+m.options.Cluster.FullName()+".", width)
	}
	for _, problem := range m.problems() {
		lines = append(lines, look.Hang(look.Danger.Paint("✗ "), look.Plain.Wrap(problem, width-2))...)
	}
	return lines
}
