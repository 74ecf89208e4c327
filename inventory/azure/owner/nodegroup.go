package owner

import (
	"regexp"
	"slices"
	"strings"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/judge"
)

// What lies in a managed cluster's node group is judged by what it can hold, who can use it and what names it.

const guid = `[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`

var (
	generatedName = regexp.MustCompile(guid + `|[0-9a-f]{31}`)
	// driversAccount matches the names that the file and blob drivers make up for a storage account.
	driversAccount = regexp.MustCompile(`^(f[0-9a-f]{22}|nfs[0-9a-f]{20}|fuse[0-9a-f]{19})$`)
)

// judgeNodeGroup claims all that the cluster's delete would destroy. Other rules prove the volumes, and the parts of machines.
func judgeNodeGroup(l Ledger) {
	if !l.owned(l.ByID[l.Managed.nodeGroup]) {
		return
	}
	const inGroup = "in the cluster's node group, and "
	service, networks, principals := l.Installer.service, l.networksLivedIn(), l.ownPrincipals()
	for _, r := range l.InGroup[l.Managed.nodeGroup] {
		if r.AzureKind.Extension {
			continue
		}
		d := judge.Description{System: true}
		switch made, data := service.made(l, r); {
		case made:
			l.raise(r, inventory.Owned, inGroup+"named or tagged as "+l.Installer.Label+" makes it")
			d.System = !data
			// A living cluster lists its pools itself, and the tags may name one that it does not have.
			if poolOf := service.nodeGroup.PoolOf; poolOf != nil && l.Living() == nil && r.Is(model.ScaleSet, model.VM) {
				d.Pool = poolOf(r)
			}
		case slices.Contains(l.body().Made, r.ID):
			l.raise(r, inventory.Owned, inGroup+"the cluster names it as its own")
		case madeForService(r):
			l.raise(r, inventory.Owned, "made for a Service in the cluster's node group")
		case r.AzureKind.Plumbing && l.servesOnlyCluster(r, networks):
			l.raise(r, inventory.Owned, inGroup+"it holds no data and nothing outside relies on it")
		case r.Is(model.Identity) && l.allOwned(l.Users(r)):
			l.raise(r, inventory.Owned, inGroup+"only the cluster can sign in as it")
		case r.Is(model.Address, model.Prefix) && l.isGeneratedForCluster(r):
			l.raise(r, inventory.Owned, inGroup+"it has a generated name and serves only the cluster")
		case r.Is(model.StorageAccount) && driversAccount.MatchString(r.Name):
			l.raise(r, inventory.Owned, inGroup+"named as a CSI driver names its storage accounts")
			d.System = false
		case principals[strings.ToLower(r.Creator)]:
			l.raise(r, inventory.Owned, inGroup+"the cluster's own identity made it")
			d = judge.Description{Data: !r.AzureKind.Plumbing}
		case r.AzureKind.Plumbing:
			l.raise(r, inventory.Likely, inGroup+"it holds no data, but something else may rely on it")
		default:
			l.raise(r, inventory.Likely, "it lies in the cluster's node group, but nothing shows that the cluster made it")
			d.System = false
		}
		if r.Is(model.Identity) {
			d.Follows = l.Managed.Cluster
		}
		l.describe(r, d)
		if r.Is(model.PrivateZone) {
			l.adoptZoneContents(r, func(link *model.Resource) bool { return networks[link.LinkedNetwork()] })
		}
	}
}

// body returns what the cluster says of itself, which is nothing once it has gone.
func (l Ledger) body() *model.ManagedCluster {
	if cluster := l.Living(); cluster != nil {
		return cluster.ManagedCluster()
	}
	return &model.ManagedCluster{}
}

// ownPrincipals returns the IDs under which the cluster and the identities that it made act.
func (l Ledger) ownPrincipals() map[string]bool {
	principals := map[string]bool{}
	for _, r := range l.Ours(model.Identity, l.Installer.service.kind) {
		if l.owned(r) {
			principals[r.Principal], principals[r.ClientID()] = true, true
		}
	}
	delete(principals, "")
	return principals
}

// allOwned is true for none.
func (l Ledger) allOwned(resources []*model.Resource) bool {
	return len(resources) == 0 || l.weakest(resources) == inventory.Owned
}

// networksLivedIn returns the cluster's own networks, and those that its control plane or its machines are in.
func (l Ledger) networksLivedIn() map[inventory.ID]bool {
	networks := map[inventory.ID]bool{}
	for _, r := range lists.Filter(l.Ours(), l.owned) {
		switch {
		case r.Is(model.Network):
			networks[r.ID] = true
		case r.Kind.IsServiceOrPool() || r.Is(model.ScaleSet, model.VM):
			for _, user := range append(l.Used(r, model.NIC), r) {
				for _, network := range networksOf(user) {
					networks[network] = true
				}
			}
		}
	}
	return networks
}

func networksOf(r *model.Resource) []inventory.ID {
	return lists.Map(lists.Filter(r.Uses, arm.IsSubnet), arm.TopLevel[inventory.ID])
}

// servesOnlyCluster reports whether nobody else could miss a piece of plumbing in the node group.
func (l Ledger) servesOnlyCluster(r *model.Resource, livedIn map[inventory.ID]bool) bool {
	users := l.Users(r)
	isBrought := func(network inventory.ID) bool { return !arm.Within(network, l.Managed.nodeGroup) }
	isOutside := func(user *model.Resource) bool { return !l.inNodeGroup(user) }
	switch {
	case r.Is(model.Peering, model.ZoneLink):
		return false // these are parts of a network or a zone, or else ties to the outside
	case r.Is(model.PrivateZone):
		return !slices.ContainsFunc(l.Children(r, model.PrivateDNSRecord), func(record *model.Resource) bool { return !l.leadsToCluster(record) })
	case r.Is(model.NIC, model.AvailabilitySet):
		return l.allOwned(users)
	case slices.ContainsFunc(users, l.owned):
		return true // whoever else uses it holds it
	case slices.ContainsFunc(users, isOutside):
		return false
	case r.Is(model.Balancer):
		return len(r.Balancer().UnknownBackends) == 0
	case l.carriesOthersTraffic(r):
		return false
	case r.Is(model.Endpoint, model.Gateway, model.Bastion) && slices.ContainsFunc(networksOf(r), isBrought):
		// All who live in that network can use it, so it must lead to something of the cluster's.
		isClusters := func(id inventory.ID) bool {
			return id == l.Managed.Cluster || slices.Contains(l.body().Reaches, id) || r.Is(model.Endpoint) && l.owned(l.ByID[id]) && !l.ByID[id].AzureKind.Plumbing
		}
		return livedIn[networksOf(r)[0]] && slices.ContainsFunc(r.Uses, isClusters)
	}
	return true
}

// carriesOthersTraffic reports whether plumbing answers at a public address from outside the node group, or leads out of the cluster's own networks.
func (l Ledger) carriesOthersTraffic(r *model.Resource) bool {
	isBroughtAddress := func(id inventory.ID) bool {
		kind := model.KindOf(id).Name
		return (kind == model.Address || kind == model.Prefix) && !arm.Within(id, l.Managed.nodeGroup) && !l.deletable(l.ByID[id])
	}
	return slices.ContainsFunc(r.Uses, isBroughtAddress) || slices.ContainsFunc(r.BackendHosts(), func(host string) bool { return !l.isInOwnNetwork(host) })
}

// isInOwnNetwork is false for a host name, which could lead anywhere.
func (l Ledger) isInOwnNetwork(host string) bool {
	return slices.ContainsFunc(l.Ours(model.Network), func(network *model.Resource) bool { return l.owned(network) && network.Contains(host) })
}

// isGeneratedForCluster tells an address that a controller made from one that a person named, and may have published.
func (l Ledger) isGeneratedForCluster(address *model.Resource) bool {
	name, users := strings.ToLower(address.Name), l.Users(address)
	namedAfter := func(user *model.Resource) bool {
		return slices.Contains(l.body().Made, user.ID) && strings.HasPrefix(name, strings.ToLower(user.Name)+"-")
	}
	isStatic := address.Workload != "" // the cloud provider's own are madeForService
	return !isStatic && l.weakest(users) == inventory.Owned && (generatedName.MatchString(name) || slices.ContainsFunc(users, namedAfter))
}

// doubtWhatWasBrought takes the cluster's word that the user gave it something, wherever they put that.
func doubtWhatWasBrought(l Ledger) {
	for _, id := range l.body().Brought {
		if r := l.ByID[id]; r != nil && l.inNodeGroup(r) {
			l.doubt(r, "it lies in the cluster's node group, but the cluster's settings show that you brought it")
		}
	}
}

// takeStrangersForData covers what is unproven and cannot come back.
func takeStrangersForData(l Ledger) {
	for _, r := range l.InGroup[l.Managed.nodeGroup] {
		if l.inNodeGroup(r) && l.verdict(r) == inventory.Likely && !r.AzureKind.Plumbing {
			l.describe(r, judge.Description{Data: true})
		}
	}
}
