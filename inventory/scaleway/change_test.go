package scaleway_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"unmoor/deleter/plan"
	"unmoor/deleter/run"
	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
)

func TestChangesAfterTheReview(t *testing.T) {
	t.Parallel()
	// Each case changes the cloud, and returns what must stay, the resource that says why, and its words.
	for name, change := range map[string]func(*fixture, *scwsim.Cluster) (stays []string, held, reason string){
		"keep tag": func(f *fixture, k *scwsim.Cluster) ([]string, string, string) {
			f.Tag(k.Nodes[0].Root, "unmoor-keep", "")
			return []string{k.Nodes[0].Root}, k.Nodes[0].Root, "tagged unmoor-keep"
		},
		"keep tag on the gateway": func(f *fixture, k *scwsim.Cluster) ([]string, string, string) {
			f.Tag(k.Gateway.ID, "unmoor-keep", "")
			return []string{k.Gateway.ID, k.Gateway.IP, k.Gateway.Attachment, k.Network}, k.Gateway.Attachment, "tagged unmoor-keep"
		},
		"another cluster's mark": func(f *fixture, k *scwsim.Cluster) ([]string, string, string) {
			f.Tag(k.Nodes[0].IP, "caps-scalewaycluster", "other")
			return []string{k.Nodes[0].IP}, k.Nodes[0].IP, "changed its ownership tags"
		},
		"stopped and protected": func(f *fixture, k *scwsim.Cluster) ([]string, string, string) {
			f.Stop(k.Nodes[0].ID)
			f.Protect(k.Nodes[0].ID)
			return append(k.Nodes[0].IDs(), k.Network, k.PlacementGroup), k.Nodes[0].ID, "protected"
		},
		"a volume that terminate would destroy": func(f *fixture, k *scwsim.Cluster) ([]string, string, string) {
			f.AddVolume(scwsim.VolumeOptions{Type: scwsim.BlockSSD, Server: k.Nodes[0].ID})
			return append(k.Nodes[0].IDs(), k.Network, k.PlacementGroup), k.Nodes[0].ID, "would now also delete"
		},
		"volume attached elsewhere": func(f *fixture, k *scwsim.Cluster) ([]string, string, string) {
			thief := f.AddServer(scwsim.ServerOptions{}).ID
			f.AttachVolume(k.Nodes[0].Root, thief)
			return []string{k.Nodes[0].Root}, k.Nodes[0].Root, thief
		},
		"new backend": func(f *fixture, k *scwsim.Cluster) ([]string, string, string) {
			guest := f.AddServer(scwsim.ServerOptions{BackendOf: k.API.ID, Place: scwsim.Place{Zone: "pl-waw-1"}}).ID
			return []string{k.API.ID, k.API.IP, k.Network, k.Records[0]}, k.API.ID, guest
		},
		"new member of the placement group": func(f *fixture, k *scwsim.Cluster) ([]string, string, string) {
			return []string{k.PlacementGroup}, k.PlacementGroup, f.AddServer(scwsim.ServerOptions{PlacementGroup: k.PlacementGroup}).ID
		},
		"new database": func(f *fixture, k *scwsim.Cluster) ([]string, string, string) {
			return []string{k.Network}, k.Network, f.AddOccupant(k.Network, scwsim.ProjectID, "rdb_instance", "orders")
		},
		"repointed record": func(f *fixture, k *scwsim.Cluster) ([]string, string, string) {
			f.RepointRecord(k.Records[0], "198.51.100.7")
			return []string{k.Records[0], k.API.IP}, k.Records[0], "changed its ownership tags"
		},
	} {
		t.Run(name, func(t *testing.T) {
			withFixture(t, func(t *testing.T, f *fixture) {
				k := f.AddCAPS(scwsim.CAPSOptions{GatewayIP: scwsim.Own, PlacementGroup: scwsim.Own, DNSZone: "example.com"})
				reviewed := f.plan(k.Name, everything)
				stays, held, reason := change(f, k)
				defer f.expectGone(sim.Without(k.Made, stays))()
				wantNote(t, f.run(reviewed, run.OutcomeHeld).Held, held, reason)
			})
		})
	}
}

func TestWhatVanishesIsASuccess(t *testing.T) {
	t.Parallel()
	forEachCluster(t, scwsim.Options{}, func(_ *testing.T, f *fixture, k *scwsim.Cluster) {
		defer f.expectGone(k.Made)()
		reviewed := f.plan(k.Name, everything)
		for _, id := range slices.Concat([]string{k.ControlPlane[0].ID, k.API.ID, k.Gateway.ID, k.SSHKey}, k.Records[:min(1, len(k.Records))]) {
			f.Remove(id)
		}
		f.run(reviewed, run.OutcomeDone)
	})
}

func TestRecordThatVanishesFromABatch(t *testing.T) {
	t.Parallel()
	withFixture(t, func(_ *testing.T, f *fixture) {
		k := f.AddKOps(devWithDNS)
		f.Before(func(req *http.Request) {
			if req.Method == http.MethodPatch {
				f.Remove(k.Records[1])
			}
		})
		defer f.expectGone(k.Made)()
		f.delete(dev, plan.Criteria{}, run.OutcomeDone)
	})
}

func TestServerStoppedAfterTheReviewLeavesNoVolume(t *testing.T) {
	t.Parallel()
	withFixture(t, func(_ *testing.T, f *fixture) {
		k := f.AddKOps(scwsim.KOpsOptions{Root: scwsim.LocalSSD, Etcd: scwsim.BlockSSD})
		defer f.expectGone(k.Made)()
		reviewed := f.plan(k.Name, everything)
		f.Stop(k.ControlPlane[0].ID)
		f.run(reviewed, run.OutcomeDone)
	})
}

func TestPassingStatesAreWaitedOut(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddCAPS(scwsim.CAPSOptions{Network: scwsim.Own})
		f.SetState(k.Nodes[0].ID, scwsim.Starting)
		f.SetState(k.Nodes[1].ID, scwsim.Stopping)
		f.SetState(k.ControlPlane[0].ID, scwsim.StoppedInPlace)
		f.HoldVolume(k.ControlPlane[0].Root, time.Minute)
		defer f.expectGone(k.Made)()

		f.delete(k.Name, everything, run.OutcomeDone)
		for _, reason := range []string{"it is starting", "it is stopping", "still detaching", "Private Network must be empty"} {
			wantText(t, strings.Join(f.reasons, "\n"), reason)
		}
	})
}

func TestRecreatedLoadBalancerIsReported(t *testing.T) {
	t.Parallel()
	withFixture(t, func(t *testing.T, f *fixture) {
		k := f.AddCAPS(scwsim.CAPSOptions{})
		f.RecreateLB(k.API.ID)
		report := f.delete(k.Name, everything, run.OutcomeFailed)
		wantNote(t, report.Recreated, f.Named(k.Name)[0], "created again")
		wantEqual(t, "the number of load balancer deletes", len(f.requests(http.MethodDelete, "/lbs/")), 1)
	})
}

func TestVolumesThatTerminateSparesAreDeleted(t *testing.T) {
	t.Parallel()
	withFixture(t, func(_ *testing.T, f *fixture) {
		k := f.AddKOps(scwsim.KOpsOptions{Root: scwsim.LocalSSD, Etcd: scwsim.BlockSSD})
		for _, id := range k.Volumes {
			f.SpareVolume(id)
		}
		defer f.expectGone(k.Made)()
		f.delete(k.Name, plan.Criteria{}, run.OutcomeDone)
	})
}
