package azuresim

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"unmoor/internal/lists"
)

func (c *Cloud) put(req *request) *reply {
	var body object
	if err := json.Unmarshal(req.body, &body); err != nil {
		return failure(http.StatusBadRequest, "InvalidRequestContent", "The request content was invalid and could not be deserialized: '%v'.", err)
	}
	existing := c.resources[req.key]
	draft := c.draft(req.address, body)
	if group := c.resources[req.group()]; group != nil && group.operation != nil {
		return groupBeingDeleted(group)
	}
	if refusal := cmp.Or(c.checkDenyAssignments(req.address, verbWrite), c.checkLocks(req.address, verbWrite),
		checkPreconditions(req, existing), checkLocation(draft, existing)); refusal != nil {
		return refusal
	}
	if refusal := c.checkNotBusy(req, cmp.Or(existing, draft).serialScope()); refusal != nil {
		return refusal
	}
	inlined, dropped := c.inlinedChildren(draft, existing, body)
	refusals := []*reply{checkProvisioned(draft), c.checkZones(draft), c.checkReferences(draft), c.checkSource(draft, existing)}
	for _, part := range inlined {
		refusals = append(refusals, c.checkReferences(part))
	}
	for _, subnet := range dropped {
		refusals = append(refusals, c.checkUnused(subnet))
	}
	if refusal := cmp.Or(refusals...); refusal != nil {
		return refusal
	}

	r := c.save(draft)
	for _, subnet := range dropped {
		c.remove(subnet)
	}
	for _, part := range inlined {
		c.save(part)
	}
	status := http.StatusOK
	if existing == nil {
		status = http.StatusCreated
		c.copyInto(r)
	}
	if r.kind.duration == 0 || r.is(TypeGroup, TypePublicZone) {
		return respond(status, c.render(r))
	}
	op := c.start(r, false, c.scaled(r.kind.duration), succeeded)
	if r.kind.isDNS() || r.is(TypeDisk, TypeSnapshot) {
		return c.accepted(req, op, http.StatusAccepted, object{})
	}
	return c.accepted(req, op, status, c.render(r))
}

// draft is a resource that is checked before it is stored.
func (c *Cloud) draft(a address, body object) *resource {
	k := c.kind(a.typ)
	return &resource{address: a, kind: k, container: c.resources[a.parent], definition: writable(k, body)}
}

func (c *Cloud) save(draft *resource) *resource {
	if r := c.resources[draft.key]; r != nil {
		c.define(r, draft.definition)
		return r
	}
	return c.create(draft.id, draft.definition, c.now)
}

// inlinedChildren returns the subnets and peerings in a network's body, and the subnets that it leaves out.
func (c *Cloud) inlinedChildren(draft, existing *resource, body object) (inlined, dropped []*resource) {
	if !draft.is(TypeVnet) {
		return nil, nil
	}
	kept := map[string]bool{}
	for _, field := range []string{"subnets", "virtualNetworkPeerings"} {
		for _, item := range items(child(body, "properties"), field) {
			part := c.draft(parseAddress(draft.id+"/"+field+"/"+cmp.Or(text(item, "name"), "default")), item)
			inlined, kept[part.key] = append(inlined, part), true
		}
	}
	if existing != nil {
		dropped = lists.Filter(c.members(existing.key, TypeSubnet), func(subnet *resource) bool { return !kept[subnet.key] })
	}
	return inlined, dropped
}

// checkPreconditions applies If-Match and If-None-Match. ARM ignores them for a group.
func checkPreconditions(req *request, existing *resource) *reply {
	match := req.header.Get("If-Match")
	stale := match != "" && (existing == nil || match != "*" && match != existing.etag())
	taken := req.header.Get("If-None-Match") == "*" && existing != nil
	if (stale || taken) && !req.is(TypeGroup) {
		return failure(http.StatusPreconditionFailed, "PreconditionFailed", "Precondition failed for resource %s.", req.id)
	}
	return nil
}

func checkLocation(draft, existing *resource) *reply {
	location := text(draft.definition, "location")
	switch {
	case draft.kind.untagged:
		return nil
	case location == "":
		return failure(http.StatusBadRequest, "LocationRequired", "The location property is required for this definition.")
	case existing != nil && !strings.EqualFold(location, existing.location()):
		return failure(http.StatusConflict, "InvalidResourceLocation",
			"The resource '%s' already exists in location '%s'. A resource with the same name cannot be created in location '%s'.", existing.name, existing.location(), location)
	}
	return nil
}

// checkProvisioned refuses a child of a parent that is still being written.
func checkProvisioned(draft *resource) *reply {
	if parent := draft.container; parent != nil && parent.operation != nil {
		return failure(http.StatusConflict, "Conflict", "Another operation is pending for requested object %s. Operation ID: %s.", parent.id, parent.operation.id)
	}
	return nil
}

func (c *Cloud) checkZones(draft *resource) *reply {
	zones := elements(draft.definition, "zones")
	for _, frontend := range items(draft.properties(), "frontendIPConfigurations") {
		zones = slices.Concat(zones, elements(frontend, "zones"))
	}
	var offered []string
	if draft.definition["extendedLocation"] == nil {
		offered = c.zonesOffered(draft.location())
	}
	for _, zone := range zones {
		if !slices.Contains(offered, fmt.Sprint(zone)) {
			return failure(http.StatusBadRequest, "AvailabilityZoneNotSupported",
				"The zone(s) '%v' for resource '%s' is not supported. The supported zones for location '%s' are '%s'.", zone, draft.relative(), draft.location(), strings.Join(offered, ","))
		}
	}
	return nil
}

func (c *Cloud) checkReferences(draft *resource) *reply {
	for _, ref := range referencesIn(draft, draft.definition) {
		target := c.resources[ref.target]
		if ref.target == draft.key {
			target = draft
		}
		if target == nil || target.operation != nil || !target.has(ref.to) || target != draft && target.serialScope().operation != nil {
			return failure(http.StatusBadRequest, "InvalidResourceReference",
				"Resource %s referenced by resource %s was not found. Please make sure that the referenced resource exists, and that both resources are in the same region.", ref.to, draft.id)
		}
	}
	return nil
}

// has reports whether the key is r's own or that of one of its inline parts.
func (r *resource) has(key string) bool {
	for _, field := range r.kind.inline {
		for _, part := range items(r.properties(), field) {
			if strings.EqualFold(key, r.key+"/"+r.kind.partSegment(field)+"/"+text(part, "name")) {
				return true
			}
		}
	}
	return key == r.key
}
