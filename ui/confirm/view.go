package confirm

import (
	"slices"
	"time"

	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

// roomy is the height from which every fact stays in view, and not only the account and the expected time.
const roomy = 18

// Status implements screen.Screen.
func (m *Model) Status() screen.Status {
	planning := m.review == nil && m.err == nil
	return screen.Status{
		Title: screen.ClusterTitle(m.options.Cluster), Hints: m.hints(), Busy: planning,
		Typing: planning || m.saving || m.review != nil && m.obstacle() == "",
	}
}

// View implements screen.Screen.
func (m *Model) View(width, height int) []string {
	switch {
	case m.err != nil:
		return append([]string{""}, style.Hang(style.Danger.Paint(" ✗ "), style.Plain.Wrap(m.err.Error(), width-4))...)
	case m.review == nil:
		return []string{"", " " + style.Spinner() + " Planning…"}
	}
	look := style.Danger
	if m.review.plan.Undoes != "" || len(m.review.plan.Steps) == 0 {
		look = style.Plain
	}
	top := widget.Head(look, m.review.headline, m.review.facts, width, height)
	if height < roomy {
		account := style.Plain.Wrap(m.review.plan.Snapshot.Cluster.Account.String(), width-2)
		top = append(style.Hang(" ", append(look.Bold().Wrap(m.review.headline, width-2), account...)), style.Rule(m.expected(), width))
	}
	bottom := append([]string{style.Rule(style.Danger.Bold().Paint(m.review.stakes), width)}, style.Hang(" ", m.viewPrompt(width-2))...)
	// With a very long name, the field and a little of the list matter more than the facts.
	top = top[:max(min(len(top), height-len(bottom)-2), 0)]
	return slices.Concat(top, m.list.View(width, max(height-len(top)-len(bottom), 0)), bottom)
}

func (m *Model) viewPrompt(width int) []string {
	const minField = 12
	if m.saving {
		label := "Save the plan to: "
		return []string{label + m.path.View(style.Strong, width-len(label))}
	}
	if m.obstacle() != "" {
		return style.Warning.Wrap(m.obstacle(), width)
	}
	name, look, sign := m.options.Cluster.FullName(), style.Strong, ""
	if m.named() {
		look, sign = style.Good.Bold(), style.Good.Paint("✓")
	}
	label := "Type " + style.Strong.Paint(name) + " to " + m.verb() + ": "
	if room := width - style.Width(label) - 1; room >= max(style.Width(name)+2, minField) {
		return []string{label + m.name.View(look, room) + sign}
	}
	return append(style.Plain.Wrap("Type "+name+" to "+m.verb()+":", width), style.Accent.Paint("> ")+m.name.View(look, width-3)+sign)
}

func (m *Model) expected() string {
	if len(m.review.plan.Steps) == 0 {
		return ""
	}
	return style.Dim.Paint("about " + text.Duration(max(m.review.plan.Expected, time.Second)))
}

func (m *Model) verb() string {
	if m.review.plan.Undoes != "" {
		return "restore"
	}
	return "delete"
}
