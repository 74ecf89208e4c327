package azuresim

import (
	"cmp"
	"strings"
	"time"
)

const (
	managementGroup = "/providers/Microsoft.Management/managementGroups/platform"

	roleOwner              = "8e3af657-a8ff-443c-a75c-2fe8c4bcb635"
	roleContributor        = "b24988ac-6180-42a0-ab88-20f7382dd24c"
	roleNetworkContributor = "4d97b98b-1d4f-4787-a291-c67834d212e7"
	roleAcrPull            = "7f951dda-4ed3-4680-a7ca-43fe172d538d"
	roleDNSContributor     = "befefa01-2a29-4197-83a8-272ff33ce314"
	roleBlobContributor    = "ba92f5b4-2d11-453d-a403-e96b0029c9fe"
)

// AssignRole makes the identity of a resource a Contributor at a scope, and returns the
// assignment's ID. With an empty identity it goes to a new principal that no resource has.
func (c *Cloud) AssignRole(scope, identity string) string {
	c.lock()
	defer c.mu.Unlock()
	principal := c.guid()
	if identity != "" {
		principal = c.mustFind(identity).principalID()
	}
	return c.assignRole(c.spellScope(scope), principal, roleContributor, c.now).key
}

func (c *Cloud) spellScope(scope string) string {
	if s, found := c.subscriptionAt(scope); found {
		return s.path()
	}
	return c.mustFind(scope).id
}

func (c *Cloud) assignRole(scope, principal, role string, created time.Time) *resource {
	return c.create(scope+"/providers/"+TypeRoleAssignment+"/"+c.guid(), object{"properties": object{
		"roleDefinitionId": parseAddress(scope).subscription + "/providers/Microsoft.Authorization/roleDefinitions/" + role,
		"principalId":      principal,
		"principalType":    "ServicePrincipal",
		"scope":            cmp.Or(scope, "/"),
	}}, created)
}

// listAuthorization lists the role assignments, deny assignments or locks at, above and below a scope.
func (c *Cloud) listAuthorization(req *request) *reply {
	before, after, atScope := strings.Cut(req.query.Get("$filter"), "atScope()")
	wanted, ok := parseFilter(before+after, "principalid")
	if !ok {
		return badFilter(req.query.Get("$filter"))
	}
	return c.page(req, c.members("", req.typ), func(r *resource) bool {
		inherited := r.subscription == "" || within(req.parent, r.parent)
		return (inherited || !atScope && within(r.parent, req.parent)) && wanted.allows("principalid", text(r.properties(), "principalId"))
	}, c.render)
}

// AssignRoleAbove gives the identity of a resource a role on the management group, and returns the assignment's ID.
func (c *Cloud) AssignRoleAbove(holder string) string {
	c.lock()
	defer c.mu.Unlock()
	return c.assignRole(managementGroup, c.mustFind(holder).principalID(), roleContributor, c.now).key
}
