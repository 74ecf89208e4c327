package deleter

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"unmoor/deleter/record"
	"unmoor/inventory"
)

// The defaults of Options.
const (
	DefaultParallel = 32
	DefaultTimeout  = time.Hour
)

// Options holds what stays the same for all of an Engine's work.
type Options struct {
	Store    record.Store
	ReadOnly bool
	Parallel int           // steps being checked or sent at once; zero for the default
	Timeout  time.Duration // of one run; zero for the default
	Skip     inventory.Skipped
	Declared inventory.Declared
}

// Engine finds clusters and runs plans, for the screens and the command line alike. It is safe for concurrent use.
type Engine struct {
	sources []inventory.Source
	options Options

	mu     sync.Mutex
	opened map[string]inventory.Cloud // by Account.Key
}

// NewEngine returns an engine that works on the given providers.
func NewEngine(sources []inventory.Source, options Options) *Engine {
	return &Engine{sources: sources, options: options, opened: map[string]inventory.Cloud{}}
}

// ReadOnly reports whether Start refuses every plan.
func (e *Engine) ReadOnly() bool { return e.options.ReadOnly }

// Store returns where the runs are recorded.
func (e *Engine) Store() record.Store { return e.options.Store }

// Kinds returns the kinds of a provider, or of every provider for "".
func (e *Engine) Kinds(provider inventory.Provider) []*inventory.Kind {
	var kinds []*inventory.Kind
	for _, source := range e.inScope(inventory.Scope{Provider: provider}) {
		kinds = append(kinds, source.Kinds()...)
	}
	return kinds
}

// Installer describes the installer of this name, as far as a provider knows it.
func (e *Engine) Installer(name string) inventory.Installer {
	for _, source := range e.sources {
		for _, installer := range source.Installers() {
			if installer.Name == name {
				return installer
			}
		}
	}
	return inventory.Installer{Name: name, Label: name}
}

// Choices lists the accounts and profiles of every provider that has credentials, whatever scope is narrowed to.
func (e *Engine) Choices(ctx context.Context, scope inventory.Scope) ([]inventory.Choice, []error) {
	choices, errs := make([][]inventory.Choice, len(e.sources)), make([]error, len(e.sources))
	var asking sync.WaitGroup
	for i, source := range e.sources {
		asking.Go(func() { choices[i], errs[i] = source.Choices(ctx, scope) })
	}
	asking.Wait()
	return slices.Concat(choices...), slices.DeleteFunc(errs, func(err error) bool { return err == nil || lacksCredentials(err) })
}

// inScope returns the providers to open. Naming a subscription or a project names its provider.
func (e *Engine) inScope(scope inventory.Scope) []inventory.Source {
	sources := slices.DeleteFunc(slices.Clone(e.sources), func(s inventory.Source) bool {
		return s.Provider() != scope.Provider && (scope.Provider != "" || !s.Named(scope))
	})
	if len(sources) == 0 && scope.Provider == "" {
		return e.sources
	}
	return sources
}

// eachCloud calls work concurrently for every account in scope, and returns what went wrong.
// A provider without credentials counts only if no other has any.
func (e *Engine) eachCloud(ctx context.Context, scope inventory.Scope, work func(inventory.Cloud) error) []error {
	sources := e.inScope(scope)
	if len(sources) == 0 {
		return []error{inventory.Usage(fmt.Sprintf("there is no provider %q", scope.Provider), "use azure or scaleway")}
	}
	problems := newMailbox[error]()
	var working sync.WaitGroup
	for _, source := range sources {
		working.Go(func() {
			clouds, err := source.Open(ctx, scope)
			if err != nil {
				problems.put(fmt.Errorf("%s: %w", source.Provider(), err))
			}
			for _, cloud := range clouds {
				e.mu.Lock()
				e.opened[cloud.Account().Key()] = cloud
				e.mu.Unlock()
				working.Go(func() {
					if err := work(cloud); err != nil {
						problems.put(fmt.Errorf("%s: %w", cloud.Account(), err))
					}
				})
			}
		})
	}
	working.Wait()

	errs := problems.drain()
	slices.SortFunc(errs, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	if others := slices.DeleteFunc(slices.Clone(errs), lacksCredentials); len(errs)-len(others) < len(sources) {
		return others
	}
	return errs
}

func lacksCredentials(err error) bool { return errors.Is(err, inventory.ErrNoCredentials) }

// cloud returns an account that eachCloud has opened.
func (e *Engine) cloud(account inventory.Account) (inventory.Cloud, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if cloud := e.opened[account.Key()]; cloud != nil {
		return cloud, nil
	}
	return nil, fmt.Errorf("%s is not open", account)
}

// openStored opens the account that a file names, provided that it is within scope. So a file
// can never lead unmoor out of the accounts that the flags and the environment stand for.
func (e *Engine) openStored(ctx context.Context, scope inventory.Scope, account inventory.Account) (inventory.Cloud, error) {
	if !slices.ContainsFunc(e.inScope(scope), func(s inventory.Source) bool { return s.Provider() == account.Provider }) {
		return nil, inventory.Usage("it was made for "+account.String()+", and the flags name another provider", "")
	}
	scope.Provider = account.Provider
	matches := newMailbox[inventory.Cloud]()
	problems := e.eachCloud(ctx, scope, func(cloud inventory.Cloud) error {
		if cloud.Account().Key() == account.Key() {
			matches.put(cloud)
		}
		return nil
	})
	if clouds := matches.drain(); len(clouds) > 0 {
		return clouds[0], nil
	}
	if len(problems) > 0 {
		return nil, errors.Join(problems...)
	}
	return nil, inventory.Usage("it was made for "+account.String()+", which is not the account in use", "name that one with --subscription or --project")
}
