package azuresim

import (
	"maps"
	"net/http"
	"slices"
	"strings"
)

func (s Subscription) path() string {
	return "/subscriptions/" + s.ID
}

func (s Subscription) render() object {
	return object{"id": s.path(), "subscriptionId": s.ID, "displayName": s.Name, "state": s.State, "tenantId": TenantID}
}

func (c *Cloud) subscriptionAt(key string) (Subscription, bool) {
	for _, s := range c.options.Subscriptions {
		if strings.EqualFold(s.path(), key) {
			return s, true
		}
	}
	return Subscription{}, false
}

func (c *Cloud) checkSubscription(req *request) *reply {
	switch s, found := c.subscriptionAt(req.subscription); {
	case req.subscription == "":
		return nil
	case !found:
		return failure(http.StatusNotFound, "SubscriptionNotFound", "The subscription '%s' could not be found.", strings.TrimPrefix(req.subscription, "/subscriptions/"))
	case s.State == "Disabled" && verbOf(req.method) != verbRead:
		return failure(http.StatusConflict, "ReadOnlyDisabledSubscription",
			"The subscription '%s' is disabled and therefore marked as read only. You cannot perform any write actions on this subscription until it is re-enabled.", s.ID)
	}
	return nil
}

func (c *Cloud) getSubscriptions(req *request) *reply {
	if s, found := c.subscriptionAt(req.subscription); found {
		return respond(http.StatusOK, s.render())
	}
	var all array
	for _, s := range c.options.Subscriptions {
		all = append(all, s.render())
	}
	return respond(http.StatusOK, object{"value": all})
}

// listedVersions are every provider's API versions. Azure lists the newest first, even when that is a preview.
var listedVersions = []string{"2025-06-01-preview", "2024-11-01", "2023-05-01"}

// Outdate makes a provider, such as "Microsoft.Compute", refuse the API versions that it does not
// list, as in a sovereign cloud that lags behind the SDK.
func (c *Cloud) Outdate(namespace string) {
	c.arrange(func(t *trouble) { t.outdated[strings.ToLower(namespace)] = true })
}

func (c *Cloud) checkServedVersion(req *request) *reply {
	version := req.query.Get("api-version")
	if !c.trouble.outdated[strings.ToLower(req.namespace)] || slices.Contains(listedVersions, version) {
		return nil
	}
	return failure(http.StatusBadRequest, "NoRegisteredProviderFound",
		"No registered resource provider found for location '%s' and API version '%s' for type '%s'. The supported api-versions are '%s'.",
		defaultLocation, version, req.typ, strings.Join(listedVersions, ", "))
}

func (c *Cloud) getProvider(req *request) *reply {
	var namespace string
	var types array
	for _, key := range slices.Sorted(maps.Keys(c.kinds)) {
		if owner, name, _ := strings.Cut(c.kinds[key].name, "/"); strings.EqualFold(owner, req.namespace) {
			namespace, types = owner, append(types, object{"resourceType": name, "apiVersions": arrayOf(listedVersions...)})
		}
	}
	if namespace == "" {
		return failure(http.StatusNotFound, "InvalidResourceNamespace", "The resource namespace '%s' is invalid.", req.namespace)
	}
	state := "Registered"
	if c.trouble.unregistered[strings.ToLower(namespace)] {
		state = "NotRegistered"
	}
	return respond(http.StatusOK, object{
		"id": req.subscription + "/providers/" + namespace, "namespace": namespace, "registrationState": state, "resourceTypes": types,
	})
}

func (c *Cloud) checkRegistration(req *request) *reply {
	if !c.trouble.unregistered[strings.ToLower(req.namespace)] {
		return nil
	}
	return failure(http.StatusConflict, "MissingSubscriptionRegistration",
		"The subscription is not registered to use namespace '%s'. See https://aka.ms/rps-not-found for how to register subscriptions.", req.namespace)
}
