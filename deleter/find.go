package deleter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"unmoor/inventory"
)

// Wanted is a cluster as the user names it.
type Wanted struct {
	Name string // or namespace/name
	// Installer is the only one to look for. Installers, if it has any, are those among which to look.
	Installer  string
	Installers []string
	Group      string
}

func (w Wanted) query() inventory.Query {
	query := inventory.Query{Name: w.Name, Installer: w.Installer, Group: w.Group}
	if len(w.Installers) == 1 {
		query.Installer = cmp.Or(w.Installer, w.Installers[0])
	}
	if namespace, name, qualified := strings.Cut(w.Name, "/"); qualified {
		query.Namespace, query.Name = namespace, name
	}
	return query
}

// NotFoundError is a name that no cluster in scope has.
type NotFoundError struct {
	Name string
	// FinishedBy is the run that deleted a cluster of this name, if any.
	FinishedBy string
	Nearest    []string
}

func (e *NotFoundError) Error() string {
	switch {
	case e.FinishedBy != "":
		return fmt.Sprintf("nothing is left of %s; run %s deleted it", e.Name, e.FinishedBy)
	case len(e.Nearest) > 0:
		return fmt.Sprintf("there is no cluster %q; the nearest are: %s", e.Name, strings.Join(e.Nearest, ", "))
	}
	return fmt.Sprintf("there is no cluster %q; `unmoor clusters` lists those that these credentials can see", e.Name)
}

func (e *NotFoundError) Unwrap() error { return inventory.ErrUsage }

// AmbiguousError is a name that several clusters have.
type AmbiguousError struct{ Choices []inventory.Cluster }

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("%d clusters are named %s", len(e.Choices), e.Choices[0].Name)
}

func (e *AmbiguousError) Unwrap() error { return inventory.ErrUsage }

// Found is the answer to one Wanted: a snapshot, or an error such as *NotFoundError or *AmbiguousError.
type Found struct {
	Snapshot *inventory.Snapshot
	Err      error
	// Problems are the accounts that could not be searched, any of which might hold another cluster of that name.
	Problems []error
	// PassedOver are clusters of the same name whose installers are OptIn. They make no other one's name ambiguous.
	PassedOver []inventory.Cluster
}

// Find is FindAll for one cluster.
func (e *Engine) Find(ctx context.Context, scope inventory.Scope, wanted Wanted) (snapshot *inventory.Snapshot, problems []error, err error) {
	found := e.FindAll(ctx, scope, wanted)[0]
	return found.Snapshot, found.Problems, found.Err
}

// FindAll scans the accounts in scope for the clusters that are wanted, reading each account once.
func (e *Engine) FindAll(ctx context.Context, scope inventory.Scope, wanted ...Wanted) []Found {
	found, queries := make([]Found, len(wanted)), make([]inventory.Query, len(wanted))
	for i, w := range wanted {
		if queries[i] = w.query(); queries[i].Name == "" {
			return slices.Repeat([]Found{{Err: inventory.Usage("the cluster's name is empty", "")}}, len(wanted))
		}
	}
	var mu sync.Mutex
	answers := make([][]answer, len(wanted))
	problems := e.eachAccount(ctx, scope, func(a account) error {
		scanned := a.scan(ctx, queries, nil)
		mu.Lock()
		defer mu.Unlock()
		for i, answer := range scanned {
			if answers[i] = append(answers[i], answer); answer.Err != nil {
				found[i].Problems = append(found[i].Problems, fmt.Errorf("%s: %w", a.Account(), answer.Err))
			}
		}
		return nil
	})

	names := sync.OnceValue(func() (names []string) {
		clusters, _ := e.Names(ctx, scope)
		for _, c := range clusters {
			names = append(names, c.FullName())
		}
		return names
	})
	for i, w := range wanted {
		found[i].Problems = sortedErrors(append(found[i].Problems, problems...))
		found[i].decide(w, answers[i])
		if missing, ok := errors.AsType[*NotFoundError](found[i].Err); ok && missing.FinishedBy == "" {
			missing.Nearest = inventory.Nearest(w.Name, names())
		}
	}
	return found
}

func (f *Found) decide(w Wanted, answers []answer) {
	var snapshots, optIn []*inventory.Snapshot
	for _, answer := range answers {
		for _, s := range answer.Snapshots {
			switch installer := s.Cluster.Installer.Name; {
			case len(w.Installers) > 0 && !slices.Contains(w.Installers, installer):
			case NeedsOptingIn(s.Cluster, append([]string{w.Installer}, w.Installers...)):
				optIn = append(optIn, s)
			default:
				snapshots = append(snapshots, s)
			}
		}
	}
	if len(snapshots) != 1 {
		snapshots, optIn = append(snapshots, optIn...), nil
	}
	switch {
	case len(snapshots) == 1:
		f.Snapshot, f.Problems = snapshots[0], slices.DeleteFunc(f.Problems, func(err error) bool { return errors.Is(err, inventory.ErrManaged) })
		for _, s := range optIn {
			f.PassedOver = append(f.PassedOver, s.Cluster)
		}
	case len(snapshots) > 1:
		f.Err = ambiguous(snapshots)
	case len(f.Problems) > 0:
		f.Err, f.Problems = errors.Join(f.Problems...), nil
	default:
		f.Err = &NotFoundError{Name: w.Name, FinishedBy: w.finishedBy(answers)}
	}
}

// finishedBy returns the last run that worked on the wanted cluster, or "".
func (w Wanted) finishedBy(answers []answer) (id string) {
	query := w.query()
	for _, answer := range answers {
		for _, run := range answer.history.Runs {
			c := run.Cluster
			installerFits := cmp.Or(query.Installer, c.Installer) == c.Installer && (len(w.Installers) == 0 || slices.Contains(w.Installers, c.Installer))
			if installerFits && (query.Group == "" || run.Mentions(query.Group)) && cmp.Or(query.Namespace, c.Namespace) == c.Namespace {
				id = run.ID
			}
		}
	}
	return id
}

// FindOrphans scans the accounts in scope, and returns a snapshot for each one that has orphans.
func (e *Engine) FindOrphans(ctx context.Context, scope inventory.Scope) ([]*inventory.Snapshot, []error) {
	found := newMailbox[*inventory.Snapshot]()
	problems := e.eachAccount(ctx, scope, func(a account) error {
		answer := a.scan(ctx, []inventory.Query{queryFor(inventory.OrphansOf(a.Account()))}, nil)[0]
		found.put(answer.Snapshots...)
		return answer.Err
	})
	return slices.SortedFunc(slices.Values(found.drain()), func(a, b *inventory.Snapshot) int { return compareClusters(a.Cluster, b.Cluster) }), problems
}
