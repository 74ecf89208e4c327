package style

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"unmoor/ui/text"
)

const ellipsis = "…"

// Width is the number of columns that a painted line takes.
func Width(line string) int { return ansi.StringWidth(line) }

// Spaces returns n blanks, or none if n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Cut shortens a painted line to at most width columns.
func Cut(line string, width int) string { return ansi.Truncate(line, max(width, 0), ellipsis) }

// Fit cuts or pads a painted line to exactly width columns.
func Fit(line string, width int) string {
	line = Cut(line, width)
	return line + Spaces(width-Width(line))
}

// Right is Fit, but pads at the left.
func Right(line string, width int) string { return Spaces(width-Width(line)) + Cut(line, width) }

// Spread puts left and right at the ends of a line. If they do not fit, left is cut.
func Spread(left, right string, width int) string {
	if right == "" {
		return Fit(left, width)
	}
	return Fit(left, width-Width(right)-1) + " " + right
}

// Elide shortens an unpainted name in its middle, since names tend to differ at their ends.
func Elide(name string, width int) string {
	name = text.Safe(name)
	full := Width(name)
	if full <= width {
		return name
	}
	tail := ansi.TruncateLeft(name, full-width/3, "")
	return Cut(name, width-Width(tail)) + tail
}

// Abbreviate is Elide for a name that may repeat its cluster's, which then gives way first.
func Abbreviate(name, cluster string, width int) string {
	name = text.Safe(name)
	before, after, repeats := strings.Cut(name, cluster)
	if repeats && before == "" && after != "" && Width(name) > width {
		return Elide(ellipsis+after, width)
	}
	if !repeats || before == "" || Width(name) <= width || Width(after) > width/2 {
		return Elide(name, width)
	}
	room := width - Width(after)
	if first, _, dotted := strings.Cut(before, "."); dotted && Width(first) >= room {
		return Elide(first, room) + after // as in a host name, the first label tells it apart
	}
	return Cut(before+ellipsis, room) + after
}

// wrap breaks at blanks only, unlike ansi.Wrap, so that a name or a flag stays whole if it can.
func wrap(line string, width int) []string {
	if Width(line) <= width {
		return []string{line}
	}
	var lines []string
	for word := range strings.FieldsSeq(line) {
		if last := len(lines) - 1; last >= 0 && Width(lines[last])+1+Width(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, strings.Split(ansi.Hardwrap(word, width, false), "\n")...)
		}
	}
	return Fill(lines, max(len(lines), 1))
}

// Hang puts label before the first line and indents the others to match.
func Hang(label string, lines []string) []string {
	hung, indent := make([]string, len(lines)), Spaces(Width(label))
	for i, line := range lines {
		hung[i], label = label+line, indent
	}
	return hung
}

// Clip keeps at most height lines, and ends in an ellipsis if there were more.
func Clip(lines []string, height int) []string {
	if len(lines) <= height {
		return lines
	}
	return append(lines[:height-1], lines[height-1]+ellipsis)
}

// Fill cuts or pads lines to exactly height of them.
func Fill(lines []string, height int) []string {
	filled := make([]string, max(height, 0))
	copy(filled, lines)
	return filled
}
