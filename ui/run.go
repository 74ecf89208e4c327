// Package ui is the terminal interface: it joins the screens in its sub-packages into one program.
package ui

import (
	"cmp"
	"context"
	"io"
	"os"

	tea "github.com/charmbracelet/bubbletea"

	"unmoor/deleter"
	"unmoor/deleter/run"
	"unmoor/inventory"
	"unmoor/ui/screen"
)

// Options is what the screens work on.
type Options struct {
	Engine *deleter.Engine
	Scope  inventory.Scope
	// Installers, if there are any, are the only ones whose clusters are listed.
	Installers []string
	// Snapshot, if set, is opened directly. Engine must have found it, and Problems are the accounts that it could not search.
	Snapshot *inventory.Snapshot
	Problems []error
	Demo     bool
	// OpenDemo, if set, is offered when there are no credentials.
	OpenDemo func() (*deleter.Engine, error)
	Mouse    bool
	Input    io.Reader
	Output   io.Writer
}

// Reports are those of the runs that the user made, oldest first.
type Reports struct {
	All []*run.Report
	// Standing leaves out those that a retry superseded.
	Standing []*run.Report
}

// Run shows the screens until the user leaves. It returns the reports along with any error.
// Ending ctx or pressing Ctrl-C stops a run and waits for its report; outside a run the error is context.Canceled.
func Run(ctx context.Context, o Options) (Reports, error) {
	output := cmp.Or[io.Writer](o.Output, os.Stdout)
	a := newApp(ctx, o, screen.NewDesktop(output))
	settings := []tea.ProgramOption{tea.WithAltScreen(), tea.WithoutSignalHandler(), tea.WithOutput(output), tea.WithFPS(120)}
	if o.Input != nil {
		settings = append(settings, tea.WithInput(o.Input))
	}
	if o.Mouse {
		settings = append(settings, tea.WithMouseCellMotion())
	}
	_, err := tea.NewProgram(a, settings...).Run()
	reports := a.close()
	return reports, cmp.Or(err, a.err)
}
