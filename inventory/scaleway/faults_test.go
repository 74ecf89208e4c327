package scaleway_test

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"unmoor/deleter"
	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
	"unmoor/inventory"
)

func TestTeardownSurvivesAnUnkindAPI(t *testing.T) {
	for name, trouble := range map[string]func(*world){
		"a fifth of requests fail": func(w *world) {
			w.Inject(sim.Fault{Rate: 0.06, Status: http.StatusServiceUnavailable, Body: "<html>upstream</html>"})
			w.Inject(sim.Fault{Rate: 0.06})
			w.Inject(sim.Fault{Rate: 0.06, AfterWork: true})
			w.Inject(sim.Fault{Rate: 0.04, Status: http.StatusTooManyRequests})
		},
		"the first replies to writes are lost": func(w *world) {
			for _, method := range []string{http.MethodPost, http.MethodDelete, http.MethodPatch} {
				w.Inject(sim.Fault{Method: method, Times: 12, AfterWork: true})
			}
		},
		"optional fields are absent":    func(w *world) { w.StripOptional() },
		"only the IP names its gateway": func(w *world) { w.StripOptional("source", "ipv4") },
	} {
		t.Run(name, func(t *testing.T) {
			forEachCluster(t, scwsim.Options{}, func(_ *testing.T, w *world, k *scwsim.Cluster) {
				trouble(w)
				defer w.expectGone(k.Made)()
				w.delete(k.Name, everything, deleter.OutcomeDone)
			})
		})
	}
}

func TestAbsentReferencesNeverDeleteMore(t *testing.T) {
	forEachCluster(t, scwsim.Options{}, func(t *testing.T, w *world, k *scwsim.Cluster) {
		others := sim.Without(w.IDs(), k.Made)
		w.StripOptional("placement_group", "ipv4", "gateway_id", "resource", "source", "parent_volume", "base_volume", "volumes", "references", "comment")
		w.start(w.plan(k.Name, everything)).Wait()
		wantList(t, "the strangers deleted", sim.Without(others, w.IDs()))
	})
}

func TestPagesThatShift(t *testing.T) {
	for _, by := range []int{-1, 0, 1} {
		forEachCluster(t, scwsim.Options{MaxPageSize: 2}, func(_ *testing.T, w *world, k *scwsim.Cluster) {
			for range 3 { // the newest come first, and this listing has no total
				w.AddPlacementGroup(k.Place, "newer")
			}
			defer w.expectGone(k.Made)()
			w.ShiftPages(by, 6)
			w.delete(k.Name, everything, deleter.OutcomeDone)
		})
	}
}

func TestThrottlingIsWaitedOutTogether(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddKOps(devWithDNS)
		defer w.expectGone(k.Made)()
		plan := w.plan(dev, deleter.Criteria{})
		w.ThrottleFor(90 * time.Second)
		w.run(plan, deleter.OutcomeDone)
		wantText(t, strings.Join(w.reasons, "\n"), "throttling")
		if w.Throttled() > 60 {
			t.Errorf("%d requests were sent into the throttling", w.Throttled())
		}
	})
}

func TestTerminateThatNeverEndsTimesOut(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddKOps(scwsim.KOpsOptions{})
		w.HangTerminate(k.Nodes[0].ID)
		w.options.Timeout = 10 * time.Minute
		defer w.expectGone(k.Made)()
		wantNote(t, w.delete(k.Name, everything, deleter.OutcomeFailed).Unfinished, k.Nodes[0].ID, "still working")
		w.Heal()
		w.delete(k.Name, everything, deleter.OutcomeDone)
	})
}

func TestTerminateThatDoesNothingIsSentAgain(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddKOps(scwsim.KOpsOptions{})
		w.Inject(sim.Fault{Method: http.MethodPost, Times: 1, Status: http.StatusAccepted, Body: "{}", Header: http.Header{"Content-Type": {"application/json"}}})
		defer w.expectGone(k.Made)()
		w.delete(k.Name, everything, deleter.OutcomeDone)
		wantText(t, strings.Join(w.reasons, "\n"), "no longer working on it")
	})
}

func TestKeyThatExpires(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddKOps(scwsim.KOpsOptions{})
		cloud := w.open()
		plan := w.plan(k.Name, everything)
		w.ExpireKey()
		untouched := w.expectGone(nil)
		wantNote(t, w.run(plan, deleter.OutcomeFailed).Failed, k.SSHKey, "the API key has expired")
		untouched()

		snapshots, err := scan(t, cloud, nil, inventory.Query{Name: k.Name})
		if len(snapshots) > 0 || !strings.HasPrefix(errorText(err), "the API key has expired; make a new one") {
			t.Errorf("the scan gives %v, %v", snapshots, err)
		}
	})
}

func TestWhatAnUnreadListingCouldHoldStays(t *testing.T) {
	machines := func(k *scwsim.Cluster) []string {
		return slices.Concat(k.ControlPlane[0].IDs(), k.Nodes[0].IDs(), k.Nodes[1].IDs())
	}
	for name, c := range map[string]struct {
		product    scwsim.Product
		place      string
		skip       inventory.Skipped
		permission string
		stays      func(*scwsim.Cluster) []string
	}{
		"volumes": {scwsim.Block, "fr-par-1", inventory.Skipped{"block-volume", "block-snapshot"}, "BlockStorageReadOnly",
			func(k *scwsim.Cluster) []string { return append(machines(k), k.API.ID, k.API.IP, k.Network) }},
		"DNS": {scwsim.Domain, "", inventory.Skipped{"dns-record"}, "DomainsDNSReadOnly",
			func(k *scwsim.Cluster) []string { return append(k.Records, k.API.IP, k.ControlPlane[0].IP) }},
		"IPAM": {scwsim.IPAM, "fr-par", inventory.Skipped{"occupant"}, "IPAMReadOnly",
			func(k *scwsim.Cluster) []string { return []string{k.Network, k.API.ID, k.API.IP} }},
		"gateways": {scwsim.Gateway, "", inventory.Skipped{"gateway", "gateway-network", "gateway-ip"}, "VPCGatewayReadOnly",
			func(k *scwsim.Cluster) []string { return []string{k.Network} }},
	} {
		for _, skip := range []inventory.Skipped{nil, c.skip} {
			t.Run(name, func(t *testing.T) {
				inWorld(t, func(t *testing.T, w *world) {
					k := w.AddCAPS(scwsim.CAPSOptions{Network: scwsim.Own, DNSZone: "example.com"})
					w.Deny(c.product, scwsim.Reads, c.place)
					defer w.expectGone(sim.Without(k.Made, c.stays(k)))()
					if w.options.Skip = skip; skip != nil {
						w.delete(k.Name, everything, deleter.OutcomeHeld)
						wantList(t, "the reads of what was skipped", w.requests("", "/"+string(c.product)+"/"))
						return
					}
					wantText(t, errorText(errors.Join(w.delete(k.Name, everything, deleter.OutcomeFailed).Problems...)), c.permission)
				})
			})
		}
	}
}

func TestDeniedZoneElsewhereHoldsNothing(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddKOps(scwsim.KOpsOptions{})
		w.Deny(scwsim.Instance, scwsim.Reads, "pl-waw-3")
		defer w.expectGone(k.Made)()
		wantText(t, errorText(errors.Join(w.delete(k.Name, everything, deleter.OutcomeFailed).Problems...)), "in pl-waw-3 could not be read")

		_, err := w.search(deleter.Wanted{Name: "hidden.k8s.local"})
		wantEqual(t, "ErrDenied for a cluster that the zone may hide", errors.Is(err, inventory.ErrDenied), true)
	})
}

func TestDeniedWriteNamesThePermission(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddKOps(scwsim.KOpsOptions{})
		w.Deny(scwsim.LB, scwsim.Writes, scwsim.Everywhere)
		defer w.expectGone(sim.Without(k.Made, []string{k.API.ID, k.API.IP}))()
		wantNote(t, w.delete(k.Name, everything, deleter.OutcomeFailed).Failed, k.API.ID, "LoadBalancersFullAccess")
		wantEqual(t, "the number of attempts", len(w.requests(http.MethodDelete, k.API.ID)), 1)
	})
}

func TestReplyThatIsNoListingIsNotAnEmptyOne(t *testing.T) {
	for _, fault := range []sim.Fault{{Status: http.StatusOK}, {Status: http.StatusOK, Body: "<html>sign in</html>"}, {Status: http.StatusNotFound, Body: "nginx"}} {
		inWorld(t, func(_ *testing.T, w *world) {
			k := w.AddKOps(scwsim.KOpsOptions{})
			fault.Path = "/fr-par-1/servers"
			w.Inject(fault)
			defer w.expectGone([]string{k.SSHKey})()
			w.delete(k.Name, everything, deleter.OutcomeFailed)
		})
	}
}

func TestZonesWithoutServersAreNotAsked(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddKOps(scwsim.KOpsOptions{})
		w.Inject(sim.Fault{Path: "/it-mil-2/", Status: http.StatusBadRequest, Body: `{"type":"invalid_arguments","message":"invalid argument(s)"}`})
		wantList(t, "the gaps", w.find(k.Name).Gaps)
	})
}
