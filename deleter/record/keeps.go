package record

import (
	"slices"
	"strconv"
	"strings"

	"unmoor/inventory"
)

// Keeps is all that the user said to keep in one account. Every route to a delete asks this, and nothing else.
type Keeps struct {
	file    keepsFile
	changed bool
	byID    map[inventory.ID][]mention
	unread  []*Keep
}

// mention is a resource in a keep.
type mention struct {
	KeptResource
	keep *Keep
}

func (k *Keeps) index(keep *Keep) {
	for _, r := range keep.Resources {
		k.byID[r.ID] = append(k.byID[r.ID], mention{r, keep})
	}
	if keep.Of == OfUnread {
		k.unread = append(k.unread, keep)
	}
}

// Version names the keeps as they are now, and differs from that of any other store.
func (k *Keeps) Version() string { return k.file.Store + "/" + strconv.Itoa(k.file.Revision) }

// Ever is the revision before all others.
const Ever = -1

// RevisionAt returns the last revision that a review saw, given its Version. Of another machine's store it saw none.
// A plan of an earlier release has no version, and saw only what that release stored.
func (k *Keeps) RevisionAt(version string) int {
	store, number, _ := strings.Cut(version, "/")
	revision, err := strconv.Atoi(number)
	switch {
	case store == "":
		return 0
	case store != k.file.Store || err != nil:
		return Ever
	}
	return revision
}

// Selectors returns what was said after a revision of a cluster that could not be read at the time.
func (k *Keeps) Selectors(s *inventory.Snapshot, after int) (selectors []string) {
	for _, keep := range k.unread {
		if keep.Revision > after && keep.mayHaveMeant(s) {
			selectors = append(selectors, keep.Selectors...)
		}
	}
	return selectors
}

// In returns what is kept of a cluster by keeps that were said after a revision: single resources, and
// whether the cluster is as a whole. What another cluster's keep or manifest covers is kept here too.
func (k *Keeps) In(s *inventory.Snapshot, after int) (resources []*inventory.Resource, whole bool) {
	if len(k.file.Keeps) == 0 {
		return nil, false
	}
	whole = k.keepsWhole(s, after)
	for _, r := range s.Resources() {
		kept := false
		for _, m := range k.byID[r.ID] {
			switch own := m.keep.isFor(s.Cluster); {
			case m.keep.Revision <= after:
			case m.keep.Of == OfResources:
				kept = kept || r.MayHaveIncarnation(m.Incarnation)
			case !r.Verdict.Deletable():
			case m.keep.Of == OfBorrowed:
				kept = kept || !own && r.MayHaveIncarnation(m.Incarnation) // for its own cluster, see Borrowed
			case r.HasIncarnation(m.Incarnation):
				predecessorsData := !whole && r.Data
				kept = kept || !own || predecessorsData
			}
		}
		if kept {
			resources = append(resources, r)
		}
	}
	return resources, whole
}

// keepsWhole reports whether s is a cluster that was kept, and not its namesake or its successor.
func (k *Keeps) keepsWhole(s *inventory.Snapshot, after int) bool {
	return slices.ContainsFunc(s.Identifying(), func(r *inventory.Resource) bool {
		return slices.ContainsFunc(k.byID[r.ID], func(m mention) bool {
			same := r.HasIncarnation(m.Incarnation) || r.Kind.Service && r.MayHaveIncarnation(m.Incarnation)
			return same && m.keep.Of == OfCluster && m.keep.Revision > after && m.keep.isFor(s.Cluster)
		})
	})
}

// Borrowed returns what manifests said that the clusters called as c only borrow. None of it is an orphan either.
func (k *Keeps) Borrowed(c inventory.Cluster) (borrowed []KeptResource) {
	for _, keep := range k.file.Keeps {
		if keep.Of == OfBorrowed && (c.Traits().Remainder || keep.isFor(c)) {
			borrowed = append(borrowed, keep.Resources...)
		}
	}
	return borrowed
}

// Declared returns Borrowed as a manifest would give it.
func (k *Keeps) Declared(c inventory.Cluster) (declared inventory.Declared) {
	for _, r := range k.Borrowed(c) {
		declared = append(declared, inventory.Declaration{Name: string(r.ID), Incarnation: r.Incarnation})
	}
	return declared
}

// Add notes what one command said to keep.
func (k *Keeps) Add(keeps ...Keep) {
	next := k.file.Revision + 1
	for _, keep := range keeps {
		if keep.Revision = next; k.add(keep) {
			k.file.Revision = next
		}
	}
}

// add replaces what the keep repeats, so that a nightly command does not make the file grow. It reports whether the keep says anything.
func (k *Keeps) add(keep Keep) bool {
	switch keep.Of {
	case OfBorrowed:
		keep.Resources = slices.DeleteFunc(slices.Clone(keep.Resources), func(r KeptResource) bool { return len(k.repeated(keep, r)) > 0 })
	case OfCluster:
		k.forgetEarlier(keep)
	case OfUnread:
		for _, earlier := range k.unread {
			if earlier.Cluster == keep.Cluster && earlier.Existed <= keep.Existed && slices.Equal(earlier.Selectors, keep.Selectors) {
				earlier.Selectors = nil
			}
		}
	default:
		for _, r := range keep.Resources {
			k.Lift(r.ID)
		}
	}
	if keep.isEmpty() {
		return false
	}
	k.file.Keeps, k.changed = append(k.file.Keeps, &keep), true
	k.index(&keep)
	return true
}

func (k *Keep) isEmpty() bool { return len(k.Resources)+len(k.Selectors) == 0 }

// repeated returns the earlier keeps that say of r just what keep does.
func (k *Keeps) repeated(keep Keep, r KeptResource) (earlier []*Keep) {
	for _, m := range k.byID[r.ID] {
		sameCluster := m.keep.Cluster.Cluster().Key() == keep.Cluster.Cluster().Key() && m.keep.Cluster.Group == keep.Cluster.Group
		if m.keep.Of == keep.Of && sameCluster && m.Incarnation == r.Incarnation {
			earlier = append(earlier, m.keep)
		}
	}
	return earlier
}

// forgetEarlier drops the earlier keeps of the same whole cluster.
func (k *Keeps) forgetEarlier(keep Keep) {
	for _, r := range keep.Resources {
		if r.Incarnation == "" {
			continue
		}
		for _, earlier := range k.repeated(keep, r) {
			for _, old := range earlier.Resources {
				k.byID[old.ID] = slices.DeleteFunc(k.byID[old.ID], func(m mention) bool { return m.keep == earlier })
			}
			earlier.Resources = nil
		}
	}
}

// Lift ends the keep of a single resource, which the user has named for deletion.
func (k *Keeps) Lift(id inventory.ID) {
	before := len(k.byID[id])
	k.byID[id] = slices.DeleteFunc(k.byID[id], func(m mention) bool { return m.keep.Of == OfResources })
	k.changed = k.changed || len(k.byID[id]) < before
}

// current returns the keeps without what has been lifted or repeated since.
func (k *Keeps) current() (keeps []*Keep) {
	for _, keep := range k.file.Keeps {
		keep.Resources = slices.DeleteFunc(slices.Clone(keep.Resources), func(r KeptResource) bool {
			return !slices.Contains(k.byID[r.ID], mention{r, keep})
		})
		if !keep.isEmpty() {
			keeps = append(keeps, keep)
		}
	}
	return keeps
}
