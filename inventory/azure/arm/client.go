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
	"unmoor/inventory/transport"
)

// Client sends requests through the SDK's ARM pipeline. Its errors are classified.
type Client struct {
	pipeline runtime.Pipeline
	gates    *gates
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
	_, err := c.read(ctx, http.MethodGet, url, nil, result)
	return err
}

// read sends a request that changes nothing, decodes its reply into result, and returns the reply's size.
func (c *Client) read(ctx context.Context, method, url string, question, result any) (int, error) {
	resp, err := c.Send(ctx, method, url, nil, question) //nolint:bodyclose // the gate has read and closed it
	if errors.Is(err, errTokenExpired) {
		resp, err = c.Send(ctx, method, url, nil, question) //nolint:bodyclose // the pipeline has dropped that token
	}
	if err != nil || method == http.MethodPost && resp.StatusCode == http.StatusNoContent {
		return 0, err
	}
	body, err := runtime.Payload(resp)
	if err == nil {
		err = json.Unmarshal(body, result)
	}
	if err != nil {
		return 0, malformed(err.Error())
	}
	return len(body), nil
}

func malformed(detail string) error {
	return &inventory.Error{Class: inventory.Transient, Message: "the reply is not what Azure sends: " + detail, Advice: "check HTTPS_PROXY"}
}

// List follows a listing to its end. at is when it asked for the last page.
func List[T any](ctx context.Context, c *Client, url string) (all []T, at time.Time, err error) {
	if at, err = Pages(ctx, c, url, func(page []T) { all = append(all, page...) }); err != nil {
		return nil, at, err
	}
	return all, at, nil
}

// Pages is List, but hands each page to take, the empty ones too.
func Pages[T any](ctx context.Context, c *Client, url string, take func([]T)) (at time.Time, err error) {
	err = follow(url, func(url string) (next string, rows, size int, err error) {
		var page struct {
			Value    []T
			NextLink string
			Error    *apiError
		}
		at = time.Now()
		size, err = c.read(ctx, http.MethodGet, url, nil, &page)
		switch {
		case err != nil:
		case page.Error != nil:
			err = malformed("a listing with the error " + page.Error.Code)
		case page.Value == nil: // an empty listing says [], and nothing else shows absence
			err = malformed("a listing without a list")
		default:
			take(page.Value)
		}
		return page.NextLink, len(page.Value), size, err
	})
	return at, err
}

// follow calls page with url, and then with each next link that page returns.
func follow(url string, page func(url string) (next string, rows, size int, err error)) error {
	var tally transport.Tally
	for seen := map[string]bool{}; url != ""; {
		if seen[url] {
			return &inventory.Error{Message: "the listing's pages go round in a circle"}
		}
		seen[url] = true
		next, rows, size, err := page(url)
		switch {
		case inventory.IsGone(err) && len(seen) > 1:
			return &inventory.Error{Class: inventory.Transient, Message: "the listing broke off: " + err.Error()}
		case err != nil:
			return err
		}
		if err := tally.Page(rows, size); err != nil {
			return err
		}
		// Compute echoes a filter into the link with its spaces raw, and then refuses them.
		if url, err = runtime.EncodeQueryParams(next); err != nil {
			return malformed("a next link that cannot be read")
		}
	}
	return nil
}
