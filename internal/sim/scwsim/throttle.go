package scwsim

import (
	"net/http"
	"time"
)

// blockRate is the lowest number of requests a second at which the real Block API was seen to throttle. No other product has a limit.
const blockRate = 65

// tooManyRequests has no body and no Retry-After, like the real one.
var tooManyRequests = reply{status: http.StatusTooManyRequests, header: http.Header{"X-Envoy-Ratelimited": {"true"}}}

func (c *Cloud) admit(product Product) bool {
	if c.now.Before(c.trouble.throttledUntil) || product == Block && !c.blockLimit.AllowN(c.now, 1) {
		c.throttled++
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
	return c.throttled
}
