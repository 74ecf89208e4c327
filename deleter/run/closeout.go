package run

import (
	"cmp"
	"errors"
	"slices"
	"time"
)

var errMutualWait = errors.New("clusters of this run wait for each other; delete them one at a time")

// closeOut gives a final state to each task that has none. ended says why the work ended early, if it did.
// The result says why any task was skipped or left unfinished.
func (c *coordinator) closeOut(ended error) (reason error) {
	for _, t := range c.tasks {
		if t.state == Failed || t.state == Held {
			c.holdWaiters(t, t)
		}
	}
	reason = cmp.Or(ended, errMutualWait)
	for _, t := range c.tasks {
		switch {
		case t.state.Ended():
		case t.operation != nil:
			c.enter(t, Unfinished, "the cloud is still working on it", time.Time{})
		case t.sent:
			c.enter(t, Unfinished, t.withLastReason("the cloud may be working on it"), time.Time{})
		case t.state == Retrying:
			c.enter(t, Skipped, t.withLastReason(reason.Error()), time.Time{})
		default:
			c.enter(t, Skipped, reason.Error(), time.Time{})
		}
	}
	return reason
}

// withLastReason adds to how a task has ended what it was last retried for, if anything.
func (t *task) withLastReason(ending string) string {
	if t.reason == "" {
		return ending
	}
	return ending + "; before that: " + t.reason
}

// holdWaiters holds all that waits for t, at any depth, and names root as the cause.
func (c *coordinator) holdWaiters(t, root *task) {
	why := "which failed"
	if root.state == Held {
		why = "which stays: " + root.reason
	}
	awaited := root.step.Resource.String()
	if root.job.Plan.Prepares(root.step) {
		awaited = "the " + string(root.step.Action) + " step of " + awaited
	}
	for _, next := range slices.Concat(t.dependents, t.followers) {
		if !next.state.Ended() {
			c.hold(next, root.cause, root.root, "it waits for "+awaited+", "+why)
			c.holdWaiters(next, root)
		}
	}
}
