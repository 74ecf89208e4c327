package azure

import (
	"slices"

	"unmoor/inventory"
)

// judge gives the resources of a graph their verdicts for one cluster.
type judge struct {
	*graph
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
	j.holdForAddressedBackends()
	j.judgeNetworkParts()
	j.judgeDNS()
	j.judgeAssignments()
	j.judgeOpaqueParts()
}

// raise gives it a verdict, unless it has a stronger one, is known to be shared or is another cluster's.
func (j *judge) raise(it *resource, verdict inventory.Verdict, evidence string) {
	if verdict > it.Verdict && it.Verdict != inventory.Shared && !j.rivals(it) {
		it.Judge(verdict, evidence)
	}
}

// adopt makes part a part of whole, with whole's verdict, and reports whether that is the cluster's.
func (j *judge) adopt(part, whole *resource, evidence string) bool {
	if part == nil || !whole.Verdict.Deletable() {
		return false
	}
	j.raise(part, whole.Verdict, evidence)
	if part.Verdict.Deletable() {
		part.MakePartOf(&whole.Resource)
	}
	return part.Verdict.Deletable()
}

// recall applies the run records. Role assignments have a rule of their own, and a subnet follows its network.
func (j *judge) recall() {
	inventory.Recall(j.plain(), slices.DeleteFunc(slices.Clone(j.memory), func(m inventory.Remembered) bool {
		parent := j.byID[m.Resource.Parent]
		whole := j.byID[m.Resource.PartOf]
		disowned := whole != nil && !whole.Verdict.Deletable() || m.Resource.Kind.Name == kindSubnet && parent != nil && !parent.Verdict.Deletable()
		return disowned || m.Resource.Kind.Name == kindAssignment
	}))
}

func allOwned(resources []*resource) bool {
	return !slices.ContainsFunc(resources, func(it *resource) bool { return it.Verdict != inventory.Owned })
}

// firstOwned returns the first resource that is owned, or nil.
func firstOwned(resources []*resource) *resource {
	if i := slices.IndexFunc(resources, func(it *resource) bool { return it.Verdict == inventory.Owned }); i >= 0 {
		return resources[i]
	}
	return nil
}
