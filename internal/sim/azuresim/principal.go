package azuresim

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// DenyReads answers reads of a type with 403 AuthorizationFailed. /resources leaves the type out without a word.
func (c *Cloud) DenyReads(typ string) { c.deny(typ, verbRead) }

// DenyDeletes answers deletes of a type with 403 AuthorizationFailed.
func (c *Cloud) DenyDeletes(typ string) { c.deny(typ, verbDelete) }

// DenyWrites answers PUTs of a type with 403 AuthorizationFailed.
func (c *Cloud) DenyWrites(typ string) { c.deny(typ, verbWrite) }

func (c *Cloud) deny(typ, verb string) {
	c.arrange(func(t *trouble) { t.denied[strings.ToLower(typ)+"/"+verb] = true })
}

func (t *trouble) denies(typ, verb string) bool {
	return len(t.denied) > 0 && t.denied[strings.ToLower(typ)+"/"+verb]
}

// LimitRoleTo leaves the caller with roles on these groups alone. Anything else is 403, and listings
// of the subscription leave it out. A role goes with its group, so the group and the polls of its
// operations then answer 403, not 404. After the last one, so does the whole subscription.
func (c *Cloud) LimitRoleTo(groups ...string) {
	c.arrange(func(t *trouble) {
		for _, group := range groups {
			t.roleGroups = append(t.roleGroups, c.mustFind(group))
		}
	})
}

// reaches reports whether the caller has a role at, above or below the scope with this key.
func (t *trouble) reaches(key string) bool {
	if slices.ContainsFunc(t.closed, func(subscription string) bool { return within(key, subscription) }) {
		return false
	}
	return t.roleGroups == nil || slices.ContainsFunc(t.roleGroups, func(group *resource) bool {
		return !group.gone() && (within(key, group.key) || within(group.key, key))
	})
}

func (c *Cloud) checkPermission(req *request) *reply {
	verb, scope := req.verb(), req.key
	// ARM narrows a subscription's listing of groups or their members to what the caller may read.
	if req.name == "" && req.groupName == "" && !c.kind(req.typ).isAuthorization() && !req.is(typeSKUs) {
		scope = req.subscription
	}
	if c.trouble.denies(req.typ, verb) || !c.trouble.reaches(scope) {
		return authorizationFailed(req.address, verb)
	}
	return nil
}

func authorizationFailed(a address, verb string) *reply {
	return failure(http.StatusForbidden, "AuthorizationFailed",
		"The client '%[1]s' with object id '%[1]s' does not have authorization to perform action '%s' over scope '%s' or the scope is invalid. If access was recently granted, please refresh your credentials.",
		ClientID, action(a, verb), a.id)
}

func action(a address, verb string) string {
	return strings.Replace(a.typ, TypeGroup, typeSubscription+"/resourceGroups", 1) + "/" + verb
}

// MFARefusal is how ARM turns away a write of a user who signed in without a second factor.
type MFARefusal int

// The refusals that RequireMFA takes.
const (
	// ClaimsChallenge is a 401 that asks for a token with more claims.
	ClaimsChallenge MFARefusal = iota + 1
	// MFAPolicy is a 403 whose reason comes after its first sentence.
	MFAPolicy
)

// RequireMFA refuses every write and delete, until Heal. Reads go on working.
func (c *Cloud) RequireMFA(refusal MFARefusal) {
	c.arrange(func(t *trouble) { t.mfa = refusal })
}

func (c *Cloud) checkMFA(req *request) *reply {
	const reason = "Users must authenticate with multi-factor authentication to create, update or delete resources. See https://aka.ms/MFAforAzure."
	switch {
	case c.trouble.mfa == 0 || req.verb() == verbRead:
		return nil
	case c.trouble.mfa == MFAPolicy:
		return disallowedByPolicy(req.address, managementGroup, "sys.mfa-write", fmt.Sprintf("Resource '%s' was disallowed by policy. Reasons: '%s'.", req.name, reason))
	}
	claims := base64.StdEncoding.EncodeToString([]byte(`{"access_token":{"acrs":{"essential":true,"values":["p1"]}}}`))
	refusal := failure(http.StatusUnauthorized, "RequestDisallowedByAzure", "Resource '%s' was disallowed by Azure: %s", req.name, reason)
	refusal.header.Set("WWW-Authenticate",
		fmt.Sprintf(`Bearer realm="", authorization_uri="https://%s/common/oauth2/authorize", error="insufficient_claims", claims="%s"`, req.host, claims))
	return refusal
}

// CloseSubscription takes away every role that the caller has in a subscription, given by its ID, until Heal.
func (c *Cloud) CloseSubscription(id string) {
	c.arrange(func(t *trouble) { t.closed = append(t.closed, "/subscriptions/"+strings.ToLower(id)) })
}
