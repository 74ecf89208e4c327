package arm

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"

	"unmoor/inventory"
)

// Client sends requests through the SDK's ARM pipeline. Its errors are classified.
type Client struct {
	pipeline runtime.Pipeline
	endpoint string
	// Portal is the address of the web console.
	Portal     string
	standalone func(armType string) bool
}

// URL returns the address of a path.
func (c *Client) URL(path, apiVersion string, query url.Values) string {
	values := url.Values{"api-version": {apiVersion}}
	maps.Copy(values, query)
	encoded, _ := runtime.EncodeQueryParams("?" + values.Encode()) // spaces as %20, as ARM wants them
	return c.endpoint + (&url.URL{Path: path}).EscapedPath() + encoded
}

// NewPoller returns the SDK's poller of the operation that resp announces.
func (c *Client) NewPoller(resp *http.Response) (*runtime.Poller[json.RawMessage], error) {
	return runtime.NewPoller[json.RawMessage](resp, c.pipeline, nil)
}

// Send makes one request, with body as JSON if it is not nil.
func (c *Client) Send(ctx context.Context, method, url string, header http.Header, body any) (*http.Response, error) {
	req, err := runtime.NewRequest(ctx, method, url)
	if err == nil && body != nil {
		err = runtime.MarshalAsJSON(req, body)
	}
	if err != nil {
		return nil, inventory.AsError(err)
	}
	req.Raw().Header.Set("Accept", "application/json")
	maps.Copy(req.Raw().Header, header)
	resp, err := c.pipeline.Do(req)
	if err == nil && resp.StatusCode >= http.StatusMultipleChoices {
		err = runtime.NewResponseError(resp)
	}
	if err != nil && ctx.Err() != nil && !errors.Is(err, inventory.ErrNotSent) {
		return nil, &inventory.Error{Class: inventory.Transient, Message: "the request was interrupted", Cause: ctx.Err()}
	}
	return resp, c.Explain(err, req.Raw().URL.Path)
}

// Get decodes the reply to a GET into result.
func (c *Client) Get(ctx context.Context, url string, result any) error {
	for renewed := false; ; renewed = true {
		resp, err := c.Send(ctx, http.MethodGet, url, nil, nil) //nolint:bodyclose // the gate has read and closed it
		switch {
		case errors.Is(err, errTokenExpired) && !renewed:
			continue // the pipeline has dropped that token
		case err != nil:
			return err
		}
		body, err := runtime.Payload(resp)
		if err == nil {
			err = json.Unmarshal(body, result)
		}
		if err != nil {
			return &inventory.Error{Class: inventory.Transient, Message: "the reply is not what Azure sends: " + err.Error()}
		}
		return nil
	}
}

// List follows a listing to its end, through empty pages too. at is when it asked for the last page.
func List[T any](ctx context.Context, c *Client, url string) (all []T, at time.Time, err error) {
	for seen := map[string]bool{}; url != ""; {
		if seen[url] {
			return nil, at, &inventory.Error{Message: "the listing's pages go round in a circle"}
		}
		seen[url] = true
		var page struct {
			Value    []T
			NextLink string
		}
		at = time.Now()
		if err := c.Get(ctx, url, &page); inventory.IsGone(err) && len(seen) > 1 {
			return nil, at, &inventory.Error{Class: inventory.Transient, Message: "the listing broke off: " + err.Error()}
		} else if err != nil {
			return nil, at, err
		}
		all, url = append(all, page.Value...), page.NextLink
	}
	return all, at, nil
}
