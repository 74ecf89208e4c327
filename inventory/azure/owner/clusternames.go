package owner

import (
	"unmoor/inventory"
	"unmoor/inventory/azure/model"
)

// MarkedClusters returns a row, without counts, for each cluster that has one of these resources by its mark.
func (b *Rulebook) MarkedClusters(account inventory.Account, resources []*model.Resource) []inventory.Summary {
	return b.resolveMarks(resources).clusters(account, resources)
}

func (s markSet) clusters(account inventory.Account, resources []*model.Resource) (found []inventory.Summary) {
	listed := map[ClusterKey]bool{}
	for _, r := range resources {
		for _, m := range s.Marks[r] {
			if !m.Borrowed(r) && !listed[m.ClusterKey] {
				listed[m.ClusterKey] = true
				found = append(found, inventory.Summary{Cluster: inventory.Cluster{Account: account, Installer: m.Installer.Installer, Name: m.Name}, Location: r.Location})
			}
		}
	}
	return found
}

// ClusterNames returns those clusters, and the ones that only the cloud provider's tags still name.
func (b *Rulebook) ClusterNames(account inventory.Account, resources []*model.Resource) (names []inventory.Cluster) {
	s, named := b.resolveMarks(resources), map[string]bool{"": true, DefaultClusterName: true}
	for _, summary := range s.clusters(account, resources) {
		named[summary.Cluster.Name], names = true, append(names, summary.Cluster)
	}
	for _, r := range resources {
		if name := s.ControllerCluster(r); !named[name] {
			named[name], names = true, append(names, inventory.Cluster{Account: account, Installer: unknownInstaller.Installer, Name: name})
		}
	}
	return names
}
