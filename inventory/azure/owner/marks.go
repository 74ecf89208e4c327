package owner

import (
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
)

const namesakeEvidence = ", but another cluster has the same name, and nothing shows whose it is"

// hasMark reports whether a resource carries the cluster's mark.
func (c *judgedCluster) hasMark(r *model.Resource) bool { return c.markFor(r, c.ClusterKey) != nil }

// belongsToRival reports whether a resource is another cluster's, by a mark of its own or by lying where a same-named cluster lives.
func (c *judgedCluster) belongsToRival(r *model.Resource) bool {
	liesWithNamesake := c.hasMark(r) && c.markProves(arm.GroupOf(r.ID)) == inventory.Foreign && !r.Is(model.ZoneLink)
	return liesWithNamesake || c.belongsToOtherManagedCluster(r) || c.otherCluster(r) != nil
}

// otherCluster returns a resource's mark for a different cluster, or nil. A mark that its group has too says nothing.
func (c *judgedCluster) otherCluster(r *model.Resource) *Mark {
	for _, m := range c.Marks[r] {
		if m.ClusterKey != c.ClusterKey && c.hasOwnTag(r, m.tag.Key) {
			return &m
		}
	}
	return nil
}

// ownTag returns the first of these tags that a resource has and that its group cannot have given it.
func (x *Index) ownTag(r *model.Resource, keys ...string) (tag inventory.Tag, found bool) {
	for _, key := range keys {
		if value, tagged := r.LookupTag(key); tagged {
			if groups, inherited := x.GroupOf(r).LookupTag(key); !inherited || groups != value {
				return inventory.Tag{Key: key, Value: value}, true
			}
		}
	}
	return tag, false
}

func (x *Index) hasOwnTag(r *model.Resource, keys ...string) bool {
	_, found := x.ownTag(r, keys...)
	return found
}

// tagged words a marked resource's mark.
func (c *judgedCluster) tagged(r *model.Resource) string {
	tag := c.markFor(r, c.ClusterKey).tag
	for _, form := range c.Installer.Tags {
		if form.cluster(tag) != "" {
			tag = form.of(c.Name)
		}
	}
	return "tagged " + tag.String()
}

// mayBeCopied reports whether a policy could have given a marked resource its mark.
func (c *judgedCluster) mayBeCopied(r *model.Resource) bool {
	return !r.Is(model.Group) && c.hasMark(c.GroupOf(r))
}

func judgeMarks(l Ledger) {
	for _, r := range l.marked[l.ClusterKey] {
		most, other, copied := l.markProves(arm.GroupOf(r.ID)), l.otherCluster(r), l.mayBeCopied(r)
		if most == inventory.Foreign || other != nil && copied {
			continue // what corroborates it is another cluster's
		}
		tagged, sign, corroborated := l.tagged(r), "", false
		if copied && l.Installer.corroborate != nil {
			sign, corroborated = l.Installer.corroborate(l, r)
		}
		switch {
		case other != nil:
			l.entries.Borrow(r.Common(), tagged+", but also for the "+other.Installer.Label+" cluster "+other.Name)
		case l.Borrowed(r):
			l.entries.Borrow(r.Common(), tagged+", but not named after the cluster: "+l.Installer.Label+" also tags what it only borrows")
		case r.Is(model.Identity) && !r.Is(l.Installer.Makes...):
			l.entries.Borrow(r.Common(), "a user-assigned identity, which "+l.Installer.Label+" uses but does not make")
		case len(l.Installer.Makes) == 0:
			l.raise(r, inventory.Likely, tagged+", but nothing shows that "+l.Installer.Label+" made it")
		case !r.Is(l.Installer.Makes...):
			l.raise(r, inventory.Likely, tagged+", but "+l.Installer.Label+" does not tag this kind")
		case copied && !corroborated:
			l.raise(r, inventory.Likely, tagged+", but so is its group, and a policy may have copied the tag")
		case most == inventory.Likely:
			l.raise(r, inventory.Likely, tagged+namesakeEvidence)
		case copied:
			l.raise(r, inventory.Owned, tagged+", and "+sign)
		default:
			l.raise(r, inventory.Owned, tagged)
		}
		if l.Installer.describe != nil {
			l.describe(r, l.Installer.describe(l.Name, r))
		}
	}
}

// proveByReferences takes a reference from something proven to corroborate a mark that may be copied. That does
// not hold for what users also bring: addresses, disks, load balancers, and the networks that a DNS link reaches out to.
func proveByReferences(l Ledger) {
	for _, user := range l.marked[l.ClusterKey] {
		if !l.owned(user) || !user.Is(l.Installer.Makes...) {
			continue
		}
		referred := l.Used(user)
		for _, subnet := range l.Used(user, model.Subnet) {
			if l.owned(l.ByID[subnet.Parent]) {
				referred = slices.Concat(referred, l.Used(subnet))
			}
		}
		for _, r := range referred {
			lacksOnlyProof := l.verdict(r) == inventory.Likely && l.hasMark(r) && l.markProves(arm.GroupOf(r.ID)) == inventory.Owned
			usersBringIt := r.Is(model.Address, model.Disk, model.Balancer, model.Network)
			if lacksOnlyProof && r.Is(l.Installer.Makes...) && !usersBringIt {
				l.raise(r, inventory.Owned, l.tagged(r)+", and "+user.String()+" uses it")
			}
		}
	}
}
