package owner

import (
	"slices"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
)

// leadsToCluster reports whether a private record is for something proven that lies beside its zone:
// by its addresses or, in a zone for private endpoints, by the name of an endpoint's target.
func (l Ledger) leadsToCluster(record *model.Resource) bool {
	if len(record.Addresses) == 0 {
		return false
	}
	host, _, _ := strings.Cut(record.Name, ".")
	isTarget := func(id inventory.ID) bool { return !arm.IsSubnet(id) && arm.OneOf(host, arm.NameOf(id)) }
	unexplained := slices.Clone(record.Addresses)
	for _, r := range l.InGroup[arm.GroupOf(record.ID)] {
		switch {
		case !r.Is(model.NIC, model.Balancer, model.Endpoint) || !l.owned(r):
		case r.Is(model.Endpoint) && strings.Contains(arm.NameOf(record.Parent), "privatelink."):
			if slices.ContainsFunc(r.Uses, isTarget) {
				return true
			}
		default:
			unexplained = slices.DeleteFunc(unexplained, func(address string) bool { return slices.Contains(r.Addresses, address) })
		}
	}
	return len(unexplained) == 0
}

// adoptZoneContents makes parts of a zone's records that lead to the cluster, and of the links that are the cluster's.
func (l Ledger) adoptZoneContents(zone *model.Resource, isOwnLink func(*model.Resource) bool) {
	for _, r := range l.Children(zone) {
		switch {
		case r.Is(model.ZoneLink) && isOwnLink(r):
			l.adopt(r, zone, "it links "+zone.String()+" to the network that the cluster lives in")
		case r.Is(model.PrivateDNSRecord) && l.leadsToCluster(r):
			l.adopt(r, zone, "lies in "+zone.String()+", and leads only to the cluster")
		}
	}
}

// judgeLinksFromOutside covers the links of zones in other groups to the cluster's own network, which cannot go while they exist.
func judgeLinksFromOutside(l Ledger) {
	for _, network := range l.Ours(model.Network) {
		for _, link := range l.Users(network, model.ZoneLink) {
			if !arm.Within(link.ID, arm.GroupOf(network.ID)) {
				l.adoptAsLikely(link, network, "it links one of your zones to the cluster's "+network.String())
			}
		}
	}
}
