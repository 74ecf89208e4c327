package bench

import (
	"fmt"
	"strings"
	"testing"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
)

// addZones adds public zones that each have a record of their own.
func addZones(cloud *azuresim.Cloud, zones int) {
	for i := range zones {
		cloud.AddRecord(cloud.AddPublicZone("dns", fmt.Sprintf("site-%d.example", i)), "A", "www", "192.0.2.1")
	}
}

// withIngressHosts is an AKS cluster whose external-dns keeps a record and an owner record for each host.
func withIngressHosts(hosts int) func() scenario {
	return onAzure(func(cloud *azuresim.Cloud) sim.Cluster {
		k, zone := cloud.AddAKS("shop-rg", "shop"), cloud.AddPublicZone("dns", "example.com")
		ingress := k.AddService(azuresim.ServiceOptions{})
		for i := range hosts {
			k.AddExternalDNS(azuresim.ExternalDNSOptions{Zone: zone, Name: fmt.Sprint("app", i), PublicIP: ingress.PublicIP, Owner: k.Name})
		}
		return k.Cluster
	})
}

// aksClusters is a subscription with AKS clusters that each have a workload identity. The identities come on top of their kubelets'.
func aksClusters(clusters, identities, zones int) func() scenario {
	return onAzure(func(cloud *azuresim.Cloud) (all sim.Cluster) {
		addZones(cloud, zones)
		for i := range clusters {
			name := fmt.Sprintf("e2e-%03d", i)
			k := cloud.AddAKS(name+"-rg", name)
			k.AddWorkloadIdentity(name)
			all.Made = append(all.Made, k.Made...)
		}
		for i := clusters; i < identities; i++ {
			cloud.Add("identities", azuresim.TypeIdentity, fmt.Sprint("app-", i), "{}")
		}
		return all
	})
}

func amongZones(zones int) func() scenario {
	return onAzure(func(cloud *azuresim.Cloud) sim.Cluster {
		addZones(cloud, zones)
		k := cloud.AddKOps(azuresim.KOpsOptions{})
		k.AddExternalDNS(azuresim.ExternalDNSOptions{Zone: cloud.AddPublicZone("dns", "example.com"), PublicIP: k.AddService(azuresim.ServiceOptions{}).PublicIP, Owner: k.Name})
		return k.Cluster
	})
}

var (
	ingressHosts = command{name: "aks-100-hosts", build: withIngressHosts(100), line: "delete shop --installer aks --yes", deletes: true}
	aksDryRun    = command{name: "aks-dry-run-100", build: aksClusters(100, 300, 200), line: "sweep --match e2e-* --installer aks --older-than 1h --limit 100 --dry-run"}
	aksList      = command{name: "aks-list-among-400-identities", build: aksClusters(1, 400, 0), line: "list e2e-000"}
	manyZones    = command{name: "among-500-zones", build: amongZones(500), line: "delete dev.k8s.local --yes", deletes: true}
)

func TestAClusterWithAHundredIngressHostsGoesNearItsFloor(t *testing.T) {
	ingressHosts.simulate(t, 1500, func(t *testing.T, s scenario, _ string, seconds float64) {
		if ratio := seconds / s.floor.Seconds(); ratio > 1.15 {
			t.Errorf("it took %.2f times its floor", ratio)
		}
	})
}

func TestADryRunPlansAHundredAKSClusters(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds 100 clusters")
	}
	aksDryRun.simulate(t, 2400, func(t *testing.T, s scenario, out string, _ float64) {
		for _, id := range s.cluster.Made {
			if _, name, _ := strings.Cut(id, "/federatedidentitycredentials/"); !strings.Contains(out, name) {
				t.Fatalf("no plan has %s:\n%.3000s", id, out)
			}
		}
		if len(s.Writes()) > 0 {
			t.Errorf("it wrote: %v", s.Writes())
		}
	})
}

func TestListDoesNotWaitForTheSearchOfAllIdentities(t *testing.T) {
	aksList.simulate(t, 100, func(t *testing.T, _ scenario, out string, _ float64) {
		if !strings.Contains(out, "aks-cluster") {
			t.Errorf("got %s", out)
		}
	})
}

func TestATeardownEndsAmongHundredsOfZones(t *testing.T) {
	manyZones.simulate(t, 900, nil)
}
