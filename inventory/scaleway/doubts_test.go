package scaleway_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
)

const year = 365 * 24 * time.Hour

func TestRenamedServiceLoadBalancerStays(t *testing.T) {
	t.Parallel()
	for outcome, afterReview := range map[run.Outcome]bool{run.OutcomeDone: false, run.OutcomeHeld: true} {
		withFixture(t, func(t *testing.T, f *fixture) {
			k := f.AddKOps(scwsim.KOpsOptions{})
			service := f.AddServiceLB(k, "shop/web")
			reviewed := f.plan(k.Name, plan.Criteria{})
			if f.Rename(service.ID, "shop-front"); !afterReview {
				reviewed = f.plan(k.Name, plan.Criteria{})
				wantVerdict(t, reviewed.Snapshot, inventory.Likely, service.ID)
			}
			defer f.expectGone(sim.Without(k.Made, []string{service.ID, service.IP}))()
			f.run(reviewed, outcome)
		})
	}
}

func TestLeftoverThatWasPutToAnotherUseIsLikelyData(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddKOps(scwsim.KOpsOptions{Groups: []scwsim.Group{{Name: "nodes", Size: 3}}})
		leaveOnlyUnmarked(f, k)
		renamed, tagged, reused := k.Nodes[0].Root, k.Nodes[1].Root, k.Nodes[2].Root
		f.Rename(renamed, "customer-db")
		f.Tag(tagged, "app", "crm")
		borrower := f.AddServer(scwsim.ServerOptions{}).ID
		f.AttachVolume(reused, borrower)
		f.Remove(borrower)
		time.Sleep(time.Minute)
		defer f.expectGone(sim.Without(k.Made, []string{renamed, tagged, reused}))()

		s := f.delete(k.Name, plan.Criteria{Likely: true}, run.OutcomeDone).Plan.Snapshot
		wantVerdict(t, s, inventory.Likely, renamed, tagged, reused)
	})
}

func TestWhatIsOlderThanItsClusterMayBeAdopted(t *testing.T) {
	t.Parallel()
	for name, add := range map[string]func(*fixture) (k *scwsim.Cluster, older, parts []string){
		"kops": func(f *fixture) (*scwsim.Cluster, []string, []string) {
			k := f.AddKOps(scwsim.KOpsOptions{})
			return k, []string{k.API.ID, k.SSHKey}, []string{k.API.IP}
		},
		"caps": func(f *fixture) (*scwsim.Cluster, []string, []string) {
			k := f.AddCAPS(scwsim.CAPSOptions{Network: scwsim.Own, SecurityGroup: scwsim.Own})
			return k, []string{k.Network, k.SecurityGroup}, k.Unproven
		},
	} {
		t.Run(name, func(t *testing.T) {
			withFixture(t, func(t *testing.T, f *fixture) {
				k, older, parts := add(f)
				for _, id := range older {
					f.Backdate(id, 23*time.Hour)
				}
				wantVerdict(t, f.find(k.Name), inventory.Owned, older...)
				for _, id := range older {
					f.Backdate(id, year)
				}
				defer f.expectGone(sim.Without(k.Made, older, parts))()
				for range 2 { // the second time, nothing is left to compare them with
					wantVerdict(t, f.delete(k.Name, plan.Criteria{}, run.OutcomeDone).Plan.Snapshot, inventory.Likely, older...)
				}
			})
		})
	}
}

func TestReservedAddressesOfTheNetwork(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k, borrower := f.AddCAPS(scwsim.CAPSOptions{Network: scwsim.Own}), f.AddCAPS(scwsim.CAPSOptions{Name: "guest", Network: scwsim.Users})
		reserved := f.ReserveAddress(k.Network)
		f.ReserveAddress(borrower.Network)
		defer f.expectGone(slices.Concat(k.Made, borrower.Made, []string{reserved}))()

		report := f.delete(k.Name, plan.Criteria{}, run.OutcomeHeld)
		wantVerdict(t, report.Plan.Snapshot, inventory.Likely, reserved)
		wantNote(t, report.Held, k.Network, "reserved address")
		f.delete(k.Name, everything, run.OutcomeDone)
		f.delete(borrower.Name, everything, run.OutcomeDone)
	})
}

func TestManifestThatBringsNoAddressLeavesItLikely(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddCAPS(scwsim.CAPSOptions{})
		wantText(t, resource(t, f.find(k.Name), k.API.IP).Evidence.String(), "only the cluster's spec")
		f.options.Declared = inventory.Declared{{Kind: "lb-ip"}}
		s := f.find(k.Name)
		wantVerdict(t, s, inventory.Likely, k.API.IP)
		wantText(t, resource(t, s, k.API.IP).Evidence.String(), "a manifest is no proof")
	})
}

func TestZoneThatTheSDKLeavesOutMattersOnlyToItsClusters(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		here, there := f.AddKOps(scwsim.KOpsOptions{}), f.AddKOps(scwsim.KOpsOptions{Name: "there", Place: scwsim.Place{Zone: "fr-par-3"}})
		f.Deny(scwsim.LB, scwsim.Reads, "fr-par-3")
		wantList(t, "the gaps elsewhere", f.find(here.Name).Gaps)
		wantEqual(t, "Unreadable in that zone", f.find(there.Name).Unreadable(), true)
	})
}

func TestServerThatIsTooNewForADateMakesTheClusterYoung(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddKOps(scwsim.KOpsOptions{Place: scwsim.Place{Created: time.Now().Add(-year)}})
		f.Inject(sim.Fault{Path: "/fr-par-2/servers", Status: http.StatusOK, Body: fmt.Sprintf(
			`{"servers":[{"id":%q,"project":%q,"state":"starting","tags":["noprefix=kops.k8s.io/cluster=%s"]}]}`, serviceUID, scwsim.ProjectID, k.Name,
		)})
		s, err := f.search(deleter.Wanted{Name: k.Name, Group: "fr-par-2"})
		f.must(err)
		_, newest := s.Created()
		wantEqual(t, "the age", time.Since(newest), 0)
	})
}

func TestWhatMayBeAdoptedStaysWhileTheClustersAgeCannotBeRead(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddKOps(scwsim.KOpsOptions{})
		f.Backdate(k.SSHKey, 3*365*24*time.Hour)
		defer f.expectGone(sim.Without(k.Made, []string{k.SSHKey}))()
		f.Deny(scwsim.Block, scwsim.Reads, scwsim.Everywhere)
		wantNote(t, f.delete(k.Name, plan.Criteria{}, run.OutcomeFailed).Held, k.SSHKey, "could not be read")
		f.Heal()
		wantVerdict(t, f.delete(k.Name, plan.Criteria{}, run.OutcomeDone).Plan.Snapshot, inventory.Likely, k.SSHKey)
	})
}

func TestWhatARunCouldNotReadIsDatedByItsRecord(t *testing.T) {
	t.Parallel()
	for verdict, age := range map[inventory.Verdict]time.Duration{inventory.Likely: 3 * year, inventory.Owned: time.Hour} {
		withFixture(t, func(t *testing.T, f *fixture) {
			k := f.AddKOps(scwsim.KOpsOptions{})
			f.AddCSIVolume(k, scwsim.CSIVolumeOptions{})
			f.Backdate(k.SSHKey, age)
			f.Deny(scwsim.IAM, scwsim.Reads, scwsim.Everywhere)
			f.delete(k.Name, plan.Criteria{}, run.OutcomeFailed)
			f.Heal()
			wantVerdict(t, f.delete(k.Name, plan.Criteria{}, run.OutcomeDone).Plan.Snapshot, verdict, k.SSHKey)
			if kept := f.Has(k.SSHKey); kept != (verdict == inventory.Likely) {
				t.Errorf("a key that is %s older than its cluster is still there: %t", age, kept)
			}
		})
	}
}

func TestEtcdVolumeInAnotherZoneIsLikelyData(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddKOps(scwsim.KOpsOptions{})
		backup := f.AddVolume(scwsim.VolumeOptions{
			Place: scwsim.Place{Zone: "nl-ams-1"}, Name: "etcd-1.etcd-main." + k.Name,
			Tags: []string{"noprefix=kops.k8s.io/cluster=" + k.Name, "noprefix=kops.k8s.io/etcd=main"},
		})
		defer f.expectGone(k.Made)()
		for range 2 { // the second time, no server shows where the cluster was
			wantVerdict(t, f.delete(k.Name, plan.Criteria{Likely: true}, run.OutcomeDone).Plan.Snapshot, inventory.Likely, backup)
		}
	})
}

func TestRootVolumeThatIsOlderThanItsServerIsLikelyData(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddKOps(scwsim.KOpsOptions{})
		brought := k.Nodes[0].Root
		f.Backdate(brought, year)
		defer f.expectGone(sim.Without(k.Made, []string{brought}))()
		for range 2 {
			wantVerdict(t, f.delete(k.Name, plan.Criteria{Likely: true}, run.OutcomeDone).Plan.Snapshot, inventory.Likely, brought)
		}
	})
}
