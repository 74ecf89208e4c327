package inventory

import "time"

// Remembered is what an earlier run recorded about a resource. Deleting destroys evidence:
// once a server is gone, only this ties its volumes to the cluster.
type Remembered struct {
	Cluster Cluster
	// Resource has the identity, place, verdict and evidence of that time. Its Kind has only a Name.
	Resource *Resource
	Gone     bool
	// TagsUnknown says that the memory is from a version that stored no tags, so that their absence is no change.
	TagsUnknown bool
	// DetachedBy is the last moment at which the run's own deletes can have detached the resource.
	DetachedBy time.Time
	// Lapsed is the expiry for which a sweep began to delete the cluster, if one did.
	Lapsed *Expiry
}

// IsAbout reports whether the memory still speaks of today's resource, which may be nil: the same incarnation, with the same marks.
func (m Remembered) IsAbout(now *Resource) bool {
	return now != nil && !m.Gone && now.Kind.Name == m.Resource.Kind.Name && now.DriftFrom(m.Resource) < MarksChanged
}
