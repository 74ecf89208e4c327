package progress

import (
	"strings"
	"time"

	"unmoor/ui/style"
	"unmoor/ui/text"
)

const stateWidth = len("* unfinished")

var styles = [ranks]struct {
	sign      string
	textStyle style.Style
}{
	failed: {"✗", style.Danger.Bold()}, retrying: {"↻", style.Warning}, unfinished: {"●", style.Warning}, working: {"●", style.Accent},
	waiting: {"○", style.Dim}, held: {"■", style.Warning}, skipped: {"○", style.Dim}, done: {"✓", style.Good},
}

// row draws an entry. The reason for trouble gets lines of its own if it needs them.
func (b *board) row(index, width int) []string {
	e := &b.entries[b.order[index]]
	l := styles[e.rank]
	kindWidth := min(b.kindWidth, width/4)
	nameWidth := min(b.nameWidth, (width-stateWidth-kindWidth)/2)
	name := style.Abbreviate(e.resource.DisplayName(), b.cluster.Name, nameWidth-len(e.along())) + style.Dim.Paint(e.along())
	line := style.Fit(l.textStyle.Paint(l.sign+" "+text.StateWord(e.action, states[e.rank])), stateWidth) + " " +
		style.Fit(style.Dim.Paint(e.kind()), kindWidth) + "  " + style.Fit(name, nameWidth) + "  "
	timing := style.Dim.Paint(b.timing(e, width-style.Width(line)))
	if whole := line + style.Dotted(timing, style.Plain.Paint(e.reason)); e.reason == "" || style.Width(whole) <= width {
		return []string{whole}
	}
	return append([]string{line + timing}, style.Hang(style.Spaces(stateWidth+1), style.Plain.Wrap(e.reason, width-stateWidth-1))...)
}

func (e *entry) kind() string { return text.StepKind(e.action, e.resource) }

// along counts what goes with the step's own resource.
func (e *entry) along() string {
	if e.resources > 1 {
		return " +" + text.Number(e.resources-1)
	}
	return ""
}

func (b *board) timing(e *entry, width int) string {
	switch e.rank {
	case working:
		return "for " + text.Duration(time.Since(e.began))
	case retrying:
		if wait := time.Until(e.until); wait >= time.Second/2 {
			return "in " + text.Duration(wait)
		}
		return "now"
	case waiting:
		return b.waitsOn(e, width)
	case done:
		if took := e.at.Sub(e.began); took >= time.Second/2 {
			return "took " + text.Duration(took)
		}
	}
	return ""
}

// waitsOn names the first step that is waited for, by its kind alone if its name has no room.
func (b *board) waitsOn(e *entry, width int) string {
	var first *entry
	others := 0
	for _, i := range e.waits {
		switch other := &b.entries[i]; {
		case other.rank == done:
		case first == nil:
			first = other
		default:
			others++
		}
	}
	if first == nil {
		return "for its turn"
	}
	kind, more := "on "+first.kind(), ""
	if others > 0 {
		more = " +" + text.Number(others)
	}
	const minName = 12
	if room := width - style.Width(text.Safe(kind+more)) - 1; room >= minName {
		return kind + " " + style.Abbreviate(first.resource.DisplayName(), b.cluster.Name, room) + more
	}
	if bare := strings.TrimSuffix(kind, " of") + more; style.Width(bare) <= width {
		return bare
	}
	return "on " + text.Count(others+1, "step")
}
