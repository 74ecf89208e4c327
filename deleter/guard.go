package deleter

import (
	"slices"
	"time"

	"unmoor/inventory"
)

// maxGuardAge is how old the read behind a guard may be when the write leaves.
const maxGuardAge = 10 * time.Second

// refusal is why a step must not be sent.
type refusal struct {
	reason string
	// replaced says that a resource has been made anew under its ID, which is a failure and not a hold.
	replaced bool
}

// checkGuards compares what was reviewed with what the cloud says now.
func checkGuards(plan *Plan, step *Step, found map[inventory.ID]*inventory.Resource) *refusal {
	members := step.Members()
	checked := slices.Concat(members, step.guarded)
	together := make(Set, len(checked))
	for _, r := range checked {
		together[r.ID] = true
	}
	// A member's blockers must be gone by now. Those of a guarded resource may still have their turn to come.
	goesNow := func(id inventory.ID) bool { return together[id] }
	goesLater := func(id inventory.ID) bool { return plan.StepOf(id) != nil }

	for i, reviewed := range checked {
		now := found[reviewed.ID]
		if now == nil {
			continue
		}
		goes := goesNow
		if i >= len(members) {
			goes = goesLater
		}
		if refused := checkResource(plan, reviewed, now, goes); refused != nil {
			subject := reviewed.String()
			if reviewed == step.Resource {
				subject = "it"
			}
			refused.reason = subject + " " + refused.reason
			return refused
		}
	}
	return nil
}

func checkResource(plan *Plan, reviewed, now *inventory.Resource, goes func(inventory.ID) bool) *refusal {
	switch {
	case now.Protection != nil:
		return &refusal{reason: "is now protected: " + now.Protection.String()}
	case now.DriftFrom(reviewed) == inventory.Replaced:
		return &refusal{reason: "has been created again since the review", replaced: true}
	case now.DriftFrom(reviewed) == inventory.Remarked:
		return &refusal{reason: "has changed its ownership marks since the review"}
	}
	for _, id := range now.Cascades {
		if !goes(id) {
			return &refusal{reason: "would now take along " + plan.describe(id) + ", which was not reviewed"}
		}
	}
	for _, id := range now.UsedBy {
		if !goes(id) {
			return &refusal{reason: "is now held by " + plan.describe(id)}
		}
	}
	return nil
}

// describe names a resource that the plan may never have seen.
func (p *Plan) describe(id inventory.ID) string {
	if r := p.Snapshot.Get(id); r != nil {
		return r.String()
	}
	return string(id)
}
