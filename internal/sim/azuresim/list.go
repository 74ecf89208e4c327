package azuresim

import (
	"maps"
	"net/http"
	"strconv"
)

func (c *Cloud) list(req *request) *reply {
	switch {
	case req.is(typeSubscription+"/resources") || req.is(TypeGroup+"/resources"):
		return c.listCached(req)
	case req.is(TypeGroup):
		return c.listGroups(req)
	case req.is(TypeRoleAssignment) || req.is(TypeLock):
		return c.listAuthorization(req)
	case req.is(namespaceCompute + "/skus"):
		return c.listSKUs(req)
	case req.is(TypeDNSZone+"/ALL") && c.resources[req.parent] != nil:
		return c.page(req, recordSets(c.resources[req.parent]), c.render)
	case req.is(TypeVM) && req.query.Has("$filter"):
		return c.listFlexibleMembers(req)
	case req.groupName == "" && (req.is(TypeVM) || req.is(TypeScaleSet)):
		return c.page(req, c.members(req.parent, req.typ), func(r *resource) object {
			return with(c.render(r), link(shoutGroup(r.id)))
		})
	}
	return c.page(req, c.members(req.parent, req.typ), c.render)
}

func (c *Cloud) listGroups(req *request) *reply {
	wanted, ok := parseFilter(req.query.Get("$filter"), "tagname", "tagvalue", "tagprefix")
	if !ok {
		return badFilter(req.query.Get("$filter"))
	}
	return c.page(req, filter(c.members(req.parent, TypeGroup), wanted.matchesTags), c.render)
}

func (c *Cloud) listFlexibleMembers(req *request) *reply {
	const field = "virtualmachinescaleset/id"
	wanted, ok := parseFilter(req.query.Get("$filter"), field)
	if !ok {
		return badFilter(req.query.Get("$filter"))
	}
	return c.page(req, filter(c.members(req.parent, TypeVM), func(vm *resource) bool {
		return wanted.allows(field, text(child(vm.properties(), "virtualMachineScaleSet"), "id"))
	}), c.render)
}

const skipToken = "$skiptoken"

// page answers with one page of a listing. The token is the serial at which the page starts.
func (c *Cloud) page(req *request, resources []*resource, render func(*resource) object) *reply {
	start := 0
	if req.query.Has(skipToken) {
		serial, err := strconv.ParseUint(req.query.Get(skipToken), 10, 64)
		if err != nil {
			return failure(http.StatusBadRequest, "InvalidSkipToken", "The skip token '%s' is invalid.", req.query.Get(skipToken))
		}
		start, _ = positionOf(resources, serial)
	}
	size := c.options.PageSize
	if top, err := strconv.Atoi(req.query.Get("$top")); err == nil && top > 0 {
		size = min(size, top)
	}
	end := min(start+size, len(resources))
	if c.trouble.shiftingPages {
		start = max(0, start-1)
	}
	values := make(array, 0, end-start)
	for _, r := range resources[start:end] {
		values = append(values, c.trouble.strip(render(r)))
	}
	body := object{"value": values}
	if end < len(resources) {
		body["nextLink"] = req.nextLink(resources[end].serial)
	}
	return respond(http.StatusOK, body)
}

func (req *request) nextLink(serial uint64) string {
	query := maps.Clone(req.query)
	query.Set(skipToken, strconv.FormatUint(serial, 10))
	return req.link(req.id, query)
}
