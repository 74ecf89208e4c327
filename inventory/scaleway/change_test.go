package scaleway_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"unmoor/deleter"
	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
)

func TestChangesAfterTheReview(t *testing.T) {
	// Each case changes the cloud, and returns what must stay, the resource that says why, and its words.
	for name, change := range map[string]func(*world, *scwsim.Cluster) (stays []string, held, reason string){
		"keep tag": func(w *world, k *scwsim.Cluster) ([]string, string, string) {
			w.Tag(k.Nodes[0].Root, "unmoor-keep", "")
			return []string{k.Nodes[0].Root}, k.Nodes[0].Root, "tagged unmoor-keep"
		},
		"keep tag on the gateway": func(w *world, k *scwsim.Cluster) ([]string, string, string) {
			w.Tag(k.Gateway.ID, "unmoor-keep", "")
			return []string{k.Gateway.ID, k.Gateway.IP, k.Gateway.Attachment, k.Network}, k.Gateway.Attachment, "tagged unmoor-keep"
		},
		"another cluster's mark": func(w *world, k *scwsim.Cluster) ([]string, string, string) {
			w.Tag(k.Nodes[0].IP, "caps-scalewaycluster", "other")
			return []string{k.Nodes[0].IP}, k.Nodes[0].IP, "changed its ownership marks"
		},
		"stopped and protected": func(w *world, k *scwsim.Cluster) ([]string, string, string) {
			w.Stop(k.Nodes[0].ID)
			w.Protect(k.Nodes[0].ID)
			return append(k.Nodes[0].IDs(), k.Network, k.PlacementGroup), k.Nodes[0].ID, "protected"
		},
		"a volume that terminate would destroy": func(w *world, k *scwsim.Cluster) ([]string, string, string) {
			w.AddVolume(scwsim.VolumeOptions{Type: scwsim.BlockSSD, Server: k.Nodes[0].ID})
			return append(k.Nodes[0].IDs(), k.Network, k.PlacementGroup), k.Nodes[0].ID, "would now take along"
		},
		"volume attached elsewhere": func(w *world, k *scwsim.Cluster) ([]string, string, string) {
			thief := w.AddServer(scwsim.ServerOptions{}).ID
			w.AttachVolume(k.Nodes[0].Root, thief)
			return []string{k.Nodes[0].Root}, k.Nodes[0].Root, thief
		},
		"new backend": func(w *world, k *scwsim.Cluster) ([]string, string, string) {
			guest := w.AddServer(scwsim.ServerOptions{BackendOf: k.API.ID, Place: scwsim.Place{Zone: "pl-waw-1"}}).ID
			return []string{k.API.ID, k.API.IP, k.Network}, k.API.ID, guest
		},
		"new member of the placement group": func(w *world, k *scwsim.Cluster) ([]string, string, string) {
			return []string{k.PlacementGroup}, k.PlacementGroup, w.AddServer(scwsim.ServerOptions{PlacementGroup: k.PlacementGroup}).ID
		},
		"new database": func(w *world, k *scwsim.Cluster) ([]string, string, string) {
			return []string{k.Network}, k.Network, w.AddOccupant(k.Network, scwsim.ProjectID, "rdb_instance", "orders")
		},
		"repointed record": func(w *world, k *scwsim.Cluster) ([]string, string, string) {
			w.RepointRecord(k.Records[0], "198.51.100.7")
			return []string{k.Records[0], k.API.IP}, k.Records[0], "changed its ownership marks"
		},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(t *testing.T, w *world) {
				k := w.AddCAPS(scwsim.CAPSOptions{GatewayIP: scwsim.Own, PlacementGroup: scwsim.Own, DNSZone: "example.com"})
				plan := w.plan(k.Name, everything)
				stays, held, reason := change(w, k)
				defer w.expectGone(sim.Without(k.Made, stays))()
				wantNote(t, w.run(plan, deleter.OutcomeHeld).Held, held, reason)
			})
		})
	}
}

func TestWhatVanishesIsASuccess(t *testing.T) {
	forEachCluster(t, scwsim.Options{}, func(_ *testing.T, w *world, k *scwsim.Cluster) {
		defer w.expectGone(k.Made)()
		plan := w.plan(k.Name, everything)
		for _, id := range slices.Concat([]string{k.ControlPlane[0].ID, k.API.ID, k.Gateway.ID, k.SSHKey}, k.Records[:min(1, len(k.Records))]) {
			w.Remove(id)
		}
		w.run(plan, deleter.OutcomeDone)
	})
}

func TestRecordThatVanishesFromABatch(t *testing.T) {
	inWorld(t, func(_ *testing.T, w *world) {
		k := w.AddKOps(devWithDNS)
		w.Before(func(req *http.Request) {
			if req.Method == http.MethodPatch {
				w.Remove(k.Records[1])
			}
		})
		defer w.expectGone(k.Made)()
		w.delete(dev, deleter.Criteria{}, deleter.OutcomeDone)
	})
}

func TestServerStoppedAfterTheReviewLeavesNoVolume(t *testing.T) {
	inWorld(t, func(_ *testing.T, w *world) {
		k := w.AddKOps(scwsim.KOpsOptions{Root: scwsim.LocalSSD, Etcd: scwsim.BlockSSD})
		defer w.expectGone(k.Made)()
		plan := w.plan(k.Name, everything)
		w.Stop(k.ControlPlane[0].ID)
		w.run(plan, deleter.OutcomeDone)
	})
}

func TestPassingStatesAreWaitedOut(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddCAPS(scwsim.CAPSOptions{Network: scwsim.Own})
		w.SetState(k.Nodes[0].ID, scwsim.Starting)
		w.SetState(k.Nodes[1].ID, scwsim.Stopping)
		w.SetState(k.ControlPlane[0].ID, scwsim.StoppedInPlace)
		w.HoldVolume(k.ControlPlane[0].Root, time.Minute)
		defer w.expectGone(k.Made)()

		w.delete(k.Name, everything, deleter.OutcomeDone)
		for _, reason := range []string{"it is starting", "it is stopping", "still detaching", "Private Network must be empty"} {
			wantText(t, strings.Join(w.reasons, "\n"), reason)
		}
	})
}

func TestRecreatedLoadBalancerIsReported(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		k := w.AddCAPS(scwsim.CAPSOptions{})
		w.RecreateLB(k.API.ID)
		report := w.delete(k.Name, everything, deleter.OutcomeFailed)
		wantNote(t, report.Recreated, w.Named(k.Name)[0], "created again")
		wantEqual(t, "the number of load balancer deletes", len(w.requests(http.MethodDelete, "/lbs/")), 1)
	})
}

func TestVolumesThatTerminateSparesAreDeleted(t *testing.T) {
	inWorld(t, func(_ *testing.T, w *world) {
		k := w.AddKOps(scwsim.KOpsOptions{Root: scwsim.LocalSSD, Etcd: scwsim.BlockSSD})
		for _, id := range k.Volumes {
			w.SpareVolume(id)
		}
		defer w.expectGone(k.Made)()
		w.delete(k.Name, deleter.Criteria{}, deleter.OutcomeDone)
	})
}
