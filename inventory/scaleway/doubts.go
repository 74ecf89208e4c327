package scaleway

import (
	"slices"
	"time"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/judge"
)

// doubtMarks demotes the marked resources that the installer may not have made for this cluster.
func (j *judgement) doubtMarks(l *judge.Ledger) {
	marked := j.marked()
	twins, hasTwins := j.twinsAmong(marked)
	outsideHome := j.outsideHome(marked)
	doubt := func(o *resource) (reason string, doubted bool) {
		switch {
		case hasTwins:
			return twins, true
		case outsideHome(o):
			return "the cluster does not lie in " + o.Place + ", so it was copied there or left by an earlier cluster", true
		}
		return j.owner.doubt(j, o)
	}
	for _, o := range marked {
		if reason, doubted := doubt(o); doubted {
			l.Limit(&o.Resource, inventory.Likely, j.owner.evidence(o)+", but "+reason)
		} else {
			l.KeepRememberedDoubt(&o.Resource)
		}
		if o.Data && !l.Owned(&o.Resource) { // what is in doubt may be a backup
			l.Describe(&o.Resource, judge.Description{Data: true})
		}
	}
}

// twinsAmong words why the marks must be those of two clusters that nothing tells apart, if so.
func (j *judgement) twinsAmong(marked []*resource) (reason string, doubted bool) {
	if j.who == nil {
		return "", false
	}
	if signs := j.who.twinSigns(lists.Filter(marked, func(o *resource) bool { return j.claim(o, j.reading) == inventory.Owned })); len(signs) > 0 {
		return "two clusters seem to have these ownership tags: " + slices.Max(signs), true
	}
	return "", false
}

// outsideHome returns a test for what lies outside the area of the cluster's servers and API.
func (j *judgement) outsideHome(marked []*resource) func(*resource) bool {
	home := map[string]bool{}
	for _, o := range marked {
		if j.who != nil && (o.kind == server || j.who.isAPI(o)) {
			home[j.who.area(o.Place)] = true
		}
	}
	return func(o *resource) bool { return len(home) > 0 && o.Location != global && !home[j.who.area(o.Place)] }
}

func (o *resource) predates(later *resource) bool { return judge.Predates(&o.Resource, later.Created) }

func born(resources []*resource) time.Time {
	return judge.Born(lists.Map(resources, func(r *resource) time.Time { return r.Created })...)
}

// adopted words why a marked resource may have been there before its cluster, if so. Servers
// are replaced, so they date a cluster only along with a resource that the installer makes once and keeps.
func (j *judgement) adopted(o *resource, madeOnce func(*resource) bool) (reason string, doubted bool) {
	made := j.byOwner[j.owner]
	if !slices.ContainsFunc(made, madeOnce) { // a run may have deleted those without having seen o
		made = slices.Concat(made, j.rememberedMarked())
	}
	dated := lists.Filter(made, func(r *resource) bool { return !r.Created.IsZero() && (r.kind == server || madeOnce(r)) })
	if !slices.ContainsFunc(dated, madeOnce) || !judge.Predates(&o.Resource, born(dated)) {
		return "", false
	}
	return "it is more than a day older than the rest of the cluster, which may only have adopted it", true
}

// rememberedMarked returns what earlier runs proved to be the cluster's by its marks, with its kind, tags and date of that time.
func (j *judgement) rememberedMarked() (marked []*resource) {
	for _, m := range j.memory {
		then := &resource{Resource: *m.Resource, kind: kindNamed(m.Resource.Kind.Name)}
		if then.kind == nil || then.Verdict != inventory.Owned {
			continue
		}
		for _, tag := range then.Tags {
			then.tags = append(then.tags, tag.String())
		}
		if then.readMarks(); slices.Contains(then.owners, j.owner) {
			marked = append(marked, then)
		}
	}
	return marked
}

// mayHideAdoption reports whether a marked resource is older than the cluster's servers, while
// the volumes or load balancers that would show whether the cluster is as old could not be read.
func (j *judgement) mayHideAdoption(gap inventory.Gap, o *resource) bool {
	adoptable := slices.Contains([]*kind{loadBalancer, sshKey, privateNetwork, gateway, securityGroup}, o.kind) && len(o.owners) > 0 && !o.Created.IsZero()
	datesClusters := slices.Contains([]*inventory.Kind{&volume.Kind, &blockVolume.Kind, &loadBalancer.Kind}, gap.Kind)
	liesInGap := func(other *resource) bool { return other.Place == gap.Place }
	isServerAsOld := func(other *resource) bool { return other.kind == server && !o.predates(other) }
	made := j.byOwner[j.owner]
	return adoptable && datesClusters && slices.ContainsFunc(made, liesInGap) && !slices.ContainsFunc(made, isServerAsOld)
}
