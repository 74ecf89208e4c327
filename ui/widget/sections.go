package widget

import (
	"cmp"
	"strings"

	"unmoor/ui/style"
	"unmoor/ui/text"
)

// Sections adds a fold for each section, with a row for each resource.
func (s *Sheet) Sections(sections ...text.Section) {
	for _, section := range sections {
		t := &sectionTable{widest(section.Rows, kindOf), widest(section.Rows, text.Row.Name), style.OfTone(section.Tone)}
		if section.Tone == text.Neutral {
			t.remarks = style.Dim
		}
		contents := cmp.Or(section.Gist, contentsOf(section))
		fold := &Fold{urgent: !section.Targets && !section.Minor, Draw: func(width int, open bool) []string { return sectionTitle(section, contents, width, open) }}
		for i := range section.Rows {
			fold.Below = append(fold.Below, &Fold{Draw: func(width int, _ bool) []string { return t.row(section.Rows[i], width) }})
		}
		*s = append(*s, fold)
	}
}

// sectionTitle says beside the title of a folded section what it can of the contents.
func sectionTitle(section text.Section, contents string, width int, open bool) []string {
	const roomToName = 12
	titleStyle, contentsStyle := style.OfTone(section.Tone).Bold(), style.Plain
	if section.Targets {
		titleStyle, contentsStyle = style.OfTone(section.Tone), style.Dim
	}
	room := width - style.Width(text.Safe(section.Title)) - 2
	if open || room < roomToName {
		return titleStyle.Wrap(section.Title, width)
	}
	return []string{titleStyle.Paint(section.Title) + "  " + style.Cut(contentsStyle.Paint(contents), room)}
}

// contentsOf names as many of a section's resources as any line has room for, or else counts their kinds.
func contentsOf(section text.Section) string {
	const longestLine, mostNamed = 400, 10
	if !section.Targets && len(section.Rows) > mostNamed {
		return section.Kinds()
	}
	var names []string
	for i, length := 0, 0; i < len(section.Rows) && length <= longestLine; i++ {
		if row := section.Rows[i]; !row.Along {
			name := gist(section, row)
			names, length = append(names, name), length+len(name)
		}
	}
	return strings.Join(names, ", ")
}

// gist names a row in few words. A claim or a Service says more than a generated name.
// A lone row has room for both its Service and its name, which the reasons of other rows use.
func gist(section text.Section, row text.Row) string {
	r := row.Resource
	name := cmp.Or(r.Workload, r.Name)
	if len(section.Rows) == 1 && text.Service(r) != "" {
		name += " (" + r.Name + ")"
	}
	switch {
	case row.SharesClaim:
		return row.Name()
	case section.Targets && section.Tone == text.Neutral:
		return name
	case len(section.Rows) > 1 || row.Remark == "" || r.Workload != "":
		return r.Kind.Label + " " + name
	default:
		return r.String() + ": " + row.Remark
	}
}

func widest(rows []text.Row, cell func(text.Row) string) (width int) {
	for _, row := range rows {
		width = max(width, style.Width(text.Safe(cell(row))))
	}
	return width
}

func kindOf(row text.Row) string {
	if row.Along {
		return "└ " + row.Resource.Kind.Label
	}
	return row.Resource.Kind.Label
}

// sectionTable is the layout of one section.
type sectionTable struct {
	kindWidth, nameWidth int
	remarks              style.Style
}

// row puts the remark beside the name if there is room, and else below it.
func (t *sectionTable) row(row text.Row, width int) []string {
	const roomToWrap = 60
	kind := style.Dim.Paint(kindOf(row))
	label := kind + style.Spaces(min(t.kindWidth, width/3)-style.Width(kind)) + "  "
	room := width - style.Width(label)
	lines := style.Plain.Wrap(row.Name(), room)
	name := style.Fit(lines[0], max(min(t.nameWidth, room*3/5), style.Width(lines[0]))) + "  "
	switch beside := room - style.Width(name); {
	case row.Remark == "":
	case len(lines) == 1 && beside >= min(style.Width(text.Safe(row.Remark)), roomToWrap):
		lines = style.Hang(name, t.remarks.Wrap(row.Remark, beside))
	default:
		return append(style.Hang(label, lines), style.Hang("  ", t.remarks.Wrap(row.Remark, width-2))...)
	}
	return style.Hang(label, lines)
}
