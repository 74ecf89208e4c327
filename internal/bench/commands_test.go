package bench

import (
	"fmt"
	"testing"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
)

// kopsClusters is a subscription with kOps clusters of five machines each. All of them are the scenario's to delete.
func kopsClusters(clusters int) func() scenario {
	return onAzure(func(cloud *azuresim.Cloud) (all sim.Cluster) {
		for i := range clusters {
			k := cloud.AddKOps(azuresim.KOpsOptions{Name: fmt.Sprintf("e2e-%03d.k8s.local", i), ControlPlanes: 3})
			all.Made = append(all.Made, k.Made...)
		}
		return all
	})
}

func behindOneBalancer(machines int) func() scenario {
	return onAzure(func(cloud *azuresim.Cloud) sim.Cluster {
		z := cloud.AddCAPZ(azuresim.CAPZOptions{Workers: machines - 1})
		z.AddService(azuresim.ServiceOptions{BackendsByIP: true})
		return z.Cluster
	})
}

func withVolumes(volumes int) func() scenario {
	return onAzure(func(cloud *azuresim.Cloud) sim.Cluster {
		k := cloud.AddKOps(azuresim.KOpsOptions{})
		for i := range volumes {
			k.AddVolume(azuresim.VolumeOptions{Claim: fmt.Sprintf("shop/data-%d", i), Detached: true})
		}
		return k.Cluster
	})
}

const sweepAll = "sweep --match e2e-* --older-than 1h --limit 50 --subscription Platform --yes"

var sweepOf50 = command{name: "sweep-50", build: kopsClusters(50), line: sweepAll, deletes: true}

func TestASweepOfFiftyStaysWithinItsRequests(t *testing.T) {
	sweepOf50.simulate(t, 4000, nil)
}

var commands = []command{
	sweepOf50,
	{name: "clusters-500", build: kopsClusters(500), line: "clusters"},
	{name: "absent-among-500", build: kopsClusters(500), line: "delete absent --ignore-not-found --yes"},
	{name: "mistyped-among-500", build: kopsClusters(500), line: "delete e2e-123.k8s.locl --yes", exit: 2},
	{name: "sweep-one-among-500", build: kopsClusters(500), line: "sweep --match e2e-123.k8s.local --older-than 1h --dry-run"},
	{name: "sweep-20-of-500", build: kopsClusters(500), line: "sweep --match e2e-* --older-than 1h --dry-run"},
	{name: "complete-among-50", build: kopsClusters(50), line: "__complete delete e2e-"},
	{name: "backends-100", build: behindOneBalancer(100), line: "delete capz --yes --include likely", deletes: true},
	{name: "backends-1000", build: behindOneBalancer(1000), line: "delete capz --yes --include likely", deletes: true},
	{name: "volumes-200", build: withVolumes(200), line: "delete dev.k8s.local --yes --include data,likely", deletes: true},
	// The group's turn comes while Azure's lagging list still shows all of these disks.
	{name: "volumes-800", build: withVolumes(800), line: "delete dev.k8s.local --yes --include data,likely", deletes: true},
	{name: "volumes-2000", build: withVolumes(2000), line: "delete dev.k8s.local --yes --include data,likely", deletes: true},
	ingressHosts, aksDryRun, aksList, manyZones,
}

func BenchmarkCommands(b *testing.B) {
	benchmark(b, commands)
}
