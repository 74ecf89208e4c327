package azure

import (
	"slices"
	"time"

	"unmoor/inventory"
)

// installing is the longest that an installer takes from one of its first resources to the next.
const installing = 24 * time.Hour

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
		switch then := l.recorded(r); {
		case then != nil && then.Verdict == inventory.Owned:
		case born.IsZero() || r.Created.IsZero():
			l.keepRecordedDoubt(r, then)
		case born.Sub(r.Created) > installing:
			l.doubt(r, l.tagged(r)+", but it was made on "+r.Created.Format(time.DateOnly)+", before the cluster, so "+l.installer.Label+" may only have adopted it")
			if group := l.group(r); group != r && l.owned(group) {
				l.doubt(group, "marked as the cluster's, but it holds "+r.String()+", which is older than the cluster")
			}
		}
	}
}

// keepRecordedDoubt is for a resource of which today's facts say too little, since deleting has destroyed the evidence.
func (l ledger) keepRecordedDoubt(r *resource, then *inventory.Resource) {
	if then != nil && then.Verdict == inventory.Likely {
		l.doubt(r, then.Evidence.Detail)
	}
}

// recorded returns a resource as an earlier run last saw it, or nil.
func (c *candidate) recorded(r *resource) *inventory.Resource {
	for _, m := range slices.Backward(c.memory) {
		if m.Resource.ID == r.ID && !m.Gone && r.DriftFrom(m.Resource) < inventory.Remarked {
			return m.Resource
		}
	}
	return nil
}
