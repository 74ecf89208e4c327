package confirm

import (
	"slices"
	"time"

	"unmoor/ui/look"
	"unmoor/ui/screen"
	"unmoor/ui/sheet"
	"unmoor/ui/text"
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
		return append([]string{""}, look.Hang(look.Danger.Paint(" ✗ "), look.Plain.Wrap(m.err.Error(), width-4))...)
	case m.review == nil:
		return []string{"", " " + look.Spinner() + " Planning…"}
	}
	style := look.Danger
	if m.review.plan.Undoes != "" || len(m.review.plan.Steps) == 0 {
		style = look.Plain
	}
	top := sheet.Head(style, m.review.headline, m.review.facts, width, height)
	if height < roomy {
		account := look.Plain.Wrap(m.review.plan.Snapshot.Cluster.Account.String(), width-2)
		top = append(look.Hang(" ", append(style.Bold().Wrap(m.review.headline, width-2), account...)), look.Rule(m.expected(), width))
	}
	bottom := append([]string{look.Rule(look.Danger.Bold().Paint(m.review.stakes), width)}, look.Hang(" ", m.viewPrompt(width-2))...)
	// With a very long name, the field and a little of the list matter more than the facts.
	top = top[:max(min(len(top), height-len(bottom)-2), 0)]
	return slices.Concat(top, m.list.View(width, max(height-len(top)-len(bottom), 0)), bottom)
}

func (m *Model) viewPrompt(width int) []string {
	const minField = 12
	if m.saving {
		label := "Save the plan to: "
		return []string{label + m.path.View(look.Strong, width-len(label))}
	}
	if m.obstacle() != "" {
		return look.Warning.Wrap(m.obstacle(), width)
	}
	name, style, sign := m.options.Cluster.FullName(), look.Strong, ""
	if m.named() {
		style, sign = look.Good.Bold(), look.Good.Paint("✓")
	}
	label := "Type " + look.Strong.Paint(name) + " to " + m.verb() + ": "
	if room := width - look.Width(label) - 1; room >= max(look.Width(name)+2, minField) {
		return []string{label + m.name.View(style, room) + sign}
	}
	return append(look.Plain.Wrap("Type "+name+" to "+m.verb()+":", width), look.Accent.Paint("> ")+m.name.View(style, width-3)+sign)
}

func (m *Model) expected() string {
	if len(m.review.plan.Steps) == 0 {
		return ""
	}
	return look.Dim.Paint("about " + text.Duration(max(m.review.plan.Expected, time.Second)))
}

func (m *Model) verb() string {
	if m.review.plan.Undoes != "" {
		return "restore"
	}
	return "delete"
}
