package change

import (
	"context"
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/azure/read"
)

// loadSearch asks Resource Graph what lies in a resource or uses it. Of one that turns out to be gone, no answer is needed.
func (f *refresh) loadSearch(reviewed *inventory.Resource, needed bool) {
	if !read.Searches(reviewed.Kind.Name) || reviewed.GuardPlan.Skipped.Has(&model.ResourceGraphKind.Kind) {
		return
	}
	listing := inventory.Listing{Kind: &model.ResourceGraphKind.Kind, Key: string(reviewed.ID)}
	search := func(ctx context.Context) ([]*model.Resource, error) {
		leads, err := f.findLeads(ctx, reviewed)
		if err != nil {
			return nil, err
		}
		leads = slices.DeleteFunc(leads, func(r *model.Resource) bool { return f.wanted[r.ID] })
		for _, r := range leads {
			f.TryConfirm(r.Ref)
		}
		return leads, nil
	}
	if needed {
		f.Go(listing, search)
	} else {
		f.Try(listing, inventory.AnyFailure, search)
	}
}

func (f *refresh) findLeads(ctx context.Context, reviewed *inventory.Resource) ([]*model.Resource, error) {
	if !read.SearchesUsers(reviewed.Kind.Name) {
		unlisted, _, err := f.SearchContents(ctx, reviewed.ID)
		return unlisted, err
	}
	users, err := f.SearchUsers(ctx, reviewed.Kind.Name)
	holdsNothing := func(r *model.Resource) bool { return r.Kind.OutlivesTarget || f.GoneSince(r.ID, f.since) }
	return slices.DeleteFunc(users.LeadsTo(reviewed.ID), holdsNothing), err
}
