package azure

import "unmoor/inventory"

func judgeSubnets(l ledger) {
	for _, network := range l.ours(kindNetwork) {
		for _, subnet := range l.children(network, kindSubnet) {
			user, associated := l.strongest(l.users(subnet)), l.strongest(l.used(subnet))
			switch of := "a subnet of " + network.String(); {
			case l.owned(user):
				l.adopt(subnet, network, of+" that "+user.String()+" uses")
			case l.installer.namesSubnet != nil && l.installer.namesSubnet(l.name, subnet):
				l.adopt(subnet, network, of+", named as "+l.installer.Label+" names it")
			case user != nil:
				l.adoptAsLikely(subnet, network, of+" that "+user.String()+" uses, which is only likely the cluster's")
			case associated != nil:
				l.adoptAsLikely(subnet, network, of+" with the cluster's "+associated.Kind.Label+", but nothing of the cluster's is in it")
			}
		}
	}
	for _, subnet := range l.subnetsInUse() {
		if network := l.byID[subnet.Parent]; l.verdict(network) == inventory.Shared {
			l.share(subnet, "a subnet of the shared "+network.String())
		}
	}
}

// subnetsInUse returns the subnets that hold, or are associated with, something proven to be the cluster's.
func (l ledger) subnetsInUse() (subnets []*resource) {
	seen := map[*resource]bool{}
	for _, r := range l.ours() {
		if !l.owned(r) {
			continue
		}
		for _, subnet := range append(l.used(r, kindSubnet), l.users(r, kindSubnet)...) {
			if !seen[subnet] {
				seen[subnet], subnets = true, append(subnets, subnet)
			}
		}
	}
	return subnets
}

// broughtNetwork returns a subnet's network if that is the user's. It returns nil for one that a manifest names, since all in that stays.
func (l ledger) broughtNetwork(subnet *resource) *resource {
	if network := l.byID[subnet.Parent]; network != nil && !l.deletable(network) && !l.declared.Covers(network.plain()) {
		return network
	}
	return nil
}

func judgePeerings(l ledger) {
	judgeBroughtPeerings(l)
	for _, network := range l.ours(kindNetwork) {
		for _, peering := range l.users(network, kindPeering) {
			if half := "one half of a peering of " + network.String(); l.installer.namesPeering != nil && l.installer.namesPeering(peering) {
				l.adopt(peering, network, half+", named as "+l.installer.Label+" names it")
			} else {
				l.adoptAsLikely(peering, network, half+", but not named by the installer")
			}
		}
	}
}

// judgeBroughtPeerings covers those that an installer adds to the user's network.
func judgeBroughtPeerings(l ledger) {
	if l.installer.namesPeering == nil {
		return
	}
	for _, subnet := range l.subnetsInUse() {
		network := l.broughtNetwork(subnet)
		if network == nil {
			continue
		}
		for _, peering := range l.users(network, kindPeering) {
			if l.installer.namesPeering(peering) {
				l.raise(peering, inventory.Likely, "named as "+l.installer.Label+" names a peering, but the user brought "+network.String()+", and others in it may rely on the peering")
			}
		}
	}
}
