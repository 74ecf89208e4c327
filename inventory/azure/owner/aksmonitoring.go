package owner

import (
	"slices"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/judge"
)

func judgeMonitoring(l Ledger) {
	// A cluster that is gone may have been given up for a successor under its ID.
	byID := inventory.Foreign
	if l.Living() != nil {
		byID = inventory.Owned
	} else if l.IsAbsent(l.Managed.Cluster) {
		byID = inventory.Likely
	}
	for _, r := range l.watching[l.Managed.Cluster] {
		others := slices.DeleteFunc(slices.Clone(r.Watcher().Scopes), func(id inventory.ID) bool {
			return id == l.Managed.Cluster || isMonitorWorkspace(id) || isCluster(id) && l.IsAbsent(id)
		})
		switch {
		case len(others) == 0:
			l.outlives(r, byID, "it watches this cluster alone")
			l.describe(r, judge.Description{System: true})
		case l.isFirstAmong(others):
			l.outlives(r, byID, "it watches this cluster and "+arm.NameOf(others[0])+", and goes with the last of its clusters")
			l.describe(r, judge.Description{Joint: true})
		case !slices.ContainsFunc(others, isCluster):
			l.outlives(r, min(byID, inventory.Likely), "it watches the cluster, but also "+arm.NameOf(others[0]))
		}
	}
	for _, r := range l.InGroup[arm.GroupOf(l.Managed.Cluster)] {
		if r.Is(model.RuleGroup) && arm.OneOf(r.Watcher().ClusterName, l.Name) && !slices.ContainsFunc(r.Watcher().Scopes, isCluster) {
			l.outlives(r, min(byID, inventory.Likely), "it lies in the cluster's group, and gives the cluster's name but not its ID")
			l.describe(r, judge.Description{System: true})
		}
	}
}

// isFirstAmong reports whether these are all managed clusters that have been read, and this living one has the lowest ID. Of several
// that share an alert only the first claims it, so that a run which deletes them all deletes it once.
func (l Ledger) isFirstAmong(others []inventory.ID) bool {
	return l.Living() != nil && !slices.ContainsFunc(others, func(id inventory.ID) bool { return !l.isReadCluster(id) || id < l.Managed.Cluster })
}

func (x *Index) isReadCluster(id inventory.ID) bool {
	return x.ByID[id] != nil && x.ByID[id].ManagedCluster() != nil
}

// holdWhileOthersUnread keeps a shared alert that a memory attributes. Only a cluster that has been read holds it by itself.
func holdWhileOthersUnread(l Ledger) {
	for _, r := range l.Ours(alertKinds...) {
		for _, id := range WatchedClusters(r) {
			if id != l.Managed.Cluster && !l.IsAbsent(id) && !l.isReadCluster(id) {
				l.entries.Hold(r.Common(), inventory.Unknown("it watches cluster "+arm.NameOf(id)+" too, which could not be read"))
			}
		}
	}
}

func isMonitorWorkspace(id inventory.ID) bool {
	return strings.EqualFold(arm.TypeOf(id), "Microsoft.Monitor/accounts")
}

func isCluster(id inventory.ID) bool {
	return model.KindOf(id).Service || strings.EqualFold(arm.TypeOf(id), "Microsoft.Kubernetes/connectedClusters")
}
