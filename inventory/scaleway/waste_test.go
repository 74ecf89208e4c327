package scaleway_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
)

const rootName = "Debian Bookworm_sbs_volume_0"

// addOrphans leaves what a cluster's installer does not delete, and returns its IDs.
func addOrphans(f *fixture) []string {
	old := f.AddKOps(scwsim.KOpsOptions{Name: "old.k8s.local"})
	tagged := slices.Concat([]string{old.ControlPlane[0].ID, old.Nodes[0].ID, old.Nodes[1].ID, old.API.ID, old.API.IP, old.SSHKey}, old.Volumes)
	withWorkloads(f, old)
	deleted := f.AddCSIVolume(old, scwsim.CSIVolumeOptions{})
	f.AddCSISnapshot(old, deleted)
	for _, id := range append(tagged, deleted) {
		f.Remove(id)
	}
	time.Sleep(time.Minute)
	return sim.Without(old.Made, tagged, []string{deleted})
}

func (f *fixture) orphans() *inventory.Snapshot {
	f.t.Helper()
	f.restart()
	found, problems := f.engine.FindOrphans(f.t.Context(), inventory.Scope{})
	if len(found) != 1 || len(problems) > 0 {
		f.t.Fatalf("the orphans are %v, with the problems %v", found, problems)
	}
	return found[0]
}

func idsOf(resources []*inventory.Resource) (ids []string) {
	for _, r := range resources {
		ids = append(ids, string(r.ID))
	}
	return sim.Without(ids)
}

func TestOrphansAreShownAndCanBeDeleted(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		orphans := addOrphans(f)
		idle := f.AddIP(scwsim.LB, scwsim.Place{})
		record, ownerRecord := f.AddExternalDNS(zone, "shop", f.Address(idle), "default", true)
		orphans = sim.Without(append(orphans, idle, record, ownerRecord))
		living := withWorkloads(f, f.AddKOps(scwsim.KOpsOptions{}))
		elsewhere := f.AddCAPS(scwsim.CAPSOptions{Place: scwsim.Place{Zone: "nl-ams-1"}})
		addKapsule(f, twoPools)
		f.AddSnapshot(f.AddVolume(scwsim.VolumeOptions{Name: "archive"}), "snapshot-"+serviceUID)
		f.AddLB(scwsim.LBOptions{Name: "by-hand"})
		f.AddIP(scwsim.LB, scwsim.Place{})
		unknown := f.AddServer(scwsim.ServerOptions{Name: "k3s"})
		f.AddLB(scwsim.LBOptions{Name: serviceUID, Tags: []string{controllerTag}, Servers: []string{unknown.ID}})
		f.AddVolume(scwsim.VolumeOptions{Name: claimName, Server: unknown.ID})
		defer f.expectGone(orphans)()

		s := f.orphans()
		wantList(t, "the orphans", idsOf(s.Deletable()), orphans...)
		wantVerdict(t, s, inventory.Likely, orphans...)
		for _, r := range s.Deletable() {
			wantEqual(t, "Data of "+r.String(), r.Data, r.Bytes > 0)
			if strings.HasPrefix(r.Name, "pvc-") {
				wantText(t, r.Evidence.String(), "may still want it")
			} else if strings.HasSuffix(r.Name, "_sbs_volume_0") {
				wantText(t, r.Evidence.String(), "origin is unknown")
			}
		}
		wantList(t, "the orphans beside a cluster", idsOf(f.find(living.Name).Orphans), orphans...)
		wantList(t, "the orphans in another zone", f.find(elsewhere.Name).Orphans)
		f.run(planOf(s, plan.Criteria{Only: selectors(t, "*"), Data: true, Likely: true}), run.OutcomeDone)
	})
}

func TestOrphansAreNamedBesideAClusterOfWhichOnlyTheNetworkIsLeft(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddCAPS(ownNetwork)
		for _, id := range sim.Without(k.Made, []string{k.Network}) {
			f.Remove(id)
		}
		near := f.AddCSIVolume(k, scwsim.CSIVolumeOptions{Detached: true})
		f.AddCSIVolume(f.AddCAPS(scwsim.CAPSOptions{Name: "far", Place: scwsim.Place{Zone: "nl-ams-1"}}), scwsim.CSIVolumeOptions{Detached: true})
		wantEqual(t, "whether the volume is named", slices.Contains(idsOf(f.find(k.Name).Orphans), near), true)
		wantEqual(t, "whether another region's is", slices.ContainsFunc(f.find(k.Name).Orphans, func(r *inventory.Resource) bool { return r.Location != "fr-par" }), false)
	})
}

func TestWhatARecordClaimsIsNoOrphan(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		stray := f.AddVolume(scwsim.VolumeOptions{Name: rootName})
		k := withWorkloads(f, f.AddKOps(scwsim.KOpsOptions{}))
		f.delete(k.Name, plan.Criteria{}, run.OutcomeDone)
		wantList(t, "the orphans", idsOf(f.orphans().Deletable()), stray)
	})
}

func TestLoadBalancerWithUnreadBackendsIsNoOrphan(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"/backends", "/servers"} {
		withFixture(t, func(t *testing.T, f *fixture) {
			stray := f.AddVolume(scwsim.VolumeOptions{Name: rootName})
			f.AddServiceLB(f.AddKOps(scwsim.KOpsOptions{}), "shop/web")
			f.Inject(sim.Fault{Path: path, Status: http.StatusForbidden})
			found, _ := scan(t, f.open(), inventory.Query{Name: inventory.Orphans.Name, Installer: inventory.Orphans.Name})
			wantList(t, "the orphans without "+path, idsOf(found[0].Deletable()), stray)
		})
	}
}

func TestStatesAndOwners(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		f.Tag(f.AddCAPS(scwsim.CAPSOptions{Name: "a"}).API.ID, "team", "shop")
		f.AddKOps(scwsim.KOpsOptions{Name: "b", Stopped: 3})
		going := f.AddKapsule(scwsim.KapsuleOptions{Name: "c", Tags: []string{"owner=ada"}})
		f.AddKapsule(scwsim.KapsuleOptions{Name: "d", Pools: []scwsim.Group{}})
		f.Remove(f.AddCAPS(scwsim.CAPSOptions{Name: "e", Nodes: -1}).ControlPlane[0].ID)
		cloud := f.open()
		_, err := cloud.Start(t.Context(), change(inventory.Delete, resource(t, f.find("c"), going.KapsuleID)))
		f.must(err)

		rows, err := cloud.Clusters(t.Context(), nil, nil)
		f.must(err)
		var got []string
		for _, row := range rows {
			got = append(got, strings.TrimSpace(fmt.Sprint(row.Cluster.Name, " ", row.State, " ", row.Owner)))
		}
		wantList(t, "the rows", sim.Without(got), "a active shop", "b stopped", "c deleting ada", "d stopped", "e leftovers")
	})
}

func TestListPrices(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := withWorkloads(f, f.AddCAPS(fullCAPS))
		f.Stop(k.Nodes[1].ID)
		kosmos := f.AddKapsule(scwsim.KapsuleOptions{Name: "kosmos", KosmosZone: "nl-ams-2", Root: scwsim.LocalSSD})
		f.AddSnapshot(kosmos.Nodes[0].Root, "backup")
		free := f.AddKapsule(twoPools)
		f.Before(func(req *http.Request) {
			wantEqual(t, "whether "+req.URL.Path+" has the key", req.Header.Get("X-Auth-Token") != "", !strings.Contains(req.URL.Path, "catalog"))
		})
		costs, err := f.open().Costs(t.Context())
		f.must(err)
		wantEqual(t, "the basis", costs.Basis, inventory.ListPrice)

		s, managed := f.find(k.Name), f.find(kosmos.Name)
		for r, want := range map[*inventory.Resource]string{
			resource(t, s, k.Nodes[0].ID): "[{160.60 EUR}]", resource(t, s, k.Nodes[1].ID): "[]", resource(t, s, k.Nodes[0].Root): "[{1.75 EUR}]",
			resource(t, s, k.API.ID): "[{11.68 EUR}]", resource(t, s, k.API.IP): "[{2.92 EUR}]", resource(t, s, k.Gateway.ID): "[{14.60 EUR}]",
			resource(t, managed, kosmos.KapsuleID): "[{109.50 EUR}]", resource(t, f.find(free.Name), free.KapsuleID): "[{0.00 EUR}]",
		} {
			var got []string
			for _, money := range costs.Of(r).Amounts {
				got = append(got, fmt.Sprintf("{%.2f %s}", money.Amount, money.Currency))
			}
			wantEqual(t, "the cost of "+r.String(), fmt.Sprint(got), want)
		}
		for _, r := range slices.Concat(s.Deletable(), managed.Deletable()) {
			wantEqual(t, "whether a price is missing for "+r.String(), costs.Of(r).Partial, false)
		}
	})
}

func TestThrottledCataloguePausesNothingElse(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k, cloud := f.AddKOps(scwsim.KOpsOptions{}), f.open()
		f.Inject(sim.Fault{Path: "/product-catalog/", Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"30"}}})
		ctx, cancel := context.WithCancel(t.Context())
		var asking sync.WaitGroup
		asking.Go(func() { _, _ = cloud.Costs(ctx) })
		time.Sleep(time.Second)

		began := time.Now()
		_, err := scan(t, cloud, inventory.Query{Name: k.Name})
		f.must(err)
		wantEqual(t, "whether the scan had to wait", time.Since(began) > time.Second, false)
		cancel()
		asking.Wait()
	})
}

func TestLeftoverThatItsRecordNoLongerMatchesIsAnOrphan(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddKOps(scwsim.KOpsOptions{})
		service := f.AddServiceLB(k, "shop/web")
		f.delete(k.Name, plan.Criteria{Keep: selectors(t, service.ID)}, run.OutcomeDone)
		f.Rename(service.ID, "shop-front")
		time.Sleep(time.Minute)
		wantVerdict(t, f.orphans(), inventory.Likely, service.ID)
	})
}
