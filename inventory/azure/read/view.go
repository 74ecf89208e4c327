package read

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
)

const (
	// sharedRead is how old a read of the locks or of a group's tags may be. Every delete needs both.
	sharedRead = 3 * time.Second
	// staleShare is the age from which another guard's read is not taken.
	staleShare = sharedRead + time.Second
)

func recently() time.Time { return time.Now().Add(-sharedRead) }

// Freshness says which answers a View may use.
type Freshness struct {
	shared bool
	since  time.Time
}

// OwnReads is the freshness of a scan: the view sends every request itself, except for the scarce listings that its command has already made.
func OwnReads(began time.Time) Freshness { return Freshness{since: began} }

// SharedSince is the freshness of guards. They share the requests that were sent after since, while those are recent.
func SharedSince(since time.Time) Freshness { return Freshness{shared: true, since: since} }

// View gathers one picture of the subscription. Its Load methods start reads, each once, and Wait returns what they found.
type View struct {
	*Reader
	*inventory.Loader[*model.Resource]
	fresh Freshness
	skip  inventory.Skipped

	mu        sync.Mutex // guards the rest
	oldest    time.Time
	deploying map[inventory.ID][]inventory.ID // by group: the deployments that are running
}

// View returns an empty view. A listing of a skipped kind is a gap in it.
func (c *Reader) View(ctx context.Context, fresh Freshness, skip inventory.Skipped) *View {
	return &View{Reader: c, Loader: inventory.NewLoader[*model.Resource](ctx, skip), fresh: fresh, skip: skip, deploying: map[inventory.ID][]inventory.ID{}}
}

// Load starts a listing, and calls then, unless that is nil, with what it finds.
func (v *View) Load(col Collection, then func([]*model.Resource)) {
	v.Go(v.listingOf(col), func(ctx context.Context) ([]*model.Resource, error) {
		found, err := v.fetchList(ctx, col)
		if then != nil {
			then(found)
		}
		return found, err
	})
}

func (v *View) fetchList(ctx context.Context, col Collection) ([]*model.Resource, error) {
	since := v.fresh.since
	switch {
	case col.kind == model.LockKind:
		since = recently()
	case col.kind.Name == model.Credential && !v.fresh.shared:
		return v.ListOnce(ctx, col)
	}
	return v.fetch(ctx, col.key(), since, func(ctx context.Context) (reading, error) { return v.listAt(ctx, col) })
}

// ListOnce is List, but takes the answer that the view's command already has, as when a sweep has looked for names.
func (v *View) ListOnce(ctx context.Context, col Collection) ([]*model.Resource, error) {
	justBefore := v.fresh.since.Add(-time.Nanosecond)
	found, err := v.listSince(ctx, col, justBefore)
	return slices.Clone(found.resources), err
}

// Prefetch makes scarce listings, so that a later Load of each finds it done. That reports any failure.
func (v *View) Prefetch(ctx context.Context, all []Collection) {
	// Each holds one of ARM's tokens while it waits for its provider's, and ARM's bucket has only so many to spare.
	const atOnce = 20
	var fetching errgroup.Group
	fetching.SetLimit(atOnce)
	for _, col := range all {
		fetching.Go(func() error {
			_, err := v.fetchList(ctx, col)
			return err
		})
	}
	_ = fetching.Wait()
}

// Confirm starts a GET. Its failure is a gap.
func (v *View) Confirm(ref string) { v.confirmSince(ref, v.fresh.since) }

func (v *View) confirmSince(ref string, since time.Time) {
	if listing, readable := v.listingOfOne(ref); readable {
		v.Go(listing, func(ctx context.Context) ([]*model.Resource, error) { return v.fetchOne(ctx, ref, since) })
	}
}

// TryConfirm starts a GET that the caller can do without: what cannot be read still holds.
func (v *View) TryConfirm(ref string) {
	// Guards are tried again, so they do without only what would be refused again.
	tolerable := func(err error) bool { return !v.fresh.shared || inventory.AsError(err).Class == inventory.Final }
	if listing, readable := v.listingOfOne(ref); readable {
		v.Try(listing, tolerable, func(ctx context.Context) ([]*model.Resource, error) {
			found, err := v.fetchOne(ctx, ref, v.fresh.since)
			if len(found) == 1 && found[0].AzureKind.Listed == model.InParent && found[0].Exists() {
				return nil, err // its parent's copy has the incarnation
			}
			return found, err
		})
	}
}

func (v *View) listingOfOne(ref string) (_ inventory.Listing, readable bool) {
	id, kind := arm.ID(ref), model.KindOf(ref)
	return inventory.Listing{Kind: kind.ListedAs(), Place: arm.NameOf(arm.GroupOf(id)), Account: v.AccountOf(ref), Key: "one " + string(id)}, v.Reaches(ref) && !v.skip.Has(&kind.Kind)
}

func (v *View) fetchOne(ctx context.Context, ref string, since time.Time) ([]*model.Resource, error) {
	return v.fetch(ctx, string(arm.ID(ref)), since, func(ctx context.Context) (reading, error) { return v.getAt(ctx, ref) })
}

// AddAbsence puts into the view, without a request, that a resource is gone.
func (v *View) AddAbsence(r *model.Resource) {
	v.Go(inventory.Listing{Kind: &model.OtherKind.Kind, Key: string(r.ID)}, func(context.Context) ([]*model.Resource, error) { return []*model.Resource{model.Absent(r.Ref)}, nil })
}

// fetch makes a read or, for guards, takes another's if that began after since and is still recent.
func (v *View) fetch(ctx context.Context, key string, since time.Time, request func(context.Context) (reading, error)) ([]*model.Resource, error) {
	found, err := v.fetchReading(ctx, key, since, request)
	return found.resources, err
}

func (v *View) fetchReading(ctx context.Context, key string, since time.Time, request func(context.Context) (reading, error)) (reading, error) {
	if !v.fresh.shared {
		return request(ctx)
	}
	asked := time.Now()
	found, _, err := v.reads.Get(ctx, key, since, request)
	if err == nil && found.at.Before(asked) && time.Since(found.at) > staleShare {
		found, _, err = v.reads.Get(ctx, key, found.at, request)
	}
	if err != nil {
		return reading{}, err
	}
	v.noteRead(found.at)
	return found, nil
}

// noteRead notes that the view rests on a request that was sent at that time.
func (v *View) noteRead(sent time.Time) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.oldest.IsZero() || sent.Before(v.oldest) {
		v.oldest = sent
	}
}

// AsOf returns when the oldest request behind a guard's view was sent.
func (v *View) AsOf() time.Time {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.oldest
}
