package behaviour

import (
	"slices"
	"testing"

	"unmoor/deleter/plan"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
	"unmoor/ui/text"
)

// publisher writes records into one zone of either cloud.
type publisher struct {
	// point adds a record of the address of one of the cluster's Services, or of a neighbour's.
	point func(recordType, name string, atNeighbour bool) string
	claim func(name, ownerID string) string
}

// publishing returns a publisher for an owned address of the fixture's cluster, and gives the cluster a neighbour.
func (f *fixture) publishing() publisher {
	if cloud, ok := f.Cloud.(*scwsim.Cloud); ok {
		const zone = "example.org"
		balancers := map[bool]string{true: cloud.AddServiceLB(cloud.AddKOps(scwsim.KOpsOptions{Name: "next-door"}), "shop/web").ID}
		for _, r := range f.plan(plan.Criteria{}).Targets() {
			if r.Kind.Name == "load-balancer" && r.Workload != "" {
				balancers[false] = string(r.ID)
			}
		}
		return publisher{func(recordType, name string, atNeighbour bool) string {
			value := map[string]func(string) string{"A": cloud.Address, "CNAME": cloud.HostName}[recordType](balancers[atNeighbour])
			return cloud.AddRecord(scwsim.Place{}, zone, scwsim.Record{Name: name, Type: recordType, Data: value})
		}, func(name, ownerID string) string { return cloud.AddOwnerRecord(zone, name, ownerID) }}
	}
	cloud := f.Cloud.(*azuresim.Cloud)
	zone := cloud.AddPublicZone("public-dns", "example.org")
	addresses := map[bool]string{true: cloud.AddKOps(azuresim.KOpsOptions{Name: "next-door"}).AddService(azuresim.ServiceOptions{}).PublicIP}
	for _, r := range f.plan(f.everything()).Targets() {
		if r.Kind.Name == "public-ip" && r.Workload != "" {
			addresses[false] = string(r.ID)
		}
	}
	return publisher{func(recordType, name string, atNeighbour bool) string {
		return cloud.AddRecord(zone, recordType, name, addresses[atNeighbour])
	}, func(name, ownerID string) string { return cloud.AddRecord(zone, "TXT", name, sim.OwnerText(ownerID)) }}
}

// borrowsLittle leaves out the layouts that differ only in what the user brought.
func borrowsLittle(f *fixture) bool { return f.service != "" || len(f.cluster.Borrowed) <= 1 }

func TestOwnerRecordsUnderAnAffixGoWithTheCluster(t *testing.T) {
	onEach(t, borrowsLittle, func(f *fixture) {
		zone := f.publishing()
		var ours, theirs []string
		for _, c := range []struct {
			registry         sim.Registry
			recordType, name string
		}{
			{sim.Registry{Prefix: "edns-"}, "CNAME", "www"},
			{sim.Registry{Prefix: "txt" + sim.TypeField + "."}, "A", "shop"},
			{sim.Registry{Wildcard: "any"}, "A", "*.apps"},
			{sim.Registry{Suffix: "-owner"}, "A", "api"},
		} {
			ours = append(ours, zone.point(c.recordType, c.name, false), zone.claim(c.registry.OwnerName(c.name, c.recordType), f.cluster.Name))
			lookalike := c.name + "-2"
			theirs = append(theirs, zone.point(c.recordType, lookalike, true), zone.claim(c.registry.OwnerName(lookalike, c.recordType), f.cluster.Name+"-2"))
		}
		theirs = append(theirs, zone.point("A", "*", true), zone.point("A", "apps", true))

		reviewed := f.plan(f.everything())
		f.expectVerdict(reviewed.Snapshot, inventory.Owned, ours...)
		f.expect("the neighbour's records in the plan", slices.ContainsFunc(theirs, func(id string) bool { return reviewed.Snapshot.Get(inventory.ID(id)) != nil }), false)
		f.runs(reviewed, done, slices.Concat(f.cluster.Made, ours))
	})
}

func TestOwnerRecordThatNamesTheClusterIsNeverLeftWithoutAWord(t *testing.T) {
	onEach(t, borrowsLittle, func(f *fixture) {
		zone := f.publishing()
		byHand, leftover := zone.point("A", "*", false), zone.claim("a-old", f.cluster.Name)
		zone.point("A", "www", true)
		movedOwner := zone.claim("a-www", f.cluster.Name)
		zone.claim("a-older", "next-door")

		reviewed := f.plan(plan.Criteria{Data: true, Likely: true, Detach: true})
		f.expectVerdict(reviewed.Snapshot, inventory.Likely, byHand, leftover)
		f.expectVerdict(reviewed.Snapshot, inventory.Shared, movedOwner)
		f.expectText(text.Advice(reviewed.Warnings()), "a-www.example.org stays")
		f.runs(reviewed, done, append(slices.Clone(f.cluster.Made), byHand, leftover))
	})
}
