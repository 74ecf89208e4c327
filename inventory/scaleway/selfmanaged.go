package scaleway

import (
	"cmp"
	"slices"
	"time"

	"unmoor/inventory"
)

// selfManaged is an owner whose marks are its name, so that two clusters can carry the same.
type selfManaged interface {
	owner
	// cluster has only the name and the namespace.
	cluster() inventory.Cluster
	// isAPI reports whether a marked resource is the load balancer that a cluster has just one of.
	isAPI(*resource) bool
	// area is what one cluster can spread over, around a zone or region.
	area(place string) string
}

// asksFor reports whether a query could mean the owner.
func asksFor(query inventory.Query, who selfManaged) bool {
	c := who.cluster()
	return cmp.Or(query.Name, c.Name) == c.Name && cmp.Or(query.Namespace, c.Namespace) == c.Namespace
}

// findSelfManaged returns the clusters of one installer that a query could mean: those marked on a resource, and those of unmarked.
func findSelfManaged[T selfManaged](p *reading, query inventory.Query, unmarked ...T) (found []candidate) {
	var owners []selfManaged
	for _, marked := range p.owners {
		if who, ok := marked.(T); ok && asksFor(query, who) {
			owners = append(owners, who)
		}
	}
	for _, who := range unmarked {
		if asksFor(query, who) && !slices.Contains(owners, selfManaged(who)) {
			owners = append(owners, who)
		}
	}
	for _, who := range owners {
		for _, s := range p.namesakes(who, query.Group) {
			c := candidate{namesake: s, owner: who, cluster: who.cluster()}
			c.cluster.Group, c.memory = s.group, filter(query.Memory, func(m inventory.Remembered) bool { return s.recalls(m.Cluster.Group) })
			found = append(found, c)
		}
	}
	return found
}

// adoptionAge is how much older than its cluster a resource must be to count as one that was there before.
const adoptionAge = 24 * time.Hour

// adopted words why a marked resource may have been there before its cluster, or returns "". Servers
// are replaced, so they date a cluster only along with a resource that the installer makes once and keeps.
func (p *reading) adopted(o *resource, who owner, madeOnce func(*resource) bool) string {
	dated := filter(p.byOwner[who], func(made *resource) bool { return !made.Created.IsZero() && (made.kind == server || madeOnce(made)) })
	if o.Created.IsZero() || !slices.ContainsFunc(dated, madeOnce) ||
		slices.ContainsFunc(dated, func(made *resource) bool { return made.Created.Sub(o.Created) <= adoptionAge }) {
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
		!slices.ContainsFunc(made, func(other *resource) bool { return other.kind == server && other.Created.Sub(o.Created) <= adoptionAge })
}
