// Package summary is the screen that says what became of a run.
package summary

import (
	"context"
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/deleter"
	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

// Options is the report, and where it leads.
type Options struct {
	Report  *deleter.Report
	Retry   func(*deleter.Plan) tea.Cmd
	Restore func() tea.Cmd
	Leave   func() tea.Cmd
}

// Model is the summary screen.
type Model struct {
	host    screen.Host
	options Options
	digest  *digest // nil until it is made
	list    widget.Pager
}

// digest is what takes time to work out from a large report.
type digest struct {
	text.Outline
	blocks     widget.Blocks
	retry      *deleter.Plan
	restorable bool
}

// New returns the summary of a report.
func New(host screen.Host, options Options) *Model { return &Model{host: host, options: options} }

// Init implements screen.Screen.
func (m *Model) Init(ctx context.Context) tea.Cmd {
	return screen.Work(ctx, func() *digest { return newDigest(m.options.Report) }, func(d *digest) tea.Cmd {
		m.digest, m.list = d, widget.NewPager(d.blocks)
		return nil
	})
}

func newDigest(r *deleter.Report) *digest {
	d := &digest{Outline: text.Report(r, nil), retry: r.Retry(), restorable: r.Restorable()}
	widget.AddSentences(&d.blocks, "✗", style.Danger, d.Problems)
	// What went wrong comes before the next steps, and the long lists after them.
	urgent := 0
	for urgent < len(d.Sections) && d.Sections[urgent].Tone == text.Danger {
		urgent++
	}
	widget.AddSections(&d.blocks, d.Sections[:urgent])
	if advice := nextSteps(r, d.Advice); len(advice) > 0 {
		d.blocks.Gap()
		d.blocks.Text(style.Strong, "Next")
		widget.AddSentences(&d.blocks, "  →", style.Plain, advice)
	}
	widget.AddSections(&d.blocks, d.Sections[urgent:])
	return d
}

// nextSteps puts keys in the place of the advice about flags.
func nextSteps(r *deleter.Report, advice []text.Suggestion) (steps []string) {
	for _, a := range advice {
		steps = append(steps, a.String())
	}
	if slices.ContainsFunc(r.Plan.Stays, func(n deleter.Note) bool { return !deleter.Criteria{}.Admits(n.Resource) }) {
		steps = append(steps, "Data and likely resources go only when marked one by one; enter leads back to the tree")
	}
	if r.Plan.DetachHelps() {
		steps = append(steps, "A subnet that stays holds some of it; mark that again, and the confirm screen offers to detach it")
	}
	return steps
}

// Update implements screen.Screen.
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	switch pressed, _ := msg.(tea.KeyMsg); {
	case m.digest == nil:
	case key.Matches(pressed, Keys.Leave, screen.Keys.Back):
		return m.options.Leave()
	case key.Matches(pressed, Keys.Retry) && m.digest.retry == nil:
		m.host.Say(style.Plain, "Nothing failed or was left undone, so there is nothing to retry")
	case key.Matches(pressed, Keys.Retry):
		return m.options.Retry(m.digest.retry)
	case key.Matches(pressed, Keys.Restore) && !m.digest.restorable:
		m.host.Say(style.Plain, "This run removed nothing that can be restored")
	case key.Matches(pressed, Keys.Restore):
		return m.options.Restore()
	default:
		m.list.Update(msg)
	}
	return nil
}

// View implements screen.Screen.
func (m *Model) View(width, height int) []string {
	if m.digest == nil {
		return []string{"", " " + style.Spinner() + " Summing up…"}
	}
	look := [...]style.Style{
		deleter.OutcomeDone: style.Good, deleter.OutcomeHeld: style.Warning, deleter.OutcomeFailed: style.Danger, deleter.OutcomeInterrupted: style.Warning,
	}[m.options.Report.Outcome]
	top := widget.Head(look, m.digest.Headline, m.digest.Facts, width, height)
	return append(top, m.list.View(width, max(height-len(top), 0))...)
}

// Status implements screen.Screen.
func (m *Model) Status() screen.Status {
	return screen.Status{Title: screen.ClusterTitle(m.options.Report.Plan.Snapshot.Cluster), Hints: m.hints(), Busy: m.digest == nil}
}
