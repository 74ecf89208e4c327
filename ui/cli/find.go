package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"unmoor/deleter"
	"unmoor/inventory"
	"unmoor/inventory/manifest"
)

// found is the cluster that a command was asked about.
type found struct {
	engine   *deleter.Engine
	snapshot *inventory.Snapshot
	// problems are the accounts that could not be searched.
	problems []error
}

// takesCluster lets c be given a cluster by name, by manifest, or both.
func (a *app) takesCluster(c *cobra.Command) {
	c.Args, c.ValidArgsFunction = cobra.MaximumNArgs(1), a.completeCluster
	c.Flags().Var(nameFlag(&a.manifest, "FILE"), "manifest", "a kOps or Cluster API manifest (- for stdin): gives the name, the account and what is shared")
}

func (a *app) find(ctx context.Context, args []string) (found, error) {
	ctx = a.explainingWaits(ctx)
	wanted := deleter.Wanted{Installer: a.installer, Group: a.group}
	if len(args) > 0 {
		wanted.Name = args[0]
	}
	var declared inventory.Cluster
	switch {
	case a.manifest != "":
		m, err := a.readManifest(wanted.Name)
		if err != nil {
			return found{}, inventory.Usage(fmt.Sprintf("the manifest %s cannot be used: %v", a.manifest, err), "")
		}
		declared, a.declaredInManifest = m.Cluster, m.Declared
		if err := a.narrowTo(declared, &wanted); err != nil {
			return found{}, err
		}
	case len(args) == 0:
		return found{}, inventory.Usage("which cluster?", "name one, or pass --manifest; `unmoor clusters` lists them")
	}

	engine, err := a.engine()
	if err != nil {
		return found{}, err
	}
	f := found{engine: engine}
	f.snapshot, f.problems, err = engine.Find(ctx, a.scope, wanted)
	_, ambiguous := errors.AsType[*deleter.AmbiguousError](err)
	elsewhere := err == nil && !hasAnythingIn(declared.Group, f.snapshot)
	if declared.Group != "" && (ambiguous || elsewhere) {
		return a.findInGroup(ctx, engine, wanted, declared)
	}
	if err != nil {
		return f, err
	}
	return f, checkAccount(declared, f.snapshot)
}

// findInGroup tells the cluster of a manifest from its namesakes, even once its group has been deleted.
func (a *app) findInGroup(ctx context.Context, engine *deleter.Engine, wanted deleter.Wanted, declared inventory.Cluster) (f found, err error) {
	namesake := inventory.Usage(fmt.Sprintf("the manifest puts %s in the group %s, and the cluster of that name has nothing there", declared.Name, declared.Group), "")
	wanted.Group, f.engine = cmp.Or(wanted.Group, declared.Group), engine
	f.snapshot, f.problems, err = engine.Find(ctx, a.scope, wanted)
	missing, notFound := errors.AsType[*deleter.NotFoundError](err)
	switch {
	case notFound && missing.FinishedBy == "", err == nil && !strings.EqualFold(wanted.Group, declared.Group):
		return f, namesake
	case err != nil:
		return f, err
	}
	return f, checkAccount(declared, f.snapshot)
}

func hasAnythingIn(group string, s *inventory.Snapshot) bool {
	return slices.ContainsFunc(s.Resources(), func(r *inventory.Resource) bool { return strings.EqualFold(r.Place, group) })
}

func (a *app) readManifest(name string) (manifest.Manifest, error) {
	if a.manifest == "-" {
		return manifest.Read(a.In, name)
	}
	file, err := os.Open(a.manifest)
	if err != nil {
		return manifest.Manifest{}, errors.Unwrap(err)
	}
	defer file.Close()
	return manifest.Read(file, name)
}

// narrowTo fills in from a manifest what the flags leave open.
func (a *app) narrowTo(declared inventory.Cluster, wanted *deleter.Wanted) error {
	provider := declared.Account.Provider
	if cmp.Or(a.scope.Provider, provider) != provider || cmp.Or(a.installer, declared.Installer.Name) != declared.Installer.Name {
		return inventory.Usage(fmt.Sprintf("the manifest is for %s on %s, and the flags say otherwise", declared.Installer.Label, provider), "")
	}
	a.scope.Provider, wanted.Installer, wanted.Name = provider, declared.Installer.Name, declared.FullName()
	a.scope.Account = declared.Account.ID
	return nil
}

// checkAccount refuses a namesake in another account than the manifest's.
func checkAccount(declared inventory.Cluster, s *inventory.Snapshot) error {
	if id := declared.Account.ID; id != "" && !strings.EqualFold(id, s.Cluster.Account.ID) {
		return inventory.Usage(fmt.Sprintf("the manifest is for account %s, not for %s", id, s.Cluster.Account), "")
	}
	return nil
}
