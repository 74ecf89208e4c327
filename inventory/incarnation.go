package inventory

import (
	"slices"
	"strings"
	"time"
)

// SameIncarnation compares an incarnation from a file with today's. Some are creation times, which tools that rewrite JSON respell and round.
func SameIncarnation(stored, today string) bool {
	if stored == today {
		return true
	}
	then, errThen := time.Parse(time.RFC3339, strings.Replace(stored, " ", "T", 1))
	now, errNow := time.Parse(time.RFC3339, today)
	return errThen == nil && errNow == nil && then.Sub(now).Abs() < time.Second
}

// HasIncarnation reports whether r is known to be the resource that a file means by this incarnation.
func (r *Resource) HasIncarnation(stored string) bool {
	return stored != "" && SameIncarnation(stored, r.Incarnation)
}

// MayHaveIncarnation is HasIncarnation with the benefit of the doubt, where the incarnations cannot tell.
func (r *Resource) MayHaveIncarnation(stored string) bool {
	return stored == "" || r.Incarnation == "" || r.EditsReincarnate || r.HasIncarnation(stored)
}

// Identifying returns the resources that a successor would not inherit: the managed cluster, or else all but data, as long as any is left.
func (s *Snapshot) Identifying() []*Resource {
	ours := s.Deletable()
	for _, identifies := range []func(*Resource) bool{
		func(r *Resource) bool { return r.Kind.Service },
		func(r *Resource) bool { return !r.Data && r.Incarnation != "" },
	} {
		if slices.ContainsFunc(ours, identifies) {
			return slices.DeleteFunc(ours, func(r *Resource) bool { return !identifies(r) })
		}
	}
	return ours
}
