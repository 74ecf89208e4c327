package run

import (
	"context"
	"time"

	"unmoor/deleter/plan"
	"unmoor/inventory"
)

// guardStillThere passes a step whose resource is still the one that was reviewed. Such steps come one to a batch.
func guardStillThere(ctx context.Context, job *job, findings []finding, _ time.Time) (inventory.Change, time.Time) {
	f, step := &findings[0], findings[0].task.step
	checked := time.Now()
	switch now, err := job.Cloud.Reread(ctx, step.Resource); {
	case err != nil:
		f.err = checkFailed(ctx, err)
	case now == nil:
		f.refused = &refusal{reason: "it has gone since the review", cause: plan.Changed}
	case now.DriftFrom(step.Resource) >= inventory.MarksChanged:
		f.refused = &refusal{reason: "it has been created again, or has changed its ownership tags, since the review", cause: plan.Changed}
	default:
		f.sent = true
		return inventory.Change{Action: step.Action, Resources: []*inventory.Resource{now}, Tag: step.Tag}, checked
	}
	return inventory.Change{}, checked
}
