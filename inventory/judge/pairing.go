package judge

import (
	"slices"

	"unmoor/inventory"
)

// registry is what external-dns has noted in the zones. It says who manages a record in a TXT record beside it: the owner record.
type registry struct {
	ownerRecords map[*inventory.Resource][]*inventory.Resource // by the record that they claim
	claimed      map[*inventory.Resource][]*inventory.Resource // by owner record
	// guesses has the owner records that may be about a record, but may as well be left from one that is gone.
	guesses map[*inventory.Resource][]*inventory.Resource
	byOwner map[string][]*inventory.Resource
}

// installation is one external-dns, as far as a zone shows it.
type installation struct {
	zone    inventory.ID
	ownerID string
}

func installationOf(ownerRecord *inventory.Resource) installation {
	return installation{ownerRecord.Parent, ownerIDOf(ownerRecord)}
}

// newRegistry pairs each owner record with the records that it is about, if its own name
// or its installation's other names show that. What is left gets a guess.
func newRegistry(resources []*inventory.Resource) registry {
	g, index := registry{byResource{}, byResource{}, byResource{}, map[string][]*inventory.Resource{}}, labelIndex{}
	var all []*inventory.Resource
	for _, r := range resources {
		if canHaveOwnerRecord(r) {
			index.add(r)
		} else if id := ownerIDOf(r); id != "" {
			g.byOwner[id], all = append(g.byOwner[id], r), append(all, r)
		}
	}
	pairings := readNames(index, all)
	proven := provenAffixes(all, pairings)
	for _, ownerRecord := range all {
		known := proven[installationOf(ownerRecord)]
		if best := bestOf(pairings[ownerRecord], func(p pairing) bool { return p.hasEvidentLabel() && (p.evident || known[p.affix]) }); len(best) == 1 {
			g.claimed[ownerRecord] = best[0].records
			tie(g.ownerRecords, ownerRecord, best[0])
		}
	}
	for _, ownerRecord := range all {
		known := proven[installationOf(ownerRecord)]
		for _, p := range bestOf(pairings[ownerRecord], func(p pairing) bool {
			bothFree := g.claimed[ownerRecord] == nil && g.ownerRecords[p.records[0]] == nil
			return bothFree && p.typed && (len(known) == 0 || known[p.affix])
		}) {
			tie(g.guesses, ownerRecord, p)
		}
	}
	return g
}

func tie(byRecord map[*inventory.Resource][]*inventory.Resource, ownerRecord *inventory.Resource, p pairing) {
	for _, record := range p.records {
		byRecord[record] = append(byRecord[record], ownerRecord)
		ownerRecord.StaysWith = append(slices.Clip(ownerRecord.StaysWith), record.ID)
	}
}

// provenAffixes returns those that each installation is seen to use: in a name that can hardly mean
// anything else, or with a type in the names for two records that nothing else explains.
func provenAffixes(ownerRecords []*inventory.Resource, pairings map[*inventory.Resource][]pairing) map[installation]map[affix]bool {
	proven, explained := map[installation]map[affix]bool{}, map[*inventory.Resource]bool{}
	for _, r := range ownerRecords {
		by := installationOf(r)
		if proven[by] == nil {
			proven[by] = map[affix]bool{}
		}
		for _, p := range bestOf(pairings[r], pairing.speaksForItself) {
			proven[by][p.affix], explained[r], explained[p.records[0]] = true, true, true
		}
	}
	type use struct {
		installation
		affix
	}
	usedFor := map[use]string{}
	for _, r := range ownerRecords {
		for _, p := range bestOf(pairings[r], func(p pairing) bool {
			return p.typed && p.hasEvidentLabel() && !explained[r] && !explained[p.records[0]]
		}) {
			u := use{installationOf(r), p.affix}
			if other, seen := usedFor[u]; seen && other != p.name() {
				proven[u.installation][p.affix] = true
			}
			usedFor[u] = p.name()
		}
	}
	return proven
}

// readNames leaves out the pairings that would take a record from another owner, who claims it under its plain name.
func readNames(index labelIndex, ownerRecords []*inventory.Resource) map[*inventory.Resource][]pairing {
	pairings, plainOwners := map[*inventory.Resource][]pairing{}, map[*inventory.Resource][]string{}
	for _, r := range ownerRecords {
		pairings[r] = index.pairings(r)
	}
	preferTwins(pairings)
	for _, r := range ownerRecords {
		for _, p := range bestOf(pairings[r], pairing.isPlain) {
			plainOwners[p.records[0]] = append(plainOwners[p.records[0]], ownerIDOf(r))
		}
	}
	for _, r := range ownerRecords {
		pairings[r] = slices.DeleteFunc(pairings[r], func(p pairing) bool {
			owners := plainOwners[p.records[0]]
			return !p.isPlain() && len(owners) > 0 && !slices.Contains(owners, ownerIDOf(r))
		})
	}
	return pairings
}

// preferTwins settles the names with no type, which older versions wrote beside a typed one. With the prefix shop-,
// the twin of shop-a-api is about api, even if a host is called shop-api.
func preferTwins(pairings map[*inventory.Resource][]pairing) {
	type claim struct {
		installation
		affix
		name string
	}
	typed := map[claim]bool{}
	for r, ways := range pairings {
		for _, p := range bestOf(ways, func(p pairing) bool { return p.typed && p.speaksForItself() }) {
			typed[claim{installationOf(r), p.affix, p.name()}] = true
		}
	}
	for r, ways := range pairings {
		if twins := bestOf(ways, func(p pairing) bool { return !p.typed && typed[claim{installationOf(r), p.affix, p.name()}] }); len(twins) > 0 {
			pairings[r] = twins
		}
	}
}

// bestOf returns the fitting pairings that explain most of the name, one for each name of a record.
func bestOf(pairings []pairing, fits func(pairing) bool) (best []pairing) {
	for _, p := range pairings {
		switch {
		case !fits(p):
		case len(best) == 0 || p.explained > best[0].explained:
			best = []pairing{p}
		case p.explained == best[0].explained && !slices.ContainsFunc(best, func(other pairing) bool { return other.name() == p.name() }):
			best = append(best, p)
		}
	}
	return best
}
