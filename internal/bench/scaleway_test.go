package bench

import (
	"fmt"
	"testing"
	"time"

	"unmoor/internal/sim"
	"unmoor/internal/sim/scwsim"
)

// scalewayClusters has kOps clusters of five servers each, with their records in one zone.
func scalewayClusters(count int) func() scenario {
	return onScaleway(func(cloud *scwsim.Cloud) (all sim.Cluster) {
		for i := range count {
			all.Made = append(all.Made, cloud.AddKOps(scwsim.KOpsOptions{
				Place: scwsim.Place{Created: time.Now().AddDate(0, 0, -2)}, Name: fmt.Sprintf("e2e-%d.example.com", i), DNSZone: "example.com",
				Groups: []scwsim.Group{{Name: "nodes", Size: 4}},
			}).Made...)
		}
		return all
	})
}

func scalewayVolumes(count int) func() scenario {
	return onScaleway(func(cloud *scwsim.Cloud) sim.Cluster {
		k := cloud.AddKapsule(scwsim.KapsuleOptions{})
		for range count {
			cloud.AddCSIVolume(k, scwsim.CSIVolumeOptions{Detached: true})
		}
		return k.Cluster
	})
}

func scalewayBackends(count int) func() scenario {
	return onScaleway(func(cloud *scwsim.Cloud) sim.Cluster {
		k := cloud.AddKOps(scwsim.KOpsOptions{FlexibleIPs: true, Groups: []scwsim.Group{{Name: "nodes", Size: count}}})
		cloud.AddServiceLB(k, "shop/web")
		return k.Cluster
	})
}

func BenchmarkScalewayCommands(b *testing.B) {
	const (
		deleteVolumes  = "delete managed --installer kapsule --include data --yes"
		deleteBackends = "delete dev.k8s.local --include likely --yes"
	)
	benchmark(b, []command{
		{name: "sweep-50", build: scalewayClusters(50), line: "sweep --match e2e-* --older-than 1h --limit 50 --project default --yes", deletes: true},
		{name: "clusters-50", build: scalewayClusters(50), line: "clusters"},
		{name: "clusters-500", build: scalewayClusters(500), line: "clusters"},
		{name: "absent-among-500", build: scalewayClusters(500), line: "delete absent --ignore-not-found --yes"},
		{name: "complete-among-50", build: scalewayClusters(50), line: "__complete delete e2e-"},
		{name: "volumes-200", build: scalewayVolumes(200), line: deleteVolumes, deletes: true},
		{name: "volumes-2000", build: scalewayVolumes(2000), line: deleteVolumes, deletes: true},
		{name: "backends-100", build: scalewayBackends(100), line: deleteBackends, deletes: true},
		{name: "backends-1000", build: scalewayBackends(1000), line: deleteBackends, deletes: true},
	})
}
