package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"unmoor/deleter"
	"unmoor/inventory"
	"unmoor/inventory/manifest"
	"unmoor/ui/text"
)

// findDeclared finds the cluster that --manifest declares. The manifest fills in what the flags leave open.
func (a *app) findDeclared(ctx context.Context, names []string, purpose inventory.Purpose) (*deleter.Engine, []deleter.Found, error) {
	if len(names) > 1 {
		return nil, nil, inventory.Usage("a manifest stands for one cluster, and several are named", "")
	}
	m, err := await(ctx, "the manifest "+a.manifest, func() (manifest.Manifest, error) { return a.readManifest(strings.Join(names, "")) })
	if err != nil {
		return nil, nil, err
	}
	declared, provider := m.Cluster, m.Cluster.Account.Provider
	if cmp.Or(a.scope.Provider, provider) != provider || !a.admits(declared) {
		return nil, nil, inventory.Usage(fmt.Sprintf("the manifest is for %s on %s, and the flags say otherwise", declared.Installer.Label, provider), "")
	}
	a.scope.Provider, a.scope.Account, a.declaredInManifest = provider, declared.Account.ID, m.Declared
	engine, err := a.engine()
	if err != nil {
		return nil, nil, err
	}

	wanted := deleter.Wanted{Name: declared.FullName(), Installers: []string{declared.Installer.Name}, Group: a.group, Purpose: purpose}
	found := engine.FindAll(ctx, a.scope, wanted)[0]
	_, ambiguous := errors.AsType[*deleter.AmbiguousError](found.Err)
	foundElsewhere := found.Err == nil && !hasAnythingIn(declared.Group, found.Snapshot)
	if declared.Group != "" && (ambiguous || foundElsewhere) {
		// The group tells the cluster from others of its name, even once the group has been deleted.
		wanted.Group = cmp.Or(wanted.Group, declared.Group)
		found = engine.FindAll(ctx, a.scope, wanted)[0]
		missing, notFound := errors.AsType[*deleter.NotFoundError](found.Err)
		neverThere := notFound && missing.FinishedBy == ""
		foundInAnotherGroup := found.Err == nil && !strings.EqualFold(wanted.Group, declared.Group)
		if neverThere || foundInAnotherGroup {
			return nil, nil, inventory.Usage(fmt.Sprintf("the manifest puts %s in the group %s, and the cluster of that name has nothing there", declared.Name, declared.Group), "")
		}
	}
	if id := declared.Account.ID; found.Err == nil && id != "" && !strings.EqualFold(id, found.Snapshot.Cluster.Account.ID) {
		return nil, nil, inventory.Usage(fmt.Sprintf("the manifest is for account %s, not for %s", id, found.Snapshot.Cluster.Account), "")
	}
	return engine, []deleter.Found{found}, nil
}

func hasAnythingIn(group string, s *inventory.Snapshot) bool {
	return slices.ContainsFunc(s.Resources(), func(r *inventory.Resource) bool { return strings.EqualFold(r.Place, group) })
}

func (a *app) readManifest(name string) (manifest.Manifest, error) {
	m, err := readManifest(a.manifest, a.In, name)
	if err != nil {
		return m, inventory.Usage(fmt.Sprintf("the manifest %s cannot be used: %s", a.manifest, text.Error(err)), "")
	}
	return m, nil
}

func readManifest(path string, stdin io.Reader, name string) (manifest.Manifest, error) {
	if path == "-" {
		return manifest.Read(stdin, name)
	}
	file, err := os.Open(path)
	if err != nil {
		return manifest.Manifest{}, errors.Unwrap(err) // without the path again
	}
	defer file.Close()
	return manifest.Read(file, name)
}
