package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"unmoor/deleter/run"
	"unmoor/internal/lists"
	"unmoor/ui/text"
)

// plainPrinter writes for a terminal or a log. An overview comes after the details, so that it stays in sight.
type plainPrinter struct {
	out     io.Writer
	started time.Time
	several bool // each event then names its cluster
}

func (p *plainPrinter) line(s string) { fmt.Fprintln(p.out, text.Safe(s)) }

func (p *plainPrinter) listing(table [][]string, footer []string) {
	if hasRows := len(table) > 1; hasRows {
		writeColumns(p.out, "", table)
		if len(footer) > 0 {
			p.line("")
		}
	}
	for _, line := range footer {
		p.line(line)
	}
}

func (p *plainPrinter) review(r review) {
	outlines, overview := r.outlines()
	p.several = len(outlines) > 1
	if r.saved != nil {
		p.line(origin(r.saved))
	}
	for i, o := range outlines {
		if i > 0 || r.saved != nil {
			p.line("")
		}
		p.outline(o)
	}
	if sweepFoundAny := r.sweep && len(r.plans)+len(r.passedOver) > 0; r.pending && (p.several || sweepFoundAny) {
		if len(outlines) > 0 {
			p.line("")
		}
		p.overview(overview)
	}
}

func (p *plainPrinter) reports(r review, reports []*run.Report) {
	outlines, overview := r.outcomes(reports)
	for _, o := range outlines {
		p.line("")
		p.outline(o)
	}
	if len(r.plans) > 1 || r.sweep {
		p.line("")
		p.overview(overview)
	}
}

func (p *plainPrinter) overview(o text.Overview) {
	footer, rows := []string{o.Headline}, facts(o.Head)
	if o.Totals != "" {
		rows = append(rows[1:], rows[0]) // the total comes last
	}
	for _, fact := range rows {
		footer = append(footer, fact[0]+": "+fact[1])
	}
	if o.Upcoming != "" {
		footer = append(footer, "Expires within 7 days: "+o.Upcoming)
	}
	p.listing(o.Table, footer)
}

// facts returns the short lines that follow a headline.
func facts(o text.Head) (rows [][]string) {
	if o.Totals != "" {
		rows = append(rows, []string{"Total", o.Totals})
	}
	for _, fact := range o.Facts {
		rows = append(rows, []string{fact.Label, fact.Value})
	}
	if len(o.Irreversible) > 0 {
		rows = append(rows, []string{"Cannot be undone", strings.Join(o.Irreversible, " · ")})
	}
	return rows
}

func sectionRows(section text.Section) [][]string {
	return lists.Map(section.Rows, func(row text.Row) []string {
		kind := row.Resource.Kind.Label
		if row.Along {
			kind = "+ " + kind
		}
		return []string{kind, row.Resource.DisplayName(), withCloudName(row.Remark, row.Resource)}
	})
}

func (p *plainPrinter) outline(o text.Outline) {
	p.line(o.Headline)
	writeColumns(p.out, "  ", facts(o.Head))
	for i, section := range o.Sections {
		if i == 0 || !o.Sections[i-1].Targets {
			p.line("")
		}
		p.line(section.Title)
		if section.Minor {
			p.line("  " + section.Kinds())
		} else {
			writeColumns(p.out, "  ", sectionRows(section))
		}
	}
	if len(o.Problems)+len(o.Advice) > 0 {
		p.line("")
	}
	for _, problem := range o.Problems {
		p.line("! " + problem)
	}
	for _, advice := range o.Advice {
		p.line("* " + advice.String())
	}
}

func (p *plainPrinter) event(event run.Event) {
	switch e := event.(type) {
	case run.PhaseEvent:
		switch e.Phase {
		case run.Running:
			p.started = e.At
			p.line("")
		case run.Stopping:
			p.line("Stopping: nothing new starts")
		case run.PuttingBack:
			p.line("The cluster stays: putting back what was removed ahead of it")
		}
	case run.StepEvent:
		if e.State != run.Skipped { // the report counts those
			p.line(fmt.Sprintf("%6s  %-10s  %s", text.Duration(e.At.Sub(p.started)), text.StateWord(e.Step.Action, e.State), p.subject(e)))
		}
	}
}

func (p *plainPrinter) subject(e run.StepEvent) string {
	line := e.Step.Resource.String()
	if p.several {
		line = e.Plan.Snapshot.Cluster.FullName() + ": " + line
	}
	if n := len(e.Step.Along); n > 0 {
		line += " (with " + text.Number(n) + " more)"
	}
	if e.Reason != "" {
		line += ": " + e.Reason
	}
	if wait := e.Until.Sub(e.At); wait >= time.Second {
		line += " (again in " + text.Duration(wait) + ")"
	}
	return line
}
