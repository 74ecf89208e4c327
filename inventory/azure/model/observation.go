package model

import "time"

// Source is where an answer came from. A greater one is more up to date.
type Source uint8

// The sources.
const (
	// fromResourceGraph is up to a minute behind, and gives only an ID.
	fromResourceGraph Source = iota
	// FromResourceIndex is /resources, which lags both ways by many minutes and has no properties.
	FromResourceIndex
	// FromLaggingList is a provider's list for the whole subscription, which can be a quarter of an hour behind.
	FromLaggingList
	// FromList is a list that is up to date, such as a provider's for one group.
	FromList
	// FromGet is the answer to a request about the resource itself.
	FromGet
)

// Observation is what one answer said of a resource.
type Observation struct {
	Source Source
	// At is when its request was sent.
	At time.Time
	// Absent says that nothing has the ID.
	Absent bool
}

// Unconfirmed reports whether only a search or an index shows the resource, and not its own provider.
func (r *Resource) Unconfirmed() bool { return r.Seen.Source < FromLaggingList }

// Exists reports whether its own provider has shown the resource.
func (r *Resource) Exists() bool { return !r.Unconfirmed() && !r.Seen.Absent }

// Lags reports whether it comes from a provider's list that may be out of date.
func (r *Resource) Lags() bool { return r.Seen.Source == FromLaggingList }

// overrides reports whether this copy of a resource counts for more than one that was read earlier.
func (r *Resource) overrides(earlier *Resource) bool {
	switch {
	case r.Seen.Absent != earlier.Seen.Absent:
		return r.Seen.Absent
	case r.Unconfirmed() != earlier.Unconfirmed():
		return earlier.Unconfirmed()
	}
	// An identity's own body beats its machine's reference to it.
	return r.Raw != nil && (!r.Lags() || earlier.Raw == nil)
}

// sourceSet has a bit for each source.
type sourceSet uint8

func (s sourceSet) has(one Source) bool { return s&(1<<one) != 0 }
