package azure

import (
	"context"
	"path"
	"slices"
	"sync"
	"time"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

const (
	// sharedRead is how old a read of the locks or of a group's tags may be. Every delete needs both.
	sharedRead = 3 * time.Second
	// manyWanted is how many resources of one collection make even a slow listing worth it.
	manyWanted = 50
)

// refresh is one fresh view of some resources. It prefers listings, which all workers
// share, and believes a listing's silence or its holders only once a GET agrees.
type refresh struct {
	*cloud
	*inventory.Loader[*resource]
	since time.Time

	mu     sync.Mutex
	oldest time.Time
}

func (c *cloud) Refresh(ctx context.Context, resources []*inventory.Resource, since time.Time) (inventory.Refreshed, error) {
	for _, r := range resources {
		if arm.ID(r.Ref) != r.ID || !c.owns(r.Ref) {
			return inventory.Refreshed{}, notInSubscription(r.Ref)
		}
	}
	seen, err := c.refreshOnce(ctx, resources, since)
	if err == nil && time.Since(seen.At) > sharedRead+slowListing {
		// One slow listing has aged the other reads. It is still recent itself, and is reused.
		return c.refreshOnce(ctx, resources, since)
	}
	return seen, err
}

func (c *cloud) refreshOnce(ctx context.Context, resources []*inventory.Resource, since time.Time) (inventory.Refreshed, error) {
	f := &refresh{cloud: c, Loader: inventory.NewLoader[*resource](ctx, nil), since: since, oldest: time.Now()}
	wanted, sources := map[inventory.ID]bool{}, map[inventory.ID]string{}
	for _, r := range resources {
		wanted[r.ID] = true
		for _, ref := range f.lineage(r) {
			sources[arm.ID(ref)] = ref
		}
	}
	f.loadSources(sources, wanted)

	for {
		read, gaps := f.Wait(nil, nil)
		if err := inventory.FirstFailure(gaps); err != nil {
			return inventory.Refreshed{}, err
		}
		w, before := newGraph(read), f.Started()
		for id, ref := range sources {
			f.loadLocksAround(ref)
			if it := w.byID[id]; (it == nil || it.presence == cached || f.knownGone(id)) && !w.isAbsent(id) {
				f.confirm(ref, true)
			}
		}
		for id := range wanted {
			if it := w.byID[id]; it != nil {
				f.loadContents(it)
				f.confirmHolders(w, it, wanted)
			}
		}
		if f.Started() == before {
			return inventory.Refreshed{At: f.oldest, Found: refreshed(w, resources, wanted)}, nil
		}
	}
}

// lineage returns what has to be read to judge r: itself, and all that could protect it.
func (f *refresh) lineage(r *inventory.Resource) []string {
	refs := []string{r.Ref}
	if rowOf(r.Ref) == assignmentRow {
		return append(refs, f.existing(arm.GroupOf(r.Ref))...)
	}
	for ref := arm.ParentOf(r.Ref); ref != ""; ref = arm.ParentOf(ref) {
		refs = append(refs, ref)
	}
	for _, id := range []inventory.ID{r.Parent, r.PartOf} {
		if !arm.Within(r.ID, id) {
			refs = append(refs, f.existing(string(id))...)
		}
	}
	// An inline child comes with its parent.
	return slices.DeleteFunc(refs, func(ref string) bool { return rowOf(ref).place == inParent })
}

func (f *refresh) existing(ref string) []string {
	if id := arm.ID(ref); ref == "" || f.knownGone(id) || f.knownGone(arm.ParentOf(id)) || !f.owns(ref) {
		return nil
	}
	return []string{ref}
}

func (f *refresh) loadSources(sources map[inventory.ID]string, wanted map[inventory.ID]bool) {
	recently := time.Now().Add(-sharedRead)
	f.loadLocks(recently)
	perCollection := map[string]int{}
	for id := range sources {
		perCollection[path.Dir(string(id))]++
	}
	for id, ref := range sources {
		r := rowOf(ref)
		_, slow := f.slow.Load(arm.ID(path.Dir(ref)))
		switch {
		case r == groupRow && wanted[id]:
			f.confirm(ref, true)
			f.loadGroup(ref)
		case r == groupRow:
			f.share(r, ref, recently, true, func(ctx context.Context) (reading, error) { return f.read(ctx, ref) })
		case r.place == inGroup && (!slow || perCollection[path.Dir(string(id))] >= manyWanted), r == instanceRow && wanted[arm.ParentOf(id)]:
			f.loadList(r, path.Dir(ref), f.since)
		default:
			f.confirm(ref, true)
		}
	}
}

// loadGroup asks /resources and the providers' own lists, since the first lags both ways.
func (f *refresh) loadGroup(ref string) {
	f.loadList(otherRow, resourcesIn(ref), f.since)
	for _, r := range rows {
		if r.place == inGroup || r.place == inOwnedGroup {
			f.loadList(r, collectionIn(ref, r), f.since)
		}
	}
}

func (f *refresh) loadContents(it *resource) {
	for _, r := range childRows(it) {
		f.loadList(r, collectionBelow(it.Ref, r), f.since)
	}
	if it.flexible {
		f.loadList(vmRow, collectionIn(arm.GroupOf(it.Ref), vmRow), f.since)
	}
	if it.row.references == nil && it.row.place != inParent {
		f.loadList(otherRow, resourcesIn(arm.GroupOf(it.Ref)), f.since)
	}
}

func (f *refresh) confirmHolders(w *graph, it *resource, wanted map[inventory.ID]bool) {
	for _, id := range slices.Concat(holdersOf(w, it), it.Cascades) {
		switch holder := w.byID[id]; {
		case wanted[id] || rowOf(id) == instanceDiskRow || !f.owns(string(id)):
		case holder != nil && holder.presence == cached && it.row == groupRow && f.onceListed(id):
			// Its provider's list had it and has it no more, so it is /resources that lags.
			f.Go(inventory.Listing{Kind: holder.Kind, Key: string(id)}, func(context.Context) ([]*resource, error) { return []*resource{absent(holder.Ref)}, nil })
		default:
			f.confirm(string(id), false)
		}
	}
}

// confirm starts a GET. A holder that cannot be read still holds, so it is not needed.
func (f *refresh) confirm(ref string, needed bool) {
	f.share(rowOf(ref), ref, f.since, needed, func(ctx context.Context) (reading, error) {
		found, err := f.read(ctx, ref)
		if !needed && rowOf(ref).place == inParent && len(found.resources) == 1 && found.resources[0].presence == present {
			found.resources = nil // its parent's copy has the incarnation
		}
		return found, err
	})
}

func (f *refresh) loadList(r *row, collection string, since time.Time) {
	f.share(r, collection, since, true, func(ctx context.Context) (reading, error) { return f.list(ctx, r, collection, nil) })
}

// share starts a read of path, or takes another worker's if that began after since and is still recent.
func (f *refresh) share(r *row, path string, since time.Time, needed bool, read func(context.Context) (reading, error)) {
	key := string(arm.ID(path))
	f.Go(inventory.Listing{Kind: r.listedAs(), Key: key}, func(ctx context.Context) ([]*resource, error) {
		found, _, err := f.reads.Get(ctx, key, since, read)
		if err == nil && time.Since(found.at) > sharedRead+time.Second {
			found, _, err = f.reads.Get(ctx, key, found.at, read)
		}
		if err != nil {
			if !needed && inventory.AsError(err).Class == inventory.Final {
				return nil, nil
			}
			return nil, err
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		if found.at.Before(f.oldest) {
			f.oldest = found.at
		}
		return found.resources, nil
	})
}
