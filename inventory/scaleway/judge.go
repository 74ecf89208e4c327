package scaleway

import (
	"slices"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/judge"
)

// judgement is one possible cluster on one reading. Its methods are the rules. They start from the cluster's
// own resources and never go through the whole project, so that judging every cluster stays linear.
type judgement struct {
	*reading
	possibleCluster
	declared inventory.Declared
	// unproven says why an unlisted managed cluster may still exist.
	unproven error
}

func (j *judgement) newCase() judge.Case {
	own := j.owner.rules(j)
	return judge.Case{
		Account: j.graph(), Declared: j.declared, Memory: j.memory, Rival: j.isRivals,
		Marks: append([]judge.Rule{j.judgeMarks}, own...),
		Rules: append([]judge.Rule{
			j.judgeServerParts, j.judgeSnapshots, j.judgeAddresses, j.judgeReservations, j.judgePrivateZones,
			j.judgeServices, j.judgeIdleServices, j.judgeByLostBackends, j.judgeByOwnerRecords,
		}, own...),
		Checks: []judge.Rule{j.doubtMarks, j.dns.Check, j.checkDNSRecords, j.holdUnproven, j.holdForOutsiders, j.holdForDeniedDNS, j.holdForGaps()},
	}
}

// snapshot returns the cluster, or nil if nothing is left of it.
func (j *judgement) snapshot() *inventory.Snapshot {
	l := judge.Run(j.newCase())
	// A name that merely fits, on a DNS record or a key, does not make a cluster.
	if !slices.ContainsFunc(l.Ours(), func(r *inventory.Resource) bool {
		return l.Owned(r) || r.Location != global || slices.ContainsFunc(j.memory, func(m inventory.Remembered) bool { return !m.Gone && m.Resource.ID == r.ID })
	}) {
		return nil
	}
	// The health of another's backends says nothing about a cluster.
	gaps := lists.Filter(j.relevantGaps(), func(gap inventory.Gap) bool {
		return gap.Kind != &lbHealth.Kind || j.cluster.Traits().Remainder || l.Verdict(l.Get(inventory.ID(gap.Key))).Deletable()
	})
	s := l.Snapshot(j.cluster, gaps, func(r *inventory.Resource) {
		if o := j.byID[r.ID]; o != nil {
			r.Raw, r.SideEffects = o.raw(), slices.Concat(r.SideEffects, j.danglingWith(l, o))
			j.tieToNetwork(l, r)
		}
	})
	j.owner.annotate(s)
	if gap := j.deniedDNS(); gap != nil && !j.isRelevant(*gap) {
		s.Advice = append(s.Advice, inventory.Advice{When: inventory.BeforeDeleting, Text: "Records that point at its addresses are not shown, since " + gap.String()})
	}
	s.ServiceGone, s.MayLive = j.unlisted != "" && j.unproven == nil, j.unlisted != "" && j.unproven != nil
	return s
}

// ours returns the cluster's resources of some kinds.
func (j *judgement) ours(l *judge.Ledger, wanted ...*kind) (found []*resource) {
	for _, r := range l.Ours(lists.Map(wanted, func(k *kind) *inventory.Kind { return &k.Kind })...) {
		found = append(found, j.byID[r.ID])
	}
	return found
}

// marked returns the resources that carry the cluster's marks, but for those of a namesake.
func (j *judgement) marked() []*resource {
	return lists.Filter(j.byOwner[j.owner], func(o *resource) bool { return j.claim(o, j.reading) != inventory.Foreign })
}

// isRivals lets another cluster's mark outweigh an attachment or a memory.
func (j *judgement) isRivals(r *inventory.Resource) bool {
	o := j.byID[r.ID]
	if o != nil && j.unlisted != "" && madeForManaged(o) && len(o.owners) == 1 { // a memory can still tie it to the cluster that has gone
		_, leftOver := o.owners[0].(caps)
		return !leftOver
	}
	return o == nil || j.claimed[r.ID] || len(o.owners) > 0 && (!slices.Contains(o.owners, j.owner) || j.claim(o, j.reading) == inventory.Foreign)
}

func (j *judgement) judgeMarks(l *judge.Ledger) {
	for _, o := range j.marked() {
		switch r, evidence := &o.Resource, j.owner.evidence(o); {
		case o.projectDefault:
			l.Borrow(r, "it is the project's default "+o.kind.Label)
		case len(o.owners) > 1:
			l.Borrow(r, "it has the ownership tags of another cluster too")
		case !j.owner.makes(o.kind):
			l.Raise(r, inventory.Likely, evidence+", but the installer makes no "+o.kind.Label)
		case j.claim(o, j.reading) == inventory.Likely:
			l.Raise(r, inventory.Likely, evidence+rivalry)
		default:
			l.Raise(r, inventory.Owned, evidence)
		}
		l.Describe(&o.Resource, j.owner.describe(j.reading, o))
		for _, ip := range j.resolve(o.Uses, lbIP, gatewayIP) {
			if verdict, evidence := j.addressOf(o); verdict == inventory.Shared {
				l.Borrow(&ip.Resource, evidence)
			}
		}
	}
}

func (j *judgement) holdUnproven(l *judge.Ledger) {
	if j.unproven != nil {
		for _, r := range l.Ours() {
			l.Hold(r, inventory.Unknown(j.unproven.Error()))
		}
	}
}
