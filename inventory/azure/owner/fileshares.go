package owner

import (
	"slices"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
)

func madeByFileDriver(account *model.Resource) bool { return account.Tag(createdByTag) == "azure" }

// judgeFileShares attributes the file CSI driver's storage accounts, and the untagged endpoint,
// zone, link and record by which the driver reaches one privately.
func judgeFileShares(l Ledger) {
	const named = "named as the file CSI driver names it"
	verdict, doubt := inventory.Likely, ", but other clusters may have shares in it too"
	if l.IsManaged() {
		verdict, doubt = inventory.Owned, "" // no other cluster's driver works in a node group
	}
	l.eachInOwnGroups(model.StorageAccount, func(account *model.Resource, _ inventory.Verdict) {
		if madeByFileDriver(account) {
			l.raise(account, verdict, "made by the file CSI driver in the cluster's own group"+doubt)
		}
	})

	var accounts []string // those with an endpoint
	l.eachInOwnGroups(model.Endpoint, func(endpoint *model.Resource, _ inventory.Verdict) {
		name, found := strings.CutSuffix(endpoint.Name, "-pvtendpoint")
		if !found || !slices.ContainsFunc(endpoint.Uses, func(id inventory.ID) bool {
			return model.KindOf(id).Name == model.StorageAccount && arm.OneOf(name, arm.NameOf(id))
		}) {
			return
		}
		accounts = append(accounts, name)
		l.raise(endpoint, verdict, "the endpoint of storage account "+name+" in the cluster's own group, "+named)
		for _, account := range l.Used(endpoint, model.StorageAccount) {
			l.entries.Attach(endpoint.Common(), account.Common())
		}
	})

	l.eachInOwnGroups(model.PrivateZone, func(zone *model.Resource, _ inventory.Verdict) {
		if !isFileZone(zone.ID) {
			return
		}
		l.raise(zone, verdict, "a zone for file shares in the cluster's own group, "+named)
		for _, child := range l.Children(zone) {
			if isFileDriversLink(child) || child.Is(model.PrivateDNSRecord) && arm.OneOf(child.Name, accounts...) {
				l.adopt(child, zone, "lies in "+zone.String()+", and is "+named)
			}
		}
	})
	for _, network := range l.Ours(model.Network) {
		for _, link := range l.Users(network, model.ZoneLink) {
			if isFileDriversLink(link) {
				l.raise(link, inventory.Likely, "it links the cluster's "+network.String()+", and is "+named)
			}
		}
	}
}

func isFileZone(zone inventory.ID) bool {
	return strings.HasPrefix(arm.NameOf(zone), "privatelink.file.")
}

func isFileDriversLink(r *model.Resource) bool {
	return r.Is(model.ZoneLink) && isFileZone(r.Parent) && arm.OneOf(r.Name, arm.NameOf(r.LinkedNetwork())+"-vnetlink")
}
