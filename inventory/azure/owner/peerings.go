package owner

import (
	"slices"

	"unmoor/inventory"
	"unmoor/inventory/azure/model"
)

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
