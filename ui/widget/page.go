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
}

// NewPage returns a page of what write returns. write runs in a command.
func NewPage(host screen.Host, title string, write func() Blocks) *Page {
	return &Page{host: host, title: title, write: write, window: NewPager(Blocks{})}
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
		return nil
	})
}

// Update implements screen.Screen.
func (p *Page) Update(msg tea.Msg) tea.Cmd {
	if pressed, ok := msg.(tea.KeyMsg); ok && key.Matches(pressed, screen.Keys.Back) {
		return p.host.Back()
	}
	p.window.Update(msg)
	return nil
}

// View implements screen.Screen.
func (p *Page) View(width, height int) []string {
	return append([]string{""}, p.window.View(width, height-1)...)
}

// Status implements screen.Screen.
func (p *Page) Status() screen.Status {
	return screen.Status{Title: style.Strong.Paint(p.title), Hints: []key.Binding{ScrollHint, screen.Keys.Back}}
}

// Help implements screen.Screen.
func (p *Page) Help() []screen.KeyGroup { return []screen.KeyGroup{MoveKeys.Group()} }
