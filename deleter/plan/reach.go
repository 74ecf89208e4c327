package plan

import (
	"unmoor/internal/lists"
	"unmoor/inventory"
)

// This file has one rule: nothing changes in an account that is neither the cluster's nor named by the user.

// outOfReach is the hold on something in such an account.
func outOfReach(r *inventory.Resource) *Hold {
	hold := holdBecause(r, "lies "+r.Account.Where(), Unreached, r, nil)
	hold.Tip = reachTip(r)
	return hold
}

func reachTip(r *inventory.Resource) inventory.Tip {
	return inventory.Tip{Kind: inventory.ReachAccount, Subject: r.Account.Label()}
}

// withReach completes a note whose root cause is the cluster's, and would need its account named as well.
func (p *Plan) withReach(n Note) Note {
	switch root := n.Root; {
	case root == nil || !root.Verdict.Deletable() || p.Snapshot.InReach(root) || n.Cause == Kept:
	case n.Cause == Unselected && root == n.Resource:
		return outOfReach(root).Note
	default:
		n.Tip = reachTip(root)
	}
	return n
}

// isLeftForLater reports whether the plan leaves r in another account, and r can go after what it uses,
// as the far half of a peering can. It then holds nothing.
func (f *holdFinder) isLeftForLater(r *inventory.Resource) bool {
	wouldGo := f.asked[r] && f.inReach(r)
	return r.Kind.OutlivesTarget && r.Account.IsSet() && !wouldGo && !f.kept[r.ID]
}

// OutOfReach returns the accounts in which the plans would change more, if the user named them.
func OutOfReach(plans ...*Plan) []inventory.Account {
	var roots []*inventory.Resource
	for _, p := range plans {
		roots = append(roots, p.RootCauses(Unreached)...)
	}
	return inventory.AccountsOf(roots)
}

// Reached returns the accounts that the plans change, beside their clusters' own.
func Reached(plans ...*Plan) []inventory.Account {
	var changed []*inventory.Resource
	for _, p := range plans {
		for _, step := range p.Steps {
			changed = append(changed, step.Members()...)
		}
	}
	return inventory.AccountsOf(changed)
}

// UnreadAdvice names each ID that leads from the cluster to where unmoor cannot look.
func (p *Plan) UnreadAdvice() []Advice {
	return lists.Map(p.Snapshot.Unfollowed, func(id inventory.ID) Advice {
		return Advice{Kind: Unfollowed, Subject: string(id)}
	})
}
