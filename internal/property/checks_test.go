package property

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"unmoor/deleter/plan"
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
	now := a.IDs()
	for _, id := range sim.Without(a.existing, now) {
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
	a.existing = now
	for id, l := range a.limits {
		l.unreviewed = false
		a.limits[id] = l
	}

	if records := a.dangling(); len(records) > 0 && !a.unreadDNS {
		a.Fatalf("records are left on a released address: %v", records)
	}
	a.checkRequests()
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
	accepted := a.accepted()
	for machine, assignments := range a.assignments {
		if a.Has(machine) && !accepted[machine] && slices.ContainsFunc(assignments, func(id string) bool { return !a.Has(id) }) {
			a.Fatalf("%s has lost a role assignment, and its delete was never accepted", machine)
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
