package azure

import (
	"regexp"
	"slices"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/judge"
)

const capzRoleTag = "sigs.k8s.io_cluster-api-provider-azure_role"

var (
	capzMark = markTag{key: "sigs.k8s.io_cluster-api-provider-azure_cluster_", fixedValue: "owned"}
	// These match default names, after the cluster's name and a dash.
	capzSubnetName = regexp.MustCompile(`^((controlplane|node|cluster)-)?subnet(-\d+)?$`)
	capzNames      = map[string]*regexp.Regexp{
		kindNetwork:       regexp.MustCompile(`^vnet$`),
		kindSecurityGroup: regexp.MustCompile(`^((controlplane|node)-)?nsg$`),
		kindRouteTable:    regexp.MustCompile(`^(node-)?routetable$`),
		kindNAT:           regexp.MustCompile(`^(node-)?natgw(-\d+)?$`),
		kindBalancer:      regexp.MustCompile(`^(public|internal|outbound)-lb$`),
		kindBastion:       regexp.MustCompile(`^azure-bastion$`),
		kindAddress:       regexp.MustCompile(`^(apiserver|(node|controlplane)-outbound(-\d+)?|(node-)?natgw(-\d+)?)$`),
	}
)

var capz = installer{
	Installer: inventory.Installer{Name: "cluster-api", Label: "Cluster API"},
	tags:      []markTag{capzMark},
	makes: []string{
		kindGroup, kindNetwork, kindSecurityGroup, kindRouteTable, kindAddress, kindNAT, kindBalancer, kindBastion, kindEndpoint,
		kindZone, kindZoneLink, kindNIC, kindVM, kindScaleSet, kindAvailabilitySet,
	},
	adopts:     []string{kindBalancer, kindBastion, kindEndpoint, kindNAT},
	nodeTags:   []string{capzRoleTag},
	secondSign: capzSecondSign,
	// CAPZ gives this role to a managed cluster, but never to an address or a route table.
	isServicesCopy: func(r, group *resource) bool {
		return r.is(kindAddress, kindRouteTable) && r.tag(capzRoleTag) == "common" && group.tag(capzRoleTag) != "common" && !oneOf(r.tag("Name"), r.Name)
	},
	apiRole:   capzAPIRole,
	homeKinds: []string{kindVM, kindScaleSet},
	describe:  describeCAPZ,
	namesSubnet: func(cluster string, subnet *resource) bool {
		own, named := strings.CutPrefix(strings.ToLower(subnet.Name), cluster+"-")
		return oneOf(subnet.Name, "control-plane-subnet", "node-subnet", "AzureBastionSubnet") || named && capzSubnetName.MatchString(own)
	},
	namesPeering: func(peering *resource) bool {
		return oneOf(peering.Name, arm.NameOf(peering.Parent)+"-To-"+arm.NameOf(peering.remote))
	},
	systemDisks: []string{"_OSDisk", "_etcddisk"},
	checks:      []rule{holdForManagedCluster},
	rules:       []rule{judgeCAPZLinks, judgeCAPZRecord},
	// Its links may lie in zones that users brought.
	listings: func(s *scan, _ *resource) { s.loadPrivateLinks() },
	advice: func(ledger) []inventory.Advice {
		return []inventory.Advice{{
			When: inventory.BeforeDeleting,
			Text: "If its management cluster still runs, pause it first (spec.paused: true on the Cluster), or it will create these again",
		}}
	},
}

func capzAPIRole(_ string, r *resource) string {
	if role := r.tag(capzRoleTag); r.is(kindBalancer) && (role == "apiserver" || role == "apiserver-internal") {
		return role
	}
	return ""
}

func capzSecondSign(l ledger, r *resource) string {
	cluster := l.name
	if l.ownTag(r, capzRoleTag) != "" {
		return "with CAPZ's role " + r.tag(capzRoleTag)
	}
	if sign := l.ownTag(r, "kubernetes.io_cluster_"+cluster); sign != "" {
		return sign
	}
	if oneOf(r.tag("Name"), r.Name) && l.ownTag(r, "Name") != "" {
		return "its Name tag is its own name"
	}
	if capzNamed(cluster, r) {
		return "named as CAPZ names it"
	}
	return ""
}

func capzNamed(cluster string, r *resource) bool {
	prefix, exact := cluster+"-", ""
	switch {
	case r.is(kindAddress):
		prefix, exact = "pip-"+prefix, cluster+"-azure-bastion-pip"
	case r.is(kindZone):
		exact = cluster + ".capz.io"
	case r.is(kindZoneLink):
		exact = arm.NameOf(r.remote) + "-link"
	case r.is(kindBalancer) && !r.byController: // the cloud provider gives its own the name of CAPZ's outbound one
		exact = cluster
	}
	own, prefixed := strings.CutPrefix(strings.ToLower(r.Name), prefix)
	pattern := capzNames[r.Kind.Name]
	return oneOf(r.Name, exact) || prefixed && pattern != nil && pattern.MatchString(own)
}

func describeCAPZ(cluster string, r *resource) (d judge.Description) {
	switch {
	case r.is(kindScaleSet):
		d.Pool = r.Name
	case r.is(kindAvailabilitySet):
		d.Pool = deploymentOf(cluster, r.ID)
	case r.is(kindVM):
		for _, id := range r.Uses {
			if strings.HasSuffix(arm.TypeOf(id), "/availabilitysets") {
				d.Pool = deploymentOf(cluster, id)
			}
		}
	}
	if r.is(kindVM) && r.tag(capzRoleTag) == "control-plane" || d.Pool == "control-plane" {
		d.Role, d.Pool = inventory.RoleControlPlane, "control-plane"
	}
	if r.is(kindVM) && d.Pool == "" {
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
func judgeCAPZLinks(l ledger) {
	for _, link := range l.marked[l.clusterKey] {
		if !link.is(kindZoneLink) {
			continue
		}
		if network := l.byID[link.remote]; l.owned(network) && capzNamed(l.name, link) {
			l.raise(link, inventory.Owned, "tagged for the cluster, and links "+network.String())
		}
		if zone := l.byID[link.Parent]; l.owned(link) && l.owned(zone) {
			l.entries.Attach(link.plain(), zone.plain())
		}
	}
}

// judgeCAPZRecord attributes the untagged API record. Private addresses repeat from network to network, so its zone must be tied to the cluster too.
func judgeCAPZRecord(l ledger) {
	addresses := map[string]inventory.Verdict{}
	for _, balancer := range l.ours(kindBalancer) {
		for _, address := range balancer.Addresses {
			addresses[address] = max(addresses[address], l.verdict(balancer))
		}
	}
	for _, tie := range l.ours(kindZone, kindZoneLink) {
		zone := l.byID[arm.TopLevel(tie.ID)]
		record := l.byID[arm.TopLevel(tie.ID)+"/a/apiserver"]
		if zone == nil || record == nil || !l.owned(tie) {
			continue
		}
		if len(record.Addresses) > 0 && !slices.ContainsFunc(record.Addresses, func(a string) bool { return addresses[a] != inventory.Owned }) {
			l.raise(record, inventory.Owned, "CAPZ's API record, pointing at the cluster's load balancer")
		} else {
			l.raise(record, inventory.Likely, "named as CAPZ's API record, but it points at nothing that is proven to be the cluster's")
		}
		if l.owned(zone) {
			l.entries.Attach(record.plain(), zone.plain())
		}
	}
}

// holdForManagedCluster keeps what CAPZ made for a managed cluster that lives. The cluster holds its subnets by itself, but no peering or endpoint.
func holdForManagedCluster(l ledger) {
	madeIt := func(m mark) bool { return m.clusterKey == l.clusterKey }
	for _, subnet := range slices.Concat(l.ours(kindSubnet), l.subnetsInUse()) {
		for _, user := range l.users(subnet) {
			if user.RunBy == "" || !slices.ContainsFunc(slices.Concat(l.group(user).outranked, l.of(inventory.Stub(user.RunBy)).outranked), madeIt) {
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
