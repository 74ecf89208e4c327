package owner

import (
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/judge"
)

// holdForGaps holds whatever could be held or protected by something that was not read.
func (l Ledger) holdForGaps(gaps []inventory.Gap) {
	for _, common := range slices.Concat(l.entries.Ours(), l.entries.Detachable()) {
		switch r := l.Of(common); {
		case r.Unconfirmed():
			l.entries.Hold(common, inventory.Unknown("only Azure's list of resources shows it, and that list can be out of date"))
		case !r.AzureKind.Extension && l.ByID[arm.GroupOf(r.ID)] == nil:
			l.entries.Hold(common, inventory.Unknown("its resource group could not be read"))
		}
	}
	judge.HoldForGaps(gaps, func(_ *judge.Ledger, r *inventory.Resource, gap inventory.Gap) judge.Bearing {
		return l.bearing(l.Of(r), gap)
	})(l.entries)
}

func (l Ledger) bearing(r *model.Resource, gap inventory.Gap) judge.Bearing {
	kind := model.KindNamed(gap.Kind.Name)
	everywhere := gap.Place == "" && gap.Key == "" && (kind == model.LockKind || kind.ListedInGroups())
	here := gap.Account == r.Account && (everywhere || arm.OneOf(gap.Place, r.Place))
	mayLieInIt := r.Is(model.Group) && kind != model.AssignmentKind
	switch {
	// A listing below a parent has that parent as its key.
	case here && (mayLieInIt || kind == model.LockKind), gap.Key == string(r.ID), r.Is(kind.MayUse...):
		return judge.MayHold
	case r.Is(model.Snapshot) && hides(gap, r.SourceDisk()):
		return judge.MayHold
	// Only /resources has the date that would show that the installer merely adopted it.
	case here && kind == model.OtherKind && gap.Err != nil && r.Is(l.Installer.adopts...) && r.Created.IsZero():
		return judge.MayHold
	case l.isOnlyEvidence(r, gap), here && l.Installer.isEvidenceFor != nil && l.Installer.isEvidenceFor(l, r, kind.Name):
		return judge.OnlyEvidence
	}
	return judge.Unrelated
}

// isOnlyEvidence reports whether a resource is all that ties something in a gap to the cluster:
// a machine its disks, a backend its Service's load balancer, or an address its DNS records.
func (x *Index) isOnlyEvidence(r *model.Resource, gap inventory.Gap) bool {
	if kind := model.KindNamed(gap.Kind.Name); r.Is(kind.TiedBy...) || kind == model.AssignmentKind && (r.Kind.Service || r.Is(model.Identity)) {
		return true
	}
	if set := x.ByID[r.Parent]; set != nil && set.Is(model.ScaleSet) && x.isOnlyEvidence(set, gap) {
		return true
	}
	unread := func(id inventory.ID) bool { return hides(gap, id) }
	switch gap.Kind.Name {
	case model.Disk:
		return slices.ContainsFunc(r.Machine().Disks, func(d model.Attachment) bool { return unread(d.ID) })
	case model.Balancer:
		// A pool of IP addresses shows only in the load balancer itself.
		return slices.ContainsFunc(r.Uses, unread) || r.Is(model.Instance, model.ScaleSet, model.VM, model.NIC) && arm.OneOf(gap.Place, "", r.Place)
	}
	return false
}

// hides reports whether the listing of a gap would have shown the resource with this ID.
func hides(gap inventory.Gap, id inventory.ID) bool {
	return &model.KindOf(id).Kind == gap.Kind && arm.OneOf(gap.Place, "", arm.NameOf(arm.GroupOf(id)))
}

// Reaches reports whether anything of the cluster's lies in a group or refers into it.
func (l Ledger) Reaches(group inventory.ID) bool {
	within := func(id inventory.ID) bool { return arm.Within(id, group) }
	return l.Groups[group] || slices.ContainsFunc(l.entries.Ours(), func(r *inventory.Resource) bool { return within(r.ID) || slices.ContainsFunc(r.Uses, within) })
}

// IsTiedTo reports whether the cluster has or had something of a kind, or has something that could tie one to it.
func (l Ledger) IsTiedTo(kind *model.Kind) bool {
	return len(l.Ours(append([]string{kind.Name}, kind.TiedBy...)...)) > 0 ||
		slices.ContainsFunc(l.memory, func(m inventory.Remembered) bool { return !m.Gone && m.Resource.Kind.Name == kind.Name })
}
