package owner

import (
	"regexp"
	"slices"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/judge"
)

const capzRoleTag = "sigs.k8s.io_cluster-api-provider-azure_role"

var (
	capzMark = MarkTag{Key: "sigs.k8s.io_cluster-api-provider-azure_cluster_", fixedValue: "owned"}
	// These match default names, after the cluster's name and a dash.
	capzSubnetName = regexp.MustCompile(`^((controlplane|node|cluster)-)?subnet(-\d+)?$`)
	capzNames      = map[string]*regexp.Regexp{
		model.Network:       regexp.MustCompile(`^vnet$`),
		model.SecurityGroup: regexp.MustCompile(`^((controlplane|node)-)?nsg$`),
		model.RouteTable:    regexp.MustCompile(`^(node-)?routetable$`),
		model.NAT:           regexp.MustCompile(`^(node-)?natgw(-\d+)?$`),
		model.Balancer:      regexp.MustCompile(`^(public|internal|outbound)-lb$`),
		model.Bastion:       regexp.MustCompile(`^azure-bastion$`),
		model.Address:       regexp.MustCompile(`^(apiserver|(node|controlplane)-outbound(-\d+)?|(node-)?natgw(-\d+)?)$`),
	}
)

var capz = Installer{
	Installer: inventory.Installer{Name: "cluster-api", Label: "Cluster API"},
	Tags:      []MarkTag{capzMark},
	Makes: []string{
		model.Group, model.Network, model.SecurityGroup, model.RouteTable, model.Address, model.NAT, model.Balancer, model.Bastion, model.Endpoint,
		model.PrivateZone, model.ZoneLink, model.NIC, model.VM, model.ScaleSet, model.AvailabilitySet,
	},
	adopts:      []string{model.Balancer, model.Bastion, model.Endpoint, model.NAT},
	nodeTags:    []string{capzRoleTag},
	corroborate: corroborateCAPZ,
	// CAPZ gives this role to a managed cluster, but never to an address or a route table.
	isServicesCopy: func(r, group *model.Resource) bool {
		return r.Is(model.Address, model.RouteTable) && r.Tag(capzRoleTag) == "common" && group.Tag(capzRoleTag) != "common" && !arm.OneOf(r.Tag("Name"), r.Name)
	},
	apiRole:   capzAPIRole,
	homeKinds: []string{model.VM, model.ScaleSet},
	describe:  describeCAPZ,
	namesSubnet: func(cluster string, subnet *model.Resource) bool {
		own, named := strings.CutPrefix(strings.ToLower(subnet.Name), cluster+"-")
		return arm.OneOf(subnet.Name, "control-plane-subnet", "node-subnet", "AzureBastionSubnet") || named && capzSubnetName.MatchString(own)
	},
	namesPeering: func(peering *model.Resource) bool {
		return arm.OneOf(peering.Name, arm.NameOf(peering.Parent)+"-To-"+arm.NameOf(peering.LinkedNetwork()))
	},
	systemDisks: []string{"_OSDisk", "_etcddisk"},
	Checks:      []Rule{holdForManagedCluster},
	Rules:       []Rule{judgeCAPZLinks, judgeCAPZDNS},
	// Its links may lie in zones that users brought.
	needs: func(*model.Resource) []Need { return []Need{{Kind: model.ZoneLink}} },
	advice: func(Ledger) []inventory.Advice {
		return []inventory.Advice{{
			When: inventory.BeforeDeleting,
			Text: "If its management cluster still runs, pause it first (spec.paused: true on the Cluster), or it will create these again",
		}}
	},
}

func capzAPIRole(_ string, r *model.Resource) string {
	if role := r.Tag(capzRoleTag); r.Is(model.Balancer) && (role == "apiserver" || role == "apiserver-internal") {
		return role
	}
	return ""
}

func corroborateCAPZ(l Ledger, r *model.Resource) (evidence string, found bool) {
	cluster := l.Name
	if l.hasOwnTag(r, capzRoleTag) {
		return "it has Cluster API's role tag " + r.Tag(capzRoleTag), true
	}
	if tag, found := l.ownTag(r, "kubernetes.io_cluster_"+cluster); found {
		return tag.String(), true
	}
	if arm.OneOf(r.Tag("Name"), r.Name) && l.hasOwnTag(r, "Name") {
		return "its Name tag is its own name", true
	}
	if capzNamed(cluster, r) {
		return "named as Cluster API names it", true
	}
	return "", false
}

func capzNamed(cluster string, r *model.Resource) bool {
	prefix, exact := cluster+"-", ""
	switch {
	case r.Is(model.Address):
		prefix, exact = "pip-"+prefix, cluster+"-azure-bastion-pip"
	case r.Is(model.PrivateZone):
		exact = cluster + ".capz.io"
	case r.Is(model.ZoneLink):
		exact = arm.NameOf(r.LinkedNetwork()) + "-link"
	case r.Is(model.Balancer) && !r.Balancer().ForServices: // the cloud provider gives its own the name of CAPZ's outbound one
		exact = cluster
	}
	own, prefixed := strings.CutPrefix(strings.ToLower(r.Name), prefix)
	pattern := capzNames[r.Kind.Name]
	return arm.OneOf(r.Name, exact) || prefixed && pattern != nil && pattern.MatchString(own)
}

func describeCAPZ(cluster string, r *model.Resource) (d judge.Description) {
	switch {
	case r.Is(model.ScaleSet):
		d.Pool = r.Name
	case r.Is(model.AvailabilitySet):
		d.Pool = deploymentOf(cluster, r.ID)
	case r.Is(model.VM):
		for _, id := range r.Uses {
			if strings.HasSuffix(arm.TypeOf(id), "/availabilitysets") {
				d.Pool = deploymentOf(cluster, id)
			}
		}
	}
	if r.Is(model.VM) && r.Tag(capzRoleTag) == "control-plane" || d.Pool == "control-plane" {
		d.Role, d.Pool = inventory.RoleControlPlane, "control-plane"
	}
	if r.Is(model.VM) && d.Pool == "" {
		// A MachineDeployment leaves no tag, so its machines cannot be told from another's.
		d.Pool = "nodes"
	}
	return d
}

// deploymentOf reads the MachineDeployment from an availability set's name, <cluster>_<deployment>-as.
func deploymentOf(cluster string, set inventory.ID) string {
	return strings.TrimSuffix(strings.TrimPrefix(arm.NameOf(set), cluster+"_"), "-as")
}

// judgeCAPZLinks proves a link by its network, since it may lie in a zone and a group that the user brought.
func judgeCAPZLinks(l Ledger) {
	for _, link := range l.marked[l.ClusterKey] {
		if !link.Is(model.ZoneLink) {
			continue
		}
		if network := l.ByID[link.LinkedNetwork()]; l.owned(network) && capzNamed(l.Name, link) {
			l.raise(link, inventory.Owned, "tagged for the cluster, and links "+network.String())
		}
		if zone := l.ByID[link.Parent]; l.owned(link) && l.owned(zone) {
			l.entries.Attach(link.Common(), zone.Common())
		}
	}
}

// judgeCAPZDNS attributes the untagged API record. Private addresses repeat from network to network, so its zone must be tied to the cluster too.
func judgeCAPZDNS(l Ledger) {
	addresses := map[string]inventory.Verdict{}
	for _, balancer := range l.Ours(model.Balancer) {
		for _, address := range balancer.Addresses {
			addresses[address] = max(addresses[address], l.verdict(balancer))
		}
	}
	for _, tie := range l.Ours(model.PrivateZone, model.ZoneLink) {
		zone := l.ByID[arm.TopLevel(tie.ID)]
		record := l.ByID[arm.TopLevel(tie.ID)+"/a/apiserver"]
		if zone == nil || record == nil || !l.owned(tie) {
			continue
		}
		if len(record.Addresses) > 0 && !slices.ContainsFunc(record.Addresses, func(a string) bool { return addresses[a] != inventory.Owned }) {
			l.raise(record, inventory.Owned, "Cluster API's record for the API server, and it points at the cluster's load balancer")
		} else {
			l.raise(record, inventory.Likely, "named as Cluster API's record for the API server, but its address is not proven to be the cluster's")
		}
		if l.owned(zone) {
			l.entries.Attach(record.Common(), zone.Common())
		}
	}
}

// holdForManagedCluster keeps what CAPZ made for a managed cluster that lives. The cluster holds its subnets by itself, but no peering or endpoint.
func holdForManagedCluster(l Ledger) {
	madeIt := func(m Mark) bool { return m.ClusterKey == l.ClusterKey }
	for _, subnet := range slices.Concat(l.Ours(model.Subnet), l.subnetsInUse()) {
		for _, user := range l.Users(subnet) {
			makers := slices.Concat(l.outranked[l.GroupOf(user)], l.outranked[l.ByID[user.RunBy]])
			if user.RunBy == "" || !slices.ContainsFunc(makers, madeIt) {
				continue
			}
			for _, r := range l.entries.Ours() {
				l.entries.Hold(r, &inventory.Obstacle{
					Cause: inventory.InUse, Detail: "Cluster API made it for the managed cluster " + arm.NameOf(user.RunBy) + ", which still exists", Remedy: "delete that cluster first",
				})
			}
			return
		}
	}
}
