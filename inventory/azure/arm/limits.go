package arm

import (
	"bytes"
	"net/http"
	"strings"
	"sync"

	"golang.org/x/time/rate"

	"unmoor/inventory/transport"
)

// limit is one of the documented token buckets of a subscription.
type limit struct {
	methods   string
	applies   func(path string) bool // the path is in lower case
	bucket    int
	perSecond float64
}

func anyPath(string) bool { return true }

func containing(s string) func(string) bool {
	return func(path string) bool { return strings.Contains(path, s) }
}

func endingIn(s string) func(string) bool {
	return func(path string) bool { return strings.HasSuffix(path, s) }
}

var limits = []limit{
	{"PUT DELETE", containing("/providers/microsoft.network/"), 1000, 1000.0 / 300},
	{"DELETE", containing("/providers/microsoft.compute/virtualmachines/"), 1500, 500.0 / 60},
	{"DELETE", containing("/providers/microsoft.compute/virtualmachinescalesets/"), 525, 175.0 / 60},
	{"GET", endingIn("/virtualmachines"), 900, 300.0 / 60},
	{"GET", endingIn("/virtualmachinescalesets"), 1080, 360.0 / 60},
	{"GET", anyPath, 250, 25},
	{"PUT", anyPath, 200, 10},
	{"DELETE", anyPath, 200, 10},
}

// The shares of each bucket and its refill that unmoor uses. Requests do not arrive as evenly as they leave.
const bucketShare, refillShare = 0.92, 0.98

func newGate(options transport.Options) *transport.Gate {
	limiters := make([]*rate.Limiter, len(limits))
	for i, l := range limits {
		limiters[i] = rate.NewLimiter(rate.Limit(l.perSecond*refillShare), int(float64(l.bucket)*bucketShare))
	}
	return transport.New(options, transport.Policy{
		Limits: func(req *http.Request) (drawn []*rate.Limiter) {
			path := strings.ToLower(req.URL.Path)
			for i, l := range limits {
				if strings.Contains(l.methods, req.Method) && l.applies(path) {
					drawn = append(drawn, limiters[i])
				}
			}
			return drawn
		},
		// This 429 only says that another operation holds the parent.
		Throttled: func(body []byte) bool { return !bytes.Contains(body, []byte(`"RetryableError"`)) },
	})
}

// gates is the SDK's transport. It gives each subscription its own budget.
type gates struct {
	options transport.Options

	mu             sync.Mutex
	bySubscription map[string]*transport.Gate
}

func (g *gates) Do(req *http.Request) (*http.Response, error) {
	return g.gate(SubscriptionOf(ID(req.URL.Path))).RoundTrip(req)
}

func (g *gates) gate(subscription string) *transport.Gate {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.bySubscription == nil {
		g.bySubscription = map[string]*transport.Gate{}
	}
	if g.bySubscription[subscription] == nil {
		g.bySubscription[subscription] = newGate(g.options)
	}
	return g.bySubscription[subscription]
}
