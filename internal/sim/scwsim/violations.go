package scwsim

import (
	"net/http"
	"slices"
)

// Violations describes each request that reached past a living managed cluster, or that let it destroy more than its pools.
func (c *Cloud) Violations() []string {
	c.lock()
	defer c.mu.Unlock()
	return slices.Clone(c.violations)
}

// noteViolation lets the request go on, as Scaleway does.
func (c *Cloud) noteViolation(r call, target resource) {
	cluster := target.base().runBy
	reachesPast := cluster != nil && cluster.exists()
	destroysMore := r.kind == kapsuleKind && r.Method == http.MethodDelete && r.query.Get("with_additional_resources") != "false"
	if r.Method != http.MethodGet && reachesPast || destroysMore {
		c.violations = append(c.violations, r.Method+" "+r.URL.RequestURI())
	}
}
