package widget

import (
	"unmoor/ui/style"
	"unmoor/ui/text"
)

// Sheet gathers the folds of a plan or a report.
type Sheet []*Fold

// Hanging adds a paragraph that is wrapped beside a painted label.
func (s *Sheet) Hanging(label string, textStyle style.Style, raw string) {
	*s = append(*s, &Fold{Draw: func(width int, _ bool) []string {
		return style.Hang(label, textStyle.Wrap(raw, width-style.Width(label)))
	}})
}

// Sentences adds a paragraph for each sentence, after a sign.
func (s *Sheet) Sentences(sign string, textStyle style.Style, sentences ...string) {
	for _, sentence := range sentences {
		s.Hanging(textStyle.Bold().Paint(sign+" "), textStyle, sentence)
	}
}

// Targets adds the sections that list what a plan or a run changes, below a heading.
func (s *Sheet) Targets(heading string, sections []text.Section) {
	if len(sections) == 0 {
		return
	}
	s.Append(&Fold{Draw: func(int, bool) []string { return []string{style.Strong.Paint(heading)} }})
	s.Sections(sections...)
}

// Append adds more folds, after an empty line.
func (s *Sheet) Append(more ...*Fold) {
	if len(*s) > 0 && len(more) > 0 {
		s.Hanging("", style.Plain, "")
	}
	*s = append(*s, more...)
}

// Advice is Sentences for advice. A command that has no room beside its text begins a line.
func (s *Sheet) Advice(sign string, textStyle style.Style, all ...text.Suggestion) {
	for _, advice := range all {
		*s = append(*s, &Fold{Draw: func(width int, _ bool) []string {
			lines := textStyle.Wrap(advice.String(), width-2)
			if len(lines) > 1 && advice.Command != "" {
				lines = append(textStyle.Wrap(advice.Text+":", width-2), style.Strong.Wrap(advice.Command, width-2)...)
			}
			return style.Hang(textStyle.Bold().Paint(sign+" "), lines)
		}})
	}
}
