package azuresim

import (
	"slices"
	"time"

	"golang.org/x/time/rate"
)

// Floor returns how long the cloud itself needs to delete these resources: the longest chain of
// delete durations, with no latency and no polling. Whatever a delete takes along costs no call of
// its own, but a group goes only once empty. Calls wait for each other only where Azure would refuse
// them, and for the rate limits. Ask before deleting: IDs that do not exist count for nothing.
func (c *Cloud) Floor(ids []string) time.Duration {
	c.lock()
	defer c.mu.Unlock()
	var resources []*resource
	for _, id := range ids {
		if r := c.find(id); r != nil {
			resources = append(resources, r)
		}
	}
	return c.floor(resources)
}

// call is one delete request in the ideal schedule.
type call struct {
	target   *resource
	duration time.Duration
	unblocks []*call
	blockers int
	ready    time.Duration
	tail     time.Duration // the longest chain that starts with it
	measured bool
}

func (c *Cloud) floor(resources []*resource) time.Duration {
	calls := c.planCalls(resources)
	for _, k := range calls {
		k.measure()
	}
	queue := slices.DeleteFunc(calls, func(k *call) bool { return k.blockers > 0 })
	limiters, scopeFree := map[bucket]*rate.Limiter{}, map[*resource]time.Duration{}
	var now, end time.Duration
	earliest := func(k *call) time.Duration { return max(now, k.ready, scopeFree[k.target.serialScope()]) }
	for len(queue) > 0 {
		// Of the calls that can start first, the one with the longest chain behind it goes.
		best := 0
		for i, k := range queue {
			if at, bestAt := earliest(k), earliest(queue[best]); at < bestAt || at == bestAt && k.tail > queue[best].tail {
				best = i
			}
		}
		k := queue[best]
		queue, now = slices.Delete(queue, best, best+1), earliest(k)
		for _, b := range bucketsAt(k.target.address, verbDelete) {
			at := c.now.Add(now)
			now += c.limiter(limiters, b).ReserveN(at, 1).DelayFrom(at)
		}
		done := now + k.duration
		end, scopeFree[k.target.serialScope()] = max(end, done), done
		for _, next := range k.unblocks {
			next.ready = max(next.ready, done)
			if next.blockers--; next.blockers == 0 {
				queue = append(queue, next)
			}
		}
	}
	return end
}

// planCalls returns the fewest calls that delete the resources, each linked to those that wait for it.
func (c *Cloud) planCalls(resources []*resource) []*call {
	covered := map[*resource]bool{}
	for _, r := range resources {
		for _, part := range c.goesWith(r)[1:] {
			covered[part] = true
		}
	}
	var calls []*call
	deletedBy := map[*resource]*call{}
	for _, r := range resources {
		if !covered[r] && deletedBy[r] == nil {
			k := &call{target: r, duration: c.scaled(r.kind.duration)}
			calls = append(calls, k)
			for _, part := range c.goesWith(r) {
				deletedBy[part] = k
			}
		}
	}
	for _, k := range calls {
		k.precede(deletedBy[c.resources[k.target.group()]])
		for _, part := range c.goesWith(k.target) {
			for _, holder := range c.holdersOf(part) {
				deletedBy[holder.user].precede(k)
			}
		}
	}
	return calls
}

// goesWith is the cascade of r, which starts with r, except that a group takes nothing.
func (c *Cloud) goesWith(r *resource) []*resource {
	if r.is(TypeGroup) {
		return []*resource{r}
	}
	doomed, _ := c.cascade(r)
	return doomed
}

func (k *call) precede(next *call) {
	if k != nil && next != nil && k != next {
		k.unblocks = append(k.unblocks, next)
		next.blockers++
	}
}

func (k *call) measure() time.Duration {
	if !k.measured {
		k.measured = true
		for _, next := range k.unblocks {
			k.tail = max(k.tail, next.measure())
		}
		k.tail += k.duration
	}
	return k.tail
}
