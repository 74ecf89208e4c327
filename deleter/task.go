package deleter

import (
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/inventory"
)

// patience is how long a step is retried. It outlasts the 180 seconds for which Azure can reserve a NIC.
const patience = 5 * time.Minute

// task is a step in a run.
type task struct {
	job   *job
	step  *plan.Step
	index int

	state    State
	reason   string
	cause    plan.Cause // of a hold, with its root
	root     *inventory.Resource
	mayClear bool // it failed for a reason that may pass
	replaced bool // it failed because its resource was created again
	sent     bool // the cloud may be working on it

	pending    int // steps still waited for
	dependents []*task
	followers  []*task // still waiting for the cloud to accept this task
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
	byStep := make(map[*plan.Step]*task, len(tasks))
	for i, step := range j.plan.Steps {
		t := &task{job: j, step: step, state: Waiting, pending: len(step.Waits), since: time.Now()}
		t.pauses = backoff.ExponentialBackOff{InitialInterval: 500 * time.Millisecond, Multiplier: 1.6, RandomizationFactor: 0.2, MaxInterval: 10 * time.Second}
		tasks[i], byStep[step] = t, t
		for _, first := range step.Waits {
			if leader := byStep[first]; first == step.Follows {
				leader.followers = append(leader.followers, t)
			} else {
				leader.dependents = append(leader.dependents, t)
			}
		}
	}
	return tasks
}

// end gives a task its final state. What waits for one that did not succeed keeps waiting, in case it is retried.
func (c *coordinator) end(t *task, state State, reason string) {
	c.enter(t, state, reason, time.Time{})
	if state != Done {
		return
	}
	c.releaseFollowers(t)
	for _, next := range t.dependents {
		next.since = time.Now()
		c.release(next)
	}
}

func (c *coordinator) releaseFollowers(t *task) {
	for _, follower := range t.followers {
		c.release(follower)
	}
	t.followers = nil
}

func (c *coordinator) release(t *task) {
	if t.pending--; t.pending == 0 {
		c.ready.push(t)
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

// closeOut ends what is left when the work has ended. ended says why it ended early, if it did.
func (c *coordinator) closeOut(ended error) {
	// Tasks come after those they wait for, so a root cause is known before it is needed.
	rootOf := map[*task]*task{}
	for _, t := range c.tasks {
		root := rootOf[t]
		switch {
		case t.state == Failed || t.state == Held:
			root = t
		case t.state.Ended():
		case root != nil && root.state == Failed:
			c.enter(t, Held, "it waits for "+root.step.Resource.String()+", which failed", time.Time{})
		case root != nil:
			t.cause, t.root = root.cause, root.root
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
		for _, next := range slices.Concat(t.dependents, t.followers) {
			if root != nil && rootOf[next] == nil {
				rootOf[next] = root
			}
		}
	}
}
