package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"unmoor/deleter"
	"unmoor/inventory"
	"unmoor/ui/text"
)

// widestColumn keeps one long name from pushing every row's later columns away. Nothing is cut.
const widestColumn = 80

// writeColumns aligns rows by their width on a terminal, which text/tabwriter does not know.
func writeColumns(out io.Writer, indent string, rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i := range row {
			if row[i] = text.Safe(row[i]); i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = min(max(widths[i], ansi.StringWidth(row[i])), widestColumn)
		}
	}
	buffered := bufio.NewWriter(out)
	for _, row := range rows {
		line := indent
		for i, cell := range row {
			line += cell + strings.Repeat(" ", max(widths[i]-ansi.StringWidth(cell), 0)+2)
		}
		fmt.Fprintln(buffered, strings.TrimRight(line, " "))
	}
	_ = buffered.Flush()
}

// tablePrinter writes for people.
type tablePrinter struct {
	out     io.Writer
	started time.Time
	plans   int // with several, each event names its cluster
}

func shortAccount(a inventory.Account) string { return string(a.Provider) + " " + cmp.Or(a.Name, a.ID) }

func (p *tablePrinter) clusters(summaries []inventory.Summary) {
	if len(summaries) == 0 {
		return
	}
	rows := [][]string{{"NAME", "INSTALLER", "ACCOUNT", "LOCATION", "AGE", "MACHINES", "RESOURCES", "NOTE"}}
	for _, s := range summaries {
		machines, resources, note := "-", "-", []string{}
		if s.Counted() {
			machines, resources = text.Number(s.Machines), text.Number(s.Resources)
		}
		if s.OnlyLeftovers() {
			note = append(note, "only leftovers")
		}
		if s.Cluster.Group != "" {
			note = append(note, "--group "+s.Cluster.Group)
		}
		rows = append(rows, []string{
			s.Cluster.FullName(), s.Cluster.Installer.Label, shortAccount(s.Cluster.Account), s.Location,
			text.Age(s.Created, time.Now()), machines, resources, strings.Join(note, "; "),
		})
	}
	writeColumns(p.out, "", rows)
}

func (p *tablePrinter) snapshot(s *inventory.Snapshot) {
	fmt.Fprintln(p.out, text.Safe(text.Cluster(s.Cluster)+" in "+s.Cluster.Account.String()))
	if domains := s.FailureDomains(); len(domains) > 0 {
		fmt.Fprintln(p.out, text.Safe("Control plane zones: "+strings.Join(domains, ", ")))
	}
	rows := [][]string{{"KIND", "NAME", "VERDICT", "POOL", "ZONES", "BLOCKED BY", "EVIDENCE"}}
	resources := slices.Clone(s.Resources())
	slices.SortStableFunc(resources, func(a, b *inventory.Resource) int { return cmp.Compare(b.Verdict, a.Verdict) })
	for _, r := range resources {
		evidence := r.Evidence.String()
		if r.Workload != "" {
			evidence += "; for " + r.Workload
		}
		if r.Protection != nil {
			evidence += "; protected: " + r.Protection.String()
		}
		rows = append(rows, []string{r.Kind.Name, r.Name, standing(r), r.Pool, strings.Join(r.Zones, ","), blockedBy(s.Blockers(r.ID)), evidence})
	}
	fmt.Fprintln(p.out)
	writeColumns(p.out, "", rows)
}

// standing is a resource's verdict with its other two properties.
func standing(r *inventory.Resource) string {
	words := r.Verdict.String()
	if r.Data && r.Verdict.Deletable() {
		words += ",data"
	}
	if r.Protection != nil {
		words += ",protected"
	}
	return words
}

func blockedBy(blockers []*inventory.Resource) string {
	switch len(blockers) {
	case 0:
		return "-"
	case 1:
		return blockers[0].String()
	}
	return fmt.Sprintf("%s +%d", blockers[0], len(blockers)-1)
}

func (p *tablePrinter) absent(*deleter.NotFoundError) {}

func (p *tablePrinter) plan(plan *deleter.Plan, hints bool) {
	if p.plans++; p.plans > 1 {
		fmt.Fprintln(p.out)
	}
	o := text.Plan(plan)
	if hints {
		o.Advice = append(o.Advice, text.Advice(plan.Hints())...)
	}
	p.outline(o)
}

func (p *tablePrinter) passedOver(clusters []deleter.PassedOver) {
	if len(clusters) == 0 {
		return
	}
	var rows [][]string
	for _, c := range clusters {
		rows = append(rows, []string{text.Cluster(c.Cluster), c.Reason})
	}
	fmt.Fprintf(p.out, "Passed over (%d)\n", len(rows))
	writeColumns(p.out, "  ", rows)
	fmt.Fprintln(p.out)
}

func (p *tablePrinter) event(event deleter.Event) {
	switch e := event.(type) {
	case deleter.PhaseEvent:
		switch e.Phase {
		case deleter.Running:
			p.started = e.At
			fmt.Fprintln(p.out)
		case deleter.Stopping:
			fmt.Fprintln(p.out, "Stopping: nothing new starts")
		}
	case deleter.StepEvent:
		if e.State == deleter.Skipped {
			return // the report counts these
		}
		line := e.Step.Resource.String()
		if p.plans > 1 {
			line = e.Plan.Snapshot.Cluster.FullName() + ": " + line
		}
		if n := len(e.Step.Along); n > 0 {
			line += " (and " + text.Number(n) + " along)"
		}
		if e.Reason != "" {
			line += ": " + e.Reason
		}
		if wait := e.Until.Sub(e.At); wait >= time.Second {
			line += " (again in " + text.Duration(wait) + ")"
		}
		fmt.Fprintf(p.out, "%6s  %-10s  %s\n", text.Duration(e.At.Sub(p.started)), text.StateWord(e.Step.Action, e.State), text.Safe(line))
	}
}

func (p *tablePrinter) report(r *deleter.Report) {
	fmt.Fprintln(p.out)
	p.outline(text.Report(r))
}

func (p *tablePrinter) outline(o text.Outline) {
	fmt.Fprintln(p.out, text.Safe(o.Headline))
	var facts [][]string
	for _, fact := range o.Facts {
		facts = append(facts, []string{fact.Label, fact.Value})
	}
	writeColumns(p.out, "  ", facts)
	for _, section := range o.Sections {
		rows := make([][]string, len(section.Rows))
		for i, row := range section.Rows {
			if rows[i] = []string{row.Resource.Kind.Label, row.Resource.Name, row.Remark}; row.Along {
				rows[i][0] = "+ " + rows[i][0]
			}
		}
		fmt.Fprintf(p.out, "\n%s\n", text.Safe(section.Title))
		writeColumns(p.out, "  ", rows)
	}
	if len(o.Problems)+len(o.Advice) > 0 {
		fmt.Fprintln(p.out)
	}
	for _, problem := range o.Problems {
		fmt.Fprintln(p.out, "! "+text.Safe(problem))
	}
	for _, advice := range o.Advice {
		fmt.Fprintln(p.out, "* "+text.Safe(advice))
	}
}
