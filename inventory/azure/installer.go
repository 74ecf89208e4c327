package azure

import (
	"slices"
	"strings"

	"unmoor/inventory"
	"unmoor/inventory/judge"
)

// installer is all that is particular to one maker of clusters. Only its name is required.
type installer struct {
	inventory.Installer
	// service is set if the cloud runs its clusters. Those need no tags.
	service *service
	// tags are its marks. Scans search by them, and they are part of every fingerprint.
	tags []markTag
	// makes names the kinds that it marks.
	makes []string
	// adopts names those of them that it also marks when it finds them ready-made.
	adopts []string
	// nodeTags are the keys of tags that only its machines have.
	nodeTags []string
	// marksItsGroup says that all it makes lies in one marked group, so that nothing has to be searched for.
	marksItsGroup bool
	// outranks is an installer that it builds through. That one's marks count as its own for a name that
	// it has marked itself, or where builtThrough recognises the marked resources.
	outranks     *installer
	builtThrough func(cluster string, marked []*resource) bool

	// isServicesCopy reports whether a managed cluster that it made has copied the mark onto something of the user's.
	isServicesCopy func(r, group *resource) bool
	// knownAs reports whether people call a cluster by another name than its marks do.
	knownAs func(cluster, name string) bool
	// borrows reports whether a marked resource is one that it only uses.
	borrows func(cluster string, r *resource) bool
	// secondSign returns what shows that it made a resource whose group has the same mark, or "".
	secondSign func(l ledger, r *resource) string
	// onlyOne returns a name for the thing that a resource is, if a cluster has only one of those; or "".
	onlyOne func(cluster string, r *resource) string
	// atHome reports whether a resource is something that only ever lies in a cluster's main group.
	atHome func(cluster string, r *resource) bool
	// describe gives the role, instance group and facts of something that it marked.
	describe func(cluster string, r *resource) judge.Description
	// namesSubnet reports whether it gives a subnet this name.
	namesSubnet func(cluster string, subnet *resource) bool
	// namesPeering reports whether it gives a peering this name.
	namesPeering func(peering *resource) bool
	// machineOfDisk returns the machine after which it would have named a system disk, or "".
	machineOfDisk func(disk string) string

	// rules and checks run beside those that all installers share.
	rules, checks []rule
	// seeds starts the extra reads that could find a cluster of a name.
	seeds func(s *scan, name string)
	// listings starts the extra reads that one of the cluster's resources calls for.
	listings func(s *scan, r *resource)
	advice   func(l ledger) []inventory.Advice
}

// installers is set by init, since their listings decode resources, and decoding looks for their marks.
var installers []*installer

func init() { installers = []*installer{&kops, &capz, &aks, &aro, &openShift, &unknownInstaller} }

// markTag is the form of a tag that names a cluster: in its value or, where the value is fixed, at the end of its key.
type markTag struct{ key, fixedValue string }

func (m markTag) of(cluster string) inventory.Tag {
	if m.fixedValue == "" {
		return inventory.Tag{Key: m.key, Value: cluster}
	}
	return inventory.Tag{Key: m.key + cluster, Value: m.fixedValue}
}

func (m markTag) hasKey(key string) bool {
	return len(key) >= len(m.key) && strings.EqualFold(key[:len(m.key)], m.key) && (m.fixedValue != "" || len(key) == len(m.key))
}

// cluster reverses of, and returns "" for any other tag.
func (m markTag) cluster(tag inventory.Tag) string {
	switch {
	case !m.hasKey(tag.Key):
	case m.fixedValue == "":
		return tag.Value
	case tag.Value == m.fixedValue:
		return strings.ToLower(tag.Key[len(m.key):])
	}
	return ""
}

// clusterKey is a cluster as marks name it. Same-named clusters of one installer share one.
type clusterKey struct {
	installer *installer
	name      string
}

// mark is a tag by which a resource names a cluster.
type mark struct {
	clusterKey
	tag inventory.Tag
}

// readMarks notes the clusters that the resource's tags name, and adds each tag that a verdict can rest on to its fingerprint.
func (r *resource) readMarks() {
	for _, tag := range r.Tags {
		telling := oneOf(tag.Key, controllerTags...)
		for _, in := range installers {
			for _, form := range in.tags {
				telling = telling || form.hasKey(tag.Key)
				if name := form.cluster(tag); name != "" {
					r.marks = append(r.marks, mark{clusterKey{in, name}, tag})
				}
			}
		}
		if telling {
			r.addToFingerprint(strings.ToLower(tag.Key) + "=" + tag.Value)
		}
	}
}

// markFor returns the resource's mark for a cluster, or nil.
func (r *resource) markFor(cluster clusterKey) *mark {
	if i := slices.IndexFunc(r.marks, func(m mark) bool { return m.clusterKey == cluster }); i >= 0 {
		return &r.marks[i]
	}
	return nil
}

// borrowed reports whether the cluster only uses a resource that has its mark.
func (c clusterKey) borrowed(r *resource) bool {
	return c.installer.borrows != nil && c.installer.borrows(c.name, r)
}

// oneOf reports whether name is among names. Azure's names ignore case.
func oneOf(name string, names ...string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
}
