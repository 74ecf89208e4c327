package cli

import (
	"fmt"
	"io"
	"strings"

	"unmoor/deleter"
	"unmoor/ui/text"
)

// markdownPrinter writes for a pull request or a job summary: a table with a row for each cluster, then the details.
type markdownPrinter struct {
	out io.Writer
	// progress takes a run's events, which are no part of the document.
	progress *plainPrinter
}

// block writes text after some markup of the printer's own.
func (m markdownPrinter) block(markup, s string) { fmt.Fprint(m.out, markup+escapeMarkdown(s)+"\n\n") }

func (m markdownPrinter) listing(table [][]string, footer []string) {
	var lines strings.Builder
	for i, row := range table {
		lines.WriteString("| " + strings.Join(mapped(row, escapeMarkdown), " | ") + " |\n")
		if i == 0 {
			lines.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	fmt.Fprintln(m.out, lines.String())
	for _, line := range footer {
		m.block("", line)
	}
}

func (m markdownPrinter) review(r review) {
	m.progress.several = len(r.plans) > 1
	outlines, overview := r.outlines()
	var footer []string
	if r.saved != nil {
		footer = []string{origin(r.saved)}
	}
	m.document(overview, footer, outlines)
}

func (m markdownPrinter) event(event deleter.Event) { m.progress.event(event) }

func (m markdownPrinter) reports(r review, reports []*deleter.Report) {
	outlines, overview := r.outcomes(reports)
	m.document(overview, nil, outlines)
}

func (m markdownPrinter) document(overview text.Overview, footer []string, outlines []text.Outline) {
	m.block("## ", overview.Headline)
	m.listing(overview.Table, nil)
	m.block("**Total:** ", overview.Totals)
	if len(overview.Irreversible) > 0 {
		m.block("**"+cannotBeUndone+":** ", strings.Join(overview.Irreversible, " · "))
	}
	for _, line := range footer {
		m.block("", line)
	}
	for _, o := range outlines {
		m.outline(o)
	}
}

func (m markdownPrinter) outline(o text.Outline) {
	m.block("### ", o.Headline)
	for _, fact := range facts(o) {
		fmt.Fprintln(m.out, "- "+fact[0]+": "+escapeMarkdown(fact[1]))
	}
	fmt.Fprintln(m.out)
	header := [][]string{{"KIND", "NAME", "NOTE"}}
	var targets [][]string
	for _, section := range o.Sections {
		if section.Targets {
			targets = append(targets, sectionRows(section)...)
		} else {
			m.block("#### ", section.Title)
			m.listing(append(header, sectionRows(section)...), nil)
		}
	}
	if len(targets) > 0 {
		fmt.Fprint(m.out, "<details><summary>"+text.Count(len(targets), "target")+"</summary>\n\n")
		m.listing(append(header, targets...), nil)
		fmt.Fprint(m.out, "</details>\n\n")
	}
	for _, problem := range o.Problems {
		m.block("**Problem:** ", problem)
	}
	for _, advice := range o.Advice {
		if m.block("**Note:** ", advice.Text); advice.Command != "" {
			fmt.Fprint(m.out, "    "+text.Safe(advice.Command)+"\n\n")
		}
	}
}
