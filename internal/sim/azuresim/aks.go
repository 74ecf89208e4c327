package azuresim

import (
	"cmp"
	"fmt"
	"time"
)

// AKSOptions describes an AKS cluster. The zero value is a small one with a network of its own.
type AKSOptions struct {
	// Name defaults to "shop". Group is the user's, given as for Add, and defaults to "NAME-rg".
	Name, Group string
	// NodeGroup defaults to "MC_GROUP_NAME_LOCATION".
	NodeGroup string
	// AgentPools defaults to the system pool "system" with two nodes.
	AgentPools []AgentPool
	// KarpenterNodes are plain VMs that belong to no pool.
	KarpenterNodes int
	// Tags are the cluster's. AKS copies them to the node group and what it makes there, and to the
	// user's outbound address and route table. CAPZ adds that installer's owned tag to them.
	Tags map[string]string
	CAPZ bool
	// Lockdown puts a deny assignment on the node group.
	Lockdown bool

	// UsersVnet puts the nodes in "aks-subnet" of "shared-vnet", with a route table, all in the group "network".
	UsersVnet bool
	// UsersIdentity gives the cluster and the kubelet each an identity of the user's, in the group
	// "identities". Their role assignments outside the node group are then Borrowed.
	UsersIdentity bool
	// UsersOutboundIP has the load balancer use an address of the user's, in the group "network".
	UsersOutboundIP bool
	// Private gives the API a private endpoint and a zone in the node group. With UsersPrivateZone,
	// which implies it, the zone is the user's, in "network", and the API's record and link outlast the cluster.
	Private, UsersPrivateZone bool
	// ZoneGroup, given as for Add, has the user's zone instead.
	ZoneGroup string
	// Registry lets the kubelet pull from the user's registry, in the group "registries".
	Registry bool
	// AppRoutingZone is the ID of a public zone, on which the add-on's identity gets a role.
	AppRoutingZone string
	AddOns         []AddOn
	// Created defaults to three days ago.
	Created time.Time
}

// AKS is a managed cluster. Its Pools hold each agent pool with its scale set and instances.
type AKS struct {
	Managed
	LoadBalancer, OutboundIP string
	// NodeScaleSet is that of the first pool. AgentPools and ScaleSets are by the pool's name.
	NodeScaleSet          string
	AgentPools, ScaleSets map[string]string
	KarpenterNodes        []VM
	// Identity is the user's for the cluster, if any.
	Identity, KubeletIdentity   string
	DNSZone, DNSLink, APIRecord string
	Registry                    string
	// Issuer is the URL of its OIDC issuer.
	Issuer string
}

type aksBuilder struct {
	*AKS
	options AKSOptions
	// tags are the user's, and marks are those with AKS's own.
	tags, marks                        object
	suffix                             string
	cluster, identity, kubelet, subnet *resource
	// nodeIdentities are all that the nodes run as.
	nodeIdentities []*resource
}

// AddAKS builds a plain AKS cluster in a group, given as for Add.
func (c *Cloud) AddAKS(group, name string) *AKS {
	return c.AddAKSWith(AKSOptions{Group: group, Name: name})
}

// AddAKSWith builds an AKS cluster. Deleting it destroys its node group with whatever lies in that.
func (c *Cloud) AddAKSWith(options AKSOptions) *AKS {
	c.lock()
	defer c.mu.Unlock()
	name := cmp.Or(options.Name, "shop")
	k := &AKS{AgentPools: map[string]string{}, ScaleSets: map[string]string{}}
	k.begin(c, name, c.groupID("", cmp.Or(options.Group, name+"-rg")), "", options.Created, false)
	k.providerName = defaultClusterName
	b := aksBuilder{AKS: k, options: options, tags: object{}, suffix: fmt.Sprint(10000000 + c.next()*7919%90000000)}
	for key, value := range options.Tags {
		b.tags[key] = value
	}
	if options.CAPZ {
		b.tags[capzTagPrefix+"cluster_"+name], b.tags[capzTagPrefix+"role"] = "owned", "common"
	}
	b.addCluster()
	b.addKubeletIdentity()
	b.addNetwork()
	for _, addOn := range options.AddOns {
		b.enable(addOn)
	}
	b.addPools(b.addOutbound())
	if options.Private || options.UsersPrivateZone {
		b.addPrivateAPI()
	}
	if options.AppRoutingZone != "" {
		b.addAppRouting()
	}
	if options.Lockdown {
		b.set(object{"nodeResourceGroupProfile": object{"restrictionLevel": "ReadOnly"}})
		k.lockDown("kubernetes.azure.com/" + c.guid() + ": node resource group deny assignment created by Azure Kubernetes Services for nrg-lockdown, see: https://aka.ms/aks/nrg_lockdown")
	}
	return k
}

func (b *aksBuilder) set(properties object) {
	b.home.cloud.set(b.cluster, properties)
}

func (b *aksBuilder) addCluster() {
	c, group, identity := b.home.cloud, b.home.group, systemIdentity()
	if b.options.UsersIdentity {
		b.identity = b.borrow(b.theirs("identities").ensurePlain(TypeIdentity, b.Name+"-identity"))
		identity, b.Identity = userIdentities(b.identity), b.identity.key
	}
	location := group.location()
	nodeGroup := cmp.Or(b.options.NodeGroup, fmt.Sprintf("MC_%s_%s_%s", group.name, b.Name, location))
	b.Issuer = fmt.Sprintf("https://%s.oic.prod-aks.azure.com/%s/%s/", location, TenantID, c.guid())
	b.cluster = b.home.add(TypeAKS, b.Name, b.tags, object{
		"kubernetesVersion": "1.33", "currentKubernetesVersion": "1.33.5", "nodeResourceGroup": nodeGroup,
		"dnsPrefix": b.Name, "fqdn": fmt.Sprintf("%s-%s.hcp.%s.azmk8s.io", b.Name, c.hex(8), location),
		"oidcIssuerProfile": object{"enabled": true, "issuerURL": b.Issuer},
	}, identity, object{"location": location, "sku": object{"name": "Base", "tier": "Standard"}})
	b.ID, b.identity = b.cluster.key, cmp.Or(b.identity, b.cluster)
	b.marks = with(b.tags, object{"aks-managed-cluster-name": b.Name, "aks-managed-cluster-rg": group.name})
	b.beginNodeGroup(nodeGroup, b.marks)
	b.assignRole(b.home.group.id, b.identity, roleContributor)
}

// grant gives an identity a role outside the node group. The role of a user's identity is the user's.
func (b *aksBuilder) grant(scope, identity *resource, role string) {
	if identity == b.cluster || identity.container == b.home.group {
		b.assignRole(scope.id, identity, role)
	} else {
		b.borrow(b.home.cloud.assignRole(scope.id, identity.principalID(), role, b.home.created))
	}
}

func identityProfile(identity *resource) object {
	return object{"resourceId": identity.spelledID(), "clientId": identity.guid, "objectId": identity.principalID()}
}

func (b *aksBuilder) addKubeletIdentity() {
	if b.options.UsersIdentity {
		b.kubelet = b.borrow(b.theirs("identities").ensurePlain(TypeIdentity, b.Name+"-kubelet"))
	} else {
		b.kubelet = b.home.add(TypeIdentity, b.Name+"-agentpool", b.tags, object{})
	}
	b.KubeletIdentity, b.nodeIdentities = b.kubelet.key, []*resource{b.kubelet}
	b.set(object{"identityProfile": object{"kubeletidentity": identityProfile(b.kubelet)}})
	if b.options.Registry {
		registry := b.borrow(b.theirs("registries").ensurePlain(TypeRegistry, "images", sku("Standard")))
		b.grant(registry, b.kubelet, roleAcrPull)
		b.Registry = registry.key
	}
}

func (b *aksBuilder) addAppRouting() {
	zone := b.borrow(b.home.cloud.mustFind(b.options.AppRoutingZone))
	identity := b.home.add(TypeIdentity, "webapprouting-"+b.Name, b.tags, object{})
	b.grant(zone, identity, roleDNSContributor)
	b.set(object{"ingressProfile": object{"webAppRouting": object{
		"enabled": true, "dnsZoneResourceIds": array{zone.id}, "identity": identityProfile(identity),
	}}})
}
