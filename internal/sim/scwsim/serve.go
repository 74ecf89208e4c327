package scwsim

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"
)

// call is a request to /product/version[/scope/locality]/collection[/id[/sub]].
type call struct {
	*http.Request
	shelf
	id, sub string
	query   query
}

func (r call) decode(body any) bool { return json.NewDecoder(r.Body).Decode(body) == nil }

var malformedBody = invalidArgument("body", "format", "the body is not valid JSON")

// ServeHTTP answers as api.scaleway.com would, whatever the request's host.
func (c *Cloud) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	c.Serve(w, req, func(w http.ResponseWriter, req *http.Request) {
		c.lock()
		defer c.mu.Unlock()
		r := c.answer(req)
		if c.trouble.stripped != nil && r.status < http.StatusBadRequest {
			r.body.strip(c.trouble.stripped)
		}
		r.write(w)
	})
}

func (c *Cloud) answer(req *http.Request) reply {
	if req.URL.Path == localImagesPath {
		return localImages(req)
	}
	r, refusal := parse(req)
	if refusal != nil {
		return *refusal
	}
	access := Writes
	if req.Method == http.MethodGet {
		access = Reads
	}
	switch {
	case !c.admit(r.kind.product):
		return tooManyRequests
	case r.kind != offerKind && req.Header.Get("X-Auth-Token") != SecretKey:
		return unauthenticated("not_found")
	case c.trouble.keyExpired:
		return unauthenticated("expired")
	case c.trouble.denies(r.shelf, access):
		return forbidden(r.kind, access)
	}
	for _, param := range []string{"project", "project_id", "organization", "organization_id"} {
		if id := r.query.Get(param); id != "" && uuid.Validate(id) != nil {
			return invalidArgument(param, "format", "value must be a valid UUID")
		}
	}
	return c.route(r)
}

func parse(req *http.Request) (call, *reply) {
	rest := strings.TrimPrefix(req.URL.Path, "/")
	next := func() (segment string) {
		segment, rest, _ = strings.Cut(rest, "/")
		return segment
	}
	r := call{Request: req}
	product := Product(next())
	api, known := products[product]
	if !known || next() != api.version {
		return r, &unknownService
	}
	if api.scope != global {
		if next() != string(api.scope) {
			return r, &unknownPath
		}
		r.locality = next()
	}
	if !product.servedIn(r.locality) {
		return r, &unknownService
	}
	collection := next()
	if product == Catalog && collection == "public-catalog" {
		collection = next()
	}
	i := slices.IndexFunc(routable, func(k *kind) bool { return k.product == product && k.collection == collection })
	if i < 0 {
		return r, &unknownPath
	}
	r.kind, r.query = routable[i], parseQuery(req.URL, product)
	r.id = next()
	r.sub = rest
	return r, nil
}

func (c *Cloud) route(r call) reply {
	if r.kind == offerKind {
		c.stockCatalog()
	}
	switch {
	case r.id == "":
		return c.serveCollection(r)
	case r.kind == apiKeyKind:
		return serveAPIKey(r)
	case r.kind == dnsZoneKind:
		return c.serveRecords(r)
	}
	target, ok := find[resource](c, r.id)
	if !ok || target.base().kind != r.kind || target.base().locality != r.locality {
		return notFound(r.kind, r.id)
	}
	c.noteViolation(r, target)
	switch {
	case r.sub != "":
		if owner, ok := target.(interface{ serveSub(*Cloud, call) reply }); ok {
			return owner.serveSub(c, r)
		}
		return unknownPath
	case r.Method == http.MethodGet:
		return c.show(target)
	case r.Method == r.kind.updateMethod() && !r.kind.untagged:
		return c.update(r, target)
	case r.Method != http.MethodDelete || r.kind.readOnly:
		return methodNotAllowed
	}
	if d, ok := target.(deletable); ok {
		return d.delete(c, r.query)
	}
	return c.deleteNow(target)
}

func (c *Cloud) serveCollection(r call) reply {
	switch {
	case r.kind.nested:
		return unknownPath
	case r.Method == http.MethodPost && r.kind == sshKeyKind:
		return c.createSSHKey(r)
	case r.Method == http.MethodPost:
		return c.create(r)
	case r.Method != http.MethodGet:
		return methodNotAllowed
	case r.kind == projectKind && !r.query.Has("organization_id"):
		return invalidArgument("organization_id", "required", "value is required")
	}
	return list(c, r, r.kind, c.shelves[r.shelf])
}

func (c *Cloud) deleteNow(r resource) reply {
	c.drop(r)
	return noContent
}
