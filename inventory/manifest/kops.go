package manifest

import (
	"cmp"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"unmoor/inventory"
)

// kopsAzure has both versions' spellings.
type kopsAzure struct {
	SubscriptionV2    string `yaml:"subscriptionId"`
	SubscriptionV3    string `yaml:"subscriptionID"`
	ResourceGroupName string `yaml:"resourceGroupName"`
	RouteTableName    string `yaml:"routeTableName"`
	StorageAccountID  string `yaml:"storageAccountID"`
}

func readKops(o object, _ []object) (Manifest, error) {
	if _, version, _ := strings.Cut(o.APIVersion, "/"); version != "v1alpha2" && version != "v1alpha3" {
		return Manifest{}, fmt.Errorf("its version is %q, and unmoor reads v1alpha2 and v1alpha3", version)
	}
	var spec struct {
		// A name in v1alpha2, and a map from the name to the settings in v1alpha3.
		CloudProvider yaml.Node                 `yaml:"cloudProvider"`
		CloudConfig   struct{ Azure kopsAzure } `yaml:"cloudConfig"`
		NetworkID     string                    `yaml:"networkID"`
		SSHKeyName    string                    `yaml:"sshKeyName"`
		Networking    struct {
			NetworkID string `yaml:"networkID"`
		}
	}
	if err := o.Spec.Decode(&spec); err != nil {
		return Manifest{}, err
	}
	provider, sections := spec.CloudProvider.Value, []kopsAzure{spec.CloudConfig.Azure}
	if spec.CloudProvider.Kind == yaml.MappingNode {
		var settings map[string]kopsAzure
		if err := spec.CloudProvider.Decode(&settings); err != nil {
			return Manifest{}, err
		}
		for name, section := range settings {
			provider, sections = name, append(sections, section)
		}
	}

	m := Manifest{Cluster: inventory.Cluster{Installer: inventory.Installer{Name: "kops", Label: "kOps"}, Name: o.Metadata.Name}}
	switch m.Cluster.Account.Provider = inventory.Provider(provider); m.Cluster.Account.Provider {
	case inventory.Scaleway:
		m.declare("ssh-key", spec.SSHKeyName)
	case inventory.Azure:
		m.declare("virtual-network", spec.NetworkID)
		m.declare("virtual-network", spec.Networking.NetworkID)
		for _, azure := range sections {
			m.Cluster.Account.ID = cmp.Or(m.Cluster.Account.ID, azure.SubscriptionV2, azure.SubscriptionV3)
			m.Cluster.Group = cmp.Or(m.Cluster.Group, azure.ResourceGroupName)
			m.declare("resource-group", azure.ResourceGroupName)
			m.declare("route-table", azure.RouteTableName)
			m.declare("storage-account", azure.StorageAccountID)
		}
	default:
		return Manifest{}, fmt.Errorf("its cloudProvider is %q, and unmoor works on azure and scaleway", provider)
	}
	return m, nil
}
