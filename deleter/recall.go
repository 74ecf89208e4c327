package deleter

import (
	"slices"
	"strings"
	"sync"
	"time"

	"unmoor/deleter/record"
	"unmoor/inventory"
)

// recall adds to a query what the records and the manifest say.
func (a account) recall(query *inventory.Query) (*record.History, error) {
	cluster := inventory.Cluster{Name: query.Name, Installer: inventory.Installer{Name: query.Installer}}
	history, err := a.records.History(cluster)
	if err != nil {
		return nil, err
	}
	query.Memory, query.Declared = history.Memory, slices.Concat(query.Declared, a.options.Declared, a.keeps.Declared(cluster))
	slices.SortStableFunc(query.Declared, func(a, b inventory.Declaration) int { return strings.Compare(a.Name, b.Name) })
	query.Declared = slices.Compact(query.Declared)
	if cluster.Traits().Remainder {
		query.Memory, query.Made = a.records.Claims(), a.records.LatelyMade()
	}
	return history, nil
}

// annotate adds to a fresh snapshot what only the engine knows.
func (a account) annotate(s *inventory.Snapshot, history *record.History, claimed func(*inventory.Resource) bool) {
	key := s.Cluster.Key()
	s.Memory = slices.DeleteFunc(slices.Clone(history.Memory), func(m inventory.Remembered) bool { return m.Cluster.Key() != key })
	s.Scanned, s.Reach = time.Now(), a.engine.reached()
	kept := keptIn(s, a.keeps, record.Ever)
	s.Pace, s.Kept, s.Spared, s.KeepsVersion = a.options.Pace, kept.Resources, kept.Cluster, a.keeps.Version()
	if len(s.Orphans) > 0 { // the cloud was given no other cluster's records
		s.Orphans = slices.DeleteFunc(slices.Clone(s.Orphans), claimed)
	}
	for _, d := range a.options.Declared {
		// Once an earlier run has deleted all that used a borrowed resource, only its keep shows that one.
		remembered := slices.ContainsFunc(a.keeps.Borrowed(s.Cluster), func(r record.KeptResource) bool { return d.Covers(r.Resource()) })
		if d.Field != "" && !d.Optional && !slices.ContainsFunc(s.Resources(), d.Covers) && !remembered {
			s.Unmatched = append(s.Unmatched, d)
		}
	}
}

// claimTest returns a test for what any cluster's records claim. It reads those only once it is used.
func (a account) claimTest() func(*inventory.Resource) bool {
	claims := sync.OnceValue(func() inventory.Claims { return inventory.ClaimsOf(a.records.Claims()) })
	return func(r *inventory.Resource) bool { return claims().Covers(r) }
}
