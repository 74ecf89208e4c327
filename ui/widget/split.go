package widget

import (
	"slices"

	"unmoor/ui/style"
)

// sideBySide is the width from which a pane is beside its list, and not below it.
const sideBySide = 140

// narrowestPane has room for a UUID with its label.
const narrowestPane = 46

// Split is a list with a pane that describes the row at its cursor.
type Split struct {
	List func(Area) []string
	// Position is asked for after List.
	Position func() string
	Pane     func(width, height int) []string
	// PaneLines is the most that the pane gets below the list, unless ListLines says that the list needs less than the rest.
	PaneLines, ListLines int
}

// View draws both below the lines of top, so that all of them fill the screen.
func (s Split) View(top []string, width, height int) []string {
	area := Area{Top: len(top), Width: width, Height: height - len(top)}
	if width < sideBySide {
		paneHeight := max(min(area.Height/3-1, s.PaneLines), 2)
		if s.ListLines > 0 {
			paneHeight = max(paneHeight, area.Height-s.ListLines-1)
		}
		area.Height -= paneHeight + 1
		rows := s.List(area)
		return slices.Concat(top, rows, []string{style.Rule(s.Position(), width)}, style.Hang(" ", style.Fill(s.Pane(width-2, paneHeight), paneHeight)))
	}
	paneWidth := max(width*3/10, narrowestPane)
	area.Width, area.Top, area.Height = width-paneWidth-3, area.Top+1, area.Height-1
	rows, pane := style.Fill(s.List(area), area.Height), style.Fill(s.Pane(paneWidth, area.Height), area.Height)
	divider := style.Dim.Paint("│ ")
	for i := range rows {
		rows[i] = style.Fit(rows[i], area.Width) + divider + pane[i]
	}
	rule := style.Rule(s.Position(), area.Width) + style.Dim.Paint("┬") + style.Rule("", paneWidth+2)
	return slices.Concat(top, []string{rule}, rows)
}
