package owner

import (
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/model"
)

// ownGroups returns the groups that are the cluster's alone. Where another cluster's machines live too, a volume could as well be theirs.
func (l Ledger) ownGroups() []*model.Resource {
	return slices.DeleteFunc(l.Ours(model.Group), func(group *model.Resource) bool {
		return slices.ContainsFunc(l.InGroup[group.ID], func(r *model.Resource) bool {
			// A policy that replaces tags can hide whose node a machine is, but not that it is one.
			return r.Is(model.VM, model.ScaleSet) && !l.owned(r) && (l.belongsToRival(r) || l.isNode(r) && l.verdict(r) < l.verdict(group))
		})
	})
}

// eachInOwnGroups visits what lies in those groups, with its group's verdict.
func (l Ledger) eachInOwnGroups(kind string, visit func(r *model.Resource, group inventory.Verdict)) {
	for _, group := range l.ownGroups() {
		for _, r := range l.InGroup[group.ID] {
			if r.Is(kind) {
				visit(r, l.verdict(group))
			}
		}
	}
}

// isNode reports whether some installer has made a machine a node.
func (x *Index) isNode(machine *model.Resource) bool {
	return slices.ContainsFunc(x.book.Installers, func(in *Installer) bool { return x.hasOwnTag(machine, in.nodeTags...) })
}
