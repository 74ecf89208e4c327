package manifest

import (
	"cmp"
	"path"

	"unmoor/inventory"
)

const infrastructureGroup = "infrastructure.cluster.x-k8s.io"

var clusterAPI = inventory.Installer{Name: "cluster-api", Label: "Cluster API"}

func readAzureCluster(o object, all []object) (Manifest, error) {
	var spec struct {
		SubscriptionID string `yaml:"subscriptionID"`
		ResourceGroup  string `yaml:"resourceGroup"`
		NetworkSpec    struct {
			Vnet struct {
				ID, Name string
				Tags     map[string]string
			}
		} `yaml:"networkSpec"`
	}
	if err := o.Spec.Decode(&spec); err != nil {
		return Manifest{}, err
	}
	m := Manifest{Cluster: inventory.Cluster{
		Account:   inventory.Account{Provider: inventory.Azure, ID: spec.SubscriptionID},
		Installer: clusterAPI, Name: ownerName(o, all), Group: spec.ResourceGroup,
	}}
	// Naming a thing says nothing about who made it. Only a network's ID without the owned tag does.
	vnet := spec.NetworkSpec.Vnet
	if vnet.ID != "" && vnet.Tags["sigs.k8s.io_cluster-api-provider-azure_cluster_"+m.Cluster.Name] != "owned" {
		m.declare("virtual-network", path.Base(vnet.ID))
		m.declare("virtual-network", vnet.Name)
	}
	return m, nil
}

// ownerName returns the name of the Cluster that an AzureCluster serves, which is the one in the tags.
// Among several that refer to its name, the one in its namespace counts.
func ownerName(infrastructure object, all []object) string {
	var owner string
	for _, o := range all {
		var spec struct {
			InfrastructureRef struct{ Kind, Name string } `yaml:"infrastructureRef"`
		}
		refers := o.group() == "cluster.x-k8s.io" && o.Kind == "Cluster" && o.Spec.Decode(&spec) == nil &&
			spec.InfrastructureRef.Kind == infrastructure.Kind && spec.InfrastructureRef.Name == infrastructure.Metadata.Name
		if refers && (owner == "" || o.Metadata.Namespace == infrastructure.Metadata.Namespace) {
			owner = o.Metadata.Name
		}
	}
	return cmp.Or(owner, infrastructure.Metadata.Labels["cluster.x-k8s.io/cluster-name"], infrastructure.Metadata.Name)
}

func readScalewayCluster(o object, _ []object) (Manifest, error) {
	type withIP struct{ IP string }
	var spec struct {
		ProjectID string `yaml:"projectID"`
		Network   struct {
			PrivateNetwork struct{ ID string } `yaml:"privateNetwork"`
			Main           withIP              `yaml:"controlPlaneLoadBalancer"`
			Extra          []withIP            `yaml:"controlPlaneExtraLoadBalancers"`
			PublicGateways []withIP            `yaml:"publicGateways"`
		}
	}
	if err := o.Spec.Decode(&spec); err != nil {
		return Manifest{}, err
	}
	m := Manifest{Cluster: inventory.Cluster{
		Account:   inventory.Account{Provider: inventory.Scaleway, ID: spec.ProjectID},
		Installer: clusterAPI, Name: o.Metadata.Name, Namespace: o.Metadata.Namespace,
	}}
	m.declare("private-network", spec.Network.PrivateNetwork.ID)
	for _, balancer := range append(spec.Network.Extra, spec.Network.Main) {
		m.declare("lb-ip", balancer.IP)
	}
	for _, gateway := range spec.Network.PublicGateways {
		m.declare("gateway-ip", gateway.IP)
	}
	return m, nil
}
