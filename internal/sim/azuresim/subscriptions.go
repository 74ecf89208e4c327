package azuresim

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
)

func (s Subscription) path() string {
	return "/subscriptions/" + s.ID
}

func (s Subscription) render() object {
	return object{"id": s.path(), "subscriptionId": s.ID, "displayName": s.Name, "state": s.State, "tenantId": cmp.Or(s.Tenant, TenantID)}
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
	case s.State == "Disabled" && req.verb() != verbRead:
		return failure(http.StatusConflict, "ReadOnlyDisabledSubscription",
			"The subscription '%s' is disabled and therefore marked as read only. You cannot perform any write actions on this subscription until it is re-enabled.", s.ID)
	}
	return nil
}

func (c *Cloud) getSubscriptions(req *request) *reply {
	if s, found := c.subscriptionAt(req.subscription); found {
		if !c.trouble.reaches(req.subscription) {
			return authorizationFailed(req.address, verbRead)
		}
		return respond(http.StatusOK, s.render())
	}
	all := array{}
	for _, s := range c.options.Subscriptions {
		if c.trouble.reaches(strings.ToLower(s.path())) {
			all = append(all, s.render())
		}
	}
	return respond(http.StatusOK, object{"value": all})
}

func (c *Cloud) checkRegistration(req *request) *reply {
	if !c.trouble.unregistered[strings.ToLower(req.namespace)] {
		return nil
	}
	return failure(http.StatusConflict, "MissingSubscriptionRegistration",
		"The subscription is not registered to use namespace '%s'. See https://aka.ms/rps-not-found for how to register subscriptions.", req.namespace)
}

// ManySubscriptions returns the default subscription, and so many more that there are n.
func ManySubscriptions(n int) []Subscription {
	all := []Subscription{{ID: SubscriptionID, Name: SubscriptionName}}
	for i := 1; i < n; i++ {
		all = append(all, Subscription{ID: fmt.Sprintf("22222222-2222-2222-2222-%012d", i), Name: fmt.Sprint("Team ", i)})
	}
	return all
}
