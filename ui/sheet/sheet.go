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

const alongSign = "└ "

var tones = [...]look.Style{outline.Neutral: look.Plain, outline.Good: look.Good, outline.Warning: look.Warning, outline.Danger: look.Danger}

// AddSentences adds a paragraph for each sentence, after a sign.
func AddSentences(blocks *pager.Blocks, sign string, style look.Style, sentences []string) {
	for _, sentence := range sentences {
		blocks.Hanging(style.Bold().Paint(sign+" "), style, sentence)
	}
}

// AddSections adds a row for each resource.
func AddSections(blocks *pager.Blocks, sections []outline.Section) {
	c := measure(sections)
	for _, section := range sections {
		blocks.Gap()
		blocks.Text(tones[section.Tone].Bold(), section.Title)
		remarks := tones[section.Tone]
		if section.Tone == outline.Neutral {
			remarks = look.Dim
		}
		for i := range section.Rows {
			*blocks = append(*blocks, func(width int) []string { return c.row(section.Rows[i], remarks, width) })
		}
	}
}

// columns has the widths that the widest kind and name need.
type columns struct{ kind, name int }

func measure(sections []outline.Section) *columns {
	c := &columns{}
	for _, section := range sections {
		for _, row := range section.Rows {
			c.kind = max(c.kind, look.Width(text.Safe(kindOf(row))))
			c.name = max(c.name, look.Width(text.Safe(row.Resource.Name)))
		}
	}
	return c
}

func kindOf(row outline.Row) string {
	if row.Along {
		return alongSign + row.Resource.Kind.Label
	}
	return row.Resource.Kind.Label
}

// row puts the remark in a column if it fits there, else after the name, else below it.
func (c *columns) row(row outline.Row, remarks look.Style, width int) []string {
	kind := look.Dim.Paint(kindOf(row))
	label := "  " + kind + look.Spaces(min(c.kind, width/3)-look.Width(kind)) + "  "
	room := width - look.Width(label)
	lines, remark := look.Plain.Wrap(row.Resource.Name, room), remarks.Paint(row.Remark)
	switch column := min(c.name, room*2/3); {
	case remark == "":
	case len(lines) == 1 && max(column, look.Width(lines[0]))+2+look.Width(remark) <= room:
		lines[0] += look.Spaces(column-look.Width(lines[0])) + "  " + remark
	case len(lines) == 1 && look.Width(lines[0])+2+look.Width(remark) <= room:
		lines[0] = look.Spread(lines[0], remark, room)
	default:
		lines = append(lines, look.Hang("  ", remarks.Wrap(row.Remark, room-2))...)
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
