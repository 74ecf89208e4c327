package run

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"unmoor/deleter/plan"
	"unmoor/inventory"
)

// apply moves a task on by what a worker found.
func (c *coordinator) apply(r finding) {
	t, now := r.task, time.Now()
	t.result = cmp.Or(r.result, t.result)
	if r.operation != nil {
		if t.operation == nil {
			t.operation, t.partial, t.accepted, t.sent = r.operation, r.partial, now, true
			c.releaseFollowers(t)
		}
		if t.state != Working || t.reason != r.trouble || t.result != t.recordedResult {
			c.enter(t, Working, r.trouble, time.Time{})
		}
		c.sleep(t, max(inventory.WatchInterval(now.Sub(t.accepted)), r.idleUntil.Sub(now)))
		return
	}

	c.endTurn(t)
	t.operation, t.since, t.sent = nil, now, t.sent || r.sent
	switch succeeded := r.err == nil || t.step.Action.End().Removes() && inventory.IsGone(r.err); {
	case r.refused != nil && r.refused.replaced:
		t.replaced = true
		c.end(t, Failed, r.refused.reason)
	case r.refused != nil:
		c.hold(t, r.refused.cause, r.refused.root, r.refused.reason)
	case errors.Is(r.err, inventory.ErrNotSent) && c.admitsNothing():
		c.sleep(t, inventory.WatchInterval(0))
	case r.stale || errors.Is(r.err, inventory.ErrNotSent):
		c.retry(r, "the cloud answers so slowly that the last check was over "+maxGuardAge.String()+" old", inventory.WatchInterval(0))
	case r.busy != nil:
		c.retry(r, r.busy.BusyReason, inventory.WatchInterval(now.Sub(cmp.Or(t.troubled, now))))
	case succeeded && r.partial:
		c.sleep(t, inventory.WatchInterval(0))
	case succeeded:
		c.end(t, Done, "")
	default:
		c.applyFailure(r)
	}
}

func (c *coordinator) admitsNothing() bool {
	return !c.paused.IsZero() || c.run.admission().Err() != nil
}

func (c *coordinator) applyFailure(r finding) {
	t, failure := r.task, inventory.AsError(r.err)
	// A refusal that names something the plan does not remove will not clear by waiting.
	stranger := slices.IndexFunc(failure.Holders, func(id inventory.ID) bool { return !t.job.Plan.Removes(id) })
	switch deadline, _ := c.run.live.Deadline(); {
	case stranger >= 0:
		holder := failure.Holders[stranger]
		c.hold(t, plan.Stranger, t.job.Plan.Snapshot.Get(holder), "the cloud says that it is in use by "+t.job.Plan.Describe(holder))
	case errors.Is(failure, inventory.ErrProtected):
		c.hold(t, plan.Protected, t.step.Resource, "protected: "+failure.Error())
	case failure.Class != inventory.Transient:
		t.mayClear = errors.Is(failure, context.DeadlineExceeded)
		c.end(t, Failed, failure.Error())
	case failure.RetryAfter > 0 && time.Until(deadline) < failure.RetryAfter:
		t.mayClear = true
		c.end(t, Failed, "the cloud asks to wait "+inventory.Duration(failure.RetryAfter)+", which is past the timeout: "+failure.Error())
	default:
		t.troubled = cmp.Or(t.troubled, r.began, time.Now())
		t.extendPatience(failure.RetryAfter)
		c.retry(r, failure.Error(), max(failure.RetryAfter, t.pauses.NextBackOff()))
	}
}

func (c *coordinator) hold(t *task, cause plan.Cause, root *inventory.Resource, reason string) {
	t.cause, t.root = cause, root
	c.end(t, Held, reason)
}

// extendPatience keeps a wait that the cloud or the user asked for from using up patience.
func (t *task) extendPatience(wait time.Duration) {
	if !t.troubled.IsZero() {
		t.troubled = t.troubled.Add(wait)
	}
}

// retry tries again after a pause, unless that and one more look would outlast the task's patience.
func (c *coordinator) retry(r finding, reason string, pause time.Duration) {
	t := r.task
	t.troubled = cmp.Or(t.troubled, r.began, time.Now())
	if time.Since(t.troubled)+pause+maxGuardAge > patience {
		t.mayClear = true
		c.end(t, Failed, "gave up after "+inventory.Duration(patience)+": "+reason)
		return
	}
	// Short waits for one reason would only flood the events.
	if t.state != Retrying || t.reason != reason || pause >= time.Second {
		c.enter(t, Retrying, reason, time.Now().Add(pause))
	}
	c.sleep(t, pause)
}

func (c *coordinator) sleep(t *task, pause time.Duration) {
	const crowd = 50
	if t.due = time.Now().Add(pause); c.sleeping.Len() >= crowd {
		t.due = inventory.NextTick(t.due)
	}
	c.sleeping.push(t)
}
