package runs

import (
	"cmp"
	"context"
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/deleter/run"
	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/text"
	"unmoor/ui/widget"
)

// runScreen is the screen of one run.
type runScreen struct {
	host    screen.Host
	options Options
	run     record.Summary
	cluster inventory.Cluster

	table      widget.Table[deleter.PastRow]
	counts     []string
	restorable int
	loaded     bool
	err        error
}

func newRunScreen(host screen.Host, options Options, past record.Summary) *runScreen {
	return &runScreen{host: host, options: options, run: past, cluster: options.Engine.StoredCluster(past.Cluster), table: widget.Table[deleter.PastRow]{
		Key:      func(r deleter.PastRow) string { return string(r.Action) + " " + string(r.Resource.ID) },
		Markable: func(r deleter.PastRow) bool { return r.Restorable },
		Filter:   widget.NewFilter("any words: kind, name, place, state"),
	}}
}

// Init implements screen.Screen. What can be restored comes first.
func (m *runScreen) Init(ctx context.Context) tea.Cmd {
	type read struct {
		grid       widget.Grid[deleter.PastRow]
		counts     []string
		restorable int
	}
	return screen.Try(ctx, func() (read, error) {
		past, err := m.options.Engine.PastRun(m.run.ID)
		if err != nil {
			return read{}, err
		}
		slices.SortStableFunc(past.Rows, func(a, b deleter.PastRow) int { return cmp.Compare(a.Resource.Kind.Label, b.Resource.Kind.Label) })
		can := lists.Filter(past.Rows, func(r deleter.PastRow) bool { return r.Restorable })
		cannot := lists.Filter(past.Rows, func(r deleter.PastRow) bool { return !r.Restorable })
		return read{widget.NewGrid(resourceColumns, slices.Concat(can, cannot), func(r deleter.PastRow) string { return r.Resource.Kind.Name }), countRows(past.Intent, past.Rows), len(can)}, nil
	}, func(r read, err error) tea.Cmd {
		m.loaded, m.err, m.counts, m.restorable = true, err, r.counts, r.restorable
		m.table.Show(r.grid)
		return nil
	})
}

// Update implements screen.Screen.
func (m *runScreen) Update(msg tea.Msg) tea.Cmd {
	switch pressed, _ := msg.(tea.KeyMsg); {
	case m.table.Typed(msg):
	case key.Matches(pressed, screen.Keys.Back):
		return m.host.Back()
	case m.table.Marking(pressed):
		if r, exists := m.table.Current(); exists && !r.Restorable && key.Matches(pressed, widget.MarkKeys.Mark) {
			m.host.Say(style.Warning, "Not marked: "+m.whatRestoreCanDo(r))
		}
	case key.Matches(pressed, Keys.Restore) && m.restorable == 0:
		m.host.Say(style.Warning, "This run removed nothing that can be restored")
	case key.Matches(pressed, Keys.Restore):
		only := plan.Set{}
		for _, r := range m.table.Marked() {
			only[r.Resource.ID] = true
		}
		_, hidden := m.table.Marks()
		return m.options.Restore(m.run.ID, m.cluster, only, hidden)
	default:
		m.table.Move(msg)
	}
	return nil
}

func (m *runScreen) whatRestoreCanDo(r deleter.PastRow) string {
	switch {
	case r.Restorable && r.Action.Unlinks():
		return "what was detached from it can be attached again"
	case r.Restorable && r.Resource.SavedAs != "":
		return "it can be made again from its snapshot"
	case r.Action == inventory.TakeBackup && r.State == run.Done:
		return "this row took its snapshot; to restore it, mark the row that says gone"
	case r.Restorable && r.Resource.Kind.Caveat != "":
		return "it can be made again. " + r.Resource.Kind.Caveat
	case r.Restorable:
		return "it can be made again, with what it needs"
	case m.run.Intent == plan.ToExpire:
		return "this run only changed a date; to take it back, set another"
	case r.State == run.Held || r.State == run.Skipped:
		return "the run left it alone"
	case m.run.Intent == plan.ToRestore:
		return "this run was a restore; to take it back, delete what it made"
	case r.Resource.Data:
		return "it was data without a snapshot, which cannot return"
	}
	return "a restore cannot bring it back"
}

// View implements screen.Screen.
func (m *runScreen) View(width, height int) []string {
	switch {
	case !m.loaded:
		return style.Working("Reading the record")
	case m.err != nil:
		return style.Inset(style.Failure(text.Error(m.err), width-2))
	}
	top := append([]string{m.viewBar(width - 1)}, m.table.FilterLine(width)...)
	return widget.Split{List: m.table.View, Position: m.table.Position, Pane: m.viewPane, PaneLines: 4}.View(top, width, height)
}

// viewBar gives up the run's ID before its outcome or a count.
func (m *runScreen) viewBar(width int) string {
	marked, _ := m.table.Marks()
	counts := style.Dotted(append(lists.Map(m.counts, style.Plain.Paint), style.Good.Tally(m.restorable, "can return"), style.Accent.Tally(marked, "marked"))...)
	outcome := styleOf(run.State(m.run.Outcome)).Paint(outcomeOf(m.run))
	if withID := style.Dotted(style.Plain.Paint("run "+m.run.ID), outcome); style.Width(withID)+style.Width(counts)+2 <= width {
		outcome = withID
	}
	return style.Spread(" "+outcome, counts, width)
}

func (m *runScreen) viewPane(width, _ int) []string {
	r, exists := m.table.Current()
	if !exists {
		return nil
	}
	return append(style.Strong.Wrap(r.Resource.String(), width), style.Facts([]inventory.Fact{
		{Label: "Restore", Value: m.whatRestoreCanDo(r)}, {Label: "Reason", Value: text.WithTip(r.Reason, r.Tip)}, {Label: "To use it", Value: m.mountCommand(r)},
		{Label: "Made", Value: string(r.Result.Made)},
		{Label: "Evidence", Value: r.Resource.Evidence.String()}, {Label: "ID", Value: r.Resource.Ref},
	}, width)...)
}

// mountCommand is empty unless the row is a volume that the run restored.
func (m *runScreen) mountCommand(r deleter.PastRow) string {
	if r.Action != inventory.Create || r.State != run.Done || r.Result.Made == "" {
		return ""
	}
	return text.MountCommand(m.run.ID)
}

// Status implements screen.Screen.
func (m *runScreen) Status() screen.Status {
	hints := []key.Binding{widget.FilterKeys.Open, m.table.Filter.EscapeHint()}
	switch marked, _ := m.table.Marks(); {
	case m.table.Filter.Typing():
		hints = m.table.Filter.Hints()
	case m.restorable > 0:
		restore := screen.Hint(Keys.Restore, "restore all…")
		if marked > 0 {
			restore = screen.Hint(Keys.Restore, "restore…")
		}
		hints = append([]key.Binding{screen.Hint(widget.MarkKeys.Mark, "mark"), screen.Hint(widget.MarkKeys.All, "all"), restore}, hints...)
	}
	return screen.Status{Title: screen.ClusterTitle(m.cluster), Hints: hints, Busy: !m.loaded, Typing: m.table.Filter.Typing()}
}
