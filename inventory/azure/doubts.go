package azure

import (
	"time"

	"unmoor/inventory"
	"unmoor/inventory/judge"
)

// doubtWhatCameFirst doubts what the installer marked but is too old to have made, and the group that holds it.
func doubtWhatCameFirst(l ledger) {
	var born time.Time
	var adoptable []*resource
	for _, r := range l.marked[l.clusterKey] {
		created := r.Created
		if r.TooNew {
			created = time.Now()
		}
		switch {
		case !l.owned(r):
		case r.is(l.installer.adopts...) || r.is(kindGroup):
			adoptable = append(adoptable, r)
		case r.is(l.installer.makes...) && !created.IsZero() && (born.IsZero() || created.Before(born)):
			born = created
		}
	}
	for _, r := range adoptable {
		// A run has seen older resources of the cluster's than are left today.
		switch then := l.entries.Recorded(r.plain()); {
		case then != nil && then.Verdict == inventory.Owned:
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
