package screen

import (
	"slices"
	"strings"

	"unmoor/deleter/plan"
	"unmoor/inventory"
	"unmoor/ui/style"
	"unmoor/ui/text"
)

// ClusterTitle is the title of a screen about one cluster or several.
func ClusterTitle(clusters ...inventory.Cluster) string {
	first := clusters[0]
	title, account := style.Strong.Paint(first.FullName()), style.Dim.Paint(style.Account(first.Account))
	switch {
	case len(clusters) > 1:
		title = style.Strong.Paint(text.Count(len(clusters), "cluster"))
	case !first.IsOrphans():
		title += style.Plain.Paint(strings.TrimPrefix(text.Cluster(first), first.FullName()))
	}
	if slices.ContainsFunc(clusters, func(c inventory.Cluster) bool { return c.Account != first.Account }) {
		account = style.Dim.Paint("in several accounts")
	}
	return style.Dotted(title, account)
}

// ClustersOf returns the cluster of each plan.
func ClustersOf(plans []*plan.Plan) []inventory.Cluster {
	clusters := make([]inventory.Cluster, len(plans))
	for i, p := range plans {
		clusters[i] = p.Snapshot.Cluster
	}
	return clusters
}
