package deleter

import (
	"context"
	"fmt"
	"slices"
	"time"

	"unmoor/deleter/record"
	"unmoor/inventory"
)

// stored returns the plan as a file holds it, with everything attributed to the cluster, selected or not.
func (p *Plan) stored() record.Plan {
	stored := record.Plan{Steps: make([]record.Step, len(p.Steps))}
	for i, step := range p.Steps {
		s := record.Step{Action: step.Action, ID: step.Resource.ID}
		for _, r := range step.Along {
			s.Along = append(s.Along, r.ID)
		}
		for _, a := range step.Associations {
			s.Associations = append(s.Associations, record.Association(a))
		}
		stored.Steps[i] = s
	}
	for _, hold := range p.Held {
		stored.Held = append(stored.Held, record.Held{ID: hold.Resource.ID, Reason: hold.Reason})
	}
	for _, r := range p.Snapshot.Resources() {
		if r.Verdict != inventory.Foreign || p.StepOf(r.ID) != nil {
			stored.Resources = append(stored.Resources, record.NewResource(r))
		}
	}
	return stored
}

// Save writes the plan to a file for review.
func (p *Plan) Save(path string) error {
	saved := record.SavedPlan{Format: record.Format, Saved: time.Now().UTC(), Cluster: record.NewCluster(p.Snapshot.Cluster), Plan: p.stored()}
	for i := range saved.Resources {
		saved.Resources[i].Definition, saved.Resources[i].Tags = nil, nil
	}
	return saved.Save(path)
}

// Reopen plans the steps of a saved plan on a fresh scan. The file only narrows the selection:
// every verdict is today's, so what is only likely the cluster's needs likely once more.
func (e *Engine) Reopen(ctx context.Context, scope inventory.Scope, saved record.SavedPlan, likely bool) (*Plan, error) {
	cluster := saved.Cluster.Cluster()
	cloud, err := e.openStored(ctx, scope, cluster.Account)
	if err != nil {
		return nil, fmt.Errorf("the plan cannot be used: %w", err)
	}
	cluster.Account = cloud.Account()
	snapshot, err := e.Scan(ctx, cluster, nil)
	if err != nil {
		return nil, err
	}
	reviewed := e.storedGraph(saved.Cluster, saved.Resources)

	selection := Selection{Delete: Set{}, Detach: Set{}}
	var refused []*Hold
	refuse := func(r *inventory.Resource, reason string) { refused = append(refused, &Hold{Note: Note{r, reason}}) }
	var replaced []Note
	var unseen []*inventory.Resource
	for _, step := range saved.Steps {
		for _, id := range append([]inventory.ID{step.ID}, step.Along...) {
			then, now := reviewed.Get(id), snapshot.Get(id)
			switch {
			case then == nil:
				return nil, inventory.Usage(fmt.Sprintf("the plan has a step for %s, but does not list that resource", id), "save the plan again")
			case now == nil:
				unseen = append(unseen, then)
			case now.Incarnation != then.Incarnation:
				replaced = append(replaced, Note{now, "it has been created again since the review"})
			case step.Action == inventory.Detach:
				selection.Detach[id] = true
			case !now.Verdict.Deletable():
				refuse(now, "it "+standing(now))
			case now.Verdict == inventory.Likely && !likely:
				refuse(now, "it is not proven to be the cluster's, so a saved plan needs --include likely for it")
			case now.Data && !then.Data:
				refuse(now, "it counts as data now, and was not reviewed as such")
			case now.Seal != then.Seal:
				refuse(now, "its ownership marks have changed since the review")
			default:
				selection.Delete[id] = true
			}
		}
	}
	// Where the cluster was rebuilt, what has no incarnation of its own belongs to the new one.
	for _, now := range snapshot.Resources() {
		rebuilt := func(n Note) bool { return now.Incarnation == "" || n.Resource.ID == now.PartOf }
		if selection.Delete[now.ID] && slices.ContainsFunc(replaced, rebuilt) {
			delete(selection.Delete, now.ID)
			refuse(now, "it belongs with what has been created again since the review")
		}
	}
	// The scan shows neither what is gone nor what is a stranger's. Only the first is a success.
	if len(unseen) > 0 {
		seen, err := cloud.Look(ctx, unseen, time.Now())
		if err != nil {
			return nil, fmt.Errorf("the plan's resources could not be checked: %w", err)
		}
		for _, then := range unseen {
			if seen.Found[then.ID] != nil {
				refuse(then, "it is not the cluster's")
			}
		}
	}

	plan := NewPlan(snapshot, selection)
	for _, hold := range refused {
		plan.hold(hold)
	}
	var heldThen []*Hold
	for _, held := range saved.Held {
		if now := snapshot.Get(held.ID); now != nil {
			heldThen = append(heldThen, &Hold{Note: Note{now, "it was held at the review: " + held.Reason}})
		}
	}
	plan.carryHolds(heldThen)
	plan.Replaced = replaced
	isReplaced := Set{}
	for _, note := range replaced {
		isReplaced[note.Resource.ID] = true
	}
	plan.Stays = slices.DeleteFunc(plan.Stays, func(n Note) bool { return isReplaced[n.Resource.ID] })
	return plan, nil
}

func (e *Engine) storedGraph(cluster record.Cluster, stored []record.Resource) *inventory.Graph {
	kinds := e.Kinds(cluster.Provider)
	resources := make([]*inventory.Resource, len(stored))
	for i, r := range stored {
		resources[i] = r.Resource(kinds)
	}
	return inventory.NewGraph(resources)
}
