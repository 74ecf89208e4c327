package confirm

import (
	"cmp"
	"slices"

	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

// Status implements screen.Screen.
func (m *Model) Status() screen.Status {
	title := style.Strong.Paint("Confirm") // the head names the clusters and their accounts
	if m.review == nil {
		title = screen.ClusterTitle(m.options.Clusters...)
	}
	asksForName := m.review != nil && m.refusal() == ""
	return screen.Status{
		Title: title, Hints: m.hints(), Busy: m.outdated,
		Typing: m.outdated || m.saving || asksForName,
	}
}

// View implements screen.Screen.
func (m *Model) View(width, height int) []string {
	switch {
	case m.err != nil:
		return style.Inset(style.Failure(text.Error(m.err), width-2))
	case m.review == nil:
		return style.Working(cmp.Or(m.options.Working, "Planning"))
	}
	rule, list := []string{style.Rule("", width)}, m.review.list
	head, rows, prompt := m.review.head.View(width, height), m.choices.view(m.review.intent, width), style.Hang(" ", m.viewPrompt(width-2))
	if len(rows) > 0 && height >= widget.Airy {
		rows = slices.Concat(rule, rows)
	}
	// On a low screen, the prompt, the choices and a little of the list matter more than the facts.
	const rules, leastOfList = 2, 2
	room := height - len(rows) - len(prompt) - rules
	head = head[:max(min(len(head), room-leastOfList), 0)]
	list.Blurred = m.choices.focus != nil
	listed := list.View(width, max(room-len(head), 0))
	return slices.Concat(head, rows, rule, listed, []string{style.Rule(style.Dotted(list.Reminders()...), width)}, prompt)
}

func (m *Model) viewPrompt(width int) []string {
	const minField = 12
	if m.saving {
		label := "Save the plan to: "
		return []string{label + m.path.View(style.Strong, width-len(label))}
	}
	if m.outdated {
		return []string{style.Spinner() + " Planning…"}
	}
	if m.refusal() != "" {
		return style.Warning.Wrap(m.refusal(), width)
	}
	name, textStyle, sign := m.review.phrase, style.Strong, ""
	if m.named() {
		textStyle, sign = style.Good.Bold(), style.Good.Paint("✓")
	}
	purpose := " to " + m.review.verb() + ":"
	if len(m.review.plans) > 1 {
		purpose = " to go ahead:"
	}
	label := "Type " + style.Strong.Paint(name) + purpose + " "
	if room := width - style.Width(label) - 1; room >= max(style.Width(name)+2, minField) {
		return []string{label + m.name.View(textStyle, room) + sign}
	}
	return append(style.Plain.Wrap("Type "+name+purpose, width), style.Accent.Paint("> ")+m.name.View(textStyle, width-3)+sign)
}
