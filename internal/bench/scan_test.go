package bench

import (
	"io"
	"testing"
	"time"
)

func BenchmarkList(b *testing.B) {
	for _, c := range []struct {
		name  string
		build func() scenario
	}{
		{"azure-reference", referenceKOps(10, 0)},
		{"azure-among-10000", referenceKOps(10, 10_000)},
		{"azure-1000-nodes", referenceKOps(1000, 0)},
		{"scaleway-8", scalewayKOps(8, 0)},
		{"scaleway-among-5000", scalewayKOps(8, 2500)},
	} {
		b.Run(c.name, func(b *testing.B) {
			freshHome(b)
			for b.Loop() {
				b.StopTimer()
				s := c.build()
				b.StartTimer()
				s.unmoor(b, io.Discard, "list", s.cluster.Name)
				b.ReportMetric(float64(len(s.Requests())), "requests")
			}
		})
	}
}

func BenchmarkClustersAmong10000(b *testing.B) {
	freshHome(b)
	for b.Loop() {
		b.StopTimer()
		s, out := referenceKOps(10, 10_000)(), &firstWrite{}
		b.StartTimer()
		out.began = time.Now()
		s.unmoor(b, out, "clusters")
		b.ReportMetric(out.after.Seconds(), "first-rows-s")
	}
}
