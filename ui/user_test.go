package ui

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"unmoor/deleter/run"
	"unmoor/ui/style"
)

// user sits in front of the screens, inside a synctest bubble. It stands in for tea.Program,
// so that every frame can be read as a whole.
type user struct {
	t      *testing.T
	signal context.CancelFunc

	mu             sync.Mutex // guards the rest
	app            *app
	quit           bool
	copied, opened []string
}

// inBubble runs a test on the fake clock.
func inBubble(t *testing.T, test func(t *testing.T)) {
	synctest.Test(t, test)
}

func sitDown(t *testing.T, o Options) *user {
	ctx, signal := context.WithCancel(context.Background())
	u := &user{t: t, signal: signal}
	u.app = newApp(ctx, o, u)
	t.Cleanup(func() {
		u.leave()
		time.Sleep(time.Second) // for the last tick
	})
	u.run(u.app.Init())
	u.resize(160, 45)
	return u
}

func (u *user) Copy(text string) error { return u.note(&u.copied, text) }
func (u *user) Open(url string) error  { return u.note(&u.opened, url) }

func (u *user) note(list *[]string, s string) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	*list = append(*list, s)
	return nil
}

func (u *user) run(cmd tea.Cmd) {
	if cmd != nil {
		go func() { u.send(cmd()) }()
	}
}

func (u *user) send(msg tea.Msg) {
	u.mu.Lock()
	defer u.mu.Unlock()
	switch msg := msg.(type) {
	case nil:
	case tea.BatchMsg:
		for _, cmd := range msg {
			u.run(cmd)
		}
	case tea.QuitMsg:
		u.quit = true
	default:
		if !u.quit {
			_, cmd := u.app.Update(msg)
			if _, tick := msg.(tickMsg); !tick { // minutes of those would only slow the tests
				u.app.View()
			}
			u.run(cmd)
		}
	}
}

// do sends a message, and returns once nothing more happens without time passing.
func (u *user) do(msg tea.Msg) {
	u.send(msg)
	synctest.Wait()
}

func (u *user) resize(width, height int) { u.do(tea.WindowSizeMsg{Width: width, Height: height}) }

func keyMsg(name string) tea.KeyMsg {
	for t := tea.KeyF20; t <= tea.KeyBackspace; t++ {
		if t != tea.KeyRunes && t.String() == name {
			return tea.KeyMsg{Type: t, Runes: []rune(name)[:strings.Count(name, " ")]}
		}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
}

// press takes the names of keys. Anything else is typed.
func (u *user) press(keys ...string) {
	for _, name := range keys {
		u.do(keyMsg(name))
	}
}

func (u *user) wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (u *user) frame() string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.app.View()
}

func (u *user) screen() string { return ansi.Strip(u.frame()) }

// shows ignores how the words are spaced.
func (u *user) shows(text string) bool {
	return strings.Contains(strings.Join(strings.Fields(u.screen()), " "), text)
}

func (u *user) sees(texts ...string) {
	u.t.Helper()
	for _, text := range texts {
		if !u.shows(text) {
			u.t.Fatalf("the screen lacks %q:\n%s", text, u.screen())
		}
	}
}

func (u *user) misses(text string) {
	u.t.Helper()
	if u.shows(text) {
		u.t.Fatalf("the screen has %q:\n%s", text, u.screen())
	}
}

func (u *user) awaits(text string) {
	u.t.Helper()
	for pause := 20 * time.Millisecond; pause < 30*time.Second && !u.shows(text); pause += pause / 10 {
		u.wait(pause)
	}
	u.sees(text)
}

func (u *user) cursorRow() string {
	lines := strings.Split(u.screen(), "\n")
	return strings.Join(strings.Fields(lines[slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, ">") })]), " ")
}

func (u *user) isOn(row string) {
	u.t.Helper()
	if !strings.Contains(u.cursorRow(), row) {
		u.t.Fatalf("the cursor is not on %q:\n%s", row, u.screen())
	}
}

// opens goes from the overview to a cluster's complete tree.
func (u *user) opens(cluster string) {
	u.t.Helper()
	u.awaits(" found")
	u.press("/", cluster, "enter", "enter")
	u.awaits("by [place]")
}

// confirms types what the confirm screen asks for, once it does.
func (u *user) confirms(phrase string) {
	u.t.Helper()
	u.awaits("Type " + phrase + " to ")
	u.press(phrase, "enter")
}

// reaches unfolds a plan or a report, and pages through it until each of the texts has been in view.
func (u *user) reaches(texts ...string) {
	u.t.Helper()
	if u.press("tab"); u.shows("▸") {
		u.press("tab")
	}
	for before := ""; before != u.screen(); u.press("pgdown") {
		before, texts = u.screen(), slices.DeleteFunc(texts, u.shows)
	}
	if len(texts) > 0 {
		u.t.Fatalf("%q never came into view:\n%s", texts, u.screen())
	}
}

// goesTo puts the cursor on the first match of a filter, and clears the filter.
func (u *user) goesTo(query string) { u.press("g", "/", query, "esc") }

func (u *user) fits() {
	u.t.Helper()
	lines, width, height := strings.Split(u.frame(), "\n"), u.app.frame.Width, u.app.frame.Height
	if len(lines) != height || slices.ContainsFunc(lines, func(line string) bool { return style.Width(line) > width }) {
		u.t.Fatalf("the frame is not %d×%d:\n%s", width, height, u.screen())
	}
}

func (u *user) hasQuit() bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.quit
}

// leave ends the program as Run does.
func (u *user) leave() []*run.Report {
	u.do(tea.QuitMsg{})
	return u.app.close().Standing
}
