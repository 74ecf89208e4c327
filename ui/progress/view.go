package progress

import (
	"strings"
	"time"

	"unmoor/deleter"
	"unmoor/inventory"
	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/text"
)

// Status implements screen.Screen.
func (m *Model) Status() screen.Status {
	return screen.Status{Title: screen.ClusterTitle(m.options.Plan.Snapshot.Cluster), Hints: m.hints(), Busy: true, Running: true}
}

// View implements screen.Screen.
func (m *Model) View(width, height int) []string {
	if m.board == nil {
		return []string{"", " " + style.Spinner() + " Recording the run…"}
	}
	top := []string{
		"",
		" " + style.Spread(m.viewPhase(), m.viewTime(), width-2),
		" " + m.viewBar(width-2),
		" " + m.viewCounts(),
		style.Rule("", width),
	}
	return append(top, m.list.View(width, height-len(top))...)
}

func (m *Model) action() inventory.Action {
	if m.options.Plan.Undoes != "" {
		return inventory.Create
	}
	return inventory.Delete
}

func (m *Model) viewPhase() string {
	switch m.phase {
	case deleter.Paused:
		return style.Badge.Paint(" PAUSED ") + style.Warning.Paint(" nothing new starts")
	case deleter.Stopping:
		return style.Spinner() + style.Warning.Bold().Paint(" Stopping")
	case deleter.Rescanning:
		return style.Spinner() + style.Strong.Paint(" Checking what is left")
	}
	if m.action() == inventory.Create {
		return style.Spinner() + style.Strong.Paint(" Restoring")
	}
	return style.Spinner() + style.Strong.Paint(" Deleting")
}

func (m *Model) viewTime() string {
	elapsed := text.Duration(time.Since(m.started)) + style.Dim.Paint(" elapsed")
	if m.phase != deleter.Running {
		return elapsed
	}
	return style.Dotted(elapsed, style.Dim.Paint("about ")+text.Duration(max(m.board.estimate(), time.Second))+style.Dim.Paint(" left"))
}

func (m *Model) viewBar(width int) string {
	finished, total := m.board.resources[done], max(m.board.total, 1)
	count := " " + text.Number(finished) + "/" + text.Number(total)
	count = style.Spaces(2*len(text.Number(total))+2-len(count)) + count
	length := width - len(count)
	full := length * finished / total
	return style.Good.Paint(strings.Repeat("━", full)) + style.Rule("", length-full) + count
}

func (m *Model) viewCounts() string {
	var parts []string
	for r, n := range m.board.resources {
		if n > 0 {
			parts = append(parts, looks[r].look.Paint(text.Number(n)+" "+text.StateWord(m.action(), states[r])))
		}
	}
	return style.Dotted(parts...)
}
