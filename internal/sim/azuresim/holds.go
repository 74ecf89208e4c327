package azuresim

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// The levels of a lock. Both refuse a delete, and ReadOnly a PUT too.
const (
	CanNotDelete = "CanNotDelete"
	ReadOnly     = "ReadOnly"
)

// Lock puts a CanNotDelete lock on a resource, a group or "/subscriptions/{id}".
// It returns the lock's ID, which Remove lifts.
func (c *Cloud) Lock(scope string) string {
	return c.LockWithNotes(scope, CanNotDelete, "")
}

// LockReadOnly is Lock at the level that refuses a PUT too.
func (c *Cloud) LockReadOnly(scope string) string {
	return c.LockWithNotes(scope, ReadOnly, "")
}

// LockWithNotes is Lock at either level, with the reason that its author gave.
func (c *Cloud) LockWithNotes(scope, level, notes string) string {
	c.lock()
	defer c.mu.Unlock()
	properties := object{"level": level}
	if notes != "" {
		properties["notes"] = notes
	}
	id := fmt.Sprintf("%s/providers/%s/lock-%d", c.spellScope(scope), TypeLock, c.next())
	return c.create(id, object{"properties": properties}, c.now).key
}

// LockElsewhere puts a ReadOnly lock on a scope that a write to the resource would change too, so
// that the write is refused although no lock lies above or below it. It returns the lock's ID.
func (c *Cloud) LockElsewhere(id, scope string) string {
	lock := c.LockReadOnly(scope)
	c.lock()
	defer c.mu.Unlock()
	c.mustFind(lock).guards = strings.ToLower(id)
	return lock
}

// checkLocks refuses a delete with a lock above, at or below it, and a PUT under a ReadOnly lock.
func (c *Cloud) checkLocks(a address, verb string) *reply {
	if a.is(TypeLock) {
		return nil
	}
	var scopes []string
	for _, lock := range c.members("", TypeLock) {
		above, below := within(a.key, lock.parent) || lock.guards == a.key, within(lock.parent, a.key)
		if verb == verbDelete && (above || below) || above && text(lock.properties(), "level") == ReadOnly {
			scopes = append(scopes, c.spellScope(lock.parent))
		}
	}
	if scopes == nil {
		return nil
	}
	return failure(http.StatusConflict, "ScopeLocked",
		"The scope '%s' cannot perform %s operation because following scope(s) are locked: '%s'. Please remove the lock and try again.",
		a.id, verb, strings.Join(scopes, ","))
}

// AddDenyAssignment refuses everyone's writes and deletes at and below a scope, whatever their
// roles. It is no lock. It returns the assignment's ID, which Remove lifts.
func (c *Cloud) AddDenyAssignment(scope string) string {
	c.lock()
	defer c.mu.Unlock()
	return c.denyAssignment(c.spellScope(scope), "Deny assignment created by deployment stack 'platform'.").key
}

func (c *Cloud) denyAssignment(scope, name string) *resource {
	return c.create(scope+"/providers/"+TypeDenyAssignment+"/"+c.guid(), object{"properties": object{
		"denyAssignmentName": name, "scope": scope, "doNotApplyToChildScopes": false, "isSystemProtected": true,
		"permissions":       array{object{"actions": array{"*"}, "notActions": array{"*/read"}, "dataActions": array{}, "notDataActions": array{}}},
		"principals":        array{object{"id": "00000000-0000-0000-0000-000000000000", "type": "SystemDefined"}},
		"excludePrincipals": array{},
	}}, c.now)
}

func (c *Cloud) checkDenyAssignments(a address, verb string) *reply {
	for _, deny := range c.members("", TypeDenyAssignment) {
		if within(a.key, deny.parent) {
			return failure(http.StatusForbidden, "DenyAssignmentAuthorizationFailed",
				"The client '%[1]s' with object id '%[1]s' has permission to perform action '%s' on scope '%s'; however, the access is denied because of the deny assignment with name '%s' and Id '%s' at scope '%s'.",
				ClientID, action(a, verb), a.id, text(deny.properties(), "denyAssignmentName"), strings.ReplaceAll(deny.name, "-", ""), text(deny.properties(), "scope"))
		}
	}
	return nil
}

// denyPolicy is an assignment of a policy with the effect denyAction.
type denyPolicy struct {
	scope string
	types []string
}

// DenyPolicyName is the name of the policy assignment that DenyAction makes.
const DenyPolicyName = "protect-production"

// DenyAction has a policy refuse deletes of these types at and below a scope, until Heal. No listing
// shows it, and deleting a parent still takes a protected child.
func (c *Cloud) DenyAction(scope string, types ...string) {
	c.arrange(func(t *trouble) { t.policies = append(t.policies, denyPolicy{c.spellScope(scope), types}) })
}

func (c *Cloud) checkPolicies(a address) *reply {
	for _, policy := range c.trouble.policies {
		if within(a.key, strings.ToLower(policy.scope)) && slices.ContainsFunc(policy.types, a.is) {
			return disallowedByPolicy(a, policy.scope, DenyPolicyName, fmt.Sprintf("Deletion of resource '%s' was disallowed by policy.", a.name))
		}
	}
	return nil
}

func disallowedByPolicy(a address, scope, name, message string) *reply {
	assignment := scope + "/providers/Microsoft.Authorization/policyAssignments/" + name
	definition := "/providers/Microsoft.Authorization/policyDefinitions/" + guidOf(0)
	identifiers, _ := json.Marshal(array{object{
		"policyAssignment": object{"name": name, "id": assignment}, "policyDefinition": object{"name": name, "id": definition},
	}})
	return respond(http.StatusForbidden, object{"error": object{
		"code": "RequestDisallowedByPolicy", "target": a.name, "message": fmt.Sprintf("%s Policy identifiers: '%s'.", message, identifiers),
		"additionalInfo": array{object{"type": "PolicyViolation", "info": object{
			"policyAssignmentId": assignment, "policyAssignmentName": name, "policyAssignmentScope": scope, "policyDefinitionId": definition,
		}}},
	}})
}

// checkDeletable applies everything that an administrator has put in the way of a delete.
func (c *Cloud) checkDeletable(a address) *reply {
	return cmp.Or(c.checkDenyAssignments(a, verbDelete), c.checkPolicies(a), c.checkLocks(a, verbDelete))
}

// ExportDisk opens or, with false, revokes an export of a detached disk. While it is open, the
// disk's state is ActiveSAS and its delete is refused.
func (c *Cloud) ExportDisk(id string, open bool) {
	c.lock()
	defer c.mu.Unlock()
	c.mustFind(id).exported = open
}
