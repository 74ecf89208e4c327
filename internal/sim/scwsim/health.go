package scwsim

import (
	"slices"
	"time"
)

// healthLag is how long a load balancer takes to notice that a server is gone: five checks, three seconds apart.
const healthLag = 15 * time.Second

// backendStats is the health of one address of a backend. It has no ID.
type backendStats struct {
	meta
	backend *backend
	address string
	passes  bool
}

// stats finds the servers of any project that answer the load balancer.
func (lb *loadBalancer) stats(c *Cloud) (rows []*backendStats) {
	answering := map[string]bool{}
	for _, r := range c.byID {
		s, ok := r.(*server)
		if !ok || s.state == Stopped || !s.exists() && c.now.Sub(s.goneAt) > healthLag {
			continue
		}
		answering[s.publicAddress()] = true
		for _, card := range s.nics {
			if slices.ContainsFunc(lb.networks, func(a *lbNetwork) bool { return a.network.vpcID == card.network.vpcID }) {
				answering[card.address()] = true
			}
		}
	}
	for _, b := range existing(lb.backends) {
		for _, address := range b.pool {
			rows = append(rows, &backendStats{meta{Place: lb.Place, kind: backendStatsKind}, b, address, answering[address]})
		}
	}
	return rows
}

// CatchChecks has every read of a backend's health fall while its check is under way, so that the result is unknown.
func (c *Cloud) CatchChecks() {
	c.lock()
	defer c.mu.Unlock()
	c.trouble.checking = true
}

func (s *backendStats) render(c *Cloud) object {
	state, check := "stopped", "failed"
	if s.passes {
		state, check = "running", "passed"
	}
	if c.trouble.checking {
		check = "unknown"
	}
	return object{"instance_id": s.backend.lb.id, "backend_id": s.backend.id, "ip": s.address, "server_state": state, "last_health_check_status": check}
}
