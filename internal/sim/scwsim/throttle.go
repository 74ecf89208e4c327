package scwsim

import (
	"cmp"
	"net/http"
	"time"

	"golang.org/x/time/rate"
)

// defaultBlockRate is the lowest rate at which the real Block API was seen to throttle.
const defaultBlockRate = 65

// tooManyRequests has no body and no Retry-After, like the real one.
var tooManyRequests = reply{status: http.StatusTooManyRequests, header: http.Header{"X-Envoy-Ratelimited": {"true"}}}

type limits struct {
	buckets   map[Product]*rate.Limiter // only for the products that have a limit
	throttled int
}

func newLimits(opts Options) limits {
	buckets := map[Product]*rate.Limiter{}
	for product := range products {
		perSecond := opts.Rate
		if product == Block {
			perSecond = cmp.Or(opts.BlockRate, defaultBlockRate)
		}
		if perSecond > 0 {
			buckets[product] = rate.NewLimiter(rate.Limit(perSecond), perSecond)
		}
	}
	return limits{buckets: buckets}
}

func (c *Cloud) admit(product Product) bool {
	bucket := c.limits.buckets[product]
	if c.now.Before(c.trouble.throttledUntil) || bucket != nil && !bucket.AllowN(c.now, 1) {
		c.limits.throttled++
		return false
	}
	return true
}

// ThrottleFor answers every request with an empty 429 for this long, which TimeScale does not change.
func (c *Cloud) ThrottleFor(d time.Duration) {
	c.lock()
	defer c.mu.Unlock()
	c.trouble.throttledUntil = c.now.Add(d)
}

// Throttled counts the requests that a rate limit or ThrottleFor has refused.
func (c *Cloud) Throttled() int {
	c.lock()
	defer c.mu.Unlock()
	return c.limits.throttled
}
