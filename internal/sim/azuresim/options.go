package azuresim

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// The one service principal that can sign in, and the default subscription.
const (
	TenantID         = "7e4a4700-0000-4000-8000-000000000001"
	ClientID         = "c11e4700-0000-4000-8000-000000000002"
	ClientSecret     = "simulated-client-secret"
	SubscriptionID   = "11111111-1111-1111-1111-111111111111"
	SubscriptionName = "Platform"
)

// How long a listing misses a resource that was added after the first ARM request.
const (
	appearLag           = 5 * time.Minute  // /resources
	subscriptionListLag = 15 * time.Minute // a provider's list of the whole subscription
)

// Subscription is one subscription of the tenant.
type Subscription struct {
	ID   string
	Name string
	// State defaults to "Enabled". A "Disabled" subscription refuses writes.
	State string
	// Tenant is set for a subscription that another tenant has delegated to the caller.
	Tenant string
}

// Options configures a Cloud. The zero value behaves like the real service.
type Options struct {
	// Subscriptions defaults to one, with SubscriptionID and SubscriptionName.
	// Builders use the first unless told otherwise.
	Subscriptions []Subscription
	// TimeScale multiplies durations, lags, rate limit periods and Retry-After: 0.25 is four
	// times as fast. Retry-After stays a whole number of seconds, and at least one.
	TimeScale float64
	// PageSize is the length of a page in every listing. It defaults to 1000. DNS gives at most 100 unless asked for more.
	PageSize int
	// VanishLag is how long /resources still shows a deleted resource. It defaults to five minutes.
	VanishLag time.Duration
	// GroupListLag is how long a provider's list of one group or parent misses a new resource.
	// That is under a minute in Azure, and defaults to none.
	GroupListLag time.Duration
	// Currency is that of the bill, and defaults to "USD". CostPageSize is the rows in a page of it, and defaults to 5000.
	Currency     string
	CostPageSize int
	// TokenLifetime defaults to one hour.
	TokenLifetime time.Duration
}

func (o Options) withDefaults() Options {
	o.Subscriptions = slices.Clone(o.Subscriptions)
	if len(o.Subscriptions) == 0 {
		o.Subscriptions = []Subscription{{ID: SubscriptionID, Name: SubscriptionName}}
	}
	for i, s := range o.Subscriptions {
		o.Subscriptions[i].State = cmp.Or(s.State, "Enabled")
	}
	o.TimeScale = cmp.Or(o.TimeScale, 1)
	o.PageSize = cmp.Or(o.PageSize, 1000)
	o.Currency, o.CostPageSize = cmp.Or(o.Currency, "USD"), cmp.Or(o.CostPageSize, 5000)
	o.VanishLag = cmp.Or(o.VanishLag, 5*time.Minute)
	o.TokenLifetime = cmp.Or(o.TokenLifetime, time.Hour)
	return o
}

func (c *Cloud) scaled(d time.Duration) time.Duration {
	return time.Duration(float64(d) * c.options.TimeScale)
}

// wholeSeconds rounds up, as a Retry-After header must.
func wholeSeconds(d time.Duration) int {
	return int(math.Ceil(d.Seconds()))
}
