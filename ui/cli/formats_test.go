package cli_test

import (
	"encoding/csv"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markup "github.com/yuin/goldmark/renderer/html"

	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
)

// oddNames would each be a formula, a link, markup or the end of a cell.
var oddNames = []string{
	`=HYPERLINK("http://example.com","x")`, "+1+1", "-2+3", "@team", " =1", "a;=1", `a,"b"`,
	"a|b", `a\|b`, "[x](http://example.com)", "![x](y)", "www.example.com", "me@example.com", "#12", "GH-12", "<b>x</b>", "<!--", "`x` ``", "*x* _y_ ~z~", "&amp;", ":tada:", "$x$",
}

func (s *shell) addOddlyNamed() {
	const mark = "noprefix=kops.k8s.io/cluster="
	for _, name := range oddNames {
		s.scaleway.AddServer(scwsim.ServerOptions{Name: name, Tags: []string{name, mark + "lab"}})
		s.scaleway.AddServer(scwsim.ServerOptions{Name: "node", Tags: []string{mark + name, "owner=" + name}})
		s.azure.AddOrphanVolume(azuresim.OrphanOptions{Group: "legacy", Volume: azuresim.VolumeOptions{Claim: name + "/" + name}})
	}
}

var (
	anyTag   = regexp.MustCompile(`</?(\w+|!--)[^>]*>`)
	codeSpan = regexp.MustCompile(`<code>.*?</code>`)
	// GitHub makes these links or pictures after it has rendered the Markdown, except in code.
	linkedLater = regexp.MustCompile(`@\w|#\d|GH-\d|:\w+:`)
)

func TestMarkdownKeepsNamesText(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.addOddlyNamed()
		s.run(0, "delete lab --out", s.path("plan.json"))
		for _, line := range []string{"clusters", "orphans", "show " + s.path("plan.json"), "sweep --match * --older-than 1000d --dry-run", "delete lab --yes"} {
			s.run(0, line+" -o markdown")
			var page strings.Builder
			s.must(goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(markup.WithUnsafe())).Convert([]byte(s.out), &page))
			for _, tag := range anyTag.FindAllStringSubmatch(page.String(), -1) {
				if !slices.Contains(strings.Fields("h2 h3 h4 p strong ul li table thead tbody tr th td pre code details summary"), tag[1]) {
					t.Errorf("%s: a name has become %s", line, tag[0])
				}
			}
			if found := linkedLater.FindString(codeSpan.ReplaceAllString(page.String(), "")); found != "" {
				t.Errorf("%s: %s is outside code", line, found)
			}
			var cells []string
			for _, cell := range regexp.MustCompile(`<td>.*</td>`).FindAllString(page.String(), -1) {
				cells = append(cells, html.UnescapeString(anyTag.ReplaceAllString(cell, "")))
			}
			for _, name := range oddNames {
				if !slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, strings.TrimSpace(name)) }) {
					t.Errorf("%s: no cell has %q", line, name)
				}
			}
		}
	})
}

func TestMarkdownHasASummaryBeforeEachDetailAndNoEvents(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.addPriced("e2e-1")
		s.addPriced("e2e-2")
		s.run(3, sweepE2E+"--yes -o markdown")
		s.inOrder(s.out, "## Delete ", "| e2e-1 (Cluster API) |", "| e2e-2 (Cluster API) |", "**Cannot be undone:**", "### Delete e2e-1 (Cluster API): 20 resources, leaving 2", "<details>",
			"## Partly held: ", "| e2e-1 (Cluster API) | azure Platform | held |", `saves about \$20 a month`, "#### Held (1)", "\n    unmoor restore ")
		s.lacks(s.out, "deleting")
		s.contains(s.err, "deleting")
	})
}

func TestCSVKeepsNamesText(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.addOddlyNamed()
		for line, column := range map[string]string{"clusters": "owner", "list lab": "name", "orphans": "workload"} {
			s.run(0, line+" -o csv")
			rows, err := csv.NewReader(strings.NewReader(s.out)).ReadAll()
			s.must(err)
			var values string
			for _, row := range rows[1:] {
				values += strings.ReplaceAll(row[slices.Index(rows[0], column)], "'", "") + "\n"
				for _, cell := range row {
					if regexp.MustCompile(`(^|;) *[=+@-]`).MatchString(cell) {
						t.Errorf("%s: %q is a formula", line, cell)
					}
				}
			}
			for _, name := range oddNames {
				s.contains(values, strings.TrimSpace(name))
			}
		}
	})
}

func TestCSVHasNumbersForASpreadsheet(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.addPriced("shop")
		s.addAged("unbilled", 0)
		s.run(0, "clusters -o csv")
		s.inOrder(s.out, ",monthly_cost,currency,cost_basis,cost_partial,expires,protected,kept\nshop,", ",active,", ",40.00,USD,billed,false,,false,false\nunbilled,", ",,,,,,false,false\n")
	})
}

func TestMarkdownLeavesASentencesBracketsOutsideCodeAndRepeatsNoHeading(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.azure.Tag(s.addAged("e2e-1", 30*day).Group, "owner", "(a_b) f(x_y) (@ana")
		s.run(0, sweepE2E+"--yes -o markdown")
		s.contains(s.out, "(`spec.paused`: true", "(`a_b`) `f(x_y)` (`@ana`", "\n### e2e-1 (Cluster API)\n")
		if n := strings.Count(s.out, "# Done: "); n != 1 {
			t.Errorf("%d headings give the outcome:\n%s", n, s.out)
		}
	})
}
