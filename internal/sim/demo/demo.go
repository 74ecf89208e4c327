// Package demo fills the simulated clouds with the accounts that --demo shows.
package demo

import (
	"time"

	"unmoor/internal/sim/azuresim"
)

// Latency is short enough for the screens to feel local, and long enough to show a scan's progress.
const Latency = 50 * time.Millisecond

// daysAgo gives every demo of a day the same time, so that a plan saved in one fits the next.
func daysAgo(days int) time.Time { return time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -days) }

// Azure returns a subscription whose clusters go in about 15 seconds each.
func Azure() *azuresim.Cloud {
	cloud := azuresim.New(azuresim.Options{TimeScale: 0.25})

	dev := cloud.AddKOps(azuresim.KOpsOptions{
		Name: "dev.example.com", ControlPlanes: 3, Created: daysAgo(94),
		InstanceGroups: []azuresim.InstanceGroup{
			{Name: "nodes", Size: 4},
			{Name: "gpu", Size: 2, Labels: map[string]string{"example.com/accelerator": "t4"}, Taints: []string{"nvidia.com/gpu=present:NoSchedule"}},
		},
	})
	dev.AddService(azuresim.ServiceOptions{Name: "shop/web"})
	dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0"})
	cloud.RefuseDeletes(dev.APILoadBalancer, 2, azuresim.AnotherOperationInProgress)

	// Lookalikes, which a match by prefix or suffix would take for the one above.
	cloud.AddKOps(azuresim.KOpsOptions{Name: "my-dev.example.com", Created: daysAgo(12)})
	locked := cloud.AddKOps(azuresim.KOpsOptions{Name: "dev.example.com-2", Location: "westeurope", Created: daysAgo(40)})
	cloud.Lock(locked.APIPublicIP)

	staging := cloud.AddKOps(azuresim.KOpsOptions{Name: "staging.example.com", Group: "platform", Vnet: "platform-vnet", Created: daysAgo(210)})
	cloud.AddDatabase(staging.Group, "orders-db")

	shop := cloud.AddCAPZ(azuresim.CAPZOptions{
		Name: "shop-eu", Location: "westeurope", HubGroup: "network-hub", IdentityGroup: "identities",
		ControlPlanes: 3, Workers: 3, Private: true, Created: daysAgo(61),
	})
	shop.AddService(azuresim.ServiceOptions{Name: "ingress/nginx", UsersIP: "shop-static-ip"})

	cloud.AddCAPZ(azuresim.CAPZOptions{Name: "e2e-4821", Created: daysAgo(9)})
	cloud.AddCAPZ(azuresim.CAPZOptions{Name: "e2e-4907", Created: time.Now().Add(-2 * time.Hour)})
	cloud.AddAKS("payments", "payments-aks")
	return cloud
}
