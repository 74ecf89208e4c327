package arm

import (
	"context"
	"net/http"

	"unmoor/inventory"
)

const (
	graphPath = "/providers/Microsoft.ResourceGraph/resources"
	graphAPI  = "2021-03-01"
)

// Search returns some columns of the subscription's resources that meet a condition, from Resource Graph.
// That is up to a minute behind, and only adds to other evidence: where it is refused or not offered, nothing is found.
func Search[T any](ctx context.Context, c *Subscription, condition, columns string) (found []T, err error) {
	const firstPage = "first"
	err = followTokens(firstPage, func(token string) (string, int, int, error) {
		options := map[string]any{"resultFormat": "objectArray", "$top": 1000}
		if token != firstPage {
			options["$skipToken"] = token
		}
		question := map[string]any{
			"subscriptions": []string{NameOf(c.Path)}, "options": options,
			// Pages need the ID and an order.
			"query": "Resources | where " + condition + " | project " + columns + " | order by id asc",
		}
		var page struct {
			Data      []T
			SkipToken string `json:"$skipToken"`
		}
		size, _, err := c.read(ctx, http.MethodPost, c.URL(graphPath, graphAPI, nil), question, &page)
		if err == nil && page.Data == nil {
			err = malformed("a query's answer without its rows")
		}
		found = append(found, page.Data...)
		return page.SkipToken, len(page.Data), size, err
	})
	if err != nil && len(found) == 0 && inventory.AsError(err).Class != inventory.Transient {
		return nil, nil
	}
	return found, err
}
