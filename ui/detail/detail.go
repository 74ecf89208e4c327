// Package detail explains one resource: whose it is, what holds it, and what it is.
package detail

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"unmoor/deleter"
	"unmoor/inventory"
	"unmoor/ui/catalog"
	"unmoor/ui/look"
	"unmoor/ui/marks"
	"unmoor/ui/outline"
	"unmoor/ui/pager"
	"unmoor/ui/text"
)

// Model is what explanations are drawn from.
type Model struct {
	catalog *catalog.Catalog
	marks   *marks.Set
	plan    *deleter.Plan
}

// New returns the explanations for a catalog. plan is that of the marks, or nil.
func New(c *catalog.Catalog, marked *marks.Set, plan *deleter.Plan) Model {
	return Model{c, marked, plan}
}

// Pane explains an entry in at most height lines. A low pane gets only what matters most.
func (m Model) Pane(entry, width, height int) []string {
	const roomy = 14
	blocks := m.summary(entry)
	if height >= roomy {
		blocks = append(blocks, m.body(entry, max(height/8, 2))...)
	} else {
		m.addBrief(&blocks, entry)
	}
	var lines []string
	for i := 0; i < len(blocks) && len(lines) <= height; i++ {
		lines = append(lines, blocks[i](width)...)
	}
	if len(lines) > height {
		lines[height-1] = look.Spread(lines[height-1], look.Accent.Paint(" enter")+look.Dim.Paint(" more"), width)
	}
	return look.Fill(lines, height)
}

// Page explains an entry in full, down to the API object.
func (m Model) Page(entry int) pager.Blocks {
	e := m.catalog.Entries[entry]
	blocks := append(m.summary(entry), m.body(entry, len(m.catalog.Entries))...)
	var indented bytes.Buffer
	if json.Indent(&indented, e.Raw, "", "  ") == nil {
		addTitle(&blocks, "API object")
		for line := range strings.Lines(indented.String()) {
			content := strings.TrimLeft(line, " ")
			blocks.Hanging(look.Spaces(min(len(line)-len(content), 24)), look.Plain, strings.TrimSuffix(content, "\n"))
		}
	}
	return blocks
}

// Hold returns why a marked entry would stay, or nil.
func (m Model) Hold(entry int) *deleter.Hold {
	if m.plan == nil || !m.marks.Has(entry) {
		return nil
	}
	return m.plan.HoldOf(m.catalog.Entries[entry].ID)
}

func (m Model) summary(entry int) (blocks pager.Blocks) {
	e := m.catalog.Entries[entry]
	blocks.Hanging(look.Dim.Paint(e.Kind.Label+" "), look.Strong, e.Name)
	blocks.Hanging(look.OfVerdict(e.Verdict).Bold().Paint(e.Verdict.String()+": "), look.Plain, e.Evidence.String())
	warning := look.Warning.Bold()
	switch hold := m.Hold(entry); {
	case e.Protection != nil:
		blocks.Hanging(warning.Paint("protected: "), look.Plain, e.Protection.String())
	case hold != nil:
		blocks.Hanging(warning.Paint("held: "), look.Plain, hold.Reason)
	case e.Obstacle != nil:
		blocks.Hanging(warning.Paint("unknown: "), look.Plain, e.Obstacle.String())
	}
	if e.Data && e.Verdict.Deletable() {
		blocks.Hanging(look.Danger.Bold().Paint("data: "), look.Plain, "it goes only if you mark it by itself, and cannot return")
	}
	return blocks
}

// body lists at most limit blockers, and as many blocked resources.
func (m Model) body(entry, limit int) (blocks pager.Blocks) {
	e := m.catalog.Entries[entry]
	blocks.Text(look.Plain, "")
	m.addBlockers(&blocks, entry, limit)
	m.addBlocked(&blocks, entry, limit)
	addTitle(&blocks, "Facts")
	blocks = append(blocks, func(width int) []string { return look.Hang("  ", look.Facts(facts(e.Resource), width-2)) })
	if len(e.Tags) > 0 {
		addTitle(&blocks, "Tags")
	}
	for _, tag := range e.Tags {
		blocks.Hanging("  ", look.Plain, tag.String())
	}
	return blocks
}

func (m Model) addBrief(blocks *pager.Blocks, entry int) {
	e := m.catalog.Entries[entry]
	if next := m.NextBlocker(entry); next != catalog.None {
		label, others := look.Strong.Paint("blocked by: "), ""
		if state := m.state(next); state != "" {
			others = " (" + state + ")"
		}
		if len(e.Blockers) > 1 {
			others += look.Dim.Paint(" and " + text.Number(len(e.Blockers)-1) + " more")
		}
		*blocks = append(*blocks, func(width int) []string {
			return []string{label + m.link(next, width-look.Width(label+others)) + others}
		})
	}
	var parts []string
	for _, fact := range basicFacts(e.Resource) {
		parts = append(parts, look.Dim.Paint(strings.ToLower(fact.Label)+" ")+look.Plain.Paint(fact.Value))
	}
	if len(parts) > 0 {
		*blocks = append(*blocks, func(width int) []string { return []string{look.Cut(look.Dotted(parts...), width)} })
	}
}

func addTitle(blocks *pager.Blocks, title string) {
	blocks.Gap()
	blocks.Text(look.Strong, title)
}

func basicFacts(r *inventory.Resource) []inventory.Fact {
	age, size := "", "Size"
	if r.Size == "" && r.DNS == nil && len(r.Addresses) > 0 {
		size = "Address"
	}
	if !r.Created.IsZero() {
		age = text.Age(r.Created, time.Now())
	}
	return known([]inventory.Fact{
		{Label: size, Value: outline.Size(r)}, {Label: "Zones", Value: strings.Join(r.Zones, ", ")},
		{Label: "Age", Value: age}, {Label: "For", Value: r.Workload},
	})
}

func facts(r *inventory.Resource) []inventory.Fact {
	running := ""
	if r.Kind.Machine {
		running = map[bool]string{true: "yes", false: "no"}[r.Running]
	}
	return known(slices.Concat(basicFacts(r), []inventory.Fact{
		{Label: "Running", Value: running}, {Label: "Busy", Value: r.Busy}, {Label: "Pool", Value: r.Pool},
		{Label: "Place", Value: r.Place}, {Label: "Location", Value: r.Location},
	}, r.Facts, []inventory.Fact{{Label: "ID", Value: r.Ref}}))
}

func known(facts []inventory.Fact) []inventory.Fact {
	return slices.DeleteFunc(facts, func(f inventory.Fact) bool { return f.Value == "" })
}
