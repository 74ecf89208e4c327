package style

import (
	"slices"
	"strings"
	"time"

	"unmoor/inventory"
	"unmoor/ui/text"
)

// Dotted joins the painted parts that are not empty.
func Dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), Dim.Paint(" · "))
}

// Flow is Dotted over as many lines as the parts need. No part is broken.
func Flow(parts []string, width int) (lines []string) {
	for _, part := range parts {
		if last := len(lines) - 1; last >= 0 && Width(Dotted(lines[last], part)) <= width {
			lines[last] = Dotted(lines[last], part)
		} else {
			lines = append(lines, part)
		}
	}
	return lines
}

// Rule is a horizontal line, with a painted note near its right end if there is one.
func Rule(note string, width int) string {
	if note == "" {
		return Dim.Paint(strings.Repeat("─", max(width, 0)))
	}
	return Rule("", width-Width(note)-3) + " " + note + " " + Dim.Paint("─")
}

// SpinnerStep is how long the spinner shows each of its frames.
const SpinnerStep = 125 * time.Millisecond

// Spinner is the sign of work under way, as of now.
func Spinner() string {
	frames := []rune("⠋⠙⠸⠴⠦⠇")
	return Accent.Paint(string(frames[time.Now().UnixNano()/int64(SpinnerStep)%int64(len(frames))]))
}

// Account names an account in few columns.
func Account(a inventory.Account) string {
	if id := []rune(a.ID); len(id) > 12 {
		a.ID = string(id[:4]) + ellipsis + string(id[len(id)-4:])
	}
	return a.String()
}

// Facts lays out labelled values, wrapped beside their labels. It leaves out the empty ones.
func Facts(facts []inventory.Fact, width int) []string {
	facts = slices.DeleteFunc(slices.Clone(facts), func(f inventory.Fact) bool { return f.Value == "" })
	labels := 0
	for _, fact := range facts {
		labels = max(labels, min(Width(text.Safe(fact.Label)), width/3))
	}
	var lines []string
	for _, fact := range facts {
		lines = append(lines, Hang(Fit(Dim.Paint(fact.Label), labels)+"  ", Plain.Wrap(fact.Value, width-labels-2))...)
	}
	return lines
}

// Working is a screen that has nothing to show yet but what it is doing.
func Working(doing string) []string { return []string{"", " " + Spinner() + " " + doing + "…"} }

// Failure wraps an error's text beside a cross.
func Failure(message string, width int) []string {
	return Hang(Danger.Paint("✗ "), Plain.Wrap(message, width-2))
}

// Inset is a screen of a few lines, set off from the header and the left edge.
func Inset(lines []string) []string { return append([]string{""}, Hang(" ", lines)...) }
