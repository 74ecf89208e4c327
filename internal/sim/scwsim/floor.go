package scwsim

import (
	"slices"
	"time"

	"golang.org/x/time/rate"
)

// Floor is the least time in which these resources can be deleted: the longest chain of the cloud's own
// delays, stretched by the Block rate limit at one request per volume or snapshot. It counts no latency
// and no reads. Call it before the teardown.
func (c *Cloud) Floor(ids []string) time.Duration {
	c.lock()
	defer c.mu.Unlock()
	var floor time.Duration
	var blockDeletes []time.Duration
	for _, id := range ids {
		r, ok := find[resource](c, id)
		if !ok {
			continue
		}
		gone := c.earliestGone(r)
		floor = max(floor, gone)
		if r.base().kind.product == Block {
			blockDeletes = append(blockDeletes, gone)
		}
	}
	bucket := rate.NewLimiter(blockRate, blockRate)
	slices.Sort(blockDeletes)
	for _, ready := range blockDeletes {
		floor = max(floor, bucket.ReserveN(c.now.Add(ready), 1).DelayFrom(c.now))
	}
	return floor
}

// earliestGone assumes that whatever is in the resource's way is deleted too.
func (c *Cloud) earliestGone(r resource) time.Duration {
	if !r.exists() {
		return 0
	}
	if cluster := r.base().runBy; cluster != nil && cluster.exists() {
		return c.takes.kapsule
	}
	switch r := r.(type) {
	case *kapsule, *pool:
		return c.takes.kapsule
	case *server:
		settling := max(0, r.settlesAt.Sub(c.now))
		if r.state == Stopped || r.state == Stopping && !r.terminating {
			return settling
		}
		return settling + c.takes.terminate
	case *volume:
		if r.inUse(c) {
			return c.earliestGone(r.server) + r.releaseDelay(c)
		}
	case *fileSystem:
		if len(existing(r.servers)) > 0 {
			return lastGone(c, r.servers) + c.takes.volumeRelease
		}
	case *securityGroup:
		return lastGone(c, r.servers)
	case *nic:
		return c.earliestGone(r.server)
	case *loadBalancer, *lbNetwork:
		return c.takes.loadBalancer
	case *gatewayNetwork:
		return c.takes.gatewayNetwork
	case *gateway:
		return r.deleteTime(c)
	case *frontIP:
		if user := r.userID(); user != "" {
			return c.earliestGone(c.byID[user])
		}
	case *network:
		if len(existing(r.members)) > 0 {
			return lastGone(c, r.members) + c.takes.networkRelease
		}
	}
	return 0
}

func lastGone[T resource](c *Cloud, resources []T) (last time.Duration) {
	for _, r := range resources {
		last = max(last, c.earliestGone(r))
	}
	return last
}
