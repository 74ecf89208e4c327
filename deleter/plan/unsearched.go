package plan

import "unmoor/inventory"

// NeedsSearch reports whether the selection deletes a managed cluster whose scan has left a kind Unsearched.
func (s Selection) NeedsSearch(shown *inventory.Snapshot) bool {
	cluster := managedCluster(shown.Graph)
	return shown.Unsearched != nil && cluster != nil && s.Delete[cluster.ID]
}

// AfterSearch carries a selection that NeedsSearch over to a scan that has made the search. What has changed meanwhile
// drops out. What the search has found for the cluster joins it, as do the nodes that its pools have gained.
func (s Selection) AfterSearch(shown, today *inventory.Snapshot) Selection {
	picked := Set{}
	for _, now := range today.Resources() {
		if s.Delete[now.ID] && now.DriftFrom(shown.Get(now.ID)) == inventory.Unchanged && !keptSince(shown, today, now.ID) {
			picked[now.ID] = true
		}
	}
	clusterGoes := picked[managedCluster(shown.Graph).ID]
	for _, now := range today.Resources() {
		joins := now.Kind == shown.Unsearched && clusterGoes || picked[now.NodeOf]
		if joins && shown.Get(now.ID) == nil && ByDefault(today, now) {
			picked[now.ID] = true
		}
	}
	s.Delete, s.withCluster = picked, true
	return s
}
