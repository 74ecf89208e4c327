package cli

import (
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"unmoor/deleter"
	"unmoor/deleter/record"
	"unmoor/inventory"
	"unmoor/inventory/transport"
)

// app is one invocation: its flags, and what they open.
type app struct {
	Env
	// out stands before Env.Out for all but the screens, which need the terminal itself.
	out *results
	// parsed says that the command and its flags were understood.
	parsed   bool
	cleanups []func()

	scope              inventory.Scope
	installer          string
	group, manifest    string
	skip               []string
	demo, readOnly     bool
	output, logFile    string
	parallel           int
	timeout            time.Duration
	declaredInManifest inventory.Declared
}

func (a *app) close() {
	for _, cleanup := range a.cleanups {
		cleanup()
	}
}

// engine returns an engine for the flags.
func (a *app) engine() (*deleter.Engine, error) {
	if a.demo {
		a.note("this is a demo: the clouds are simulated, and nothing real is read or changed")
	}
	return a.newEngine(a.demo)
}

func (a *app) newEngine(demo bool) (*deleter.Engine, error) {
	store, err := a.store(demo)
	if err != nil {
		return nil, err
	}
	log, err := a.log()
	if err != nil {
		return nil, err
	}
	sources := a.Sources
	if demo {
		sources = a.Demo
	}
	engine := deleter.NewEngine(sources(transport.Options{ReadOnly: a.readOnly, Log: log}), deleter.Options{
		Store: store, ReadOnly: a.readOnly, Parallel: a.parallel, Timeout: a.timeout, Skip: a.skip, Declared: a.declaredInManifest,
	})
	known := kindNames(engine)
	for _, kind := range a.skip {
		if !slices.Contains(known, kind) {
			return nil, inventory.Usage(fmt.Sprintf("there is no kind %q to skip", kind), "the kinds are: "+strings.Join(known, ", "))
		}
	}
	return engine, nil
}

func kindNames(engine *deleter.Engine) []string {
	var names []string
	for _, kind := range engine.Kinds("") {
		names = append(names, kind.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// store returns the user's run records or, for the demo, a folder that lasts as long as its clouds do.
func (a *app) store(demo bool) (record.Store, error) {
	if !demo {
		return record.DefaultStore()
	}
	dir, err := os.MkdirTemp("", "unmoor-demo-")
	a.cleanups = append(a.cleanups, func() { _ = os.RemoveAll(dir) })
	return record.Store{Dir: dir}, err
}

func (a *app) log() (*slog.Logger, error) {
	if a.logFile == "" {
		return slog.New(slog.DiscardHandler), nil
	}
	file, err := os.OpenFile(a.logFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, inventory.Usage("the log cannot be written: "+err.Error(), "")
	}
	a.cleanups = append(a.cleanups, func() { _ = file.Close() })
	return slog.New(slog.NewTextHandler(file, nil)), nil
}

// printer returns the printer that -o names.
func (a *app) printer() printer {
	if a.output == formatJSON {
		return jsonPrinter{a.out}
	}
	return &tablePrinter{out: a.out, started: time.Now()}
}
