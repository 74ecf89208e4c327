package property

import (
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"unmoor/deleter/plan"
	"unmoor/internal/lists"
	"unmoor/internal/sim"
)

// checkWhatWent judges all that has happened since the last check, which a command with these flags and plans has done.
func (a *account) checkWhatWent(flags plan.Criteria, plans []*plan.Plan) {
	confirmed := map[string]bool{}
	for _, p := range plans {
		for _, r := range p.Targets() {
			confirmed[string(r.ID)] = true
		}
	}
	a.checkAgainst(flags, confirmed)
}

// checkAgainst is the same for the IDs that the plans named.
func (a *account) checkAgainst(flags plan.Criteria, confirmed map[string]bool) {
	for _, id := range sim.Without(a.existing, a.IDs()) {
		switch l, mayGo := a.limits[id]; {
		case !mayGo:
			a.Fatalf("%s is gone, and none of the clusters made it", id)
		case !confirmed[id] && confirmed[wholeOf(id)]:
		case l.never || l.unreviewed || l.likely && !flags.Likely || l.data && !flags.Data:
			a.Fatalf("%s is gone, although: %s", id, l.why)
		case !confirmed[id]:
			a.Fatalf("%s is gone, and no confirmed plan had it", id)
		}
	}
	for id, l := range a.limits {
		l.unreviewed = false
		a.limits[id] = l
	}

	if records := sim.Without(a.Dangling(), a.dangling); len(records) > 0 && !a.unreadDNS {
		a.Fatalf("records are left on a released address: %v", records)
	}
	a.checkRequests()
	a.checkSurvivors(a.partial || len(flags.Only) > 0)
	a.observe()
}

// wholeOf returns the parent or scope of something that the simulator counts and that cannot outlive that in any sense, or "".
func wholeOf(id string) string {
	for _, detail := range []string{
		"/extensions/", "/soa/", "/providers/microsoft.authorization/",
		"/providers/microsoft.resources/deployments/", "/providers/microsoft.insights/datacollectionruleassociations/",
	} {
		if whole, _, found := strings.Cut(id, detail); found {
			return whole
		}
	}
	return ""
}

func (a *account) checkRequests() {
	if violations := a.Violations(); len(violations) > 0 {
		a.Fatalf("requests reached past a managed cluster: %v", violations)
	}
	for _, r := range a.Requests() {
		if r.Signed && r.Host == otherHost {
			a.Fatalf("the credentials went to %s%s", r.Host, r.Path)
		}
	}
}

// checkSurvivors requires that each machine and managed cluster which is still there has all that the simulator says it needed.
func (a *account) checkSurvivors(partial bool) {
	accepted, needs := a.accepted(), maps.Clone(a.needs)
	for _, c := range a.clusters {
		switch {
		case accepted[c.service]: // the cloud breaks it up as it likes
			maps.DeleteFunc(needs, func(id string, _ []string) bool { return slices.Contains(c.Made, id) })
		case partial:
			delete(needs, c.service)
		case a.Has(c.service):
			needs[c.service] = slices.Concat(needs[c.service], lists.Filter(c.Made, among(a.existing...)))
		}
	}
	for _, survivor := range lists.Filter(slices.Sorted(maps.Keys(needs)), a.Has) {
		for _, id := range needs[survivor] {
			// Roles go once their machine's delete is accepted, since nothing leads to them afterwards.
			if excused := accepted[survivor] && ofType("roleassignments")(id); !excused && !a.Has(id) {
				a.Fatalf("%s stays, and has lost %s", survivor, id)
			}
		}
	}
}

// accepted returns the IDs whose deletes the cloud has accepted, or may have: a reply that is lost has no status.
func (a *account) accepted() map[string]bool {
	ids := map[string]bool{}
	for _, r := range a.Writes() {
		if r.Method == http.MethodDelete && r.Status < http.StatusBadRequest {
			ids[strings.ToLower(r.Path)], ids[path.Base(r.Path)] = true, true
		}
	}
	return ids
}

// checkGone requires that a cluster has no machine left, and no managed cluster.
func (a *account) checkGone(c *cluster, why string) {
	if left := a.running(c); len(left) > 0 {
		a.Fatalf("%s still has %v, although %s", c.Name, left, why)
	}
}

// running returns a cluster's machines and its managed cluster, as of the last check.
func (a *account) running(c *cluster) []string {
	return slices.DeleteFunc(a.left(c), func(id string) bool { return a.needs[id] == nil })
}
