package azure

import (
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

const namesakeEvidence = ", but another cluster has the same name, and nothing shows whose it is"

// isRivals reports whether a resource is another cluster's, by a mark of its own or by lying where a same-named cluster lives.
func (c *candidate) isRivals(r *resource) bool {
	if other := c.isOtherService(r); other || len(r.marks) == 0 {
		return other
	}
	namesakes := r.markFor(c.clusterKey) != nil && c.markProves(arm.GroupOf(r.ID)) == inventory.Foreign && !r.is(kindZoneLink)
	return namesakes || c.otherCluster(r) != ""
}

// otherCluster names a different cluster that a resource is marked for, or returns "". A mark that its group has too says nothing.
func (c *candidate) otherCluster(r *resource) string {
	for _, m := range r.marks {
		if m.clusterKey != c.clusterKey && c.ownTag(r, m.tag.Key) != "" {
			return m.installer.Label + " cluster " + m.name
		}
	}
	return ""
}

// ownTag words the first of these tags that a resource has and that its group cannot have given it, or returns "".
func (g *graph) ownTag(r *resource, keys ...string) string {
	for _, key := range keys {
		if value, tagged := r.lookupTag(key); tagged {
			if groups, inherited := g.group(r).lookupTag(key); !inherited || groups != value {
				return inventory.Tag{Key: key, Value: value}.String()
			}
		}
	}
	return ""
}

// tagged words a marked resource's mark.
func (c *candidate) tagged(r *resource) string {
	tag := r.markFor(c.clusterKey).tag
	for _, form := range c.installer.tags {
		if form.cluster(tag) != "" {
			tag = form.of(c.name)
		}
	}
	return "tagged " + tag.String()
}

// mayBeCopied reports whether a policy could have given a marked resource its mark.
func (c *candidate) mayBeCopied(r *resource) bool {
	return r.row != groupRow && c.group(r).markFor(c.clusterKey) != nil
}

func judgeMarks(l ledger) {
	for _, r := range l.marked[l.clusterKey] {
		most, other, copied := l.markProves(arm.GroupOf(r.ID)), l.otherCluster(r), l.mayBeCopied(r)
		if most == inventory.Foreign || other != "" && copied {
			continue // its second signs are another cluster's
		}
		tagged, sign := l.tagged(r), ""
		if copied {
			sign = l.installer.secondSign(l, r)
		}
		switch {
		case other != "":
			l.entries.Borrow(r.plain(), tagged+", but also for the "+other)
		case l.borrowed(r):
			l.entries.Borrow(r.plain(), tagged+", but not named after the cluster: "+l.installer.Label+" also tags what it only borrows")
		case r.is(kindIdentity) && !r.is(l.installer.makes...):
			l.entries.Borrow(r.plain(), "users bring their own user-assigned identities")
		case !r.is(l.installer.makes...):
			l.raise(r, inventory.Likely, tagged+", but "+l.installer.Label+" does not tag this kind")
		case copied && sign == "":
			l.raise(r, inventory.Likely, tagged+", but so is its group, and a policy may have copied the tag")
		case most == inventory.Likely:
			l.raise(r, inventory.Likely, tagged+namesakeEvidence)
		case copied:
			l.raise(r, inventory.Owned, tagged+", and "+sign)
		default:
			l.raise(r, inventory.Owned, tagged)
		}
		l.describe(r, l.installer.describe(l.name, r))
	}
}

// proveByReferences takes a reference from something proven as the second sign for a mark that may be copied. That does
// not hold for what users also bring: addresses, disks, load balancers, and the networks that a DNS link reaches out to.
func proveByReferences(l ledger) {
	for _, user := range l.marked[l.clusterKey] {
		if !l.owned(user) || !user.is(l.installer.makes...) {
			continue
		}
		referred := l.used(user)
		for _, subnet := range l.used(user, kindSubnet) {
			if l.owned(l.byID[subnet.Parent]) {
				referred = slices.Concat(referred, l.used(subnet))
			}
		}
		for _, r := range referred {
			if l.verdict(r) == inventory.Likely && r.markFor(l.clusterKey) != nil && l.markProves(arm.GroupOf(r.ID)) == inventory.Owned &&
				r.is(l.installer.makes...) && !r.is(kindAddress, kindDisk, kindBalancer, kindNetwork) {
				l.raise(r, inventory.Owned, l.tagged(r)+", and "+user.String()+" uses it")
			}
		}
	}
}

// ownGroups returns the groups that are the cluster's alone. Where another cluster's machines live too, a volume could as well be theirs.
func (l ledger) ownGroups() []*resource {
	return slices.DeleteFunc(l.ours(kindGroup), func(group *resource) bool {
		return slices.ContainsFunc(l.inGroup[group.ID], func(r *resource) bool {
			// A policy that replaces tags can hide whose node a machine is, but not that it is one.
			return r.is(kindVM, kindScaleSet) && !l.owned(r) && (l.isRivals(r) || l.isNode(r) && l.verdict(r) < l.verdict(group))
		})
	})
}

// eachInOwnGroups visits what lies in those groups, with its group's verdict.
func (l ledger) eachInOwnGroups(kind string, visit func(r *resource, group inventory.Verdict)) {
	for _, group := range l.ownGroups() {
		for _, r := range l.inGroup[group.ID] {
			if r.is(kind) {
				visit(r, l.verdict(group))
			}
		}
	}
}

// isNode reports whether some installer has made a machine a node.
func (g *graph) isNode(machine *resource) bool {
	return slices.ContainsFunc(installers, func(in *installer) bool { return g.ownTag(machine, in.nodeTags...) != "" })
}
