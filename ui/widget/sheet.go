package widget

import (
	"slices"

	"unmoor/inventory"
	"unmoor/ui/style"
	"unmoor/ui/text"
)

var tones = [...]style.Style{text.Neutral: style.Plain, text.Good: style.Good, text.Warning: style.Warning, text.Danger: style.Danger}

// AddSentences adds a paragraph for each sentence, after a sign.
func AddSentences(blocks *Blocks, sign string, look style.Style, sentences []string) {
	for _, sentence := range sentences {
		blocks.Hanging(look.Bold().Paint(sign+" "), look, sentence)
	}
}

// AddSections adds a row for each resource.
func AddSections(blocks *Blocks, sections []text.Section) {
	kindWidth := 0
	for _, section := range sections {
		kindWidth = max(kindWidth, widest(section.Rows, kindOf))
	}
	for _, section := range sections {
		blocks.Gap()
		blocks.Text(tones[section.Tone].Bold(), section.Title)
		t := &table{kindWidth, widest(section.Rows, nameOf), tones[section.Tone]}
		if section.Tone == text.Neutral {
			t.remarks = style.Dim
		}
		for i := range section.Rows {
			*blocks = append(*blocks, func(width int) []string { return t.row(section.Rows[i], width) })
		}
	}
}

func widest(rows []text.Row, cell func(text.Row) string) (width int) {
	for _, row := range rows {
		width = max(width, style.Width(text.Safe(cell(row))))
	}
	return width
}

func nameOf(row text.Row) string { return row.Resource.Name }

func kindOf(row text.Row) string {
	if row.Along {
		return "└ " + row.Resource.Kind.Label
	}
	return row.Resource.Kind.Label
}

// table is the layout of one section.
type table struct {
	kindWidth, nameWidth int
	remarks              style.Style
}

// row puts the remark beside the name if there is room, and else below it.
func (t *table) row(row text.Row, width int) []string {
	const roomToWrap = 60
	kind := style.Dim.Paint(kindOf(row))
	label := "  " + kind + style.Spaces(min(t.kindWidth, width/3)-style.Width(kind)) + "  "
	room := width - style.Width(label)
	lines := style.Plain.Wrap(row.Resource.Name, room)
	name := style.Fit(lines[0], max(min(t.nameWidth, room*3/5), style.Width(lines[0]))) + "  "
	switch beside := room - style.Width(name); {
	case row.Remark == "":
	case len(lines) == 1 && beside >= min(style.Width(text.Safe(row.Remark)), roomToWrap):
		lines = style.Hang(name, t.remarks.Wrap(row.Remark, beside))
	default:
		lines = append(lines, style.Hang("  ", t.remarks.Wrap(row.Remark, room-2))...)
	}
	return style.Hang(label, lines)
}

// Head lays out the part that stays in view: the headline, the facts and a rule.
func Head(look style.Style, headline string, facts []inventory.Fact, width, height int) []string {
	const airy = 30
	var air []string
	if height >= airy {
		air = []string{""}
	}
	lines := slices.Concat(air, look.Bold().Wrap(headline, width-2), air, style.Facts(facts, width-2))
	return append(style.Hang(" ", lines), style.Rule("", width))
}
