package record

import (
	"slices"
	"strings"
	"sync"
	"time"

	"unmoor/deleter/plan"
	"unmoor/internal/lists"
	"unmoor/inventory"
)

// Account is the part of an index that concerns one account.
type Account struct {
	account inventory.Account
	index   *Index
	byName  map[inventory.NameKey][]Summary
	// Claims returns what the records tie to any cluster, which is therefore no orphan.
	Claims func() []inventory.Remembered
	// LatelyMade returns the backups and volumes that the last hours' runs have made.
	LatelyMade func() []inventory.ID
}

// Account returns the runs that deleted in an account.
func (x *Index) Account(account inventory.Account) *Account {
	a := &Account{account: account, index: x, byName: map[inventory.NameKey][]Summary{}}
	a.Claims, a.LatelyMade = sync.OnceValue(a.readClaims), sync.OnceValue(a.readLatelyMade)
	for _, s := range x.Runs {
		if s.Intent == plan.ToDelete && s.In(account) {
			key := s.Cluster.Cluster().NameKey()
			a.byName[key] = append(a.byName[key], s)
		}
	}
	return a
}

// Clusters returns the clusters that have a run that fits, without their groups. The orphans are not among them.
func (a *Account) Clusters(fits func(Summary) bool) (clusters []inventory.Cluster) {
	seen := map[string]bool{}
	for _, runs := range a.byName {
		for _, s := range runs {
			if c := s.Cluster.Cluster(); c.Traits().Named && fits(s) && !seen[c.Key()] {
				c.Account, c.Group = a.account, ""
				seen[c.Key()], clusters = true, append(clusters, c)
			}
		}
	}
	slices.SortFunc(clusters, func(a, b inventory.Cluster) int { return strings.Compare(a.Key(), b.Key()) })
	return clusters
}

// Damaged returns the damaged records that may be the account's.
func (a *Account) Damaged() []*Damaged {
	return slices.DeleteFunc(slices.Clone(a.index.Damaged), func(d *Damaged) bool { return d.Cluster.Name != "" && !d.In(a.account) })
}

func (a *Account) readClaims() (claims []inventory.Remembered) {
	seen := map[string]bool{}
	for _, c := range a.Clusters(Summary.Open) {
		if seen[c.Name] {
			continue
		}
		seen[c.Name] = true
		if history, err := a.History(c); err == nil { // a damaged record fails only its own cluster
			claims = append(claims, history.Memory...)
		}
	}
	return claims
}

func (a *Account) readLatelyMade() (made []inventory.ID) {
	// Azure's listings of a subscription have missed a new resource for 18 minutes. A long run may make one near its end.
	const longestLag, longRun = time.Hour, 3 * time.Hour
	for _, s := range a.index.Runs {
		if s.Made == 0 || !s.In(a.account) || time.Since(s.Started) > longRun+longestLag {
			continue
		}
		run, err := readRun(s.path)
		if err != nil { // the listings catch up
			continue
		}
		for _, last := range run.states {
			if last.Result.Made != "" && time.Since(last.At) < longestLag {
				made = append(made, last.Result.Made)
			}
		}
	}
	return lists.SortedSet(made)
}
