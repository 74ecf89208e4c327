package inventory

import (
	"slices"
	"time"
)

// Expiry returns when the cluster may go. What is not proven to be the cluster's can postpone that, but never sets it.
func (s *Snapshot) Expiry() Expiry {
	if s.Cluster.IsOrphans() {
		return Expiry{}
	}
	own, around := s.DateBearers()
	created, lapsed := s.born(), s.lapsed()
	if lapsed != nil {
		created = lapsed.Born
	}
	expiry := s.Conventions.ExpiryOf(created, own...)
	// While the resource with the date is still there, its tags speak for themselves.
	if lapsed != nil && lapsed.outlasts(expiry) && !slices.ContainsFunc(own, func(r *Resource) bool { return r.ID == lapsed.Bearer }) {
		expiry = *lapsed
	}
	if postponed := s.Conventions.ExpiryOf(created, around...); expiry.Status == Dated && postponed.outlasts(expiry) {
		return postponed
	}
	return expiry
}

// born returns when the cluster was made, and errs on the late side. One that is built again
// inherits addresses, volumes and their tags, so only its machines can vouch for an earlier time.
func (s *Snapshot) born() time.Time {
	oldest, newest := s.Created()
	compute := slices.DeleteFunc(s.Compute(), func(r *Resource) bool { return r.Verdict != Owned })
	if len(compute) > 0 && compute[0].Kind.Service {
		return oldest
	}
	if first, _ := createdBetween(compute); !first.IsZero() {
		return first
	}
	return newest
}

// lapsed returns the expiry for which a sweep began to delete the cluster, provided that it saw all that is there now.
func (s *Snapshot) lapsed() (lapsed *Expiry) {
	swept := map[ID]Remembered{}
	for _, m := range s.Memory {
		if m.Lapsed != nil && !m.Gone {
			swept[m.Resource.ID] = m
		}
	}
	for _, r := range s.Deletable() {
		m, seen := swept[r.ID]
		if !seen || !r.EditsReincarnate && !SameIncarnation(m.Resource.Incarnation, r.Incarnation) {
			return nil
		}
		if lapsed == nil || m.Lapsed.outlasts(*lapsed) {
			lapsed = m.Lapsed
		}
	}
	return lapsed
}

// DateBearers returns the resources whose tags date the cluster, and those whose tags can only postpone that.
// A service copies its cluster's tags to what it runs and uses, and the copies go stale. Once a sweep has
// deleted the service, they count again, so that an owner can still move the date of what is left.
func (s *Snapshot) DateBearers() (own, around []*Resource) {
	ours := s.Deletable()
	if services := slices.DeleteFunc(slices.Clone(ours), func(r *Resource) bool { return !r.Kind.Service }); len(services) > 0 || s.ServiceGone && s.lapsed() == nil {
		ours = services
	}
	for _, r := range slices.Concat(ours, s.GroupsOf(ours)) {
		if r.Verdict == Owned {
			own = append(own, r)
		} else {
			around = append(around, r)
		}
	}
	return own, around
}
