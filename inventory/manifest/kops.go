package manifest

import (
	"cmp"
	"fmt"

	"unmoor/inventory"
)

func readKops(o *object, _ owners) (m Manifest) {
	m.Cluster = inventory.Cluster{Installer: inventory.Installer{Name: "kops", Label: "kOps"}, Name: o.metadata("name")}
	if o.version != "v1alpha2" && o.version != "v1alpha3" {
		o.fail(fmt.Errorf("its version is %q, and unmoor reads v1alpha2 and v1alpha3", o.version))
	}
	spec := o.get("spec")
	// The provider is a name in v1alpha2, and a map from the name to the settings in v1alpha3.
	provider, sections := "", []field{spec.get("cloudConfig", "azure")}
	if settings := spec.get("cloudProvider"); settings.isText() {
		provider = settings.text()
	} else {
		for provider = range settings.fields() {
			sections = append(sections, settings.get(provider))
		}
	}

	switch m.Cluster.Account.Provider = inventory.Provider(provider); m.Cluster.Account.Provider {
	case inventory.Scaleway:
		key := spec.get("sshKeyName")
		m.declare(inventory.Declaration{Kind: "ssh-key", Name: key.text(), Field: key.path})
	case inventory.Azure:
		m.brings("virtual-network", spec.get("networkID"), spec.get("networking", "networkID"))
		for _, azure := range sections {
			group := azure.get("resourceGroupName")
			m.Cluster.Account.ID = cmp.Or(m.Cluster.Account.ID, azure.get("subscriptionID").name())
			m.Cluster.Group = cmp.Or(m.Cluster.Group, group.name())
			m.brings("resource-group", group)
			m.brings("route-table", azure.get("routeTableName"))
			// The state store usually lies far from the cluster.
			m.declare(inventory.Declaration{Kind: "storage-account", Name: azure.get("storageAccountID").name(), Optional: true})
		}
	default:
		o.fail(fmt.Errorf("its cloudProvider is %q, and unmoor works on azure and scaleway", provider))
	}
	return m
}
