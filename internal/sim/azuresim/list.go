package azuresim

import "strings"

func (c *Cloud) list(req *request) *reply {
	if body, garbled := c.trouble.garbled[strings.ToLower(req.listedType())]; garbled {
		return verbatim(body)
	}
	if rows, endless := c.trouble.endless[strings.ToLower(req.listedType())]; endless {
		return c.endlessPage(req, rows)
	}
	members, render := c.members(req.parent, req.typ), c.renderer(req)
	switch {
	case req.listedType() == TypeResources:
		return c.listCached(req)
	case req.is(TypeGroup):
		return c.listWhere(req, members, conditions.matchesTags, "tagname", "tagvalue", "tagprefix")
	case c.kind(req.typ).isAuthorization():
		return c.listAuthorization(req)
	case req.is(typeSKUs):
		return c.listSKUs(req)
	case req.is(TypeDeployment):
		return c.listWhere(req, members, func(w conditions, r *resource) bool { return w.allows("provisioningstate", r.state()) }, "provisioningstate")
	case (req.is(TypeDNSZone+"/ALL") || req.is(TypePublicZone+"/all") || req.is(TypePublicZone+"/recordsets")) && c.resources[req.parent] != nil:
		return c.page(req, c.resources[req.parent].children, isRecord, render)
	case req.is(TypeCollectionRule+"/associations") || req.is(TypeCollectionEndpoint+"/associations"):
		return c.page(req, c.associationsOf(c.resources[req.parent]), isAlive, render)
	case req.is(TypeVM) && req.query.Has("$filter"):
		const field = "virtualmachinescaleset/id"
		return c.listWhere(req, members, func(w conditions, vm *resource) bool {
			return w.allows(field, text(child(vm.properties(), "virtualMachineScaleSet"), "id"))
		}, field)
	case req.is(TypeVM) && req.expandsView():
		return viewNeedsFilter()
	case req.groupName == "":
		return c.listSubscription(req, members, render)
	}
	return c.page(req, members, func(r *resource) bool { return c.shows(r, c.options.GroupListLag) }, render)
}

// listedType is the request's type, with both forms of /resources under one name.
func (req *request) listedType() string {
	if req.is(typeSubscription+"/resources") || req.is(TypeGroup+"/resources") {
		return TypeResources
	}
	return req.typ
}

// listWhere lists the members that meet a $filter on these fields.
func (c *Cloud) listWhere(req *request, members []*resource, meets func(conditions, *resource) bool, fields ...string) *reply {
	wanted, ok := parseFilter(req.query.Get("$filter"), fields...)
	if !ok {
		return badFilter(req.query.Get("$filter"))
	}
	return c.page(req, members, func(r *resource) bool { return meets(wanted, r) && c.trouble.reaches(r.key) }, c.renderer(req))
}

// listSubscription is a provider's list of one kind in every group. It learns of new resources late.
func (c *Cloud) listSubscription(req *request, members []*resource, render func(*resource) object) *reply {
	shown := func(r *resource) bool { return c.shows(r, subscriptionListLag) && c.trouble.reaches(r.key) }
	return c.page(req, members, shown, func(r *resource) object {
		body := render(r)
		if r.is(TypeVM, TypeScaleSet) {
			body["id"] = shoutGroup(r.id)
		}
		return body
	})
}
