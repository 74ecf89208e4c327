package model

import (
	"time"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

// The API versions are ones that recorded traffic shows in use. A region may not serve the SDK's newest yet.
const (
	resourcesAPI     = "2025-04-01"
	networkAPI       = "2025-03-01"
	computeAPI       = "2024-11-01"
	diskAPI          = "2025-01-02"
	identityAPI      = "2023-01-31"
	collectionAPI    = "2022-06-01"
	aksAPI           = "2025-08-01"
	publicDNSAPI     = "2018-05-01"
	galleryAPI       = "2024-03-03"
	storageAPI       = "2023-05-01"
	backupAPI        = "2023-05-01"
	dnsAPI           = "2024-06-01"
	authorizationAPI = "2022-04-01"
)

const (
	zoneType       = "Microsoft.Network/privateDnsZones"
	publicZoneType = "Microsoft.Network/dnszones"
	storageType    = "Microsoft.Storage/storageAccounts"
	galleryType    = "Microsoft.Compute/galleries"
	identityType   = "Microsoft.ManagedIdentity/userAssignedIdentities"
	aksType        = "Microsoft.ContainerService/managedClusters"
	backupType     = "Microsoft.DataProtection/backupVaults"
	deploymentType = "Microsoft.Resources/deployments"
)

// The kinds' names.
const (
	Group              = "resource-group"
	Network            = "virtual-network"
	Subnet             = "subnet"
	Peering            = "peering"
	RouteTable         = "route-table"
	SecurityGroup      = "network-security-group"
	AppGroup           = "application-security-group"
	NAT                = "nat-gateway"
	Address            = "public-ip"
	Balancer           = "load-balancer"
	NIC                = "network-interface"
	Endpoint           = "private-endpoint"
	LinkService        = "private-link-service"
	Gateway            = "application-gateway"
	Prefix             = "public-ip-prefix"
	ManagedImage       = "managed-image"
	BackupInstance     = "backup-instance"
	Bastion            = "bastion"
	PrivateZone        = "private-dns-zone"
	ZoneLink           = "private-dns-link"
	PrivateDNSRecord   = "private-dns-record"
	ScaleSet           = "scale-set"
	Instance           = "instance"
	InstanceDisk       = "instance-disk"
	VM                 = "vm"
	AvailabilitySet    = "availability-set"
	Disk               = "disk"
	Snapshot           = "snapshot"
	StorageAccount     = "storage-account"
	FileShare          = "file-share"
	BlobContainer      = "blob-container"
	Identity           = "user-identity"
	Assignment         = "role-assignment"
	PublicZone         = "dns-zone"
	PublicDNSRecord    = "dns-record"
	Gallery            = "gallery"
	Image              = "gallery-image"
	ImageVersion       = "gallery-image-version"
	Lock               = "lock"
	Credential         = "federated-credential"
	CollectionRule     = "data-collection-rule"
	CollectionEndpoint = "data-collection-endpoint"
	MonitorLink        = "data-collection-association"
	RuleGroup          = "prometheus-rule-group"
	Alert              = "metric-alert"
	LogAlert           = "log-alert"
	AKS                = "aks-cluster"
	ARO                = "aro-cluster"
)

// The rows that other code refers to.
var (
	// OtherKind stands for /resources, which lists every type, without properties.
	OtherKind = newKind("other", "other resources", "Microsoft.Resources/resources", resourcesAPI, onItsOwn, inventory.RoleOther, 0)

	GroupKind      = newKind(Group, "resource group", arm.GroupType, resourcesAPI, onItsOwn, inventory.RolePlace, 10*time.Second, noReferences, restorable("properties"))
	LockKind       = newKind(Lock, "lock", "Microsoft.Authorization/locks", "2016-09-01", onItsOwn, inventory.RoleOther, 0, noReferences)
	AssignmentKind = newKind(Assignment, "role assignment", "Microsoft.Authorization/roleAssignments", authorizationAPI, onItsOwn, inventory.RoleOther, 0, decodedAs(readAssignment), extension)

	subnetKind = plumbingKind(Subnet, "subnet", "virtualNetworks/subnets", InParent, decodedAs(readSubnet),
		restorable("ipConfigurations", "ipConfigurationProfiles", "privateEndpoints", "applicationGatewayIPConfigurations", "serviceAssociationLinks", "resourceNavigationLinks", "purpose"))
	peeringKind = plumbingKind(Peering, "peering", "virtualNetworks/virtualNetworkPeerings", InParent, decodedAs(readPeering), outlivesTarget,
		restorable("peeringState", "peeringSyncLevel", "remoteAddressSpace", "remoteVirtualNetworkAddressSpace", "remoteBgpCommunities", "remoteVirtualNetworkEncryption", "routeServiceVips"))

	PrivateZoneKind      = newKind(PrivateZone, "private DNS zone", zoneType, dnsAPI, InGroup, inventory.RoleNetwork, 30*time.Second, decodedAs(readZone), plumbing, billed, listsBelow(ZoneLinkKind, privateDNSRecordKind), mayUse(Network), restorable("properties"))
	ZoneLinkKind         = newKind(ZoneLink, "DNS link", zoneType+"/virtualNetworkLinks", dnsAPI, UnderParent, inventory.RoleNetwork, 30*time.Second, decodedAs(readZoneLink), plumbing, mayUse(Network), restorable("virtualNetworkLinkState"))
	privateDNSRecordKind = newKind(PrivateDNSRecord, "DNS record", zoneType+"/ALL", dnsAPI, UnderParent, inventory.RoleNetwork, 0, decodedAs(readDNSRecord), namesAddresses, restorable("fqdn", "isAutoRegistered"))

	PublicZoneKind      = newKind(PublicZone, "DNS zone", publicZoneType, publicDNSAPI, InSubscription, inventory.RoleNetwork, 5*time.Second, billed, listsBelow(PublicDNSRecordKind), tiedBy(Address))
	PublicDNSRecordKind = newKind(PublicDNSRecord, "DNS record", publicZoneType+"/recordsets", publicDNSAPI, UnderParent, inventory.RoleNetwork, 0, decodedAs(readDNSRecord), tiedBy(Address), restorable("fqdn"))

	imageKind        = galleryKind(Image, "image", "/images", UnderParent, 5*time.Second, listsBelow(imageVersionKind))
	imageVersionKind = galleryKind(ImageVersion, "image version", "/images/versions", UnderParent, 30*time.Second)

	InstanceKind = newKind(Instance, "instance", arm.InstanceType, computeAPI, UnderParent, inventory.RoleNodes, 24*time.Second, decodedAs(readInstance), machine, mayUse(Disk))
	// A disk from a Uniform scale set's model exists only inside its instance.
	instanceDiskKind = newKind(InstanceDisk, "instance disk", arm.InstanceType+"/disks", computeAPI, InParent, inventory.RoleData, 0, billed)
	VMKind           = newKind(VM, "VM", "Microsoft.Compute/virtualMachines", computeAPI, InGroup, inventory.RoleNodes, 24*time.Second, decodedAs(readVM), machine, mayUse(Disk, NIC, AvailabilitySet, ScaleSet))

	identityKind   = newKind(Identity, "identity", identityType, identityAPI, onItsOwn, inventory.RoleOther, 0, decodedAs(readUserIdentity), mayUse(Identity), tiedBy(AKS))
	credentialKind = newKind(Credential, "federated credential", identityType+"/federatedIdentityCredentials", identityAPI, UnderParent, inventory.RoleOther, time.Second, decodedAs(readCredential), tiedBy(AKS))

	collectionRuleKind     = monitoringKind(CollectionRule, "data collection rule", "Microsoft.Insights/dataCollectionRules", collectionAPI, decodedAs(readCollector), listsBelow(monitorLinkKind))
	collectionEndpointKind = monitoringKind(CollectionEndpoint, "data collection endpoint", "Microsoft.Insights/dataCollectionEndpoints", collectionAPI, noReferences, listsBelow(monitorLinkKind))
	monitorLinkKind        = monitoringKind(MonitorLink, "monitoring association", "Microsoft.Insights/dataCollectionRuleAssociations", collectionAPI, decodedAs(readMonitorLink), extension, listedBelowAs("associations"))
	ruleGroupKind          = monitoringKind(RuleGroup, "rule group", "Microsoft.AlertsManagement/prometheusRuleGroups", "2023-03-01", decodedAs(readAlert))
	alertKind              = monitoringKind(Alert, "metric alert", "Microsoft.Insights/metricAlerts", "2018-03-01", decodedAs(readAlert))
	logAlertKind           = monitoringKind(LogAlert, "log alert", "Microsoft.Insights/scheduledQueryRules", "2021-08-01", decodedAs(readLogAlert))

	shareKind = newKind(FileShare, "file share", storageType+"/fileServices/shares", storageAPI, UnderParent, inventory.RoleData, time.Second,
		decodedAs(readShare), listedBelowAs("fileServices/default/shares"))
	containerKind = newKind(BlobContainer, "blob container", storageType+"/blobServices/containers", storageAPI, UnderParent, inventory.RoleData, time.Second,
		noReferences, listedBelowAs("blobServices/default/containers"))

	aksKind       = newKind(AKS, "AKS cluster", aksType, aksAPI, InOwnedGroup, inventory.RoleControlPlane, 4*time.Minute, decodedBy(readAKS), managed)
	agentPoolKind = newKind("agent-pool", "agent pool", aksType+"/agentPools", aksAPI, InParent, inventory.RoleNodes, 25*time.Second, decodedAs(readAgentPool), drainedPool)
	aroKind       = newKind(ARO, "ARO cluster", "Microsoft.RedHatOpenShift/openShiftClusters", "2023-11-22", onItsOwn, inventory.RoleControlPlane, 9*time.Minute, decodedAs(readARO), managed)

	// ResourceGraphKind stands for Resource Graph. Nothing else knows of a new resource of any type in a group, or of
	// all users of a network or an identity. So these stay while it fails, unless the user skips it.
	ResourceGraphKind = newKind("resource-graph", "Resource Graph", "Microsoft.ResourceGraph/resources", "", onItsOwn, inventory.RoleOther, 0, tiedBy(Group, Network, Identity))
	// BackupVaultKind is listed only to find the backup instances in it.
	BackupVaultKind = newKind("data-protection-vault", "backup vault", backupType, backupAPI, InSubscription, inventory.RoleData, 0)
	// DeploymentKind stands for the deployments, which tell of what is too new for any index.
	DeploymentKind = newKind("deployment", "deployment", deploymentType, resourcesAPI, onItsOwn, inventory.RoleOther, 0)
)

// Kinds has every kind but OtherKind and the two that are only read in passing, BackupVaultKind and DeploymentKind.
var Kinds = []*Kind{
	GroupKind, LockKind, AssignmentKind, identityKind, subnetKind, peeringKind, PrivateZoneKind, ZoneLinkKind, privateDNSRecordKind, InstanceKind, instanceDiskKind, VMKind,
	PublicZoneKind, PublicDNSRecordKind, credentialKind, galleryKind(Gallery, "gallery", "", onItsOwn, 5*time.Second, listsBelow(imageKind)), imageKind, imageVersionKind,
	shareKind, containerKind, ResourceGraphKind, collectionRuleKind, collectionEndpointKind, monitorLinkKind, ruleGroupKind, alertKind, logAlertKind,

	plumbingKind(Network, "virtual network", "virtualNetworks", InGroup, decodedBy(readNetwork), mayUse(SecurityGroup, RouteTable, NAT), restorable("subnets", "virtualNetworkPeerings", "flowLogs")),
	plumbingKind(RouteTable, "route table", "routeTables", InGroup, decodedAs(readRouteTable), restorable("subnets")),
	plumbingKind(SecurityGroup, "security group", "networkSecurityGroups", InGroup, decodedAs(readSecurityGroup), lasting(time.Second), mayUse(AppGroup), restorable("subnets", "networkInterfaces", "defaultSecurityRules", "flowLogs")),
	plumbingKind(AppGroup, "app security group", "applicationSecurityGroups", InGroup, noReferences, lasting(time.Second), restorable()),
	plumbingKind(NAT, "NAT gateway", "natGateways", InGroup, decodedAs(readNAT), billed, mayUse(Address), restorable("subnets")),
	networkKind(Address, "public IP", "publicIPAddresses", InGroup, decodedAs(readAddress), billed, restorable("ipAddress", "ipConfiguration", "natGateway", "fqdn"),
		lossy, caveat("A public IP comes back with a new address; the old one cannot be had again")),
	plumbingKind(Balancer, "load balancer", "loadBalancers", InGroup, decodedAs(readBalancer), billed, mayUse(Address, Subnet), restorable("backendIPConfigurations", "backendIPConfiguration", "loadBalancerBackendAddresses"),
		caveat("A load balancer comes back with empty backend pools")),
	plumbingKind(NIC, "NIC", "networkInterfaces", InGroup, decodedAs(readNIC), mayUse(Subnet, Address, Balancer, SecurityGroup, AppGroup)),
	plumbingKind(Endpoint, "private endpoint", "privateEndpoints", InGroup, decodedAs(readEndpoint), billed, mayUse(Subnet, AppGroup, LinkService, StorageAccount), restorable("networkInterfaces", "customDnsConfigs", "privateLinkServiceConnectionState")),
	plumbingKind(LinkService, "link service", "privateLinkServices", InGroup, decodedAs(readLinkService), mayUse(Subnet, Balancer)),
	plumbingKind(Bastion, "bastion", "bastionHosts", InGroup, decodedAs(readBastion), billed, lasting(6*time.Minute), mayUse(Subnet, Address), restorable("dnsName")),
	plumbingKind(Gateway, "application gateway", "applicationGateways", onItsOwn, decodedAs(readGateway), billed, lasting(5*time.Minute), dataUnlessProven),
	networkKind(Prefix, "public IP prefix", "publicIPPrefixes", onItsOwn, decodedAs(readPrefix), billed, dataUnlessProven),
	newKind("traffic-controller", "traffic controller", "Microsoft.ServiceNetworking/trafficControllers", "2025-01-01", onItsOwn, inventory.RoleNetwork, time.Minute, noReferences, plumbing, billed, dataUnlessProven),

	newKind(ManagedImage, "managed image", "Microsoft.Compute/images", computeAPI, onItsOwn, inventory.RoleOther, 5*time.Second, noReferences, dataUnlessProven),
	newKind(BackupInstance, "backup instance", backupType+"/backupInstances", backupAPI, UnderParent, inventory.RoleData, 0, decodedAs(readBackupInstance)),
	newKind(ScaleSet, "scale set", "Microsoft.Compute/virtualMachineScaleSets", computeAPI, InGroup, inventory.RoleNodes, 28*time.Second, decodedAs(readScaleSet), listsBelow(InstanceKind), mayUse(Subnet, Balancer, SecurityGroup, AppGroup, Disk)),
	newKind(AvailabilitySet, "availability set", "Microsoft.Compute/availabilitySets", computeAPI, InGroup, inventory.RoleNodes, 0, decodedAs(readAvailabilitySet), plumbing),
	newKind(Disk, "disk", "Microsoft.Compute/disks", diskAPI, InGroup, inventory.RoleData, 300*time.Millisecond, decodedAs(readDisk), billed, takesBackups),
	newKind(Snapshot, "snapshot", "Microsoft.Compute/snapshots", diskAPI, InGroup, inventory.RoleData, 300*time.Millisecond, decodedAs(readSnapshot), billed),

	// The CSI drivers put a volume in any account that fits.
	storeKind(StorageAccount, "storage account", storageType, storageAPI, listsBelow(shareKind, containerKind)),
	storeKind("key-vault", "key vault", "Microsoft.KeyVault/vaults", "2023-07-01", holdsKeys),
	storeKind("registry", "registry", "Microsoft.ContainerRegistry/registries", "2023-07-01"),
	storeKind("sql-server", "SQL server", "Microsoft.Sql/servers", "2021-11-01"),
	storeKind("postgresql-server", "PostgreSQL server", "Microsoft.DBforPostgreSQL/flexibleServers", "2024-08-01"),
	storeKind("mysql-server", "MySQL server", "Microsoft.DBforMySQL/flexibleServers", "2023-12-30"),
	storeKind("cosmos-account", "Cosmos DB account", "Microsoft.DocumentDB/databaseAccounts", "2024-11-15"),
	storeKind("redis-cache", "Redis cache", "Microsoft.Cache/redis", "2024-11-01"),
	storeKind("backup-vault", "backup vault", "Microsoft.RecoveryServices/vaults", "2024-04-01"),

	aksKind, agentPoolKind, aroKind,
}
