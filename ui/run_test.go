package ui

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"unmoor/deleter/run"
)

type terminal struct {
	mu     sync.Mutex
	output strings.Builder
}

func (t *terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.output.Write(p)
}

func TestRunRestoresTheTerminalAndReturnsTheReports(t *testing.T) {
	t.Parallel()
	const ctrlC, signal = "\x03", ""
	confirmed := []string{"\r", "a", "d", devName + "\r"}
	for name, c := range map[string]struct {
		keys     []string
		wait     time.Duration
		last     string
		outcomes []run.Outcome
		err      error
	}{
		"quit":                 {last: "q"},
		"ctrl+c outside a run": {keys: confirmed[:3], last: ctrlC, err: context.Canceled},
		"signal outside a run": {last: signal, err: context.Canceled},
		"ctrl+c during a run":  {keys: confirmed, last: ctrlC, outcomes: []run.Outcome{run.OutcomeInterrupted}},
		"signal during a run":  {keys: confirmed, last: signal, outcomes: []run.Outcome{run.OutcomeInterrupted}},
		"quit after a run":     {keys: confirmed, wait: time.Minute, last: "q", outcomes: []run.Outcome{run.OutcomeDone}},
		"ctrl+c after a run":   {keys: confirmed, wait: time.Minute, last: ctrlC, outcomes: []run.Outcome{run.OutcomeDone}, err: context.Canceled},
	} {
		t.Run(name, func(t *testing.T) {
			inBubble(t, func(t *testing.T) {
				f, screen := newFixture(t), &terminal{}
				input, keyboard := io.Pipe()
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				options := f.options()
				options.Input, options.Output = input, screen
				go func() {
					for _, keys := range c.keys {
						time.Sleep(3 * time.Second)
						_, _ = io.WriteString(keyboard, keys)
					}
					if time.Sleep(3*time.Second + c.wait); c.last == signal {
						cancel()
					} else {
						_, _ = io.WriteString(keyboard, c.last)
					}
				}()

				reports, err := Run(ctx, options)
				keyboard.Close()
				time.Sleep(time.Minute)

				if wantOutcomes(t, reports.Standing, c.outcomes...); !errors.Is(err, c.err) {
					t.Errorf("got the error %v, want %v", err, c.err)
				}
				if finished := c.wait > 0; f.azure.Has(f.dev.Vnet) == finished {
					t.Errorf("the network is gone: %t", !finished)
				}
				output := screen.output.String()
				if entered := strings.LastIndex(output, ansi.SetModeAltScreenSaveCursor); entered < 0 || !strings.Contains(output[entered:], ansi.ResetModeAltScreenSaveCursor) {
					t.Error("the alternate screen was not entered and left")
				}
			})
		})
	}
}
