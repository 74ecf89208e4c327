// Package help is the page of a screen's keys, made from its bindings.
package help

import (
	"slices"

	"unmoor/ui/look"
	"unmoor/ui/pager"
	"unmoor/ui/screen"
)

const (
	keyWidth    = 8
	columnWidth = 39
)

// Model is the help page.
type Model struct{ *pager.Page }

// New returns the help for a screen.
func New(host screen.Host, subject screen.Screen) *Model {
	groups := append(subject.Help(), screen.Keys.Group())
	return &Model{pager.NewPage(host, "Keys", func() pager.Blocks {
		return pager.Blocks{func(width int) []string { return columns(groups, width) }}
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
		filled[shortest] = slices.Concat(filled[shortest], groupLines(group, each-1), []string{""})
	}
	lines := make([]string, len(slices.MaxFunc(filled, func(a, b []string) int { return len(a) - len(b) }))-1)
	for _, column := range filled {
		for i, line := range look.Fill(column, len(lines)) {
			lines[i] += look.Fit(line, each)
		}
	}
	return lines
}

func groupLines(group screen.KeyGroup, width int) []string {
	lines := []string{look.Strong.Paint(group.Title)}
	for _, b := range group.Bindings {
		lines = append(lines, look.Hang(look.Fit(look.Accent.Paint(b.Help().Key), keyWidth), look.Plain.Wrap(b.Help().Desc, width-keyWidth))...)
	}
	return lines
}
