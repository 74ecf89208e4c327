package clusters

import (
	"cmp"
	"slices"

	"unmoor/inventory"
	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

const maxProblemLines = 2

// Status implements screen.Screen.
func (m *Model) Status() screen.Status {
	scope, state := m.options.Scope, style.Dim.Paint(text.Number(len(m.found.rows))+" found")
	switch {
	case !m.found.complete:
		state = style.Spinner() + style.Dim.Paint(" searching")
	case m.lacksCredentials():
		state = style.Dim.Paint("not signed in")
	}
	where := style.Dotted(style.Plain.Paint(string(scope.Provider)), style.Plain.Paint(scope.Profile), style.Plain.Paint(cmp.Or(scope.Subscription, scope.Project)))
	return screen.Status{
		Title: style.Dotted(style.Strong.Paint("Clusters"), state, where),
		Hints: m.hints(), Busy: !m.found.complete, Typing: m.filter.Typing(),
	}
}

// View implements screen.Screen.
func (m *Model) View(width, height int) []string {
	if len(m.found.rows) == 0 {
		return append([]string{""}, style.Hang(" ", m.viewEmpty(width-2))...)
	}
	top := m.filter.View(style.Dim.Paint(text.Number(len(m.shown))+" of "+text.Number(len(m.found.rows))), width)
	for _, problem := range m.problems()[:min(len(m.found.problems), maxProblemLines)] {
		top = append(top, style.Danger.Paint(" ✗ "+problem))
	}
	if len(top) == 0 {
		top = []string{""}
	}
	if m.table.width != width {
		m.table = newTable(m.found.rows, width)
	}
	top = append(top, m.table.titles())
	bottom := m.viewCurrent(width)
	area := widget.Area{Top: len(top), Width: width, Height: height - len(top) - len(bottom)}
	return slices.Concat(top, m.cursor.View(area, func(i int) string { return m.table.row(m.shown[i]) }), bottom)
}

// viewCurrent gives in full what the table may have cut or left out.
func (m *Model) viewCurrent(width int) []string {
	r, exists := m.current()
	if !exists {
		return []string{style.Dim.Paint(" No cluster matches the filter")}
	}
	state := style.Dim.Paint(text.Count(r.Machines, "machine") + ", " + text.Count(r.Resources, "resource"))
	switch {
	case !r.Counted():
		state = ""
	case r.OnlyLeftovers():
		state = style.Warning.Paint("no machines, " + text.Count(r.Resources, "leftover"))
	}
	return []string{
		style.Rule("", width),
		" " + style.Dotted(style.Strong.Paint(text.Cluster(r.Cluster)), state),
		" " + style.Dotted(style.Plain.Paint(r.Location), style.Dim.Paint(r.Cluster.Account.String())),
	}
}

func (m *Model) viewEmpty(width int) []string {
	switch {
	case !m.found.complete:
		return style.Dim.Wrap("Looking for kOps and Cluster API clusters…", width)
	case m.lacksCredentials():
		return m.viewSignIn(width)
	case len(m.found.problems) == 0:
		return style.Plain.Wrap("No kOps or Cluster API cluster was found. Press s to look in another subscription, project or profile.", width)
	}
	lines := style.Strong.Wrap("No cluster was found, and not everything could be read", width)
	for _, problem := range m.problems() {
		lines = append(append(lines, ""), style.Hang(style.Danger.Paint("✗ "), style.Plain.Wrap(problem, width-2))...)
	}
	return lines
}

func (m *Model) viewSignIn(width int) []string {
	lines := slices.Concat(style.Strong.Wrap("There are no cloud credentials", width), []string{""}, style.Facts([]inventory.Fact{
		{Label: "Azure", Value: "Run `az login`, or set AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_CLIENT_SECRET."},
		{Label: "Scaleway", Value: "Run `scw init`, or set SCW_ACCESS_KEY, SCW_SECRET_KEY and SCW_DEFAULT_PROJECT_ID."},
	}, width), []string{"", "Then start unmoor again."})
	if m.offersDemo() {
		lines = append(append(lines, ""), style.Accent.Wrap("Or press d for the demo: simulated accounts, where nothing real can be deleted.", width)...)
	}
	return lines
}
