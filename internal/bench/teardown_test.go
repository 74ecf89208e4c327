package bench

import (
	"io"
	"sync"
	"testing"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
)

func referenceKOps(nodes, unrelated int) func() scenario {
	return onAzure(func(cloud *azuresim.Cloud) sim.Cluster {
		cloud.AddUnrelated(unrelated, unrelated/100)
		options := azuresim.ReferenceKOps()
		options.InstanceGroups[0].Size = nodes
		return cloud.AddKOps(options).Cluster
	})
}

func scalewayKOps(servers, unrelated int) func() scenario {
	return onScaleway(func(cloud *scwsim.Cloud) sim.Cluster {
		cloud.AddServers(scwsim.Place{}, unrelated)
		return cloud.AddKOps(scwsim.KOpsOptions{
			Name: "dev.example.com", DNSZone: "example.com", ControlPlane: 3, Groups: []scwsim.Group{{Name: "nodes", Size: servers - 3}},
		}).Cluster
	})
}

func BenchmarkTeardown(b *testing.B) {
	for _, c := range []struct {
		name  string
		build func() scenario
	}{
		{"azure-reference", referenceKOps(10, 0)},
		{"azure-1000-nodes", referenceKOps(1000, 0)},
		{"capz-200-vms", onAzure(func(cloud *azuresim.Cloud) sim.Cluster {
			return cloud.AddCAPZ(azuresim.CAPZOptions{ControlPlanes: 3, Workers: 197}).Cluster
		})},
		{"scaleway-8", scalewayKOps(8, 0)},
		{"scaleway-200", scalewayKOps(200, 0)},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				freshHome(b)
				s, twin := c.build(), c.build()
				// The baseline mostly sleeps, so it runs meanwhile on a twin account.
				var baseline sync.WaitGroup
				baseline.Go(func() { b.ReportMetric(twin.inWaves(b).Seconds(), "waves-s") })
				took := s.unmoor(b, io.Discard, "delete", s.cluster.Name, "--yes")
				baseline.Wait()
				s.checkGone(b)
				twin.checkGone(b)

				throttled, early := s.misbehaviour()
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(took.Seconds(), "unmoor-s")
				b.ReportMetric(s.floor.Seconds(), "floor-s")
				b.ReportMetric(float64(len(s.Requests())), "requests")
				b.ReportMetric(float64(throttled), "throttled")
				b.ReportMetric(float64(early), "early-polls")
			}
		})
	}
}
