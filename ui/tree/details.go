package tree

import (
	"bytes"
	"encoding/json"
	"strings"

	"unmoor/deleter/plan"
	"unmoor/inventory"
	"unmoor/ui/catalog"
	"unmoor/ui/status"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

// details is what explanations are drawn from.
type details struct {
	catalog *catalog.Catalog
	marks   *catalog.Marks
	planned
	rates *inventory.Costs // may be nil
}

// pane explains an entry in at most height lines. A low pane gets only what matters most.
func (m details) pane(entry, width, height int) []string {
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
		lines[height-1] = style.Spread(lines[height-1], style.Accent.Paint(" enter")+style.Dim.Paint(" more"), width)
	}
	return style.Fill(lines, height)
}

// page explains an entry in full, down to the API object.
func (m details) page(entry int) widget.Blocks {
	e := m.catalog.Entries[entry]
	blocks := append(m.summary(entry), m.body(entry, len(m.catalog.Entries))...)
	var indented bytes.Buffer
	if json.Indent(&indented, e.Raw, "", "  ") == nil {
		addTitle(&blocks, "API object")
		for line := range strings.Lines(indented.String()) {
			content := strings.TrimLeft(line, " ")
			blocks.Hanging(style.Spaces(min(len(line)-len(content), 24)), style.Plain, strings.TrimSuffix(content, "\n"))
		}
	}
	return blocks
}

// hold returns why an entry that the plan asks for would stay, or nil.
func (m details) hold(entry int) *plan.Hold {
	if m.plan == nil || !m.forecast && !m.marks.Has(entry) {
		return nil
	}
	return m.plan.HoldOf(m.catalog.Entries[entry].ID)
}

func (m details) summary(entry int) (blocks widget.Blocks) {
	e := m.catalog.Entries[entry]
	blocks.Hanging(style.Dim.Paint(e.Kind.Label+" "), style.Strong, e.DisplayName())
	hold := m.hold(entry)
	if hold != nil { // before the evidence, so that a low pane has room for what to do
		m.addHold(&blocks, entry, hold)
	}
	blocks.Hanging(style.OfVerdict(e.Verdict).Bold().Paint(e.Verdict.String()+": "), style.Plain, e.Evidence.String())
	warning := style.Warning.Bold()
	switch {
	case hold != nil: // it has said all this
	case e.Protection != nil:
		blocks.Hanging(warning.Paint("protected: "), style.Plain, e.Protection.String())
	case e.Obstacle != nil:
		blocks.Hanging(warning.Paint("cannot go: "), style.Plain, text.Obstacle(e.Obstacle))
	case e.Status == status.Kept:
		blocks.Hanging(warning.Paint("kept: "), style.Plain, "you told an earlier run to keep it, so it goes only if you mark its own row")
	}
	if service := m.catalog.Snapshot.Get(e.RunBy); service != nil && service != e.Resource && hold == nil {
		blocks.Hanging(style.Strong.Paint("managed: "), style.Plain, service.String()+" runs it"+howItGoes(e.Resource))
	}
	if e.Data && e.Verdict.Deletable() {
		blocks.Hanging(style.Danger.Bold().Paint("data: "), style.Plain, "it goes only if you say so, and cannot return without a snapshot")
	}
	return blocks
}

// body lists at most limit blockers, and as many blocked resources.
func (m details) body(entry, limit int) (blocks widget.Blocks) {
	e := m.catalog.Entries[entry]
	blocks.Text(style.Plain, "")
	m.addBlockers(&blocks, entry, limit)
	m.addBlocked(&blocks, entry, limit)
	addTitle(&blocks, "Facts")
	blocks = append(blocks, func(width int) []string { return style.Hang("  ", style.Facts(m.facts(e.Resource), width-2)) })
	if len(e.Tags) > 0 {
		addTitle(&blocks, "Tags")
	}
	for _, tag := range e.Tags {
		blocks.Hanging("  ", style.Plain, tag.String())
	}
	return blocks
}

func (m details) addBrief(blocks *widget.Blocks, entry int) {
	e := m.catalog.Entries[entry]
	if next := m.nextBlocker(entry); next != catalog.None {
		label, others := style.Strong.Paint("blocked by: "), ""
		if state := m.state(next); state != "" {
			others = " (" + state + ")"
		}
		if len(e.Blockers) > 1 {
			others += style.Dim.Paint(" and " + text.Number(len(e.Blockers)-1) + " more")
		}
		*blocks = append(*blocks, func(width int) []string {
			return []string{label + m.link(next, width-style.Width(label+others)) + others}
		})
	}
	var parts []string
	for _, fact := range m.basicFacts(e.Resource) {
		if fact.Value != "" {
			parts = append(parts, style.Dim.Paint(strings.ToLower(fact.Label)+" ")+style.Plain.Paint(fact.Value))
		}
	}
	if len(parts) > 0 {
		*blocks = append(*blocks, func(width int) []string { return []string{style.Cut(style.Dotted(parts...), width)} })
	}
}

// howItGoes ends the sentence that says which managed cluster runs r.
func howItGoes(r *inventory.Resource) string {
	switch {
	case r.Kind.ViaService:
		return ", and deletes it when unmoor asks"
	case r.Separable:
		return ", but does not use it, so it can go by itself"
	case r.Pool != "" && !r.Data:
		return ". It goes only with its pool, or with the whole cluster"
	}
	return ". It goes only with the whole cluster"
}

func addTitle(blocks *widget.Blocks, title string) {
	blocks.Gap()
	blocks.Text(style.Strong, title)
}

func reason(hold *plan.Hold) string { return text.Reason(text.WithoutReach(hold.Note)) }
