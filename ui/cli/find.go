package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"unmoor/deleter"
	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/ui/text"
)

// takesClusters lets c be given clusters by name, or one by its manifest.
func (a *app) takesClusters(c *cobra.Command, names cobra.PositionalArgs) {
	c.Args, c.ValidArgsFunction = names, a.completeCluster
	c.Flags().Var(once(nameFlag(&a.manifest, "FILE")), "manifest", "read the cluster's name, account and shared resources from its manifest (- for stdin)")
}

// find returns an answer for each name, or for the manifest.
func (a *app) find(ctx context.Context, names []string, purpose inventory.Purpose) (*deleter.Engine, []deleter.Found, error) {
	ctx, done := a.work(ctx)
	defer done()
	switch {
	case a.manifest != "":
		return a.findDeclared(ctx, names, purpose)
	case len(names) == 0:
		return nil, nil, inventory.Usage("no cluster is named", "name one, or pass --manifest; `unmoor clusters` lists them")
	}
	engine, err := a.engine()
	if err != nil {
		return nil, nil, err
	}
	found := engine.FindAll(ctx, a.scope, lists.Map(names, func(name string) deleter.Wanted {
		return deleter.Wanted{Name: name, Installers: a.installers, Group: a.group, Purpose: purpose}
	})...)
	return engine, found, nil
}

// findOne finds a cluster to show it.
func (a *app) findOne(ctx context.Context, names []string) (*deleter.Engine, deleter.Found, error) {
	engine, found, err := a.find(ctx, names, inventory.ToShow)
	if err != nil {
		return nil, deleter.Found{}, err
	}
	return engine, found[0], found[0].Err
}

// allowAbsent makes a success of a cluster that an earlier run deleted or, with always, of any that is not there.
func (a *app) allowAbsent(err error, always bool) error {
	missing, ok := errors.AsType[*deleter.NotFoundError](err)
	if !ok || missing.FinishedBy == "" && !always {
		return err
	}
	a.note(text.Error(missing))
	if len(a.skip) > 0 {
		a.note("not checked (--skip-kind): " + strings.Join(a.skip, ", "))
	}
	if a.output == formatJSON {
		writeJSON(a.out, absentJSON{"absent", missing.Name, missing.FinishedBy}, false)
	}
	return nil
}

// findEach returns each named cluster once. If any name is in doubt, it returns none.
func (a *app) findEach(ctx context.Context, names []string) (*deleter.Engine, []*inventory.Snapshot, error) {
	engine, found, err := a.find(ctx, names, inventory.ToPlan)
	if err != nil {
		return nil, nil, err
	}
	var snapshots []*inventory.Snapshot
	var problems []error
	for _, f := range found {
		switch {
		case f.Err != nil:
			problems = append(problems, a.allowAbsent(f.Err, a.ignoreNotFound))
		case len(f.Problems) > 0:
			cluster := f.Snapshot.Cluster
			problems = append(append(problems, f.Problems...), &inventory.Error{
				Message: "not every account could be searched, so another cluster may have the same name",
				Advice:  "to go ahead with the one that was found, name its account: " + arguments(cluster, byAccount),
			})
		case !slices.ContainsFunc(snapshots, func(s *inventory.Snapshot) bool { return s.Cluster == f.Snapshot.Cluster }):
			snapshots = append(snapshots, f.Snapshot)
		}
	}
	return engine, snapshots, errors.Join(problems...)
}
