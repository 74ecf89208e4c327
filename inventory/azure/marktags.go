package azure

import (
	"slices"
	"strings"
	"unmoor/inventory"
)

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
