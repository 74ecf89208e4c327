package run

import (
	"context"
	"errors"
	"time"

	"unmoor/deleter/plan"
	"unmoor/inventory"
)

// A guard decides about each step of a batch on reads made after since, and notes that in the step's finding. It returns
// the change for the steps that pass, which it marks as sent, and when the oldest read behind that was made.
type guard func(ctx context.Context, job *job, findings []finding, since time.Time) (inventory.Change, time.Time)

// guards has the function for each guard that an action's row can name.
var guards = map[inventory.Guard]guard{
	inventory.AsReviewed:  guardAsReviewed,
	inventory.StillNeeded: guardStillNeeded,
	inventory.StillThere:  guardStillThere,
	inventory.NotBackedUp: guardNotBackedUp,
}

// maxGuardAge is how old the read behind a guard may be when the write leaves.
const maxGuardAge = 10 * time.Second

// refusal is why a step must not be sent.
type refusal struct {
	reason string
	cause  plan.Cause
	root   *inventory.Resource
	// replaced says that a resource has been made anew under its ID, which is a failure and not a hold.
	replaced bool
}

// checkGuards is the guard of the steps' action, but refuses every step that still has work to do once a premise of the plan has fallen.
func checkGuards(ctx context.Context, job *job, findings []finding, since time.Time) (inventory.Change, time.Time) {
	premises, err := job.checkPremises(ctx)
	if err != nil {
		for i := range findings {
			findings[i].err = checkFailed(ctx, err)
		}
		return inventory.Change{}, time.Time{}
	}
	change, checked := guards[findings[0].task.step.Action.Guard()](ctx, job, findings, since)
	if premises.fallen == nil {
		return change, earlier(checked, premises.at)
	}
	for i, f := range findings {
		if hasWork := f.sent || f.busy != nil || f.refused != nil && !f.refused.replaced; hasWork {
			findings[i] = finding{task: f.task, began: f.began, refused: premises.fallen}
		}
	}
	return inventory.Change{}, checked
}

var errTooSlow = errors.New("the cloud gave no answer in time")

// checkFailed words a failed guard read, which must never pass for "gone".
func checkFailed(reading context.Context, err error) error {
	const unchecked = "it could not be checked again: "
	switch known := inventory.AsError(err); {
	case errors.Is(context.Cause(reading), errTooSlow):
		return &inventory.Error{Class: inventory.Transient, Message: unchecked + errTooSlow.Error()}
	case reading.Err() != nil:
		return &inventory.Error{Class: inventory.Transient, Message: "interrupted", Cause: inventory.ErrNotSent}
	case known.RetryAfter > patience/2: // one long pause is waited out, whereas short ones use up the step's patience
		return &inventory.Error{Class: inventory.Transient, Message: throttled, RetryAfter: known.RetryAfter}
	case known.Class == inventory.Transient || errors.Is(err, context.DeadlineExceeded):
		return &inventory.Error{Class: inventory.Transient, Message: unchecked + err.Error()}
	}
	return &inventory.Error{Message: unchecked + err.Error()}
}
