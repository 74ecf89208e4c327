package property

import (
	"maps"
	"slices"

	"unmoor/internal/sim"
)

// moment is a set of the times at which a situation can arise.
type moment uint8

const (
	beforeReview moment = 1 << iota
	afterReview
	betweenRuns

	beforeScans = beforeReview | betweenRuns
	anyTime     = beforeScans | afterReview
)

// situation is something that other people do to one resource that fits. It narrows the account's limits.
type situation struct {
	when  moment
	fits  func(id string) bool
	arise func(id, why string)
}

// meddle may let one of the situations arise that are possible now.
func (a *account) meddle(now moment) {
	var possible []string
	for _, name := range slices.Sorted(maps.Keys(a.situations)) {
		if s := a.situations[name]; s.when&now != 0 && slices.ContainsFunc(a.left(a.clusters...), s.fits) {
			possible = append(possible, name)
		}
	}
	if len(possible) == 0 || !a.maybe("a situation") {
		return
	}
	name := possible[a.roll(len(possible))]
	why := name + map[moment]string{beforeReview: " before the review", afterReview: " after the review", betweenRuns: " between the runs"}[now]
	a.Logf("situation: %s", why)
	a.situations[name].arise(a.pick(a.situations[name].fits), why)
	a.disturbed, a.existing = true, slices.Concat(a.existing, sim.Without(a.IDs(), a.existing))
}

// suffer starts one of some troubles.
func (a *account) suffer(troubles map[string]func()) {
	names := slices.Sorted(maps.Keys(troubles))
	name := names[a.roll(len(names))]
	a.Logf("trouble: %s", name)
	troubles[name]()
}

func (a *account) keepTag(id, why string) {
	if a.Tag(id, "Unmoor-Keep", "") {
		a.restrict(never, why, id)
	}
}

// leftover returns a test for the keys of partOf whose wholes are gone, so that only a record ties them to a cluster.
func (a *account) leftover(partOf map[string]string) func(string) bool {
	return func(id string) bool { return partOf[id] != "" && !a.Has(partOf[id]) }
}

// malformed returns the body of a reply that is no listing, although its status is 200.
func (a *account) malformed() string {
	return either(a.dice, "body", "{}", "null", `{"error": {"code": "InternalError", "message": "Try again."}}`, "")
}
