package azuresim

// AddOn is a feature that has AKS put more into the node group.
type AddOn string

// The add-ons. The cluster's body names only the gateway and the registry.
const (
	// CostAnalysis has an identity that the nodes run as.
	CostAnalysis AddOn = "cost analysis"
	// AIToolchain has an identity that trusts the cluster's issuer.
	AIToolchain AddOn = "AI toolchain"
	// Gateway has an application gateway with an address, and in the cluster's own network a subnet for it.
	Gateway AddOn = "gateway"
	// GatewayForContainers has a traffic controller.
	GatewayForContainers AddOn = "gateway for containers"
	// ManagedRegistry has a cache of images, with a private endpoint and its zone.
	ManagedRegistry AddOn = "managed registry"
	// PrivateKMS has a private endpoint to the user's vault, in the group "vaults".
	PrivateKMS AddOn = "private KMS"
	// ManagedNAT has a NAT gateway with an untagged address and a prefix. It needs the cluster's own network.
	ManagedNAT AddOn = "managed NAT gateway"
)

// AddOns has them all.
var AddOns = []AddOn{CostAnalysis, AIToolchain, Gateway, GatewayForContainers, ManagedRegistry, PrivateKMS, ManagedNAT}

func (b *aksBuilder) enable(addOn AddOn) {
	c := b.home.cloud
	switch addOn {
	case CostAnalysis:
		identity := b.home.add(TypeIdentity, "cost-analysis-identity", b.tags, object{})
		b.assignRole(b.home.group.id, identity, roleContributor)
		b.nodeIdentities = append(b.nodeIdentities, identity)
	case AIToolchain:
		identity := b.home.add(TypeIdentity, "ai-toolchain-operator-"+b.Name, b.tags, object{})
		b.home.addChild(identity, "federatedIdentityCredentials", "kaito", object{"issuer": b.Issuer, "subject": "system:serviceaccount:kube-system:kaito-gpu-provisioner"})
	case Gateway:
		b.addGateway()
	case GatewayForContainers:
		b.home.add(TypeTrafficController, "alb-"+c.hex(8), nil, object{})
	case ManagedRegistry:
		registry := b.home.add(TypeRegistry, c.hex(32), b.tags, object{}, sku("Premium"))
		b.assignRole(registry.id, b.kubelet, roleAcrPull)
		b.home.privateAccess(registry, b.subnet, "privatelink.azurecr.io", nil)
		b.set(object{"bootstrapProfile": object{"artifactSource": "Cache", "containerRegistryId": registry.id}})
	case PrivateKMS:
		vault := b.borrow(b.theirs("vaults").ensurePlain("Microsoft.KeyVault/vaults", "keys"))
		b.home.privateEndpoint("kms-"+c.hex(8), nil, b.subnet, vault)
		b.set(object{"securityProfile": object{"azureKeyVaultKms": object{"enabled": true, "keyVaultNetworkAccess": "Private", "keyVaultResourceId": vault.id}}})
	case ManagedNAT:
		if !b.options.UsersVnet {
			gateway := b.home.natGateway("aks-agentpool-"+b.suffix+"-natgateway", b.tags, b.home.publicIP(c.guid(), b.tags))
			c.set(gateway, object{"publicIpPrefixes": array{link(b.home.add(TypePublicIPPrefix, c.guid(), b.tags, object{"prefixLength": 31}, sku("Standard")).id)}})
			c.set(b.subnet, object{"natGateway": link(gateway.id)})
		}
	}
}

func (b *aksBuilder) addGateway() {
	const name = "ingress-appgateway"
	var subnet *resource
	if b.options.UsersVnet {
		subnet = b.usersSubnet("gateways", "10.225.0.0/24")
	} else {
		subnet = b.home.subnet(b.subnet.container, name+"-subnet", "10.225.0.0/24", nil)
	}
	gateway := b.home.add(TypeApplicationGateway, name, object{"created-by": "ingress-appgw", "ingress-for-aks-cluster-id": b.cluster.spelledID()}, object{
		"gatewayIPConfigurations":  array{named("appGatewayIpConfig", object{"subnet": link(subnet.id)})},
		"frontendIPConfigurations": array{named("appGatewayFrontendIP", publicFrontend(b.home.publicIP(name+"-appgwpip", nil)))},
	})
	identity := b.home.add(TypeIdentity, "ingressapplicationgateway-"+b.Name, b.tags, object{})
	b.nodeIdentities = append(b.nodeIdentities, identity)
	b.set(object{"addonProfiles": object{"ingressApplicationGateway": object{
		"enabled": true, "identity": identityProfile(identity), "config": object{"effectiveApplicationGatewayId": gateway.id},
	}}})
}

// AddBackupInstance has a vault in the group "backups" protect the cluster, and returns the instance's ID. Both are Borrowed.
func (k *AKS) AddBackupInstance() string {
	c := k.home.cloud
	c.lock()
	defer c.mu.Unlock()
	s := k.theirs("backups")
	vault := k.borrow(s.ensurePlain("Microsoft.DataProtection/backupVaults", "clusters"))
	return k.borrow(s.addChild(vault, "backupInstances", k.Name+"-nightly", object{
		"dataSourceInfo": object{"datasourceType": TypeAKS, "resourceID": c.mustFind(k.ID).id},
	})).key
}
