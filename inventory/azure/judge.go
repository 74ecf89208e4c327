package azure

import (
	"slices"

	"unmoor/inventory"
)

// judge gives the items of a world their verdicts for one cluster.
type judge struct {
	*world
	installer *installer
	cluster   inventory.Cluster
	declared  inventory.Declared
	memory    []inventory.Remembered
	// ceiling is the most that a mark proves in a group, given the cluster's namesakes.
	ceiling func(group inventory.ID) inventory.Verdict
	// namesake says that another cluster has this name, so a tag with only the name is weak.
	namesake bool
	// hostsRival holds the groups with another cluster's machines, once inOwnedGroup has needed them.
	hostsRival map[inventory.ID]bool
}

const namesakeEvidence = ", but nothing ties it to this cluster rather than a namesake"

// judgeAll applies every rule. Later rules build on the verdicts of earlier ones.
func (j *judge) judgeAll() {
	j.judgeMarks()
	j.judgeMachineParts()
	j.judgeAddOns()
	j.recall()
	j.judgeNetworkParts()
	j.judgeDNS()
	j.judgeAssignments()
	j.judgeOpaqueParts()
}

// raise gives it a verdict, unless it has a stronger one, is known to be shared or is another cluster's.
func (j *judge) raise(it *item, verdict inventory.Verdict, evidence string) bool {
	if verdict <= it.Verdict || it.Verdict == inventory.Shared || j.rivals(it) {
		return false
	}
	it.Judge(verdict, evidence)
	return true
}

// adopt makes part a part of whole, with whole's verdict, and reports whether that is the cluster's.
func (j *judge) adopt(part, whole *item, evidence string) bool {
	if part == nil || !whole.Verdict.Deletable() {
		return false
	}
	j.raise(part, whole.Verdict, evidence)
	if part.Verdict.Deletable() {
		part.MakePartOf(&whole.Resource)
	}
	return part.Verdict.Deletable()
}

// rivals reports whether it is marked for another cluster and not for this one. A mark that its group has too says nothing.
func (j *judge) rivals(it *item) bool {
	if j.installer.marks(j.cluster.Name, it) {
		return j.ceiling(groupOf(it.ID)) == inventory.Foreign && !it.is(kindZoneLink)
	}
	return slices.ContainsFunc(it.Tags, func(tag inventory.Tag) bool {
		return slices.ContainsFunc(installers, func(in *installer) bool { return in.clusterOf(tag) != "" }) && j.ownTag(it, tag.Key) != ""
	})
}

// ownTag words the first of these tags that it has and that its group cannot have given it, or returns "".
func (j *judge) ownTag(it *item, keys ...string) string {
	for _, key := range keys {
		value, tagged := it.lookupTag(key)
		if groups, inherited := j.group(it).lookupTag(key); tagged && (!inherited || groups != value) {
			return inventory.Tag{Key: key, Value: value}.String()
		}
	}
	return ""
}

func (j *judge) judgeMarks() {
	name := j.cluster.Name
	tagged := "tagged " + j.installer.mark(name).String()
	var proven []*item
	doubted := map[*item]bool{}
	for _, it := range j.items {
		if j.declared.Covers(&it.Resource) {
			it.Judge(inventory.Shared, inventory.DeclaredEvidence)
			continue
		}
		ceiling := j.ceiling(groupOf(it.ID))
		if !j.installer.marks(name, it) || ceiling == inventory.Foreign {
			continue
		}
		inherits := it.row != groupRow && j.installer.marks(name, j.group(it))
		sign := ""
		if inherits {
			sign = j.installer.secondSign(j, it)
		}
		switch {
		case j.installer.borrows(name, it):
			it.Judge(inventory.Shared, tagged+", but not named after the cluster: "+j.installer.name.Label()+" also tags what it only borrows")
		case it.is(kindIdentity):
			it.Judge(inventory.Shared, "users bring their own user-assigned identities")
		case !it.is(j.installer.makes...):
			it.Judge(inventory.Likely, tagged+", but "+j.installer.name.Label()+" does not tag this kind")
		case inherits && sign == "":
			it.Judge(inventory.Likely, tagged+", but so is its group, and a policy may have copied the tag")
			doubted[it] = ceiling == inventory.Owned
		case ceiling == inventory.Likely:
			it.Judge(inventory.Likely, tagged+namesakeEvidence)
		case inherits:
			it.Judge(inventory.Owned, tagged+", and "+sign)
		default:
			it.Judge(inventory.Owned, tagged)
		}
		j.installer.describe(name, it)
		if it.Verdict == inventory.Owned {
			proven = append(proven, it)
		}
	}

	// A reference is a second sign too, except for what users bring and cannot get back: addresses and disks.
	for ; len(proven) > 0; proven = proven[1:] {
		for _, used := range j.referredTo(proven[0]) {
			if doubted[used] && !used.is(kindAddress, kindDisk) {
				doubted[used] = false
				used.Judge(inventory.Owned, tagged+", and "+proven[0].String()+" uses it")
				proven = append(proven, used)
			}
		}
	}
}

// referredTo returns what it uses, directly or through a subnet of an owned network.
func (j *judge) referredTo(it *item) []*item {
	used := j.used(it)
	for _, subnet := range used {
		if network := j.byID[subnet.Parent]; subnet.is(kindSubnet) && network != nil && network.Verdict == inventory.Owned {
			used = append(used, j.used(subnet)...)
		}
	}
	return used
}

// recall applies the run records. Role assignments have a rule of their own, and a subnet follows its network.
func (j *judge) recall() {
	inventory.Recall(j.resources(), slices.DeleteFunc(slices.Clone(j.memory), func(m inventory.Remembered) bool {
		parent := j.byID[m.Resource.Parent]
		whole := j.byID[m.Resource.PartOf]
		disowned := whole != nil && !whole.Verdict.Deletable() || m.Resource.Kind.Name == kindSubnet && parent != nil && !parent.Verdict.Deletable()
		return disowned || m.Resource.Kind.Name == kindAssignment
	}))
}

func allOwned(items []*item) bool {
	return !slices.ContainsFunc(items, func(it *item) bool { return it.Verdict != inventory.Owned })
}

// firstOwned returns the first item that is owned, or nil.
func firstOwned(items []*item) *item {
	if i := slices.IndexFunc(items, func(it *item) bool { return it.Verdict == inventory.Owned }); i >= 0 {
		return items[i]
	}
	return nil
}
