package bench

import (
	"fmt"
	"testing"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
)

// spokeAmong is a cluster whose hub is the last of so many subscriptions. Each of the others has a spoke of that hub too.
func spokeAmong(subscriptions int) func() scenario {
	all := azuresim.ManySubscriptions(subscriptions)
	return onAzureWith(azuresim.Options{Subscriptions: all}, func(cloud *azuresim.Cloud) (blue sim.Cluster) {
		hub := cloud.AddHub(all[len(all)-1].ID, "example.com")
		for i, subscription := range all {
			z := cloud.AddCAPZ(azuresim.CAPZOptions{Name: fmt.Sprint("spoke-", i), Subscription: subscription.ID, Workers: 2, SystemIdentities: true})
			hub.Peer(&z.Installation)
			hub.GrantPull(&z.Installation, z.Workers[0].ID)
			z.AddExternalDNS(azuresim.ExternalDNSOptions{Zone: hub.Zone, Name: z.Name, PublicIP: z.AddService(azuresim.ServiceOptions{}).PublicIP, Owner: z.Name})
			if i == 0 {
				blue = z.Cluster
			}
		}
		return blue
	})
}

func clustersAcross(clusters, subscriptions int) func() scenario {
	all := azuresim.ManySubscriptions(subscriptions)
	return onAzureWith(azuresim.Options{Subscriptions: all}, func(cloud *azuresim.Cloud) sim.Cluster {
		for i := range clusters {
			cloud.AddKOps(azuresim.KOpsOptions{Name: fmt.Sprintf("e2e-%03d.k8s.local", i), ControlPlanes: 3, Subscription: all[i%subscriptions].ID})
		}
		return sim.Cluster{}
	})
}

var tenantCommands = []command{
	{name: "scan-in-1", build: spokeAmong(1), line: "list spoke-0 --subscription Platform"},
	{name: "scan-among-200", build: spokeAmong(200), line: "list spoke-0 --subscription Platform"},
	{name: "clusters-500-in-50", build: clustersAcross(500, 50), line: "clusters"},
}

func BenchmarkTenant(b *testing.B) {
	benchmark(b, tenantCommands)
}
