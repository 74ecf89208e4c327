package widget

import (
	"slices"

	"unmoor/ui/screen"
	"unmoor/ui/style"
)

const columnWidth = 39

// Help is the help page.
type Help struct{ *Page }

// NewHelp returns the help for a screen.
func NewHelp(host screen.Host, subject screen.Screen) *Help {
	groups := append(subject.Help(), screen.KeyHelp)
	return &Help{NewPage(host, "Help", func() Blocks {
		return Blocks{func(width int) []string { return columns(groups, width) }}
	})}
}

// columns puts each group into the column that is shortest so far.
func columns(groups []screen.KeyGroup, width int) []string {
	filled := make([][]string, min(max(width/columnWidth, 1), 3))
	each := width / len(filled)
	for _, group := range groups {
		shortest := 0
		for i := range filled {
			if len(filled[i]) < len(filled[shortest]) {
				shortest = i
			}
		}
		filled[shortest] = slices.Concat(filled[shortest], groupLines(group, each-columnGap), []string{""})
	}
	lines := make([]string, len(slices.MaxFunc(filled, func(a, b []string) int { return len(a) - len(b) }))-1)
	for _, column := range filled {
		for i, line := range style.Fill(column, len(lines)) {
			lines[i] += style.Fit(line, each)
		}
	}
	return lines
}

func groupLines(group screen.KeyGroup, width int) []string {
	lines, keyWidth := []string{style.Strong.Paint(group.Title)}, len("ctrl+c  ")
	for _, b := range group.Bindings {
		keyWidth = max(keyWidth, style.Width(b.Help().Key)+2)
	}
	for _, b := range group.Bindings {
		lines = append(lines, style.Hang(style.Fit(style.Accent.Paint(b.Help().Key), keyWidth), style.Plain.Wrap(b.Help().Desc, width-keyWidth))...)
	}
	return lines
}
