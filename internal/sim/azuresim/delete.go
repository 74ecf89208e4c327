package azuresim

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"unmoor/internal/lists"
)

func (c *Cloud) delete(req *request) *reply {
	r := c.resources[req.key]
	if refusal := c.checkDeletable(req.address); refusal != nil {
		c.counters.Refusals++
		return refusal
	}
	switch {
	case r == nil && req.is(TypeGroup):
		return groupNotFound(req.groupName)
	case r == nil:
		return respond(http.StatusNoContent, nil)
	case r.operation != nil && r.operation.deletes:
		return c.accepted(req, r.operation, http.StatusAccepted, nil)
	}
	if refusal := checkPreconditions(req, r); refusal != nil {
		return refusal
	}
	if refusal := c.checkNotBusy(req, r.serialScope()); refusal != nil {
		return refusal
	}
	if refusal := c.troubleFor(req, r); refusal != nil {
		return refusal
	}
	duration := c.scaled(r.kind.duration)
	if r.is(TypeGroup) {
		// A group accepts the delete, and finds out later what will not go.
		doomed, _ := c.cascade(r)
		duration = c.floor(doomed)
	} else if refusal := c.checkDeleteNow(req, r); refusal != nil {
		c.counters.Refusals++
		return refusal
	}

	outcome := cmp.Or(c.trouble.outcomes[r.key], succeeded)
	delete(c.trouble.outcomes, r.key)
	if r.kind.duration > 0 {
		return c.accepted(req, c.start(r, true, duration, outcome), http.StatusAccepted, nil)
	}
	if outcome != succeeded {
		return failure(http.StatusInternalServerError, "InternalServerError", "An error occurred.")
	}
	var body object
	if r.is(TypeRoleAssignment) {
		body = c.render(r)
	}
	c.remove(r)
	return respond(http.StatusOK, body)
}

// checkDeleteNow refuses the deletes that a provider turns away at once.
func (c *Cloud) checkDeleteNow(req *request, r *resource) *reply {
	switch {
	case r.runsGroup():
		// A service finds out later what will not go.
		return nil
	case r.is(TypeAgentPool):
		return c.checkPoolCanGo(r)
	case r.is(TypeCollectionRule) && req.query.Get("deleteAssociations") == "true":
		for _, ref := range c.usersOf(r, TypeAssociation) {
			c.remove(ref.user)
		}
	}
	return c.checkUnused(r)
}

// checkRemovable refuses a member of a group that the caller is deleting.
func (c *Cloud) checkRemovable(r *resource) *reply {
	return cmp.Or(c.checkDenyAssignments(r.address, verbDelete), c.checkRemovableByService(r))
}

// checkRemovableByService is the same for a service, which its own deny assignment exempts.
func (c *Cloud) checkRemovableByService(r *resource) *reply {
	if r.is(TypeDNSZone, TypeGallery) {
		// ARM deletes their nested resources first.
		return c.checkPolicies(r.address)
	}
	return cmp.Or(c.checkPolicies(r.address), c.checkUnused(r))
}

// removeGroup takes every member that check lets go. If some stay, so does the group,
// and the result is the operation's error.
func (c *Cloud) removeGroup(group *resource, check func(*resource) *reply) object {
	for {
		var names []string
		var details array
		members := lists.Filter(group.children, func(r *resource) bool { return !r.kind.isAuthorization() })
		for _, r := range slices.Backward(members) {
			if r.gone() {
				continue
			}
			if refusal := check(r); refusal != nil {
				names, details = append(names, r.relative()), append(details, with(child(refusal.body, "error"), object{"target": r.id}))
			} else {
				c.remove(r)
			}
		}
		switch len(names) {
		case 0:
			c.remove(group)
			return nil
		case len(members):
			return problem("ResourceGroupDeletionBlocked", fmt.Sprintf(
				"Deletion of resource group '%s' failed as resources with identifiers '%s' could not be deleted. The provisioning state of the resource group will be rolled back. Please check audit logs for more details.",
				group.name, strings.Join(names, ",")), details...)
		}
	}
}
