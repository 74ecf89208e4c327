package owner

import (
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
