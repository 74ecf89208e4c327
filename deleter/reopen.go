package deleter

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"unmoor/deleter/record"
	"unmoor/inventory"
)

// Reopen plans the steps of a saved plan on a fresh scan. The file only narrows the selection:
// every verdict is today's, so what is only likely the cluster's needs likely once more.
func (e *Engine) Reopen(ctx context.Context, scope inventory.Scope, saved record.SavedPlan, likely bool) (*Plan, error) {
	cluster := saved.Cluster.Cluster()
	cloud, err := e.openStored(ctx, scope, cluster.Account)
	if err != nil {
		return nil, fmt.Errorf("the plan cannot be used: %w", err)
	}
	cluster.Account, cluster.Installer = cloud.Account(), e.Installer(cluster.Installer.Name)
	snapshot, err := e.scanOne(ctx, cluster, saved.Declared(), nil)
	if err != nil {
		return nil, err
	}

	r := &reopening{today: snapshot, likely: likely, selection: Selection{Delete: Set{}, Detach: Set{}}}
	reviewed := e.storedGraph(saved.Cluster, saved.Resources)
	for _, step := range saved.Steps {
		for _, id := range step.Members() {
			then := reviewed.Get(id)
			if then == nil {
				return nil, inventory.Usage(fmt.Sprintf("the plan has a step for %s, but does not list that resource", id), "save the plan again")
			}
			r.weigh(then, step.Action)
		}
	}
	r.spareRebuilt()
	if err := r.checkUnseen(ctx, cloud); err != nil {
		return nil, fmt.Errorf("the plan's resources could not be checked: %w", err)
	}

	plan := NewPlan(snapshot, r.selection)
	for _, note := range r.refused {
		plan.hold(&Hold{Note: note})
	}
	var heldThen []Note
	for _, held := range saved.Held {
		heldThen = append(heldThen, Note{inventory.Stub(held.ID), "it was held at the review: " + held.Reason})
	}
	plan.carryOver(heldThen, r.replaced)
	return plan, nil
}

// reopening sorts the resources of a saved plan by what has become of them.
type reopening struct {
	today  *inventory.Snapshot
	likely bool

	selection         Selection
	refused, replaced []Note
	unseen            []*inventory.Resource
}

func (r *reopening) refuse(resource *inventory.Resource, reason string) {
	r.refused = append(r.refused, Note{resource, reason})
}

func (r *reopening) weigh(then *inventory.Resource, action inventory.Action) {
	now := r.today.Get(then.ID)
	unread := slices.IndexFunc(r.today.Gaps, func(g inventory.Gap) bool { return g.Kind.Name == then.Kind.Name })
	switch {
	case unread >= 0 && (now == nil || now.Incarnation != then.Incarnation):
		r.refuse(cmp.Or(now, then), r.today.Gaps[unread].String())
	case now == nil:
		r.unseen = append(r.unseen, then)
	case now.Incarnation != then.Incarnation:
		r.replaced = append(r.replaced, Note{now, "it has been created again since the review"})
	case action == inventory.Detach:
		r.selection.Detach[now.ID] = true
	case !now.Verdict.Deletable():
		r.refuse(now, "it "+standing(now))
	case now.Verdict == inventory.Likely && !r.likely:
		r.refuse(now, "it is not proven to be the cluster's, so a saved plan needs --include likely for it")
	case now.Data && !then.Data:
		r.refuse(now, "it counts as data now, and was not reviewed as such")
	case now.Fingerprint != then.Fingerprint:
		r.refuse(now, "its ownership marks have changed since the review")
	default:
		r.selection.Delete[now.ID] = true
	}
}

// spareRebuilt leaves to a rebuilt cluster its parts, and what has no incarnation to tell it by.
func (r *reopening) spareRebuilt() {
	if len(r.replaced) == 0 {
		return
	}
	replaced := subjects(r.replaced)
	for _, now := range r.today.Resources() {
		if r.selection.Delete[now.ID] && (now.Incarnation == "" || replaced[now.PartOf]) {
			delete(r.selection.Delete, now.ID)
			r.refuse(now, "it belongs with what has been created again since the review")
		}
	}
}

// checkUnseen tells what is gone from what is a stranger's. The scan shows neither, and only the first is a success.
func (r *reopening) checkUnseen(ctx context.Context, cloud inventory.Cloud) error {
	if len(r.unseen) == 0 {
		return nil
	}
	seen, err := cloud.Refresh(ctx, r.unseen, time.Now())
	for _, then := range r.unseen {
		if seen.Found[then.ID] != nil {
			r.refuse(then, "it is not the cluster's")
		}
	}
	return err
}
