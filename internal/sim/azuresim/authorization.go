package azuresim

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"time"
)

const (
	managementGroup = "/providers/Microsoft.Management/managementGroups/platform"

	roleOwner           = "8e3af657-a8ff-443c-a75c-2fe8c4bcb635"
	roleContributor     = "b24988ac-6180-42a0-ab88-20f7382dd24c"
	roleBlobContributor = "ba92f5b4-2d11-453d-a403-e96b0029c9fe"

	lockReadOnly = "ReadOnly"
)

// Lock puts a CanNotDelete lock on a resource, a group or "/subscriptions/{id}".
// It returns the lock's ID, which Remove lifts.
func (c *Cloud) Lock(scope string) string {
	return c.addLock(scope, "CanNotDelete")
}

// LockReadOnly is Lock at the level that refuses a PUT too.
func (c *Cloud) LockReadOnly(scope string) string {
	return c.addLock(scope, lockReadOnly)
}

func (c *Cloud) addLock(scope, level string) string {
	c.lock()
	defer c.mu.Unlock()
	id := fmt.Sprintf("%s/providers/%s/lock-%d", c.spellScope(scope), TypeLock, c.next())
	return c.create(id, object{"properties": object{"level": level}}, c.now).key
}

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

// listAuthorization lists the role assignments or locks at, above and below a scope.
func (c *Cloud) listAuthorization(req *request) *reply {
	before, after, atScope := strings.Cut(req.query.Get("$filter"), "atScope()")
	wanted, ok := parseFilter(before+after, "principalid")
	if !ok {
		return badFilter(req.query.Get("$filter"))
	}
	return c.page(req, filter(c.members("", req.typ), func(r *resource) bool {
		inherited := r.subscription == "" || within(req.parent, r.parent)
		return (inherited || !atScope && within(r.parent, req.parent)) && wanted.allows("principalid", text(r.properties(), "principalId"))
	}), c.render)
}

// checkLocks refuses a delete with a lock above, at or below it, and a PUT under a ReadOnly lock.
func (c *Cloud) checkLocks(req *request) *reply {
	if req.is(TypeLock) {
		return nil
	}
	verb := verbOf(req.method)
	var scopes []string
	for _, lock := range c.members("", TypeLock) {
		above, below := within(req.key, lock.parent), within(lock.parent, req.key)
		if verb == verbDelete && (above || below) || above && text(lock.properties(), "level") == lockReadOnly {
			scopes = append(scopes, c.spellScope(lock.parent))
		}
	}
	if scopes == nil {
		return nil
	}
	return failure(http.StatusConflict, "ScopeLocked",
		"The scope '%s' cannot perform %s operation because following scope(s) are locked: '%s'. Please remove the lock and try again.",
		req.id, verb, strings.Join(scopes, ","))
}

func (c *Cloud) checkPermission(req *request) *reply {
	verb := verbOf(req.method)
	if !c.trouble.denies(req.typ, verb) {
		return nil
	}
	action := strings.Replace(req.typ, TypeGroup, typeSubscription+"/resourceGroups", 1) + "/" + verb
	return failure(http.StatusForbidden, "AuthorizationFailed",
		"The client '%[1]s' with object id '%[1]s' does not have authorization to perform action '%s' over scope '%s' or the scope is invalid. If access was recently granted, please refresh your credentials.",
		ClientID, action, req.id)
}
