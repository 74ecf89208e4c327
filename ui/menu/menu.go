// Package menu is a screen that asks for one choice.
package menu

import (
	"context"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/ui/cursor"
	"unmoor/ui/look"
	"unmoor/ui/screen"
)

// KeyMap holds the menu's keys.
type KeyMap struct{ Choose key.Binding }

// Keys are the bindings.
var Keys = KeyMap{Choose: screen.Bind("enter", "choose", "enter")}

// Group lists the bindings for the help.
func (k KeyMap) Group() screen.KeyGroup {
	return screen.KeyGroup{Title: "Menu", Bindings: []key.Binding{k.Choose}}
}

// Item is a choice. Choose runs with the menu still on top.
type Item struct {
	Label  string
	Choose func() tea.Cmd
}

// Model is the menu.
type Model struct {
	host            screen.Host
	title, question string
	load            func(context.Context) ([]Item, error)
	items           []Item
	loaded          bool
	cursor          cursor.Model
}

// New returns a menu of what load returns. load runs in a command, and may return items along with an error.
func New(host screen.Host, title, question string, load func(context.Context) ([]Item, error)) *Model {
	return &Model{host: host, title: title, question: question, load: load}
}

// Init implements screen.Screen.
func (m *Model) Init(ctx context.Context) tea.Cmd {
	return screen.Try(ctx, func() ([]Item, error) { return m.load(ctx) }, func(items []Item, err error) tea.Cmd {
		m.items, m.loaded = items, true
		m.cursor.Place(0, len(items))
		if err != nil {
			m.host.Say(look.Danger, err.Error())
		}
		return nil
	})
}

// Update implements screen.Screen.
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	pressed, _ := msg.(tea.KeyMsg)
	switch {
	case key.Matches(pressed, screen.Keys.Back):
		return m.host.Back()
	case m.cursor.Update(msg), key.Matches(pressed, Keys.Choose) && len(m.items) > 0:
		return m.items[m.cursor.Index()].Choose()
	}
	return nil
}

// View implements screen.Screen.
func (m *Model) View(width, height int) []string {
	lines := append(append([]string{""}, look.Hang(" ", look.Plain.Wrap(m.question, width-2))...), "")
	if !m.loaded {
		return append(lines, " "+look.Spinner()+" Looking…")
	}
	return append(lines, m.cursor.View(cursor.Area{Top: len(lines), Width: width, Height: height - len(lines)}, func(i int) string {
		return "  " + look.Elide(m.items[i].Label, width-3)
	})...)
}

// Status implements screen.Screen.
func (m *Model) Status() screen.Status {
	return screen.Status{Title: look.Strong.Paint(m.title), Busy: !m.loaded, Hints: []key.Binding{Keys.Choose, screen.Keys.Back}}
}

// Help implements screen.Screen.
func (m *Model) Help() []screen.KeyGroup {
	return []screen.KeyGroup{Keys.Group(), cursor.Keys.Group()}
}
