package widget

import (
	"slices"

	"unmoor/inventory"
	"unmoor/ui/style"
	"unmoor/ui/text"
)

// Head is the part of a plan or a report that stays in view.
type Head struct {
	text.Head
	Style style.Style
	// Warning, if set, is a sentence that must not scroll away.
	Warning string
}

// Airy is the height from which a screen has lines to spare.
const Airy = 30

// View draws the head of a screen of this height. A low screen gets only the key facts, which share their lines.
func (h Head) View(width, height int) []string {
	lines := h.Style.Bold().Wrap(h.Headline, width-2)
	if h.Totals != "" {
		lines = append(lines, style.Strong.Wrap(h.Totals, width-2)...)
	}
	if h.Warning != "" {
		lines = append(lines, style.Warning.Wrap(h.Warning, width-2)...)
	}
	if height >= Airy {
		lines = slices.Insert(lines, 0, "")
		if len(h.Facts) > 0 {
			lines = slices.Concat(lines, []string{""}, style.Facts(h.Facts, width-2))
		}
	} else {
		var facts []string
		for _, fact := range h.KeyFacts {
			facts = append(facts, style.Facts([]inventory.Fact{fact}, width-2)...)
		}
		lines = append(lines, style.Flow(facts, width-2)...)
	}
	return style.Hang(" ", lines)
}
