package judge

import (
	"maps"
	"slices"

	"unmoor/inventory"
)

// recall gives resources the verdicts that earlier runs gave them. Today's facts win: it leaves out
// another incarnation, what has changed its marks, and what someone else now uses or has as a part.
type recall struct {
	known map[*inventory.Resource]inventory.Remembered // by today's resource
}

func newRecall(remembered map[*inventory.Resource]inventory.Remembered) *recall {
	known := maps.Clone(remembered)
	maps.DeleteFunc(known, func(_ *inventory.Resource, m inventory.Remembered) bool { return m.Resource.Incarnation == "" })
	return &recall{known}
}

// matchMemory returns, for each of today's resources, the surest memory that is still about it.
func matchMemory(account *inventory.Graph, memory []inventory.Remembered) map[*inventory.Resource]inventory.Remembered {
	remembered := make(map[*inventory.Resource]inventory.Remembered, len(memory))
	for _, m := range memory {
		now := account.Get(m.Resource.ID)
		if other, ok := remembered[now]; m.IsAbout(now) && (!ok || m.Resource.Verdict >= other.Resource.Verdict) {
			remembered[now] = m
		}
	}
	return remembered
}

// Remembered returns a resource as an earlier run saw it, or nil.
func (l *Ledger) Remembered(r *inventory.Resource) *inventory.Resource {
	return l.remembered[r].Resource
}

// KeepRememberedDoubt leaves a resource likely if an earlier run found it so, since deleting may have destroyed the reason. It is for checks.
func (l *Ledger) KeepRememberedDoubt(r *inventory.Resource) {
	if then := l.Remembered(r); then != nil && then.Verdict == inventory.Likely {
		l.Limit(r, inventory.Likely, then.Evidence.Detail)
	}
}

func (r *recall) apply(l *Ledger) {
	disowned := r.disowned(l)
	for now, m := range r.known {
		if disowned[now] {
			continue
		}
		then := m.Resource
		if change, changed := changeSince(l, now, m); changed {
			// A root volume that was put to another use may hold data by now.
			l.propose(now, claim{verdict: inventory.Likely, asData: true, evidence: inventory.Evidence{
				Source: inventory.FromMemory, Detail: "it was the cluster's, but " + change + " since",
			}})
			continue
		}
		verdict := then.Verdict
		if whole := l.Get(then.PartOf); whole != nil {
			verdict = min(verdict, l.Verdict(whole))
		}
		if verdict.Deletable() {
			l.entry(now).recalled = then
			l.propose(now, claim{verdict: verdict, asData: then.Data, evidence: inventory.Evidence{Source: inventory.FromMemory, Detail: then.Evidence.Detail}})
		}
	}
}

// disowned returns the remembered resources that a stranger uses or has as a part, and what those use in turn.
func (r *recall) disowned(l *Ledger) map[*inventory.Resource]bool {
	disowned := map[*inventory.Resource]bool{}
	strange := func(other *inventory.Resource) bool {
		_, remembered := r.known[other]
		return !l.Verdict(other).Deletable() && (!remembered || disowned[other] || l.entry(other).final)
	}
	var check func(now *inventory.Resource)
	check = func(now *inventory.Resource) {
		m, remembered := r.known[now]
		if !remembered || disowned[now] {
			return
		}
		whole := l.Get(m.Resource.PartOf)
		disowned[now] = whole != nil && strange(whole) || slices.ContainsFunc(l.Blockers(now.ID), func(user *inventory.Resource) bool {
			return strange(user) && !merelyHolds(user, now)
		})
		if disowned[now] {
			for _, used := range l.Blocks(now.ID) {
				check(used)
			}
		}
	}
	for now := range r.known {
		check(now)
	}
	return disowned
}

// merelyHolds reports whether user holds r without having taken it over: a shared subnet keeps the
// cluster's security group from one run to the next, a DNS name its address, and a file share its account.
func merelyHolds(user, r *inventory.Resource) bool {
	storedIn := user.Parent == r.ID && r.Kind.Role == inventory.RoleData
	return storedIn || user.DNS != nil || slices.ContainsFunc(user.Associations, func(a inventory.Association) bool { return a.Target == r.ID })
}

// changeSince words what someone has done to a resource since it was remembered, if anything.
func changeSince(l *Ledger, now *inventory.Resource, m inventory.Remembered) (change string, changed bool) {
	then := m.Resource
	retagged := len(now.Tags) != len(then.Tags) || slices.ContainsFunc(now.Tags, func(tag inventory.Tag) bool { return !slices.Contains(then.Tags, tag) })
	switch {
	case now.Name != then.Name:
		return "it has been renamed from " + then.Name, true
	case retagged && !m.TagsUnknown:
		return "its tags have changed", true
	case now.Detached.After(m.DetachedBy) && len(l.Blockers(now.ID)) == 0:
		return "it has been attached to a machine", true
	}
	return "", false
}
