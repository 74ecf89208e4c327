package azure

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// errUnderWay says that an earlier run has sent the same create.
var errUnderWay = errors.New("already under way")

// write is one request that changes a resource.
type write struct {
	method string
	header http.Header
	body   any
}

func (c *cloud) Start(ctx context.Context, change inventory.Change) (inventory.Operation, error) {
	r := change.Resources[0]
	if !c.owns(r.Ref) {
		return nil, notInSubscription(r.Ref)
	}
	w, err := c.prepare(ctx, change)
	if errors.Is(err, errUnderWay) {
		return earlierCreate{c, r.Ref}, nil
	}
	if err != nil || w.method == "" {
		return nil, err
	}
	if change.Action == inventory.Delete && r.ID == arm.GroupOf(r.ID) {
		c.deletedGroups.Store(r.ID, true) // before it is sent, since the reply may be lost
	}
	var resp *http.Response
	err = c.withVersion(ctx, rowOf(r.Ref), func(version string) (err error) {
		resp, err = c.client.Send(ctx, w.method, c.client.URL(r.Ref, version, nil), w.header, w.body) //nolint:bodyclose // the gate has read and closed it
		return err
	})
	if err != nil {
		if inventory.AsError(err).Class == inventory.Final {
			c.deletedGroups.Delete(r.ID)
		}
		return nil, err
	}
	return c.track(resp, r, change.Action == inventory.Delete)
}

// prepare returns the write for a change, or an empty one if nothing is left to do.
func (c *cloud) prepare(ctx context.Context, change inventory.Change) (write, error) {
	r := change.Resources[0]
	switch change.Action {
	case inventory.Delete:
		// A record set is the one kind whose delete can be tied to the read behind its guards.
		if e, err := readEnvelope(r.Raw); err == nil && r.DNS != nil && e.Etag != "" {
			return write{method: http.MethodDelete, header: http.Header{"If-Match": {e.Etag}}}, nil
		}
		return write{method: http.MethodDelete}, nil
	case inventory.Detach:
		return rewrite(r.Raw, func(properties map[string]any) {
			for _, a := range change.Associations {
				delete(properties, a.Slot)
			}
		})
	}

	live, comparison, err := c.compare(ctx, change)
	switch {
	case err != nil || comparison.InPlace:
		return write{}, err
	case comparison.Conflict != "":
		return write{}, &inventory.Error{Message: comparison.Conflict}
	case live != nil && change.Action == inventory.Create && live.provisioning():
		return write{}, errUnderWay
	case live != nil: // to attach, or to finish a create that failed
		return rewrite(live.Raw, func(properties map[string]any) {
			for _, a := range change.Associations {
				properties[a.Slot] = map[string]any{"id": a.Target}
			}
		})
	}
	body, err := definition(r)
	return write{http.MethodPut, http.Header{"If-None-Match": {"*"}}, body}, err
}

// rewrite sends a resource back as it was read, but for edit, and only if nobody has changed it since.
func rewrite(raw json.RawMessage, edit func(properties map[string]any)) (write, error) {
	var body map[string]any
	_ = json.Unmarshal(raw, &body) // anything but a resource fails the check below
	etag, _ := body["etag"].(string)
	properties, _ := body["properties"].(map[string]any)
	if etag == "" || properties == nil {
		return write{}, &inventory.Error{Message: "Azure gave no etag for it, so it cannot be updated safely"}
	}
	edit(properties)
	return write{http.MethodPut, http.Header{"If-Match": {etag}}, body}, nil
}
