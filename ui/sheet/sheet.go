// Package sheet lays out the outline of a plan or a report. Nothing is cut: what is too long is wrapped.
package sheet

import (
	"slices"

	"unmoor/inventory"
	"unmoor/ui/look"
	"unmoor/ui/outline"
	"unmoor/ui/pager"
	"unmoor/ui/text"
)

var tones = [...]look.Style{outline.Neutral: look.Plain, outline.Good: look.Good, outline.Warning: look.Warning, outline.Danger: look.Danger}

// AddSentences adds a paragraph for each sentence, after a sign.
func AddSentences(blocks *pager.Blocks, sign string, style look.Style, sentences []string) {
	for _, sentence := range sentences {
		blocks.Hanging(style.Bold().Paint(sign+" "), style, sentence)
	}
}

// AddSections adds a row for each resource.
func AddSections(blocks *pager.Blocks, sections []outline.Section) {
	kindWidth := 0
	for _, section := range sections {
		kindWidth = max(kindWidth, widest(section.Rows, kindOf))
	}
	for _, section := range sections {
		blocks.Gap()
		blocks.Text(tones[section.Tone].Bold(), section.Title)
		t := &table{kindWidth, widest(section.Rows, nameOf), tones[section.Tone]}
		if section.Tone == outline.Neutral {
			t.remarks = look.Dim
		}
		for i := range section.Rows {
			*blocks = append(*blocks, func(width int) []string { return t.row(section.Rows[i], width) })
		}
	}
}

func widest(rows []outline.Row, cell func(outline.Row) string) (width int) {
	for _, row := range rows {
		width = max(width, look.Width(text.Safe(cell(row))))
	}
	return width
}

func nameOf(row outline.Row) string { return row.Resource.Name }

func kindOf(row outline.Row) string {
	if row.Along {
		return "└ " + row.Resource.Kind.Label
	}
	return row.Resource.Kind.Label
}

// table is the layout of one section.
type table struct {
	kindWidth, nameWidth int
	remarks              look.Style
}

// row puts the remark beside the name if there is room, and else below it.
func (t *table) row(row outline.Row, width int) []string {
	const roomToWrap = 60
	kind := look.Dim.Paint(kindOf(row))
	label := "  " + kind + look.Spaces(min(t.kindWidth, width/3)-look.Width(kind)) + "  "
	room := width - look.Width(label)
	lines := look.Plain.Wrap(row.Resource.Name, room)
	name := look.Fit(lines[0], max(min(t.nameWidth, room*3/5), look.Width(lines[0]))) + "  "
	switch beside := room - look.Width(name); {
	case row.Remark == "":
	case len(lines) == 1 && beside >= min(look.Width(text.Safe(row.Remark)), roomToWrap):
		lines = look.Hang(name, t.remarks.Wrap(row.Remark, beside))
	default:
		lines = append(lines, look.Hang("  ", t.remarks.Wrap(row.Remark, room-2))...)
	}
	return look.Hang(label, lines)
}

// Head lays out the part that stays in view: the headline, the facts and a rule.
func Head(style look.Style, headline string, facts []inventory.Fact, width, height int) []string {
	const airy = 30
	var air []string
	if height >= airy {
		air = []string{""}
	}
	lines := slices.Concat(air, style.Bold().Wrap(headline, width-2), air, look.Facts(facts, width-2))
	return append(look.Hang(" ", lines), look.Rule("", width))
}
