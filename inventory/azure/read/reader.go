// Package read asks Azure what is there. A Reader serves one subscription, and reads any ID of its tenant: it lists, gets and searches, and remembers
// what it has seen, when and from where. A read gives rows or an error, and never an empty answer for an error.
//
// Scans and guards both read through a View, which runs reads side by side and gathers their gaps. They
// differ in its Freshness: a scan makes its own requests, while guards share theirs and route them by budget.
package read

import (
	"context"
	"encoding/json"
	"path"
	"sync"
	"time"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/arm/rest"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/azure/owner"
)

// Reader reads for one subscription. It is safe for concurrent use.
type Reader struct {
	client *rest.Subscription
	book   *owner.Rulebook
	history
	publicRecords zoneContents

	// These are shared between guards.
	reads     inventory.SharedReads[reading]
	userReads inventory.SharedReads[FoundUsers]
	zones     inventory.SharedReads[[]string]
	listings  sync.Map // the sharedListings, by path

	deletedGroups sync.Map // the IDs of the groups that this run or an earlier one has asked Azure to delete
	locksByGroup  sync.Map // the IDs of the subscriptions whose locks can be listed only group by group
}

// New returns a reader whose resources have the rulebook's marks in their fingerprints.
func New(client *rest.Subscription, book *owner.Rulebook) *Reader {
	return &Reader{client: client, book: book}
}

// reading is the result of one listing or GET.
type reading struct {
	resources []*model.Resource
	at        time.Time
	// deployments stand in for resources in a listing of those.
	deployments []deployment
}

// Subscription returns the path of the subscription.
func (c *Reader) Subscription() string { return c.client.Path }

// Reaches reports whether ref is a well-formed ID that the reader may ask about.
func (c *Reader) Reaches(ref string) bool {
	return path.Clean(ref) == ref && len(arm.Segments(ref))%2 == 0 && (c.IsHome(ref) || c.AccountOf(ref).IsSet())
}

// CheckReach returns the error for a reference that is out of reach.
func (c *Reader) CheckReach(ref string) error {
	if !c.Reaches(ref) {
		return OutOfReach(ref)
	}
	return nil
}

// OutOfReach is the error for a reference that no request may be sent for.
func OutOfReach(ref string) error {
	return &inventory.Error{Message: ref + " is not a resource of this subscription"}
}

func (c *Reader) decode(raw json.RawMessage, from model.Source, sent time.Time) (*model.Resource, error) {
	r, err := model.Decode(raw, from, sent)
	if err == nil {
		c.book.FingerprintMarks(r)
		for _, shown := range r.WithInline() {
			shown.Account = c.AccountOf(r.Ref)
		}
	}
	return r, err
}

// List reads a collection. One whose parent or provider is absent is empty.
func (c *Reader) List(ctx context.Context, col Collection) ([]*model.Resource, error) {
	found, err := c.listAt(ctx, col)
	return found.resources, err
}

func (c *Reader) listAt(ctx context.Context, col Collection) (reading, error) {
	raws, at, err := listAll[json.RawMessage](ctx, c, col.kind, col.path, col.query)
	result, from := reading{at: at}, col.source()
	if err != nil {
		return result, err
	}
	for _, raw := range raws {
		r, err := c.decode(raw, from, at)
		if err != nil {
			return result, err
		}
		c.noteShown(r)
		result.resources = append(result.resources, r.WithInline()...)
	}
	if col.kind == model.PublicDNSRecordKind {
		c.publicRecords.note(arm.ID(col.scope), result.resources)
	}
	return result, nil
}

// Get reads one resource, which may be absent.
func (c *Reader) Get(ctx context.Context, ref string) (*model.Resource, error) {
	return first(c.getAt(ctx, ref))
}

// GetRecent is Get, but may share a read that has just been made.
func (c *Reader) GetRecent(ctx context.Context, ref string) (*model.Resource, error) {
	found, _, err := c.reads.Get(ctx, string(arm.ID(ref)), recently(), func(ctx context.Context) (reading, error) { return c.getAt(ctx, ref) })
	return first(found, err)
}

// ListRecent is List, but may share a read that has just been made.
func (c *Reader) ListRecent(ctx context.Context, col Collection) ([]*model.Resource, error) {
	found, err := c.listSince(ctx, col, recently())
	return found.resources, err
}

// listSince is listAt, but may share a read that began after since.
func (c *Reader) listSince(ctx context.Context, col Collection, since time.Time) (reading, error) {
	found, _, err := c.reads.Get(ctx, col.key(), since, func(ctx context.Context) (reading, error) { return c.listAt(ctx, col) })
	return found, err
}

func first(found reading, err error) (*model.Resource, error) {
	if err != nil {
		return nil, err
	}
	return found.resources[0], nil
}

// getAt returns the resource, and then what it holds inline.
func (c *Reader) getAt(ctx context.Context, ref string) (reading, error) {
	result, kind := reading{at: time.Now()}, model.KindOf(ref)
	if err := c.CheckReach(ref); err != nil {
		return result, err
	}
	var raw json.RawMessage
	err := c.client.WithVersion(ctx, kind.Type, kind.APIVersion, func(version string) (err error) {
		result.at, err = c.client.GetAt(ctx, c.client.URL(ref, version, withPower(kind)), &raw)
		return err
	})
	if c.showsAbsence(ctx, ref, err) {
		c.NoteGone(arm.ID(ref))
		result.resources = []*model.Resource{model.Absent(ref)}
		return result, nil
	}
	if err != nil {
		return result, err
	}
	r, err := c.decode(raw, model.FromGet, result.at)
	if err == nil {
		c.noteShown(r)
		result.resources = r.WithInline()
	}
	return result, err
}
