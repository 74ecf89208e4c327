package change

import (
	"context"
	"net/http"

	"unmoor/inventory"
)

const tagsPath, tagsVersion = "/providers/Microsoft.Resources/tags/default", "2024-11-01"

// Reread implements inventory.Cloud.
func (c *Changer) Reread(ctx context.Context, r *inventory.Resource) (*inventory.Resource, error) {
	now, err := c.reader.Get(ctx, r.Ref)
	if err != nil || !now.Exists() || now.ID != r.ID {
		return nil, err
	}
	return &now.Resource, nil
}

// retag uses ARM's own API for tags, which leaves the others alone and needs only the role Tag Contributor.
func (c *Changer) retag(ctx context.Context, r *inventory.Resource, edit inventory.TagEdit) (inventory.Operation, error) {
	if err := c.reader.CheckReach(r.Ref); err != nil {
		return nil, err
	}
	operation, tags := "Merge", map[string]string{edit.Key: edit.Value}
	if edit.Removes() {
		operation, tags = "Delete", map[string]string{}
		for _, tag := range r.Tags {
			if edit.Covers(tag) {
				tags[tag.Key] = tag.Value
			}
		}
	}
	if len(tags) == 0 {
		return nil, nil
	}
	body := map[string]any{"operation": operation, "properties": map[string]any{"tags": tags}}
	resp, err := c.client.Send(ctx, http.MethodPatch, c.client.URL(r.Ref+tagsPath, tagsVersion, nil), nil, body) //nolint:bodyclose // the gate has read and closed it
	if err != nil {
		return nil, err
	}
	return c.track(resp, r, false)
}
