package owner

import (
	"unmoor/inventory/azure/model"
	"unmoor/inventory/judge"
)

func judgeAssignments(l Ledger) {
	for _, holder := range l.Ours() {
		for _, assignment := range l.assignments[holder.Principal] {
			evidence := "grants a role to the system-assigned identity of "
			if holder.Is(model.Identity) {
				evidence = "grants a role to "
			}
			l.adopt(assignment, holder, evidence+holder.String())
			l.describe(assignment, judge.Description{Follows: holder.ID})
		}
		for _, identity := range l.Used(holder, model.Identity) {
			for _, assignment := range l.assignments[identity.Principal] {
				if l.owned(holder) && !l.deletable(identity) {
					l.share(assignment, "grants a role to "+identity.String()+", which the cluster only borrows")
				}
			}
		}
	}
}

// judgeDepartedAssignments covers the assignments that have outlived a recorded machine, once that is certainly gone.
func judgeDepartedAssignments(l Ledger) {
	for _, m := range l.memory {
		then := m.Resource
		if len(l.assignments[then.Principal]) == 0 {
			continue
		}
		now := l.ByID[then.ID]
		gone := now == nil && (m.Gone || l.IsAbsent(then.ID))
		replaced := now != nil && (now.Exists() || m.Gone) && now.Principal != then.Principal
		if !gone && !replaced {
			continue
		}
		for _, assignment := range l.assignments[then.Principal] {
			l.raise(assignment, then.Verdict, "an earlier run recorded that it grants a role to the identity of "+then.Name)
			l.describe(assignment, judge.Description{Role: then.Role, Pool: then.Pool})
		}
	}
}
