package owner

import (
	"slices"
	"strings"
	"time"

	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
	"unmoor/inventory/judge"
)

// servesOtherManagedCluster reports whether a resource is the association of another managed cluster.
func (l Ledger) servesOtherManagedCluster(r *model.Resource) bool {
	return r.Is(model.MonitorLink) && slices.ContainsFunc(r.Watcher().Scopes, func(id inventory.ID) bool { return id != l.Managed.Cluster && model.KindOf(id).Service })
}

// judgeCollectors claims the collection rules and endpoints that an add-on made for the cluster, and that nothing else uses.
func judgeCollectors(l Ledger) {
	for _, user := range l.Ours(model.MonitorLink, model.CollectionRule) {
		for _, r := range l.Used(user, model.CollectionRule, model.CollectionEndpoint) {
			most, evidence := l.collectorOrigin(r)
			users := l.Users(r)
			if own := slices.DeleteFunc(slices.Clone(users), l.servesOtherManagedCluster); len(own) < len(users) && l.Living() != nil && most == inventory.Owned {
				users, evidence = own, "the cluster's monitoring add-on made it, and it goes with the last of the clusters that use it"
				l.describe(r, judge.Description{Joint: true})
			}
			l.outlives(r, min(most, l.weakest(users)), evidence)
		}
	}
	// The associations may have gone with the cluster.
	for _, r := range l.InGroup[arm.GroupOf(l.Managed.Cluster)] {
		if !r.Is(model.CollectionRule, model.CollectionEndpoint) || !l.IsAbsent(l.Managed.Cluster) {
			continue
		}
		users := l.Users(r)
		if most, _ := l.collectorOrigin(r); most.Deletable() && (len(users) == 0 || l.weakest(users).Deletable()) {
			l.outlives(r, inventory.Likely, "named as the cluster's monitoring add-on names it, and nothing else uses it")
			then := l.entries.Remembered(r.Common()) // its doubt may be only that the cluster was gone then too
			l.describe(r, judge.Description{System: most == inventory.Owned || then != nil && !then.Data})
		}
	}
}

// doubtCollectors applies collectorOrigin also to what only a memory gives to the cluster.
func doubtCollectors(l Ledger) {
	for _, r := range l.Ours(model.CollectionRule, model.CollectionEndpoint) {
		if most, evidence := l.collectorOrigin(r); !l.inNodeGroup(r) {
			l.entries.Limit(r.Common(), most, evidence)
		}
	}
}

// collectorOrigin returns the most that a rule or endpoint can be to the cluster. Use alone makes it only shared.
func (l Ledger) collectorOrigin(r *model.Resource) (most inventory.Verdict, evidence string) {
	const named = "named as the cluster's monitoring add-on names it"
	inClusterGroup, inAnyGroup := addOnNames(l.Name, r)
	name := strings.TrimRight(r.Name, "-")
	cluster, then := l.Living(), l.entries.Remembered(r.Common())
	switch {
	case l.GroupOf(r).ManagedBy != "" || !arm.OneOf(name, slices.Concat(inClusterGroup, inAnyGroup)...):
		return inventory.Shared, "the cluster uses it, but no add-on made it for this cluster"
	case arm.GroupOf(r.ID) != arm.GroupOf(l.Managed.Cluster) && !arm.OneOf(name, inAnyGroup...):
		return inventory.Likely, named + ", but it lies outside the cluster's group"
	case cluster != nil && predates(r, cluster):
		return inventory.Likely, named + ", but it was made on " + r.Created.Format(time.DateOnly) + ", before the cluster"
	case cluster == nil && then != nil && then.Verdict == inventory.Likely:
		return inventory.Likely, then.Evidence.Detail
	}
	return inventory.Owned, named + ", and only the cluster uses it"
}

// predates takes a cluster without a date for new, since Azure dates one only some minutes after it is made.
func predates(r, cluster *model.Resource) bool {
	born := cluster.Created
	if born.IsZero() || cluster.TooNew {
		born = time.Now()
	}
	return judge.Predates(r.Common(), born)
}

// addOnNames returns the names that Container Insights and managed Prometheus give a rule or endpoint of a cluster,
// by where they put it. They cut long names, and a dash that this leaves at the end does not count.
func addOnNames(cluster string, r *model.Resource) (inClusterGroup, inAnyGroup []string) {
	cut := func(length int, parts ...string) string {
		name := strings.Join(parts, "-")
		return strings.TrimRight(name[:min(len(name), length)], "-")
	}
	region := strings.ReplaceAll(r.Location, " ", "")
	if r.Is(model.CollectionRule) {
		return []string{cut(64, "MSCI", region, cluster), cut(64, "MSProm", region, cluster)}, []string{cut(64, "MSCI", cluster, region)}
	}
	// An endpoint's name has no underscore.
	for _, name := range []string{cluster, strings.ReplaceAll(cluster, "_", ""), strings.ReplaceAll(cluster, "_", "-")} {
		inClusterGroup = append(inClusterGroup,
			cut(44, "MSProm", region, name), cut(43, "MSCI", region, name), cut(43, "MSCI-ingest", region, name), cut(43, "MSCI-config", region, name))
	}
	return inClusterGroup, nil
}
