package owner

import (
	"regexp"
	"slices"
	"strings"

	"unmoor/internal/lists"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
	"unmoor/inventory/azure/model"
)

// MarkTag is the form of a tag that names a cluster: in its value or, where the value is fixed, at the end of its key.
type MarkTag struct {
	Key, fixedValue string
	// names, if set, matches the only names that count as a cluster's in it.
	names *regexp.Regexp
}

func (m MarkTag) of(cluster string) inventory.Tag {
	if m.fixedValue == "" {
		return inventory.Tag{Key: m.Key, Value: cluster}
	}
	return inventory.Tag{Key: m.Key + cluster, Value: m.fixedValue}
}

func (m MarkTag) hasKey(key string) bool {
	return len(key) >= len(m.Key) && strings.EqualFold(key[:len(m.Key)], m.Key) && (m.fixedValue != "" || len(key) == len(m.Key))
}

// cluster reverses of, and returns "" for any other tag.
func (m MarkTag) cluster(tag inventory.Tag) string {
	switch {
	case !m.hasKey(tag.Key):
	case m.fixedValue == "":
		return tag.Value
	case tag.Value == m.fixedValue && (m.names == nil || m.names.MatchString(strings.ToLower(tag.Key))):
		return strings.ToLower(tag.Key[len(m.Key):])
	}
	return ""
}

// ClusterKey is a cluster as marks name it. Same-named clusters of one installer share one.
type ClusterKey struct {
	Installer *Installer
	Name      string
}

// Mark is a tag by which a resource names a cluster.
type Mark struct {
	ClusterKey
	tag inventory.Tag
}

// MarksOf returns the clusters that a resource names, before any precedence between them. A managed
// cluster and its node group have the mark of their service, which is no tag, and that comes first.
func (b *Rulebook) MarksOf(r *model.Resource) (marks []Mark) {
	if cluster := ClusterBehind(r); cluster != "" {
		ref := r.Ref
		if !r.Kind.Service {
			ref = r.ManagedBy
		}
		if in := b.serviceOf(model.KindOf(cluster)); in != nil {
			marks = append(marks, Mark{ClusterKey: ClusterKey{in, arm.NameOf(ref)}})
		}
	}
	for _, tag := range r.Tags {
		for _, in := range b.Installers {
			for _, form := range in.Tags {
				if name := form.cluster(tag); name != "" {
					marks = append(marks, Mark{ClusterKey{in, name}, tag})
				}
			}
		}
	}
	return marks
}

// IsMark reports whether a tag gives a resource to some cluster.
func (b *Rulebook) IsMark(tag inventory.Tag) bool {
	return slices.ContainsFunc(b.Installers, func(in *Installer) bool {
		return slices.ContainsFunc(in.Tags, func(form MarkTag) bool { return form.cluster(tag) != "" })
	})
}

// FingerprintMarks is the pass after decoding. It puts each tag that a verdict can rest on into the resource's fingerprint.
func (b *Rulebook) FingerprintMarks(r *model.Resource) {
	telling := lists.Filter(r.Tags, func(tag inventory.Tag) bool {
		hasKey := func(form MarkTag) bool { return form.hasKey(tag.Key) }
		return arm.OneOf(tag.Key, controllerTags...) || slices.ContainsFunc(b.Installers, func(in *Installer) bool { return slices.ContainsFunc(in.Tags, hasKey) })
	})
	if len(telling) > 0 {
		r.NoteMarks(telling)
	}
}

// Borrowed reports whether the cluster only uses a resource that has its mark.
func (c ClusterKey) Borrowed(r *model.Resource) bool {
	return c.Installer.borrows != nil && c.Installer.borrows(c.Name, r)
}
