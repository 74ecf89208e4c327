package azuresim

import (
	"net/http"
	"strings"
	"time"
)

// cache tells /resources and Resource Graph about a new resource.
func (c *Cloud) cache(r *resource) {
	if table := graphTable(r); table != "" {
		c.graphRows[table] = append(c.graphRows[table], r)
	}
	if r.kind.unlisted {
		return
	}
	for _, scope := range []string{r.group(), r.subscription} {
		c.cached[scope] = append(c.cached[scope], r)
	}
}

// shows reports whether a listing with this lag has learnt of r.
func (c *Cloud) shows(r *resource, lag time.Duration) bool {
	return r.arrived.IsZero() || !c.now.Before(r.arrived.Add(c.scaled(lag)))
}

func (c *Cloud) isCached(r *resource) bool {
	if !c.shows(r, appearLag) {
		return false
	}
	if !r.gone() {
		return true
	}
	successor := c.resources[r.key]
	replaced := c.graveyard[r.key] != r || successor != nil && c.shows(successor, appearLag)
	return !replaced && c.now.Before(r.removed.Add(c.scaled(c.options.VanishLag)))
}

// listCached is /resources. It silently leaves out the types that the caller may not read.
func (c *Cloud) listCached(req *request) *reply {
	wanted, ok := parseFilter(req.query.Get("$filter"), "tagname", "tagvalue", "tagprefix", "resourcetype", "name", "resourcegroup", "location")
	if !ok {
		return badFilter(req.query.Get("$filter"))
	}
	if len(wanted) > 0 && req.groupName == "" && !req.query.Has(skipToken) {
		return respond(http.StatusOK, object{"value": array{}, "nextLink": c.nextLink(req, 0)})
	}
	matches := func(r *resource) bool {
		return wanted.matchesTags(r) && wanted.allows("resourcetype", r.kind.name) && wanted.allows("name", r.name) &&
			wanted.allows("resourcegroup", r.groupName) && wanted.allows("location", r.location()) &&
			c.isCached(r) && !c.trouble.denies(r.kind.name, verbRead) && c.trouble.reaches(r.key)
	}
	return c.page(req, c.cached[req.parent], matches, func(r *resource) object {
		if wanted.byTag() {
			return omit(c.summary(r, ""), "tags")
		}
		return c.summary(r, req.query.Get("$expand"))
	})
}

func (c *Cloud) summary(r *resource, expand string) object {
	body := object{"id": r.spelledID(), "name": r.name, "type": r.kind.name, "location": r.location()}
	for parent := r.container; parent != nil && !parent.is(TypeGroup); parent = parent.container {
		body["name"] = parent.name + "/" + text(body, "name")
	}
	if r.kind.stamped || r.creator != "" {
		body["systemData"] = r.systemData()
	}
	for _, field := range []string{"tags", "sku", "kind", "zones", "managedBy", "plan", "extendedLocation"} {
		if value := r.definition[field]; value != nil {
			body[field] = value
		}
	}
	if identity := r.identity(); identity != nil {
		body["identity"] = identity
	}
	if r.is(TypeDisk) && c.attachedTo(r) != "" {
		body["managedBy"] = c.attachedTo(r)
	}
	for field := range strings.SplitSeq(expand, ",") {
		switch field = strings.TrimSpace(field); field {
		case "createdTime", "changedTime":
			body[field] = timestamp(r.created)
		case "provisioningState":
			body[field] = r.state()
		}
	}
	return body
}
