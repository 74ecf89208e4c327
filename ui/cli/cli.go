// Package cli is the command line: flags, exit codes, and printers for the plans and events that the screens show too.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"unmoor/deleter"
	"unmoor/inventory"
	"unmoor/inventory/transport"
	"unmoor/ui/text"
)

// Env is what the command line needs from the process around it.
type Env struct {
	Version  string
	In       io.Reader
	Out, Err io.Writer
	// These decide whether there is someone to ask, a screen to draw on, and a line to show progress in.
	InIsTerminal, OutIsTerminal, ErrIsTerminal bool
	// Sources returns the real providers, and Demo the simulated ones.
	Sources, Demo func(transport.Options) []inventory.Source
	// DemoPace is the share of the usual time that the simulated clouds take.
	DemoPace float64
}

// exitCode is an error that has been reported already, and only sets the exit code.
type exitCode int

const (
	exitFailed      exitCode = 1
	exitUsage       exitCode = 2
	exitHeld        exitCode = 3
	exitInterrupted exitCode = 130
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// exitFor returns the error for the most pressing outcome, or nil.
func exitFor(outcome deleter.Outcome) error {
	return map[deleter.Outcome]error{
		deleter.OutcomeHeld: exitHeld, deleter.OutcomeFailed: exitFailed, deleter.OutcomeInterrupted: exitInterrupted,
	}[outcome]
}

// Main runs one command and returns its exit code. Ending ctx interrupts it.
func Main(ctx context.Context, env Env, args []string) int {
	a := newApp(env)
	defer a.close()
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	return int(a.checkOutput(a.blameTimeout(a.explain(ctx, command, err))))
}

// explain writes what went wrong, unless that has been done, and returns its exit code.
func (a *app) explain(ctx context.Context, command *cobra.Command, err error) exitCode {
	code, reported := errors.AsType[exitCode](err)
	switch {
	case err == nil || reported:
		return code
	case ctx.Err() != nil || errors.Is(err, context.Canceled):
		return exitInterrupted
	case !a.parsed:
		a.complain(err)
		fmt.Fprintf(a.stderr, "Run `%s --help` for usage.\n", command.CommandPath())
		return exitUsage
	}
	a.complain(err)
	if errors.Is(err, inventory.ErrUsage) || errors.Is(err, inventory.ErrManaged) {
		return exitUsage
	}
	return exitFailed
}

// complain writes an error, if any, to stderr: a line for each of several that were joined, and none twice.
func (a *app) complain(err error) {
	said := map[string]bool{}
	for queue := []error{err}; len(queue) > 0; queue = queue[1:] {
		if joined, ok := queue[0].(interface{ Unwrap() []error }); ok {
			queue = slices.Insert(queue, 1, joined.Unwrap()...)
		} else if err := queue[0]; err != nil && !said[err.Error()] {
			said[err.Error()] = true
			a.complainOf(err)
		}
	}
}

func (a *app) complainOf(err error) {
	message := err.Error()
	if !a.parsed {
		message = strings.Join(strings.Fields(message), " ") // cobra lays out its suggestions on lines of their own
	}
	if ambiguous, ok := errors.AsType[*deleter.AmbiguousError](err); ok {
		a.note(message + "; pick one:")
		for _, choice := range ambiguous.Choices {
			fmt.Fprintln(a.stderr, "  "+text.Safe(arguments(choice, ambiguous.Choices)))
		}
		return
	}
	a.note(message)
}

func (a *app) note(message string) { fmt.Fprintln(a.stderr, "unmoor: "+text.Safe(message)) }

// arguments returns the name and the flags that tell cluster from the others.
func arguments(cluster inventory.Cluster, all []inventory.Cluster) string {
	words := []string{cluster.FullName()}
	var accounts, installers bool
	for _, other := range all {
		accounts, installers = accounts || other.Account != cluster.Account, installers || other.Installer != cluster.Installer
	}
	if accounts {
		words = append(words, map[inventory.Provider]string{inventory.Azure: "--subscription", inventory.Scaleway: "--project"}[cluster.Account.Provider], cluster.Account.ID)
	}
	if installers {
		words = append(words, "--installer", cluster.Installer.Name)
	}
	if cluster.Group != "" {
		words = append(words, "--group", cluster.Group)
	}
	return inventory.Command(words...)
}
