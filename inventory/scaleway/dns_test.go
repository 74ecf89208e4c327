package scaleway_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
)

const zone = "example.com"

func TestRecordThatStaysHoldsItsAddress(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddKOps(scwsim.KOpsOptions{})
		address := f.Address(k.API.IP)
		shop, ownerRecord := f.AddExternalDNS(zone, "shop", address, "default", true)
		alias := f.AddRecord(k.Place, zone, scwsim.Record{Name: "www", Type: "CNAME", Data: strings.ReplaceAll(address, ".", "-") + ".lb.fr-par.scw.cloud."})
		f.AddExternalDNS(zone, "blog", "198.51.100.7", "default", true)
		byDefault := f.expectGone(sim.Without(k.Made, []string{k.API.IP}))
		all := f.expectGone(append(k.Made, shop, ownerRecord, alias))

		report := f.delete(k.Name, plan.Criteria{}, run.OutcomeHeld)
		byDefault()
		wantVerdict(t, report.Plan.Snapshot, inventory.Likely, shop, ownerRecord, alias)
		wantNote(t, report.Held, k.API.IP, "DNS record")
		wantEqual(t, "Undoable of an address", resource(t, report.Plan.Snapshot, k.API.IP).Undoable(), false)

		f.delete(k.Name, everything, run.OutcomeDone)
		all()
		left := f.Records(zone)
		wantNote(t, f.run(f.planRestore(), run.OutcomeHeld).Held, alias, "does not hold any more")
		wantList(t, "the records after a restore", f.Records(zone), left...)
	})
}

func TestRecordsThatNameTheClusterAreOwned(t *testing.T) {
	t.Parallel()
	for _, typed := range []bool{false, true} {
		withFixture(t, func(t *testing.T, f *fixture) {
			k := f.AddKOps(devWithDNS)
			service := f.AddServiceLB(k, "shop/web")
			shop, shopOwner := f.AddExternalDNS(zone, "shop", f.Address(service.IP), "kops-"+dev, typed)
			dangling, danglingOwner := f.AddExternalDNS(zone, "old", "198.51.100.7", "kops-"+dev, typed)
			defer f.expectGone(append(sim.Without(k.Made, k.Unproven), shop, shopOwner))()
			wantVerdict(t, f.delete(dev, plan.Criteria{}, run.OutcomeDone).Plan.Snapshot, inventory.Likely, dangling, danglingOwner)
		})
	}
}

func TestRecordOfAPrivateLoadBalancersHostName(t *testing.T) {
	t.Parallel()
	withFixture(t, func(_ *testing.T, f *fixture) {
		k, neighbour := f.AddKapsule(scwsim.KapsuleOptions{Name: "shop"}), f.AddKapsule(scwsim.KapsuleOptions{Name: "shop-2"})
		ours, theirs := f.AddServiceLB(k, "db").ID, f.AddServiceLB(neighbour, "db").ID
		publish := func(name, host string) []string {
			return []string{f.AddRecord(k.Place, zone, scwsim.Record{Name: name, Type: "CNAME", Data: host}), f.AddOwnerRecord(zone, "cname-"+name, "default")}
		}
		publish("theirs", theirs+".pn-shop-2.")
		publish("elsewhere", ours+".example.org.")
		defer f.expectGone(slices.Concat(k.Made, publish("db", ours+".pn-shop."), publish("db2", ours+".pn-shop.internal.")))()
		f.delete(k.Name, everything, run.OutcomeDone)
	})
}

func TestOwnerRecordOfAnotherTypeStaysWithItsRecord(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddKapsule(scwsim.KapsuleOptions{})
		f.AddRecord(k.Place, zone, scwsim.Record{Name: "_web._tcp", Type: "SRV", Data: "0 50 30080 nodes.example.com."})
		ownerRecord := f.AddOwnerRecord(zone, "srv-_web._tcp", k.KapsuleID)
		defer f.expectGone(k.Made)()
		wantVerdict(t, f.delete(k.Name, everything, run.OutcomeDone).Plan.Snapshot, inventory.Shared, ownerRecord)
	})
}

func TestRecordOfAnAddressThatTheUserBroughtIsTheirs(t *testing.T) {
	t.Parallel()
	withFixture(t, func(_ *testing.T, f *fixture) {
		k := f.AddCAPS(scwsim.CAPSOptions{ExtraLBs: []scwsim.Origin{scwsim.Users}})
		f.AddRecord(k.Place, zone, scwsim.Record{Name: "static", Data: f.Address(k.ExtraLBs[0].IP)})
		defer f.expectGone(k.Made)()
		f.delete(k.Name, everything, run.OutcomeDone)
	})
}

func TestZoneInAnotherProjectHoldsTheAddress(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		project := f.AddProject("dns")
		f.AddDNSZone(scwsim.Place{Project: project}, zone)
		k := f.AddKOps(devWithDNS)
		byDefault := f.expectGone(sim.Without(k.Made, k.Records, []string{k.API.IP}))
		defer f.expectGone(k.Made)()

		report := f.delete(dev, everything, run.OutcomeHeld)
		byDefault()
		wantVerdict(t, report.Plan.Snapshot, inventory.Owned, k.Records...)
		wantNote(t, report.Held, k.API.IP, "lies in project dns")
		wantText(t, fmt.Sprint(resource(t, report.Plan.Snapshot, k.ControlPlane[0].ID).SideEffects), "api.internal."+dev+" points at")

		for _, id := range k.Records {
			f.Remove(id)
		}
		f.delete(dev, plan.Criteria{}, run.OutcomeDone)
	})
}

func TestRecordStaysWithAHeldTarget(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddKOps(scwsim.KOpsOptions{Name: dev, DNSZone: zone, ExternalDNS: true})
		f.Protect(k.ControlPlane[0].ID)
		defer f.expectGone(slices.Concat(k.Pools["nodes"], []string{k.SSHKey}))()
		wantNote(t, f.delete(dev, plan.Criteria{}, run.OutcomeHeld).Held, k.Records[0], "protected")
	})
}

func TestRecordWrittenAfterTheReviewHoldsTheAddress(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddKOps(devWithDNS)
		reviewed := f.plan(dev, everything)
		late := f.AddRecord(k.Place, zone, scwsim.Record{Name: "late", Data: f.Address(k.API.IP)})
		// The address's own record stays with it.
		defer f.expectGone(sim.Without(k.Made, []string{k.API.IP, k.Records[0]}))()
		wantNote(t, f.run(reviewed, run.OutcomeHeld).Held, k.API.IP, late)
	})
}

func TestAddressesStayWhileDNSFails(t *testing.T) {
	t.Parallel()
	withFixture(t, func(_ *testing.T, f *fixture) {
		k := f.AddKOps(scwsim.KOpsOptions{})
		f.Inject(sim.Fault{Path: "/domain/", Status: http.StatusInternalServerError})
		defer f.expectGone(sim.Without(k.Made, []string{k.API.IP}))()
		f.delete(k.Name, everything, run.OutcomeFailed)
	})
}

func TestRecordStaysWithATargetThatIsRefusedLater(t *testing.T) {
	t.Parallel()
	withFixture(t, func(_ *testing.T, f *fixture) {
		k := f.AddKapsule(scwsim.KapsuleOptions{})
		shop, ownerRecord := f.AddExternalDNS(zone, "shop", f.Address(f.AddServiceLB(k, "shop/web").IP), k.KapsuleID, true)
		f.Deny(scwsim.K8s, scwsim.Writes, scwsim.Everywhere)
		untouched := f.expectGone(nil)
		f.delete(k.Name, everything, run.OutcomeFailed)
		untouched()

		// This one holds up the cluster, which would release its address.
		node, nodeOwner := f.AddExternalDNS(zone, "node", f.Address(k.Nodes[0].IP), k.KapsuleID, true)
		defer f.expectGone(append(k.Made, shop, ownerRecord, node, nodeOwner))()
		f.Heal()
		f.delete(k.Name, everything, run.OutcomeDone)
	})
}

func TestFirstRecordOfAZoneWrittenAfterTheReviewHoldsTheAddress(t *testing.T) {
	t.Parallel()
	for _, zoneIsNew := range []bool{false, true} {
		withFixture(t, func(t *testing.T, f *fixture) {
			k := f.AddKOps(scwsim.KOpsOptions{})
			if !zoneIsNew {
				f.AddDNSZone(k.Place, zone)
			}
			reviewed := f.plan(k.Name, everything)
			late := f.AddRecord(k.Place, zone, scwsim.Record{Name: "late", Data: f.Address(k.API.IP)})
			defer f.expectGone(sim.Without(k.Made, []string{k.API.IP}))()
			wantNote(t, f.run(reviewed, run.OutcomeHeld).Held, k.API.IP, late)
		})
	}
}

func TestWeightedRecordHoldsEachOfItsAddresses(t *testing.T) {
	t.Parallel()
	for _, afterReview := range []bool{false, true} {
		withFixture(t, func(t *testing.T, f *fixture) {
			k := f.AddKOps(scwsim.KOpsOptions{})
			shop := f.AddRecord(k.Place, zone, scwsim.Record{Name: "shop", Data: "198.51.100.7"})
			reviewed := f.plan(k.Name, everything)
			if f.WeighRecord(shop, "198.51.100.7", f.Address(k.API.IP)); !afterReview {
				reviewed = f.plan(k.Name, everything)
			}
			defer f.expectGone(sim.Without(k.Made, []string{k.API.IP}))()
			wantNote(t, f.run(reviewed, run.OutcomeHeld).Held, k.API.IP, "")
		})
	}
}

func TestKapsuleGoesWithoutDNSButItsReservedAddressesStay(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddKapsule(scwsim.KapsuleOptions{})
		service := f.AddServiceLB(k, "shop/web")
		f.Deny(scwsim.Domain, scwsim.Reads, scwsim.Everywhere)
		defer f.expectGone(sim.Without(k.Made, []string{service.IP}))()
		wantNote(t, f.delete(k.Name, everything, run.OutcomeHeld).Held, service.IP, "DomainsDNSReadOnly")
	})
}

func TestServiceInANetworkStaysWhileTheKeyMayNotListZones(t *testing.T) {
	t.Parallel()
	withFixture(t, func(_ *testing.T, f *fixture) {
		k := f.AddCAPS(scwsim.CAPSOptions{Network: scwsim.Users})
		record, owner := f.AddExternalDNS(f.PrivateZone(k.Network), "shop", f.PrivateAddress(f.AddServiceLB(k, "shop/web").ID), k.Name, true)
		defer f.expectGone(append(k.Made, record, owner))()
		f.Deny(scwsim.Domain, scwsim.Reads, scwsim.Everywhere)
		f.delete(k.Name, everything, run.OutcomeFailed)
		f.Heal()
		f.delete(k.Name, everything, run.OutcomeDone)
	})
}
