package scaleway_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"unmoor/deleter"
	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
)

func TestRerunFinishesAfterAStopAtAnyMoment(t *testing.T) {
	for _, milliseconds := range []time.Duration{200, 3000, 5200, 5600, 7000, 8000} {
		forEachCluster(t, scwsim.Options{}, func(_ *testing.T, w *world, k *scwsim.Cluster) {
			defer w.expectGone(k.Made)()
			run := w.start(w.plan(k.Name, everything))
			time.Sleep(milliseconds * time.Millisecond)
			run.Stop()
			run.Wait()
			if slices.ContainsFunc(k.Made, w.Has) {
				w.delete(k.Name, everything, deleter.OutcomeDone)
			}
		})
	}
}

// leaveOnlyUnmarked deletes a cluster's servers and load balancer, so that only the record ties the rest to it.
func leaveOnlyUnmarked(w *world, k *scwsim.Cluster) {
	w.delete(k.Name, deleter.Criteria{Keep: slices.Concat(selectors(w.t, "*_sbs_volume_0"), selectors(w.t, "kind=lb-ip"), selectors(w.t, "kind=dns-record"))}, deleter.OutcomeDone)
	time.Sleep(time.Minute)
}

func TestRecordNeverOverridesTodaysFacts(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddKOps(scwsim.KOpsOptions{Name: dev, DNSZone: "example.com", Groups: []scwsim.Group{{Name: "nodes", Size: 3}}})
		leaveOnlyUnmarked(w, k)
		wantList(t, "the clusters", w.clusterNames(), dev)

		reused, kept, retagged := k.Nodes[0].Root, k.Nodes[1].Root, k.Nodes[2].Root
		w.AttachVolume(reused, w.AddServer(scwsim.ServerOptions{}).ID)
		w.Tag(kept, "unmoor-keep", "yes")
		w.Tag(retagged, "noprefix=kops.k8s.io/cluster", "other")
		w.RepointRecord(k.Records[1], "198.51.100.7")
		defer w.expectGone(sim.Without(k.Made, []string{reused, kept, retagged, k.Records[1]}))()

		report := w.delete(dev, deleter.Criteria{Data: true}, deleter.OutcomeDone)
		wantText(t, resource(t, report.Plan.Snapshot, k.ControlPlane[0].Root).Evidence.String(), "an earlier run recorded: it is the root volume")
	})
}

func TestRecordOfOneClusterSaysNothingAboutAnother(t *testing.T) {
	inWorld(t, func(_ *testing.T, w *world) {
		leaveOnlyUnmarked(w, w.AddCAPS(scwsim.CAPSOptions{Namespace: "blue"}))
		green := w.AddCAPS(scwsim.CAPSOptions{Namespace: "green"})
		defer w.expectGone(green.Made)()
		w.delete("green/capi", everything, deleter.OutcomeDone)
	})
}

func TestRememberedRecordThatLeadsToAStrangerIsOnlyLikely(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddKOps(devWithDNS)
		w.RepointRecord(k.Records[0], w.Address(w.AddLB(scwsim.LBOptions{Name: "successor"}).ID))
		today := w.find(dev)
		then := *resource(t, today, k.Records[0])
		then.Judge(inventory.Owned, "it pointed at the API")

		snapshots, err := scan(t, w.open(), nil, inventory.Query{Name: dev, Memory: []inventory.Remembered{{Cluster: today.Cluster, Resource: &then}}})
		w.must(err)
		wantVerdict(t, snapshots[0], inventory.Likely, k.Records[0])
		wantText(t, resource(t, snapshots[0], k.Records[0]).Evidence.String(), "load balancer successor")
	})
}

func TestServersStayWhileTheirServicesCannotBeRead(t *testing.T) {
	inWorld(t, func(_ *testing.T, w *world) {
		k := w.AddKOps(scwsim.KOpsOptions{})
		w.AddServiceLB(k, "shop/web")
		defer w.expectGone(k.Made)()
		w.Deny(scwsim.LB, scwsim.Reads, scwsim.DefaultZone)
		w.delete(k.Name, everything, deleter.OutcomeFailed)
		w.Heal()
		w.delete(k.Name, everything, deleter.OutcomeDone)
	})
}

func TestEvidenceOutlastsAFailedListing(t *testing.T) {
	for name, path := range map[string]string{
		"load balancer IPs":              "/lb/v1/zones/fr-par-1/ips",
		"gateway IPs":                    "/vpc-gw/v2/zones/fr-par-1/ips",
		"private backends":               "/ipam/",
		"load balancers in another zone": "/fr-par-2/lbs",
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(_ *testing.T, w *world) {
				k := w.AddCAPS(scwsim.CAPSOptions{GatewayIP: scwsim.Own})
				service := w.AddLB(scwsim.LBOptions{
					Place: scwsim.Place{Zone: "fr-par-2"}, Name: serviceUID, Tags: []string{controllerTag}, Servers: []string{k.Nodes[0].ID}, Network: k.Network,
				})
				defer w.expectGone(append(k.Made, service.ID, service.IP))()
				w.Inject(sim.Fault{Path: path, Status: http.StatusInternalServerError})
				w.delete(k.Name, everything, deleter.OutcomeFailed)
				w.Heal()
				w.delete(k.Name, everything, deleter.OutcomeDone)
			})
		})
	}
}
