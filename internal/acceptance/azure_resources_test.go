package acceptance

import (
	"crypto/rand"
	"fmt"
	"slices"
)

// azureResource is a PUT.
type azureResource struct{ label, id, version, body string }

// azureGroup describes resources in the group of a kOps cluster.
type azureGroup struct {
	id, location, cluster, labelPrefix string
	resources                          []azureResource
}

const (
	networkVersion = "2024-05-01"
	diskVersion    = "2024-03-02"
	dnsVersion     = "2018-05-01"
	// emptyDisk is closed to the network, as the CSI driver's disks are.
	emptyDisk = `"sku": {"name": "Standard_LRS"}, "properties": {"creationData": {"createOption": "Empty"}, "diskSizeGB": 4,
		"networkAccessPolicy": "DenyAll", "publicNetworkAccess": "Disabled"}`
	// recordValue is in a range that is reserved for documentation.
	recordValue = "192.0.2.27"
)

// azureResources lists what a trial makes, in order: a kOps cluster whose scale set has no instance,
// with a volume and a stranger in its group, and the network and a disk of a cluster with a longer name.
func azureResources(subscription, location, cluster string) []azureResource {
	g := newAzureGroup(subscription, location, cluster, "")
	subnet, asg := g.addNetwork()
	g.addScaleSet(subnet, asg, g.addLoadBalancer())
	g.addEtcdDisk()
	const pv = "pvc-00000000-0000-4000-8000-000000000000"
	g.add("volume", "/providers/Microsoft.Compute/disks/"+pv, diskVersion, `"k8s-azure-created-by": "kubernetes-azure-dd", "kubernetes.io-created-for-pv-name": "`+pv+`",
		"kubernetes.io-created-for-pvc-name": "data", "kubernetes.io-created-for-pvc-namespace": "default"`, emptyDisk)
	g.add("stranger", "/providers/Microsoft.Network/networkSecurityGroups/stranger", networkVersion, "", `"properties": {}`)

	lookalike := newAzureGroup(subscription, location, lookalikeOf(cluster), "lookalike's ")
	lookalike.addNetwork()
	lookalike.addEtcdDisk()
	return append(g.resources, lookalike.resources...)
}

// azureExtras lists what only the check of one assumption makes, in the lookalike's group. A refusal then fails that check alone.
func azureExtras(group, location, cluster string) []azureResource {
	network := func(name string) string { return group + "/providers/Microsoft.Network/virtualNetworks/" + name }
	peer := func(name, addresses, remote string) []azureResource {
		return []azureResource{
			{name, network(name), networkVersion, fmt.Sprintf(`{"location": %q, "properties": {"addressSpace": {"addressPrefixes": [%q]}}}`, location, addresses)},
			{
				name + "'s peering", network(name) + "/virtualNetworkPeerings/to-" + remote, networkVersion,
				fmt.Sprintf(`{"properties": {"remoteVirtualNetwork": {"id": %q}}}`, network(remote)),
			},
		}
	}
	zone := group + "/providers/Microsoft.Network/dnszones/" + cluster + ".test"
	return slices.Concat(peer("hub", "10.1.0.0/16", "spoke"), peer("spoke", "10.2.0.0/16", "hub"), []azureResource{
		{"DNS zone", zone, dnsVersion, `{"location": "global"}`},
		{"DNS record", zone + "/A/www", dnsVersion, fmt.Sprintf(`{"properties": {"TTL": 60, "ARecords": [{"ipv4Address": %q}]}}`, recordValue)},
	})
}

func newAzureGroup(subscription, location, cluster, labelPrefix string) *azureGroup {
	g := &azureGroup{id: "/subscriptions/" + subscription + "/resourceGroups/" + cluster, location: location, cluster: cluster, labelPrefix: labelPrefix}
	g.add("group", "", "2021-04-01", g.ownershipTag(), `"properties": {}`)
	return g
}

func (g *azureGroup) ownershipTag() string { return fmt.Sprintf(`"KubernetesCluster": %q`, g.cluster) }

// add returns the ID. Tags and fields are the insides of JSON objects.
func (g *azureGroup) add(label, path, version, tags, fields string) string {
	body := fmt.Sprintf(`{"location": %q, "tags": {%s}, %s}`, g.location, tags, fields)
	g.resources = append(g.resources, azureResource{g.labelPrefix + label, g.id + path, version, body})
	return g.id + path
}

func (g *azureGroup) addNetworkKind(label, typeAndName, fields string) string {
	return g.add(label, "/providers/Microsoft.Network/"+typeAndName, networkVersion, g.ownershipTag(), fields)
}

func (g *azureGroup) addNetwork() (subnet, asg string) {
	asg = g.addNetworkKind("application security group", "applicationSecurityGroups/nodes."+g.cluster, `"properties": {}`)
	nsg := g.addNetworkKind("security group", "networkSecurityGroups/"+g.cluster, fmt.Sprintf(`"properties": {"securityRules": [{"name": "AllowNodes", "properties": {
		"priority": 1000, "access": "Allow", "direction": "Inbound", "protocol": "Tcp", "sourcePortRange": "*", "destinationPortRange": "10250",
		"sourceAddressPrefix": "VirtualNetwork", "destinationApplicationSecurityGroups": [{"id": %q}]}}]}`, asg))
	routes := g.addNetworkKind("route table", "routeTables/"+g.cluster, `"properties": {}`)
	subnet = g.addNetworkKind("network", "virtualNetworks/"+g.cluster, `"properties": {"addressSpace": {"addressPrefixes": ["10.0.0.0/16"]}}`) + "/subnets/" + g.location
	g.resources = append(g.resources, azureResource{g.labelPrefix + "subnet", subnet, networkVersion,
		fmt.Sprintf(`{"properties": {"addressPrefix": "10.0.0.0/24", "networkSecurityGroup": {"id": %q}, "routeTable": {"id": %q}}}`, nsg, routes)})
	return subnet, asg
}

func (g *azureGroup) addEtcdDisk() {
	g.add("etcd disk", "/providers/Microsoft.Compute/disks/a.etcd-main."+g.cluster, diskVersion,
		g.ownershipTag()+`, "k8s.io_etcd_main": "a/a", "k8s.io_role_control-plane": "1"`, emptyDisk)
}

// addLoadBalancer returns the ID of its backend pool.
func (g *azureGroup) addLoadBalancer() string {
	ip := g.addNetworkKind("public IP", "publicIPAddresses/api-"+g.cluster, `"sku": {"name": "Standard"}, "properties": {"publicIPAllocationMethod": "Static"}`)
	return g.addNetworkKind("load balancer", "loadBalancers/api-"+g.cluster, fmt.Sprintf(`"sku": {"name": "Standard"}, "properties": {
		"frontendIPConfigurations": [{"name": "LoadBalancerFrontEnd", "properties": {"publicIPAddress": {"id": %q}}}],
		"backendAddressPools": [{"name": "LoadBalancerBackEnd"}]}`, ip)) + "/backendAddressPools/LoadBalancerBackEnd"
}

// addScaleSet makes one that needs no quota and costs nothing. Its password is never kept.
func (g *azureGroup) addScaleSet(subnet, asg, pool string) {
	g.add("scale set", "/providers/Microsoft.Compute/virtualMachineScaleSets/nodes."+g.cluster, "2024-11-01",
		g.ownershipTag()+`, "kops.k8s.io_instancegroup": "nodes", "k8s.io_role_node": "1"`,
		fmt.Sprintf(`"sku": {"name": "Standard_D2s_v3", "capacity": 0}, "properties": {
		"orchestrationMode": "Uniform", "upgradePolicy": {"mode": "Manual"}, "virtualMachineProfile": {
			"osProfile": {"computerNamePrefix": "nodes", "adminUsername": "kops", "adminPassword": %q},
			"storageProfile": {"osDisk": {"createOption": "FromImage"},
				"imageReference": {"publisher": "Canonical", "offer": "ubuntu-24_04-lts", "sku": "server", "version": "latest"}},
			"networkProfile": {"networkInterfaceConfigurations": [{"name": "nodes", "properties": {"primary": true, "ipConfigurations": [{"name": "nodes", "properties": {
				"subnet": {"id": %q}, "applicationSecurityGroups": [{"id": %q}], "loadBalancerBackendAddressPools": [{"id": %q}]}}]}}]}}}`,
			rand.Text()+"a1!", subnet, asg, pool))
}
