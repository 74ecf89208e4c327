// Package demo fills the simulated clouds with the accounts that --demo shows.
package demo

import (
	"maps"
	"slices"
	"time"

	"unmoor/internal/sim/azuresim"
)

// Latency is short enough for the screens to feel local, and long enough to show a scan's progress.
const Latency = 50 * time.Millisecond

// Pace is the share of the real time that both clouds take.
const Pace = 0.25

// daysAgo gives every demo of a day the same time, so that a plan saved in one fits the next.
func daysAgo(days int) time.Time { return time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -days) }

// expiresIn dates a resource group to the end of a day, which may be past.
func expiresIn(cloud *azuresim.Cloud, group string, days int) {
	cloud.Tag(group, "unmoor-expires", daysAgo(-days).Format(time.DateOnly))
}

// hubSubscription has no cluster, and only what the others share.
const hubSubscription = "c0ffee00-0000-4000-8000-000000000003"

// Azure returns a hub, and a subscription whose clusters go in about 15 seconds each, and AKS in a minute.
func Azure() *azuresim.Cloud {
	subscriptions := append(azuresim.ManySubscriptions(1), azuresim.Subscription{ID: hubSubscription, Name: "Connectivity"})
	cloud := azuresim.New(azuresim.Options{Subscriptions: subscriptions, TimeScale: Pace, Currency: "EUR"})
	zone := cloud.AddPublicZone("dns", "example.com")
	cloud.AddRecord(zone, "A", "blog", "203.0.113.7")
	addKOpsClusters(cloud, zone)
	addCAPZClusters(cloud)
	addAKSAndOpenShift(cloud)
	addWaste(cloud, zone)
	return cloud
}

func addKOpsClusters(cloud *azuresim.Cloud, zone string) {
	dev := cloud.AddKOps(azuresim.KOpsOptions{
		Name: "dev.example.com", ControlPlanes: 3, Created: daysAgo(94),
		InstanceGroups: []azuresim.InstanceGroup{{Name: "nodes", Size: 4}, {
			Name: "gpu", Size: 2, MachineSize: "Standard_NC4as_T4_v3",
			Labels: map[string]string{"example.com/accelerator": "t4"}, Taints: []string{"nvidia.com/gpu=present:NoSchedule"},
		}},
	})
	web := dev.AddService(azuresim.ServiceOptions{Name: "shop/web"})
	dev.AddVolume(azuresim.VolumeOptions{Claim: "shop/postgres-0"})
	dev.AddExternalDNS(azuresim.ExternalDNSOptions{Zone: zone, Name: "shop-dev", PublicIP: web.PublicIP, Owner: dev.Name})
	cloud.Tag(dev.Group, "owner", "team-a")
	cloud.RefuseDeletes(dev.APILoadBalancer, 2, azuresim.AnotherOperationInProgress)

	// Lookalikes, which a match by prefix or suffix would take for the one above.
	expired := cloud.AddKOps(azuresim.KOpsOptions{Name: "my-dev.example.com", Created: daysAgo(12)})
	expiresIn(cloud, expired.Group, -3)
	locked := cloud.AddKOps(azuresim.KOpsOptions{Name: "dev.example.com-2", Location: "westeurope", Created: daysAgo(40)})
	cloud.LockWithNotes(locked.APIPublicIP, azuresim.CanNotDelete, "A partner's firewall allows this address")
	cloud.Tag(locked.Group, "owner", "team-b")
	expiresIn(cloud, locked.Group, 5)

	staging := cloud.AddKOps(azuresim.KOpsOptions{Name: "staging.example.com", Group: "platform", Vnet: "platform-vnet", Created: daysAgo(210)})
	cloud.SetCreated(daysAgo(200), cloud.AddDatabase(staging.Group, "orders-db"))
	for _, set := range slices.Sorted(maps.Values(staging.ScaleSets)) {
		cloud.Tag(set, "team", "platform")
	}
}

func addCAPZClusters(cloud *azuresim.Cloud) {
	shop := cloud.AddCAPZ(azuresim.CAPZOptions{
		Name: "shop-eu", Location: "westeurope", IdentityGroup: "identities",
		ControlPlanes: 3, Workers: 3, Private: true, Created: daysAgo(61),
	})
	shop.AddService(azuresim.ServiceOptions{Name: "ingress/nginx", UsersIP: "shop-static-ip"})
	hub, storefront := cloud.AddHub(hubSubscription, "example.net"), shop.AddService(azuresim.ServiceOptions{Name: "shop/storefront"})
	hub.Peer(&shop.Installation)
	shop.AddExternalDNS(azuresim.ExternalDNSOptions{Zone: hub.Zone, Name: "shop", PublicIP: storefront.PublicIP, Owner: shop.Name})
	cloud.Tag(shop.Group, "owner", "team-shop")
	cloud.AddPastMachine(shop.Group, daysAgo(6), daysAgo(4))

	stopped := cloud.AddCAPZ(azuresim.CAPZOptions{Name: "e2e-4821", Created: daysAgo(9)})
	stopped.Stop()
	fresh := cloud.AddCAPZ(azuresim.CAPZOptions{Name: "e2e-4907", Created: time.Now().Add(-2 * time.Hour)})
	for _, group := range []string{stopped.Group, fresh.Group} {
		cloud.Tag(group, "created-by", "ci")
	}
}

func addAKSAndOpenShift(cloud *azuresim.Cloud) {
	payments := cloud.AddAKSWith(azuresim.AKSOptions{
		Name: "payments-aks", Group: "payments", Tags: map[string]string{"owner": "team-pay"}, Registry: true, Created: daysAgo(412),
		AgentPools: []azuresim.AgentPool{{Name: "system", Size: 2}, {Name: "apps", Size: 6, MachineSize: "Standard_D8s_v3"}},
	})
	payments.AddService(azuresim.ServiceOptions{Name: "payments/gateway"})
	payments.AddVolume(azuresim.VolumeOptions{Claim: "payments/ledger-0", GiB: 512})
	payments.AddMonitoring(azuresim.MonitoringOptions{})
	payments.AddWorkloadIdentity("payments-app")

	trial := cloud.AddOpenShift(azuresim.OpenShiftOptions{Name: "ocp-trial", InfraID: "ocp-trial-x7k2p", Created: daysAgo(73)})
	trial.AddVolume(azuresim.VolumeOptions{Claim: "openshift-monitoring/prometheus-0", GiB: 128})
	cloud.Tag(trial.Group, "owner", "team-b")
}

func addWaste(cloud *azuresim.Cloud, zone string) {
	old := cloud.AddKOps(azuresim.KOpsOptions{Name: "old.example.com", Group: "sandbox", Created: daysAgo(320)})
	wiki := old.AddService(azuresim.ServiceOptions{Name: "docs/wiki"})
	old.AddExternalDNS(azuresim.ExternalDNSOptions{Zone: zone, Name: "wiki", PublicIP: wiki.PublicIP})
	old.DeleteAsKOps()

	orphans := azuresim.OrphanOptions{
		Group: "legacy", Service: "reports/dashboard", Created: daysAgo(260), Detached: daysAgo(140),
		Volume: azuresim.VolumeOptions{Claim: "analytics/clickhouse-0", GiB: 1024},
	}
	cloud.AddOrphans(orphans)
	orphans.Volume, orphans.Detached = azuresim.VolumeOptions{Claim: "ci/build-cache", GiB: 256}, daysAgo(35)
	cloud.AddOrphanVolume(orphans)
}
