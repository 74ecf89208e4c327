package deleter

import (
	"errors"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"unmoor/deleter/record"
	"unmoor/inventory"
)

// patience is how long a step is retried. It outlasts the 180 seconds for which Azure can reserve a NIC.
const patience = 5 * time.Minute

// task is a step in a run.
type task struct {
	job   *job
	step  *Step
	index int

	state    State
	reason   string
	replaced bool // it failed because its resource was created again
	sent     bool // the cloud may be working on it

	pending    int // steps still waited for
	dependents []*task
	passed     bool // the dependents no longer wait for it
	// since is when the cloud last changed for this task. An older read is no use to its guards.
	since time.Time
	due   time.Time

	operation inventory.Operation
	partial   bool
	accepted  time.Time

	troubled time.Time // when the retries began
	pauses   backoff.ExponentialBackOff
}

func newTasks(j *job) []*task {
	tasks := make([]*task, len(j.plan.Steps))
	byStep := make(map[*Step]*task, len(tasks))
	for i, step := range j.plan.Steps {
		t := &task{job: j, step: step, state: Waiting, pending: len(step.Waits), since: time.Now()}
		t.pauses = backoff.ExponentialBackOff{InitialInterval: 500 * time.Millisecond, Multiplier: 1.6, RandomizationFactor: 0.2, MaxInterval: 10 * time.Second}
		tasks[i], byStep[step] = t, t
		for _, first := range step.Waits {
			byStep[first].dependents = append(byStep[first].dependents, t)
		}
	}
	return tasks
}

// apply moves a task on by what a worker found.
func (c *coordinator) apply(r result) {
	t, now := r.task, time.Now()
	if r.operation != nil {
		if t.operation == nil {
			t.operation, t.partial, t.accepted, t.sent = r.operation, r.partial, now, true
		}
		if t.state != Working || t.reason != r.trouble {
			c.enter(t, Working, r.trouble, time.Time{})
		}
		c.sleep(t, inventory.WatchInterval(now.Sub(t.accepted)))
		return
	}

	c.leaveLane(t)
	t.operation, t.since, t.sent = nil, now, t.sent || r.sent
	removal := t.step.Action == inventory.Delete || t.step.Action == inventory.Detach
	switch succeeded := r.err == nil || removal && inventory.IsGone(r.err); {
	case r.refused != nil && r.refused.replaced:
		t.replaced = true
		c.settle(t, Failed, r.refused.reason)
	case r.refused != nil:
		c.settle(t, Held, r.refused.reason)
	case r.stale: // throttling can cause this too, so it uses up no patience
		c.postpone(t, "the cloud answers so slowly that its guards were older than "+maxGuardAge.String(), inventory.WatchInterval(0))
	case r.busy != "":
		c.retry(t, r.busy, inventory.WatchInterval(t.troubledFor(now)))
	case succeeded && r.partial:
		c.sleep(t, inventory.WatchInterval(0))
	case succeeded:
		c.settle(t, Done, "")
	default:
		c.applyFailure(t, inventory.AsError(r.err))
	}
}

func (c *coordinator) applyFailure(t *task, failure *inventory.Error) {
	// A refusal that names something the plan does not remove will not clear by waiting.
	stranger := slices.IndexFunc(failure.Holders, func(id inventory.ID) bool { return t.job.plan.StepOf(id) == nil })
	switch {
	case errors.Is(failure, inventory.ErrNotSent):
		c.sleep(t, inventory.WatchInterval(0))
	case stranger >= 0:
		c.settle(t, Held, "the cloud says that it is in use by "+t.job.plan.describe(failure.Holders[stranger]))
	case errors.Is(failure, inventory.ErrProtected):
		c.settle(t, Held, "protected: "+failure.Error())
	case failure.Class == inventory.Transient:
		pause := max(failure.RetryAfter, t.pauses.NextBackOff())
		c.retry(t, failure.Error(), pause)
		t.excuse(failure.RetryAfter)
	default:
		c.settle(t, Failed, failure.Error())
	}
}

// troubledFor returns how long the task has been retried, counting from now if this is the first time.
func (t *task) troubledFor(now time.Time) time.Duration {
	if t.troubled.IsZero() {
		t.troubled = now
	}
	return now.Sub(t.troubled)
}

// excuse keeps a wait that the cloud or the user asked for from using up patience.
func (t *task) excuse(wait time.Duration) {
	if !t.troubled.IsZero() {
		t.troubled = t.troubled.Add(wait)
	}
}

func (c *coordinator) retry(t *task, reason string, pause time.Duration) {
	if t.troubledFor(time.Now()) > patience {
		c.settle(t, Failed, "gave up after "+patience.String()+": "+reason)
		return
	}
	c.postpone(t, reason, pause)
}

func (c *coordinator) postpone(t *task, reason string, pause time.Duration) {
	// Short waits for one reason would only flood the events.
	if t.state != Retrying || t.reason != reason || pause >= time.Second {
		c.enter(t, Retrying, reason, time.Now().Add(pause))
	}
	c.sleep(t, pause)
}

func (c *coordinator) sleep(t *task, pause time.Duration) {
	t.due = time.Now().Add(pause)
	c.sleeping.push(t)
}

// settle ends a task. The dependents of one that did not succeed keep waiting, in case it is retried.
func (c *coordinator) settle(t *task, state State, reason string) {
	c.enter(t, state, reason, time.Time{})
	if t.passed || state != Done && !t.step.onlyPrecedes() {
		return
	}
	t.passed = true
	for _, next := range t.dependents {
		if !t.step.onlyPrecedes() {
			next.since = time.Now()
		}
		if next.pending--; next.pending == 0 {
			c.ready.push(next)
		}
	}
}

func (c *coordinator) retryFailed() {
	for _, t := range c.tasks {
		if t.state == Failed && !t.replaced {
			t.troubled, t.since, t.sent = time.Time{}, time.Now(), false
			t.pauses.Reset()
			c.enter(t, Waiting, "", time.Time{})
			c.ready.push(t)
		}
	}
}

// enter records and announces a task's state. A run that cannot keep its record stops.
func (c *coordinator) enter(t *task, state State, reason string, until time.Time) {
	now, changed := time.Now(), t.state != state
	t.state, t.reason = state, reason
	if changed {
		if err := t.job.journal.Append(record.Entry{At: now, ID: t.step.Resource.ID, State: string(state), Reason: reason}); err != nil {
			c.run.stop(err)
		}
	}
	c.run.events.put(StepEvent{At: now, Plan: t.job.plan, Step: t.step, State: state, Reason: reason, Until: until})
}

// closeOut settles what is left when the work has ended. ended says why it ended early, if it did.
func (c *coordinator) closeOut(ended error) {
	// Tasks come after those they wait for, so a root cause is known before it is needed.
	rootOf := map[*task]*task{}
	for _, t := range c.tasks {
		root := rootOf[t]
		switch {
		case t.state == Failed || t.state == Held:
			root = t
		case t.state.Settled():
		case root != nil && root.state == Failed:
			c.enter(t, Held, "it waits for "+root.step.Resource.String()+", which failed", time.Time{})
		case root != nil:
			c.enter(t, Held, "it waits for "+root.step.Resource.String()+", which stays: "+root.reason, time.Time{})
		case t.operation != nil:
			c.enter(t, Unfinished, "the cloud is still working on it", time.Time{})
		case t.sent:
			c.enter(t, Unfinished, "the cloud may be working on it; last: "+t.reason, time.Time{})
		case t.state == Retrying:
			c.enter(t, Skipped, ended.Error()+"; last: "+t.reason, time.Time{})
		default:
			c.enter(t, Skipped, ended.Error(), time.Time{})
		}
		for _, next := range t.dependents {
			if root != nil && !t.passed && rootOf[next] == nil && !t.step.onlyPrecedes() {
				rootOf[next] = root
			}
		}
	}
}
