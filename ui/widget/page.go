package widget

import (
	"context"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/ui/screen"
	"unmoor/ui/style"
)

// ScrollHint is the footer's hint for a page that scrolls.
var ScrollHint = screen.Bind("↑↓", "scroll")

// Page is a screen that is only read.
type Page struct {
	host   screen.Host
	title  string
	write  func() Blocks
	window Pager
	search search
}

// NewPage returns a page of what write returns. write runs in a command.
func NewPage(host screen.Host, title string, write func() Blocks) *Page {
	return &Page{host: host, title: title, write: write, window: NewPager(Blocks{}), search: search{Filter: NewFilter("search")}}
}

// NewProblems returns a page that gives each problem in full.
func NewProblems(host screen.Host, problems []string) *Page {
	return NewPage(host, "Problems", func() (blocks Blocks) {
		for _, problem := range problems {
			blocks.Gap()
			blocks.Hanging(style.Danger.Paint("✗ "), style.Plain, problem)
		}
		return blocks
	})
}

// Init implements screen.Screen.
func (p *Page) Init(ctx context.Context) tea.Cmd {
	return screen.Work(ctx, p.write, func(blocks Blocks) tea.Cmd {
		p.window = NewPager(blocks)
		return screen.Work(ctx, blocks.searchable, func(texts []string) tea.Cmd {
			p.search.texts = texts
			p.search.find(&p.window)
			return nil
		})
	})
}

// Update implements screen.Screen.
func (p *Page) Update(msg tea.Msg) tea.Cmd {
	switch pressed, isKey := msg.(tea.KeyMsg); {
	case isKey && p.search.Update(pressed):
		p.search.find(&p.window)
	case key.Matches(pressed, screen.Keys.Back):
		return p.host.Back()
	case key.Matches(pressed, SearchKeys.Next):
		p.search.step(&p.window, 1)
	case key.Matches(pressed, SearchKeys.Previous):
		p.search.step(&p.window, -1)
	default:
		p.window.Update(msg)
	}
	return nil
}

// View implements screen.Screen.
func (p *Page) View(width, height int) []string {
	if p.window.resize(width, height-1) {
		p.search.step(&p.window, 0) // the match stays in view
	}
	lines := p.window.View(width, height-1)
	for i, line := range lines {
		lines[i] = style.Highlight(line, p.search.wanted())
	}
	return append(style.Fill(p.search.View(p.search.note(), width), 1), lines...)
}

// Status implements screen.Screen.
func (p *Page) Status() screen.Status {
	hints := []key.Binding{ScrollHint, SearchKeys.Search, screen.Keys.Back}
	switch {
	case p.search.Typing():
		hints = []key.Binding{screen.Hint(FilterKeys.Keep, "done"), screen.Hint(FilterKeys.Clear, "cancel")}
	case p.search.wanted() != "":
		hints = []key.Binding{SearchKeys.Next, SearchKeys.Previous, ScrollHint, screen.Hint(FilterKeys.Clear, "end the search")}
	}
	return screen.Status{Title: style.Strong.Paint(p.title), Hints: hints, Typing: p.search.Typing()}
}

// Help implements screen.Screen.
func (p *Page) Help() []screen.KeyGroup {
	return []screen.KeyGroup{MoveHelp, SearchHelp}
}
