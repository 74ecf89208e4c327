package cli

import (
	"fmt"
	"html"
	"io"
	"strings"

	"unmoor/deleter/run"
	"unmoor/internal/lists"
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
		lines.WriteString("| " + strings.Join(lists.Map(row, escapeMarkdown), " | ") + " |\n")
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

func (m markdownPrinter) event(event run.Event) { m.progress.event(event) }

func (m markdownPrinter) reports(r review, reports []*run.Report) {
	outlines, overview := r.outcomes(reports)
	for i, report := range reports { // the overview's table has each outcome
		outlines[i].Headline = text.Cluster(report.Plan.Snapshot.Cluster)
	}
	m.document(overview, nil, outlines)
}

func (m markdownPrinter) document(overview text.Overview, footer []string, outlines []text.Outline) {
	m.block("## ", overview.Headline)
	m.listing(overview.Table, nil)
	for _, fact := range facts(overview.Head) {
		m.block("**"+fact[0]+":** ", fact[1])
	}
	for _, line := range footer {
		m.block("", line)
	}
	for _, o := range outlines {
		if o.Headline != overview.Headline {
			m.block("### ", o.Headline)
		}
		m.outline(o)
	}
	if overview.Upcoming != "" {
		m.block("**Expires within 7 days:** ", overview.Upcoming)
	}
}

func (m markdownPrinter) outline(o text.Outline) {
	for _, fact := range facts(o.Head) {
		fmt.Fprintln(m.out, "- "+fact[0]+": "+escapeMarkdown(fact[1]))
	}
	fmt.Fprintln(m.out)
	var targets [][]string
	for _, section := range o.Sections {
		switch {
		case section.Targets:
			targets = append(targets, sectionRows(section)...)
		case section.Minor:
			m.folded(section.Title, sectionRows(section))
		default:
			m.block("#### ", section.Title)
			m.resources(sectionRows(section))
		}
	}
	if len(targets) > 0 {
		m.folded("The full list ("+text.Number(len(targets))+")", targets)
	}
	for _, problem := range o.Problems {
		m.block("**Problem:** ", problem)
	}
	for _, advice := range o.Advice {
		m.block("**Note:** ", advice.Text)
		if advice.Command != "" {
			fmt.Fprint(m.out, "    "+text.Safe(advice.Command)+"\n\n")
		}
	}
}

func (m markdownPrinter) resources(rows [][]string) {
	m.listing(append([][]string{{"KIND", "NAME", "NOTE"}}, rows...), nil)
}

func (m markdownPrinter) folded(title string, rows [][]string) {
	fmt.Fprint(m.out, "<details><summary>"+html.EscapeString(title)+"</summary>\n\n")
	m.resources(rows)
	fmt.Fprint(m.out, "</details>\n\n")
}
