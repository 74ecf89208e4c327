package scaleway

import (
	"cmp"
	"slices"
	"unmoor/inventory"
	"unmoor/inventory/judge"
)

// doubtMarks demotes the marked resources that the installer may not have made for this cluster.
func (j *judgement) doubtMarks(l *judge.Ledger) {
	marked := j.marked()
	twins, elsewhere := j.twinsAmong(marked), j.outsideHome(marked)
	for _, o := range marked {
		if doubt := cmp.Or(twins, elsewhere(o), j.owner.doubt(j.reading, o)); doubt != "" {
			l.Limit(&o.Resource, inventory.Likely, j.owner.evidence(o)+", but "+doubt)
		} else {
			l.KeepRecordedDoubt(&o.Resource)
		}
		if o.Data && !l.Owned(&o.Resource) { // what is in doubt may be a backup
			l.Describe(&o.Resource, judge.Description{Data: true})
		}
	}
}

// twinsAmong words why the marks must be those of two clusters that nothing tells apart, or returns "".
func (j *judgement) twinsAmong(marked []*resource) string {
	if j.who == nil {
		return ""
	}
	if sign := j.who.twinSign(filter(marked, func(o *resource) bool { return j.claim(o, j.reading) == inventory.Owned })); sign != "" {
		return "two clusters seem to carry these marks: " + sign
	}
	return ""
}

// outsideHome returns the doubt about what lies outside the area of the cluster's servers and API.
func (j *judgement) outsideHome(marked []*resource) func(*resource) string {
	home := map[string]bool{}
	for _, o := range marked {
		if j.who != nil && (o.kind == server || j.who.isAPI(o)) {
			home[j.who.area(o.Place)] = true
		}
	}
	return func(o *resource) string {
		if len(home) == 0 || o.Location == global || home[j.who.area(o.Place)] {
			return ""
		}
		return "the cluster does not lie in " + o.Place + ", so it was copied there or left by an earlier cluster"
	}
}

// predates reports whether o is too old to have been made along with later. Without both dates it is not.
func (o *resource) predates(later *resource) bool {
	return !o.Created.IsZero() && later.Created.Sub(o.Created) > judge.AdoptionAge
}

// adopted words why a marked resource may have been there before its cluster, or returns "". Servers
// are replaced, so they date a cluster only along with a resource that the installer makes once and keeps.
func (p *reading) adopted(o *resource, who owner, madeOnce func(*resource) bool) string {
	dated := filter(p.byOwner[who], func(made *resource) bool { return !made.Created.IsZero() && (made.kind == server || madeOnce(made)) })
	if !slices.ContainsFunc(dated, madeOnce) || slices.ContainsFunc(dated, func(made *resource) bool { return !o.predates(made) }) {
		return ""
	}
	return "it is more than a day older than the rest of the cluster, which may only have adopted it"
}

// mayHideAdoption reports whether a marked resource is older than the cluster's servers, while
// the volumes or load balancers that would show whether the cluster is as old could not be read.
func (j *judgement) mayHideAdoption(gap inventory.Gap, o *resource) bool {
	made := j.byOwner[j.owner]
	return slices.Contains([]*kind{loadBalancer, sshKey, privateNetwork, gateway, securityGroup}, o.kind) && len(o.owners) > 0 && !o.Created.IsZero() &&
		slices.Contains([]*inventory.Kind{&volume.Kind, &blockVolume.Kind, &loadBalancer.Kind}, gap.Kind) &&
		slices.ContainsFunc(made, func(other *resource) bool { return other.Place == gap.Place }) &&
		!slices.ContainsFunc(made, func(other *resource) bool { return other.kind == server && !o.predates(other) })
}
