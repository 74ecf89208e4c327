package azure

import (
	"slices"
	"time"

	"unmoor/inventory"
	"unmoor/inventory/judge"
)

// doubtWhatCameFirst doubts what the installer marked but is too old to have made, and the group that holds it.
func doubtWhatCameFirst(l ledger) {
	bornToday, bornRecorded := l.born(nil), l.born(l.memory)
	for _, r := range l.marked[l.clusterKey] {
		if !l.owned(r) || !r.is(l.installer.adopts...) && !r.is(kindGroup) {
			continue
		}
		then, born := l.entries.Recorded(r.plain()), bornToday
		if then != nil {
			born = bornRecorded // other records may be of an earlier cluster
		}
		switch {
		// A run that knew the date has seen older resources of the cluster's than are left today.
		case then != nil && then.Verdict == inventory.Owned && !then.Created.IsZero():
		case born.IsZero() || r.Created.IsZero():
			l.entries.KeepRecordedDoubt(r.plain())
		case born.Sub(r.Created) > judge.AdoptionAge:
			l.doubt(r, l.tagged(r)+", but it was made on "+r.Created.Format(time.DateOnly)+", before the cluster, so "+l.installer.Label+" may only have adopted it")
			if group := l.group(r); group != r && l.owned(group) {
				l.doubt(group, "marked as the cluster's, but it holds "+r.String()+", which is older than the cluster")
			}
		}
	}
}

// born returns the date of the oldest thing that the installer always makes, today's or recorded. It is zero if none has one.
func (l ledger) born(memory []inventory.Remembered) (born time.Time) {
	note := func(r *inventory.Resource, created time.Time) {
		alwaysMade := slices.Contains(l.installer.makes, r.Kind.Name) && !slices.Contains(l.installer.adopts, r.Kind.Name)
		if alwaysMade && !created.IsZero() && (born.IsZero() || created.Before(born)) {
			born = created
		}
	}
	for _, r := range l.marked[l.clusterKey] {
		if l.owned(r) && r.TooNew {
			note(r.plain(), time.Now())
		} else if l.owned(r) {
			note(r.plain(), r.Created)
		}
	}
	for _, m := range memory {
		if then := m.Resource; then.Verdict == inventory.Owned && then.PartOf == "" && !then.Data {
			note(then, then.Created)
		}
	}
	return born
}
