package screen

import (
	"slices"
	"strings"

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
