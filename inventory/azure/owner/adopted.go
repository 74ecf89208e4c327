package owner

import (
	"slices"
	"time"

	"unmoor/inventory"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/judge"
)

// doubtWhatCameFirst doubts what the installer marked but is too old to have made, and the group that holds it.
func doubtWhatCameFirst(l Ledger) {
	bornToday, bornRemembered := l.born(nil), l.born(l.memory)
	for _, r := range l.marked[l.ClusterKey] {
		if !l.owned(r) || !r.Is(l.Installer.adopts...) && !r.Is(model.Group) {
			continue
		}
		then, born := l.entries.Remembered(r.Common()), bornToday
		if then != nil {
			born = bornRemembered // other memories may be of an earlier cluster
		}
		switch {
		// A run that knew the date has seen older resources of the cluster's than are left today.
		case then != nil && then.Verdict == inventory.Owned && !then.Created.IsZero():
		case born.IsZero() || r.Created.IsZero():
			l.entries.KeepRememberedDoubt(r.Common())
		case judge.Predates(r.Common(), born):
			l.doubt(r, l.tagged(r)+", but it was made on "+r.Created.Format(time.DateOnly)+", before the cluster, so "+l.Installer.Label+" may have tagged it without making it")
			if group := l.GroupOf(r); group != r && l.owned(group) {
				l.doubt(group, "tagged as the cluster's, but it holds "+r.String()+", which is older than the cluster")
			}
		}
	}
}

// born returns the date of the oldest thing that the installer always makes, today's or remembered. It is zero if none has one.
func (l Ledger) born(memory []inventory.Remembered) (born time.Time) {
	note := func(r *inventory.Resource, created time.Time) {
		alwaysMade := slices.Contains(l.Installer.Makes, r.Kind.Name) && !slices.Contains(l.Installer.adopts, r.Kind.Name)
		if alwaysMade {
			born = judge.Born(born, created)
		}
	}
	for _, r := range l.marked[l.ClusterKey] {
		if l.owned(r) && r.TooNew {
			note(r.Common(), time.Now())
		} else if l.owned(r) {
			note(r.Common(), r.Created)
		}
	}
	for _, m := range memory {
		if then := m.Resource; then.Verdict == inventory.Owned && then.PartOf == "" && !then.Data {
			note(then, then.Created)
		}
	}
	return born
}
