// Package screen is what every screen has in common: its contract with the program,
// the frame around it, and the way that it does slow work.
package screen

import (
	"context"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"unmoor/ui/style"
)

// Screen fills the space between the header and the footer.
type Screen interface {
	// Init starts the screen's work. ctx ends when the screen is closed.
	Init(ctx context.Context) tea.Cmd
	// Update gets keys, and mouse events in the coordinates of View.
	Update(tea.Msg) tea.Cmd
	View(width, height int) []string
	Status() Status
	// Help lists all of the screen's keys.
	Help() []KeyGroup
}

// Status is what the frame shows for a screen.
type Status struct {
	Title string // painted
	// Hints are the keys that work now, the most useful first.
	Hints []key.Binding
	// Busy has the screen redrawn as time passes, and the frame say what it has long been waiting for.
	Busy bool
	// Typing gives the screen every character, the one that quits included.
	Typing bool
	// Running says that the screen cannot simply be left, since it is changing the cloud.
	Running bool
	// NamesWaits says that the screen words its own waits.
	NamesWaits bool
}

// Host is the program around a screen. Its methods take effect at once,
// so a key that was typed ahead reaches the screen that it was meant for.
type Host interface {
	Open(Screen) tea.Cmd
	// Back closes the screen on top.
	Back() tea.Cmd
	// Say shows a notice until the next key.
	Say(textStyle style.Style, notice string)
}
