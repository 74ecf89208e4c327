package deleter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"unmoor/deleter/record"
	"unmoor/inventory"
)

// Wanted is a cluster as the user names it.
type Wanted struct {
	Name      string // or namespace/name
	Installer string
	Group     string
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

// Find scans the accounts in scope for the one cluster that is wanted. problems are the accounts
// that could not be searched, any of which might hold another cluster of that name.
func (e *Engine) Find(ctx context.Context, scope inventory.Scope, wanted Wanted) (snapshot *inventory.Snapshot, problems []error, err error) {
	query := inventory.Query{Name: wanted.Name, Installer: wanted.Installer, Group: wanted.Group}
	if namespace, name, qualified := strings.Cut(wanted.Name, "/"); qualified {
		query.Namespace, query.Name = namespace, name
	}
	if query.Name == "" {
		return nil, nil, inventory.Usage("the cluster's name is empty", "")
	}
	found, runs := newMailbox[*inventory.Snapshot](), newMailbox[*record.Run]()
	problems = e.eachCloud(ctx, scope, func(cloud inventory.Cloud) error {
		snapshots, history, err := e.scan(ctx, cloud, query, nil)
		for _, s := range snapshots {
			found.put(s)
		}
		for _, run := range history {
			runs.put(run)
		}
		return err
	})

	switch snapshots := found.drain(); {
	case len(snapshots) == 1:
		// A managed cluster of the same name is no rival: unmoor could not delete it.
		return snapshots[0], slices.DeleteFunc(problems, func(err error) bool { return errors.Is(err, inventory.ErrManaged) }), nil
	case len(snapshots) > 1:
		return nil, problems, ambiguous(snapshots)
	case len(problems) > 0:
		return nil, nil, errors.Join(problems...)
	}
	missing := &NotFoundError{Name: wanted.Name}
	for _, run := range runs.drain() {
		if c := run.Cluster; run.Undoes == "" && (query.Group == "" || run.Mentions(query.Group)) &&
			cmp.Or(query.Namespace, c.Namespace) == c.Namespace && cmp.Or(query.Installer, c.Installer) == c.Installer {
			missing.FinishedBy = run.ID
		}
	}
	if missing.FinishedBy == "" {
		rows, _ := e.Clusters(ctx, scope, nil)
		names := make([]string, len(rows))
		for i, row := range rows {
			names[i] = row.Cluster.FullName()
		}
		missing.Nearest = inventory.Nearest(wanted.Name, names)
	}
	return nil, nil, missing
}
