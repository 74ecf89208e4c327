package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"unmoor/deleter"
	"unmoor/inventory"
	"unmoor/ui/text"
)

// complain writes an error, if any, to stderr: a line for each of several that were joined, and none twice.
func (a *app) complain(err error) {
	said := map[string]bool{}
	for queue := []error{err}; len(queue) > 0; queue = queue[1:] {
		if joined, ok := queue[0].(interface{ Unwrap() []error }); ok {
			queue = slices.Insert(queue, 1, joined.Unwrap()...)
		} else if err := queue[0]; err != nil && !said[text.Error(err)] {
			said[text.Error(err)] = true
			a.complainOf(err)
		}
	}
}

func (a *app) complainOf(err error) {
	message := text.Error(err)
	if !a.parsed {
		message = strings.Join(strings.Fields(message), " ") // cobra lays out its suggestions on lines of their own
	}
	if ambiguous, ok := errors.AsType[*deleter.AmbiguousError](err); ok {
		a.note(message + "; pick one:")
		for _, choice := range ambiguous.Choices {
			fmt.Fprintln(a.stderr, "  "+text.Safe(arguments(choice, tellingApart(ambiguous.Choices))))
		}
		return
	}
	// `unmoor clusters` has a row of this name.
	if missing, ok := errors.AsType[*deleter.NotFoundError](err); ok && missing.Name == inventory.Orphans.Name {
		message = "the orphans are not a cluster; `unmoor orphans` lists them, and `unmoor delete --orphans --only SELECTOR` deletes some"
	}
	a.note(message)
}

func (a *app) note(message string) { fmt.Fprintln(a.stderr, "unmoor: "+text.Safe(message)) }

// qualifiers are the flags that a command needs beside a cluster's name.
type qualifiers uint8

const (
	byAccount qualifiers = 1 << iota
	byInstaller
)

// tellingApart returns the qualifiers in which clusters of one name differ.
func tellingApart(clusters []inventory.Cluster) (needed qualifiers) {
	for _, c := range clusters {
		if c.Account != clusters[0].Account {
			needed |= byAccount
		}
		if c.Installer != clusters[0].Installer {
			needed |= byInstaller
		}
	}
	return needed
}

// arguments returns the name and the flags that pick a cluster.
func arguments(cluster inventory.Cluster, needed qualifiers) string {
	words := []string{cluster.FullName()}
	if needed&byAccount != 0 {
		words = append(words, accountFlags[cluster.Account.Provider], cluster.Account.ID)
	}
	if needed&byInstaller != 0 {
		words = append(words, "--installer", cluster.Installer.Name)
	}
	if cluster.Group != "" {
		words = append(words, "--group", cluster.Group)
	}
	return inventory.Command(words...)
}
