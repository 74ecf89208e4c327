package picker

import (
	"cmp"
	"slices"

	"unmoor/inventory"
	"unmoor/ui/cursor"
	"unmoor/ui/look"
	"unmoor/ui/outline"
	"unmoor/ui/screen"
	"unmoor/ui/text"
)

const maxProblemLines = 2

// Status implements screen.Screen.
func (m *Model) Status() screen.Status {
	scope, state := m.options.Scope, look.Dim.Paint(text.Number(len(m.found.rows))+" found")
	switch {
	case !m.found.complete:
		state = look.Spinner() + look.Dim.Paint(" searching")
	case m.lacksCredentials():
		state = look.Dim.Paint("not signed in")
	}
	where := look.Dotted(look.Plain.Paint(string(scope.Provider)), look.Plain.Paint(scope.Profile), look.Plain.Paint(cmp.Or(scope.Subscription, scope.Project)))
	return screen.Status{
		Title: look.Dotted(look.Strong.Paint("Clusters"), state, where),
		Hints: m.hints(), Busy: !m.found.complete, Typing: m.filter.Typing(),
	}
}

// View implements screen.Screen.
func (m *Model) View(width, height int) []string {
	if len(m.found.rows) == 0 {
		return append([]string{""}, look.Hang(" ", m.viewEmpty(width-2))...)
	}
	top := m.filter.View(look.Dim.Paint(text.Number(len(m.shown))+" of "+text.Number(len(m.found.rows))), width)
	for _, problem := range m.problems()[:min(len(m.found.problems), maxProblemLines)] {
		top = append(top, look.Danger.Paint(" ✗ "+problem))
	}
	if len(top) == 0 {
		top = []string{""}
	}
	if m.table.width != width {
		m.table = newTable(m.found.rows, width)
	}
	top = append(top, m.table.titles())
	bottom := m.viewCurrent(width)
	area := cursor.Area{Top: len(top), Width: width, Height: height - len(top) - len(bottom)}
	return slices.Concat(top, m.cursor.View(area, func(i int) string { return m.table.row(m.shown[i]) }), bottom)
}

// viewCurrent gives in full what the table may have cut or left out.
func (m *Model) viewCurrent(width int) []string {
	r, exists := m.current()
	if !exists {
		return []string{look.Dim.Paint(" No cluster matches the filter")}
	}
	state := look.Dim.Paint(text.Count(r.Machines, "machine") + ", " + text.Count(r.Resources, "resource"))
	switch {
	case !r.Counted():
		state = ""
	case r.OnlyLeftovers():
		state = look.Warning.Paint("no machines, " + text.Count(r.Resources, "leftover"))
	}
	return []string{
		look.Rule("", width),
		" " + look.Dotted(look.Strong.Paint(outline.Cluster(r.Cluster)), state),
		" " + look.Dotted(look.Plain.Paint(r.Location), look.Dim.Paint(r.Cluster.Account.String())),
	}
}

func (m *Model) viewEmpty(width int) []string {
	switch {
	case !m.found.complete:
		return look.Dim.Wrap("Looking for kOps and Cluster API clusters…", width)
	case m.lacksCredentials():
		return m.viewSignIn(width)
	case len(m.found.problems) == 0:
		return look.Plain.Wrap("No kOps or Cluster API cluster was found. Press s to look in another subscription, project or profile.", width)
	}
	lines := look.Strong.Wrap("No cluster was found, and not everything could be read", width)
	for _, problem := range m.problems() {
		lines = append(append(lines, ""), look.Hang(look.Danger.Paint("✗ "), look.Plain.Wrap(problem, width-2))...)
	}
	return lines
}

func (m *Model) viewSignIn(width int) []string {
	lines := slices.Concat(look.Strong.Wrap("There are no cloud credentials", width), []string{""}, look.Facts([]inventory.Fact{
		{Label: "Azure", Value: "Run `az login`, or set AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_CLIENT_SECRET."},
		{Label: "Scaleway", Value: "Run `scw init`, or set SCW_ACCESS_KEY, SCW_SECRET_KEY and SCW_DEFAULT_PROJECT_ID."},
	}, width), []string{"", "Then start unmoor again."})
	if m.offersDemo() {
		lines = append(append(lines, ""), look.Accent.Wrap("Or press d for the demo: simulated accounts, where nothing real can be deleted.", width)...)
	}
	return lines
}
