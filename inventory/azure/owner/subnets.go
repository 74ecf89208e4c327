package owner

import (
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/model"
)

func judgeSubnets(l Ledger) {
	for _, network := range l.Ours(model.Network) {
		for _, subnet := range l.Children(network, model.Subnet) {
			user, associated := l.strongest(l.Users(subnet)), l.strongest(l.Used(subnet))
			switch of := "a subnet of " + network.String(); {
			case l.owned(user):
				l.adopt(subnet, network, of+" that "+user.String()+" uses")
			case l.Installer.namesSubnet != nil && l.Installer.namesSubnet(l.Name, subnet):
				l.adopt(subnet, network, of+", named as "+l.Installer.Label+" names it")
			case user != nil:
				l.adoptAsLikely(subnet, network, of+" that "+user.String()+" uses, which is only likely the cluster's")
			case associated != nil:
				l.adoptAsLikely(subnet, network, of+" with the cluster's "+associated.Kind.Label+", but nothing of the cluster's is in it")
			}
		}
	}
	for _, subnet := range l.subnetsInUse() {
		if network := l.ByID[subnet.Parent]; l.verdict(network) == inventory.Shared {
			l.share(subnet, "a subnet of the shared "+network.String())
		}
	}
}

// subnetsInUse returns the subnets that hold, or are associated with, something proven to be the cluster's.
func (l Ledger) subnetsInUse() (subnets []*model.Resource) {
	seen := map[*model.Resource]bool{}
	for _, r := range l.Ours() {
		if !l.owned(r) {
			continue
		}
		for _, subnet := range append(l.Used(r, model.Subnet), l.Users(r, model.Subnet)...) {
			if !seen[subnet] {
				seen[subnet], subnets = true, append(subnets, subnet)
			}
		}
	}
	return subnets
}

// broughtNetwork returns a subnet's network if that is the user's. It returns nil for one that a manifest names, since all in that stays.
func (l Ledger) broughtNetwork(subnet *model.Resource) *model.Resource {
	if network := l.ByID[subnet.Parent]; network != nil && !l.deletable(network) && !l.declared.Covers(network.Common()) {
		return network
	}
	return nil
}

func judgePeerings(l Ledger) {
	judgeBroughtPeerings(l)
	judgeDepartedPeerings(l)
	for _, network := range l.Ours(model.Network) {
		for _, peering := range l.Users(network, model.Peering) {
			if half := "one half of a peering of " + network.String(); l.Installer.namesPeering != nil && l.Installer.namesPeering(peering) {
				l.adopt(peering, network, half+", named as "+l.Installer.Label+" names it")
			} else {
				l.adoptAsLikely(peering, network, half+", but not named by the installer")
			}
		}
	}
}

// judgeDepartedPeerings covers the far halves that the run which deleted a network could not see.
func judgeDepartedPeerings(l Ledger) {
	for _, m := range l.memory {
		near := m.Resource
		if near.Kind.Name != model.Peering || !m.Gone || !l.IsAbsent(near.Parent) || !l.deletedEarlier(near.Parent) {
			continue
		}
		for _, remote := range near.Uses {
			if l.ByID[remote] == nil {
				continue
			}
			for _, far := range l.Children(l.ByID[remote], model.Peering) {
				if far.LinkedNetwork() != near.Parent {
					continue
				}
				verdict := inventory.Likely
				if l.Installer.namesPeering != nil && l.Installer.namesPeering(far) {
					verdict = near.Verdict
				}
				l.raise(far, verdict, "the other half of "+near.Name+", which an earlier run deleted with its network")
			}
		}
	}
}

func (l Ledger) deletedEarlier(id inventory.ID) bool {
	return slices.ContainsFunc(l.memory, func(m inventory.Remembered) bool { return m.Gone && m.Resource.ID == id })
}

// judgeBroughtPeerings covers those that an installer adds to the user's network.
func judgeBroughtPeerings(l Ledger) {
	if l.Installer.namesPeering == nil {
		return
	}
	for _, subnet := range l.subnetsInUse() {
		network := l.broughtNetwork(subnet)
		if network == nil {
			continue
		}
		for _, peering := range l.Users(network, model.Peering) {
			if l.Installer.namesPeering(peering) {
				l.raise(peering, inventory.Likely, "named as "+l.Installer.Label+" names a peering, but "+network.String()+" is your own, and others in it may need the peering")
			}
		}
	}
}
