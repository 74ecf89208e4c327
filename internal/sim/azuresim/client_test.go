package azuresim_test

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
)

const (
	origin       = "https://arm.invalid"
	subscription = "/subscriptions/" + azuresim.SubscriptionID
)

// client speaks plain HTTP to a simulated cloud.
type client struct {
	*testing.T
	*azuresim.Cloud
	token string
}

type response struct {
	status int
	header http.Header
	raw    string
	Value  []map[string]any
	Next   string `json:"nextLink"`
	Status string
	Etag   string
	Error  struct{ Code, Message string }
}

func simulate(t *testing.T, options azuresim.Options, test func(c *client)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		c := &client{T: t, Cloud: azuresim.New(options)}
		c.token, _ = c.IssueToken()
		test(c)
	})
}

// do takes a path, to which it adds an api-version, or a whole URL. Headers are name and value in turn.
func (c *client) do(method, target, body string, headers ...string) response {
	c.Helper()
	if strings.HasPrefix(target, "/") {
		path, query, _ := strings.Cut(target, "?")
		target = origin + path + "?api-version=2024-11-01&" + strings.ReplaceAll(query, " ", "+")
	}
	req, err := http.NewRequest(method, target, strings.NewReader(body))
	if err != nil {
		c.Fatal(err)
	}
	req.Header.Set("Authorization", "Bearer "+c.token)
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	resp, err := sim.Transport{Handler: c.Cloud}.RoundTrip(req)
	if err != nil {
		c.Fatal(err)
	}
	defer resp.Body.Close()
	raw, _ := io.ReadAll(resp.Body)
	r := response{status: resp.StatusCode, header: resp.Header, raw: string(raw)}
	_ = json.Unmarshal(raw, &r) // Some replies have no body.
	return r
}

func (c *client) get(target string) response { return c.do(http.MethodGet, target, "") }
func (c *client) delete(id string) response  { return c.do(http.MethodDelete, id, "") }

func (c *client) expect(r response, status int, code string) response {
	c.Helper()
	if r.status != status || r.Error.Code != code {
		c.Fatalf("got %d %s, want %d %s", r.status, r.raw, status, code)
	}
	return r
}

// destroy deletes each resource in turn, and waits until it is gone.
func (c *client) destroy(ids ...string) {
	c.Helper()
	for _, id := range ids {
		r := c.delete(id)
		time.Sleep(30 * time.Second)
		if c.Has(id) {
			c.Fatalf("%s survived: %d %s", id, r.status, r.raw)
		}
	}
}

// list follows every next link, and returns the IDs in lower case.
func (c *client) list(target string) (ids []string) {
	c.Helper()
	for target != "" {
		page := c.expect(c.get(target), http.StatusOK, "")
		for _, item := range page.Value {
			ids = append(ids, strings.ToLower(item["id"].(string)))
		}
		target = page.Next
	}
	return ids
}

func fullCAPZ() azuresim.CAPZOptions {
	return azuresim.CAPZOptions{
		NetworkGroup: "capz-network", Private: true, HubGroup: "hub", OutboundLB: true, Bastion: true, PrivateEndpoint: true,
		AvailabilitySets: true, UniformPool: 2, FlexiblePool: 2, IdentityGroup: "identities", SystemIdentities: true,
	}
}

func (c *client) mentions(r response, texts ...string) {
	c.Helper()
	for _, text := range texts {
		if !strings.Contains(strings.ToLower(r.raw), strings.ToLower(text)) {
			c.Errorf("no %q in %s", text, r.raw)
		}
	}
}

// await deletes a resource, and returns the last poll and all that went.
func (c *client) await(id string) (poll response, gone []string) {
	c.Helper()
	before := c.IDs()
	accepted := c.expect(c.delete(id), http.StatusAccepted, "")
	time.Sleep(10 * time.Minute)
	return c.get(accepted.header.Get("Azure-AsyncOperation")), sim.Without(before, c.IDs())
}

func (c *client) wantIDs(got, want []string) {
	c.Helper()
	if extra, missing := sim.Without(got, want), sim.Without(want, got); len(extra)+len(missing) > 0 {
		c.Errorf("too many: %q\nmissing: %q", extra, missing)
	}
}
