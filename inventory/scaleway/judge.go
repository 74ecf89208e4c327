package scaleway

import (
	"slices"

	"unmoor/inventory"
)

// owner is a cluster as an installer marks it, together with that installer's rules. Values are comparable.
type owner interface {
	cluster(inventory.Account) inventory.Cluster
	advice() []inventory.Advice
	// makes reports whether the installer makes this kind, so that its mark on one is proof.
	makes(*kind) bool
	// mark words the mark that o carries.
	mark(o *object) string
	// describe gives a marked object its role and pool, and says whether it is data.
	describe(o *object, e *estate)
	// isAPI reports whether a marked object is the load balancer that a cluster has just one of.
	isAPI(*object) bool
	// territory is the area around a zone or region that one cluster can spread over.
	territory(place string) string
	// address judges the unmarked IP of a marked load balancer or gateway.
	address(front *object) (inventory.Verdict, string)
	// writesDNS reports whether the cluster may have records in a DNS zone, or in any for "".
	writesDNS(zone string) bool
	// record judges a DNS record.
	record(o *object, j *judgement) (inventory.Verdict, string)
}

// ownerOf reverses owner.cluster. It is nil for an installer that is not known.
func ownerOf(c inventory.Cluster) owner {
	switch c.Installer.Name {
	case kopsInstaller.Name:
		return kops{c.Name}
	case capsInstaller.Name:
		return caps{c.Namespace, c.Name}
	}
	return nil
}

// judgement is one cluster's view of an estate. It copies only the objects that bear on the cluster.
type judgement struct {
	*estate
	side
	declared inventory.Declared
	taken    []*object
	copies   map[inventory.ID]*object
}

// judge returns the snapshot of one cluster, or nil if nothing is left of it.
func judge(e *estate, s side, account inventory.Account, query inventory.Query, gaps []inventory.Gap) *inventory.Snapshot {
	j := &judgement{estate: e, side: s, declared: query.Declared, copies: map[inventory.ID]*object{}}
	j.judgeMarks()
	j.judgeServerParts()
	j.judgeServices()
	j.judgeFronts()
	j.judgeSnapshots()
	j.judgeRecords()

	cluster := s.owner.cluster(account)
	cluster.Group = s.group
	memory := filter(query.Memory, func(m inventory.Remembered) bool {
		return m.Cluster.Key() == cluster.Key() && s.recalls(m.Cluster.Group) && !m.Gone && e.byID[m.Resource.ID] != nil
	})
	remembered := map[inventory.ID]bool{}
	for _, m := range memory {
		remembered[j.take(e.byID[m.Resource.ID]).ID] = true
	}
	j.takeNeighbours()
	resources := collect(j.taken, func(o *object) *inventory.Resource { return &o.Resource })
	inventory.Recall(resources, memory)
	j.tieRecords()
	j.doubtOwnerRecords()
	j.markUnknown(gaps)

	// A name that merely fits, on a record or a key, does not make a cluster.
	if !slices.ContainsFunc(resources, func(r *inventory.Resource) bool {
		return r.Verdict == inventory.Owned || r.Verdict == inventory.Likely && (r.Location != global || remembered[r.ID])
	}) {
		return nil
	}
	found := inventory.NewSnapshot(cluster, resources, gaps)
	found.Advice = s.owner.advice()
	return found
}

// take returns the judgement's own copy of an object.
func (j *judgement) take(o *object) *object {
	if j.copies[o.ID] == nil {
		c := o.export()
		if j.declared.Covers(&c.Resource) {
			c.Verdict, c.Evidence.Source = inventory.Shared, inventory.FromManifest
		}
		j.copies[o.ID], j.taken = c, append(j.taken, c)
	}
	return j.copies[o.ID]
}

// give judges an object unless it has a verdict already, and returns its copy.
func (j *judgement) give(o *object, verdict inventory.Verdict, evidence string) *object {
	c := j.take(o)
	if c.Verdict == inventory.Foreign {
		c.Judge(verdict, evidence)
	}
	return c
}

func (j *judgement) verdict(id inventory.ID) inventory.Verdict {
	if c := j.copies[id]; c != nil {
		return c.Verdict
	}
	return inventory.Foreign
}

// ours returns the deletable copies of some kinds.
func (j *judgement) ours(wanted ...*kind) []*object {
	return filter(j.taken, func(o *object) bool { return o.Verdict.Deletable() && slices.Contains(wanted, o.kind) })
}

func (j *judgement) judgeMarks() {
	for _, o := range j.byOwner[j.owner] {
		verdict, evidence := inventory.Owned, j.owner.mark(o)
		switch claim := j.claim(o, j.estate); {
		case claim == inventory.Foreign:
			continue
		case len(o.owners) > 1:
			verdict, evidence = inventory.Shared, "it carries the marks of another cluster too"
		case !j.owner.makes(o.kind):
			verdict, evidence = inventory.Likely, evidence+", but the installer makes no "+o.kind.Label
		case claim == inventory.Likely:
			verdict, evidence = inventory.Likely, evidence+rivalry
		}
		j.owner.describe(j.give(o, verdict, evidence), j.estate)
	}
}

// takeNeighbours adds what the objects so far use, lie in or are used by.
func (j *judgement) takeNeighbours() {
	for _, o := range j.taken {
		for _, id := range slices.Concat(o.Uses, o.UsedBy, []inventory.ID{o.Parent}) {
			if neighbour := j.byID[id]; neighbour != nil && j.copies[id] == nil {
				// Who else uses a neighbour is no concern of this cluster's, and may be the whole project.
				j.take(neighbour).UsedBy = nil
			}
		}
	}
}
