package owner

import (
	"slices"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
)

var (
	// alertKinds are those that name what they watch in their scopes.
	alertKinds = []string{model.RuleGroup, model.Alert, model.LogAlert}
	// MonitoringKinds are those that outlive the cluster that they watch.
	MonitoringKinds = append([]string{model.CollectionRule, model.CollectionEndpoint, model.MonitorLink}, alertKinds...)
)

// WatchedClusters returns the clusters that an alert, a rule group or an association is about.
func WatchedClusters(r *model.Resource) []inventory.ID {
	return slices.DeleteFunc(slices.Clone(r.Watcher().Scopes), func(id inventory.ID) bool { return !isCluster(id) })
}

// orphanedMonitoringEvidence says why some monitoring has nothing left to watch, if so. A cluster that was not read proves nothing.
func (x *Index) orphanedMonitoringEvidence(r *model.Resource) (evidence string, isOrphan bool) {
	if clusters := WatchedClusters(r); len(clusters) > 0 {
		mayExist := func(id inventory.ID) bool { return !isMonitorWorkspace(id) && !x.IsAbsent(id) }
		return "it watches only cluster " + arm.NameOf(clusters[0]) + ", which is gone", !slices.ContainsFunc(r.Watcher().Scopes, mayExist)
	}
	name := strings.ToLower(strings.TrimRight(r.Name, "-"))
	byAddOn := r.Is(model.CollectionRule, model.CollectionEndpoint) && (strings.HasPrefix(name, "msci-") || strings.HasPrefix(name, "msprom-"))
	if !byAddOn || x.GroupOf(r).ManagedBy != "" {
		return "", false
	}
	namedAfter := func(cluster *model.Resource) bool {
		inClusterGroup, inAnyGroup := addOnNames(cluster.Name, r)
		return arm.OneOf(name, append(inClusterGroup, inAnyGroup...)...)
	}
	needsIt := func(user *model.Resource) bool {
		_, orphaned := x.orphanedMonitoringEvidence(user)
		return !orphaned || r.Is(user.Kind.Name)
	}
	const named = "named as a cluster's monitoring add-on names it, but that cluster is gone and nothing else uses it"
	return named, !slices.ContainsFunc(x.watchable, namedAfter) && !slices.ContainsFunc(x.Users(r), needsIt)
}
