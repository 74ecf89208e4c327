package azure

import (
	"slices"
	"strings"

	"unmoor/inventory"
)

// installer is one installer's ownership rule.
type installer struct {
	name   inventory.Installer
	advice func(cluster string) []inventory.Advice
	// mark is the tag that it puts on what it makes for a cluster.
	mark func(cluster string) inventory.Tag
	// clusterOf reverses mark, and returns "" for any other tag.
	clusterOf func(inventory.Tag) string
	// makes names the kinds that it marks.
	makes []string
	// borrows reports whether a marked resource is one that it only uses.
	borrows func(cluster string, it *resource) bool
	// secondSign returns what, besides a mark that the group has too, shows that it made it; or "".
	secondSign func(j *judge, it *resource) string
	// anchor returns a name for the thing that it is, if a cluster has only one of those; or "".
	anchor func(cluster string, it *resource) string
	// atHome reports whether it is something that only ever lies in a cluster's main group.
	atHome func(cluster string, it *resource) bool
	// describe sets the role, instance group and facts of something that it marked.
	describe func(cluster string, it *resource)
	// namedSubnet reports whether it gives a subnet this name.
	namedSubnet func(cluster string, subnet *resource) bool
}

var installers = []*installer{&kops, &capz}

// marks reports whether it carries the installer's exact mark for cluster.
func (in *installer) marks(cluster string, it *resource) bool {
	return slices.ContainsFunc(it.Tags, func(tag inventory.Tag) bool { return in.clusterOf(tag) == cluster })
}

// ownsGroup reports whether the installer made this group for cluster.
func (in *installer) ownsGroup(cluster string, group *resource) bool {
	return in.marks(cluster, group) && !in.borrows(cluster, group)
}

// isOwnershipTag reports whether a verdict can rest on a tag with this key.
func isOwnershipTag(key string) bool {
	key = strings.ToLower(key)
	return strings.HasPrefix(key, capzClusterPrefix) || key == strings.ToLower(kopsClusterTag) ||
		slices.Contains(controllerClusterTags, key) || key == createdByTag
}

// oneOf reports whether name is among names. Azure's names ignore case.
func oneOf(name string, names ...string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
}
