package ui

import (
	"context"
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/ui/progress"
	"unmoor/ui/screen"
	"unmoor/ui/style"
	"unmoor/ui/tree"
	"unmoor/ui/widget"
)

// app routes messages to the screen on top, and draws it.
type app struct {
	stack
	options  Options
	desktop  screen.Desktop
	terminal style.Terminal
	frame    screen.Frame
	ticking  bool

	// caller ends on a signal. The screens' contexts do not follow it, since a run must still report.
	caller context.Context
	end    context.CancelFunc
	runs   runTracker
	// quitting is set when the program waits only for a stopped run's report.
	quitting bool
	err      error
}

type (
	tickMsg      struct{}
	interruptMsg struct{}
)

func newApp(ctx context.Context, o Options, d screen.Desktop) *app {
	a := &app{options: o, desktop: d, terminal: style.DetectTerminal(), caller: ctx}
	a.ctx, a.end = context.WithCancel(context.WithoutCancel(ctx))
	a.frame.Width, a.frame.Height = 80, 24 // for an output that never reports its size
	return a
}

// close ends all work, and returns the reports once every run has made its own.
func (a *app) close() Reports {
	a.end()
	return a.runs.close()
}

func (a *app) Init() tea.Cmd {
	awaitSignal := func() tea.Msg {
		select {
		case <-a.caller.Done():
		case <-a.ctx.Done():
		}
		return interruptMsg{}
	}
	if s := a.options.Snapshot; s != nil {
		return tea.Batch(awaitSignal, a.openTree(tree.Options{Cluster: s.Cluster, Snapshot: s, Problems: a.options.Problems}))
	}
	return tea.Batch(awaitSignal, a.openOverview())
}

func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case screen.Result:
		cmd = msg.Apply()
	case tea.KeyMsg:
		cmd = a.pressEach(msg)
	case tea.MouseMsg:
		msg.Y -= screen.HeaderLines
		if a.frame.Fits() {
			cmd = a.top().Update(msg)
		}
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 {
			a.frame.Width, a.frame.Height = msg.Width, msg.Height
		}
	case tickMsg:
		a.ticking = false
	case interruptMsg:
		cmd = a.interrupt()
	}
	if !a.ticking && a.top().Status().Busy {
		a.ticking = true
		cmd = tea.Batch(cmd, tea.Tick(style.SpinnerStep, func(time.Time) tea.Msg { return tickMsg{} }))
	}
	return a, cmd
}

// pressEach splits up characters that arrived together, as they do when typed fast or over a slow link.
func (a *app) pressEach(msg tea.KeyMsg) tea.Cmd {
	if msg.Type != tea.KeyRunes || msg.Paste || msg.Alt {
		return a.press(msg)
	}
	cmds := make([]tea.Cmd, len(msg.Runes))
	for i, r := range msg.Runes {
		cmds[i] = a.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
	}
	return tea.Batch(cmds...)
}

func (a *app) press(msg tea.KeyMsg) tea.Cmd {
	a.frame.Notice = ""
	_, helping := a.top().(*widget.Help)
	_, running := findScreen[*progress.Model](&a.stack)
	typing := a.top().Status().Typing && a.frame.Fits()
	asksHelp := key.Matches(msg, screen.Keys.HelpWhileTyping) || !typing && key.Matches(msg, screen.Keys.Help)
	switch quits := !typing && key.Matches(msg, screen.Keys.Quit); {
	case key.Matches(msg, screen.Keys.Interrupt):
		return a.interrupt()
	case helping && asksHelp:
		return a.Back()
	case quits && running:
		a.Say(style.Warning, "The run is still going. Press s to stop it, or ctrl+c to stop it and quit")
	case quits:
		return tea.Quit
	case !a.frame.Fits(): // a key must not act on what cannot be seen
	case asksHelp:
		return a.Open(widget.NewHelp(a, a.top()))
	default:
		return a.top().Update(msg)
	}
	return nil
}

func (a *app) interrupt() tea.Cmd {
	if ongoing, running := findScreen[*progress.Model](&a.stack); running {
		a.quitting = true
		ongoing.Stop()
		return nil
	}
	if !a.quitting {
		a.err = context.Canceled
	}
	return tea.Quit
}

// Say implements screen.Host.
func (a *app) Say(textStyle style.Style, notice string) {
	a.frame.NoticeStyle, a.frame.Notice = textStyle, notice
}

func (a *app) View() string {
	frame := a.frame
	frame.Waits = a.layers[len(a.layers)-1].waits
	if a.options.Demo {
		frame.Badges = append(frame.Badges, "DEMO")
	}
	if a.options.Engine.ReadOnly() {
		frame.Badges = append(frame.Badges, "READ-ONLY")
	}
	return a.terminal.Adapt(frame.View(a.top()))
}
