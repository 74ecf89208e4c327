package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"unmoor/inventory"
	"unmoor/ui/text"
)

const (
	// longSilence is how long a command may say nothing before it says what it waits for.
	longSilence = 2 * time.Second
	// reminderInterval spaces those lines out in a log, where none replaces the one before.
	reminderInterval = 30 * time.Second
)

// waitingLine says on stderr what a silent command is waiting for.
type waitingLine struct {
	stderr   io.Writer
	terminal bool

	mu    sync.Mutex // guards the rest, and every write to stdout and stderr
	drawn bool
	// erasePreview takes an early table off the terminal, and is nil without one.
	erasePreview          func()
	silentSince, reminded time.Time
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// yieldTo returns a writer to out that first takes the line off the terminal.
func (l *waitingLine) yieldTo(out io.Writer) io.Writer {
	return writerFunc(func(p []byte) (int, error) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.clear()
		l.dropPreview()
		return out.Write(p)
	})
}

// preview draws lines on a terminal, above the waiting line. The next write takes their place.
func (l *waitingLine) preview(terminal io.Writer, lines string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.clear()
	l.dropPreview()
	fmt.Fprint(terminal, unwrapped(lines))
	l.erasePreview = func() { fmt.Fprint(terminal, ansi.CursorUp(strings.Count(lines, "\n"))+ansi.EraseScreenBelow) }
}

func (l *waitingLine) dropPreview() {
	if l.erasePreview != nil {
		l.erasePreview()
	}
	l.erasePreview = nil
}

// unwrapped keeps each line to one row of the terminal, so that it can be erased.
func unwrapped(s string) string { return ansi.ResetModeAutoWrap + s + ansi.SetModeAutoWrap }

func (l *waitingLine) clear() {
	if l.drawn {
		fmt.Fprint(l.stderr, "\r"+ansi.EraseEntireLine)
	}
	l.drawn, l.silentSince = false, time.Now()
}

// follow shows the longest of the waits until ctx ends.
func (l *waitingLine) follow(ctx context.Context, waits *inventory.Waits) {
	reset := func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.clear()
	}
	reset()
	defer reset()
	for ticks := time.Tick(longSilence / 4); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			l.show(waits.Longest())
		}
	}
}

func (l *waitingLine) show(longest inventory.Wait, count int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.silentSince) < longSilence {
		return
	}
	line := "unmoor: waiting for " + text.Safe(cmp.Or(longest.What, "the cloud"))
	line += " (" + text.Duration(time.Since(cmp.Or(longest.Since, l.silentSince))) + ")"
	if count > 1 {
		line += ", and " + text.Number(count-1) + " more"
	}
	switch {
	case l.terminal:
		fmt.Fprint(l.stderr, "\r"+ansi.EraseEntireLine+unwrapped(line))
		l.drawn = true
	case time.Since(l.reminded) >= reminderInterval:
		fmt.Fprintln(l.stderr, line)
		l.reminded = time.Now()
	}
}
