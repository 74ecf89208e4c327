package azure_test

import (
	"fmt"
	"path"
	"testing"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
)

func TestGatewayInANodeGroupIsOwnedOnlyIfItServesNobodyElse(t *testing.T) {
	t.Parallel()
	add := func(a *account, k *azuresim.AKS, address, backend string) string {
		return a.Add(k.NodeGroup, azuresim.TypeApplicationGateway, "edge", fmt.Sprintf(`{"properties": {
			"frontendIPConfigurations": [{"name": "f", "properties": {"publicIPAddress": {"id": %q}}}],
			"backendAddressPools": [{"name": "p", "properties": {"backendAddresses": [%s]}}]}}`, address, backend))
	}
	const pod = `{"ipAddress": "10.224.0.17"}`
	each := scenarios{"pods": func(a *account) {
		k := a.aks(azuresim.AKSOptions{})
		address := a.Add(k.NodeGroup, azuresim.TypePublicIP, someGUID, "")
		a.deletes(byDefault, done, plus(k.Made, address, add(a, k, address, pod)))
	}, "a load balancer without backends serves nobody, whoever has its address": func(a *account) {
		k := a.aks(azuresim.AKSOptions{UsersOutboundIP: true})
		k.Orphan()
		a.Remove(k.NodeScaleSet)
		a.wantVerdict(a.scan(), inventory.Owned, k.LoadBalancer)
	}}
	for name, c := range map[string]struct{ addressGroup, backend string }{
		"a web site":            {"", pod + `, {"fqdn": "www.example.net"}`},
		"another network":       {"", `{"ipAddress": "172.16.0.4"}`},
		"an address of its own": {"edge", pod},
	} {
		each[name] = func(a *account) {
			k := a.aks(azuresim.AKSOptions{})
			if c.addressGroup == "" {
				c.addressGroup = k.NodeGroup
			}
			gateway := add(a, k, a.Add(c.addressGroup, azuresim.TypePublicIP, someGUID, ""), c.backend)
			a.wantVerdict(a.scan(), inventory.Likely, gateway)
			a.leavesWhole(withData)
		}
	}
	each.run(t)
}

func TestZonesAroundANodeGroup(t *testing.T) {
	t.Parallel()
	const zoneName = "0a1b2c3d4e5f6a7b8c9d.eastus.aksapp.io"
	addRoutingZone := func(a *account, k *azuresim.AKS) (zone string) {
		a.set(k.ID, "addonProfiles", map[string]any{"httpApplicationRouting": map[string]any{"config": map[string]any{"HTTPApplicationRoutingZoneName": zoneName}}})
		return a.AddPublicZone(k.NodeGroup, zoneName)
	}
	scenarios{
		"a hub's link to the cluster's network is likely, and stays while the cluster does": func(a *account) {
			k, other := a.aks(azuresim.AKSOptions{}), a.AddAKS("", "other")
			k.AddVolume(azuresim.VolumeOptions{})
			a.Add("hub", azuresim.TypeDNSZone, "corp.example", "")
			const body = `{"properties": {"virtualNetwork": {"id": %q}}}`
			own := a.Add("hub", azuresim.TypeDNSLink, "corp.example/shop", fmt.Sprintf(body, k.Vnet))
			a.Add("hub", azuresim.TypeDNSLink, "corp.example/other", fmt.Sprintf(body, other.Vnet))
			a.leavesWhole(withData, "not proven")
			a.leavesWhole(withLikely, "disk shop/postgres-0")
			a.deletes(everything, done, plus(k.Made, own))
		},
		"it and the peerings stay with a network that outlives the cluster": func(a *account) {
			k := a.aks(azuresim.AKSOptions{})
			a.AddVM(azuresim.VMOptions{Group: "office", Name: "web", Subnet: k.NodeSubnet})
			a.Add("hub", azuresim.TypeDNSZone, "corp.example", "")
			link := a.Add("hub", azuresim.TypeDNSLink, "corp.example/shop", fmt.Sprintf(`{"properties": {"virtualNetwork": {"id": %q}}}`, k.Vnet))
			const peering = `{"properties": {"remoteVirtualNetwork": {"id": %q}}}`
			ties := []string{
				link, a.Add(k.NodeGroup, azuresim.TypePeering, path.Base(k.Vnet)+"/to-hub", fmt.Sprintf(peering, a.Add("hub", azuresim.TypeVnet, "hub", ""))),
				a.Add("hub", azuresim.TypePeering, "hub/to-shop", fmt.Sprintf(peering, k.Vnet)),
			}
			k.Orphan()
			a.carryOut(a.Context(), a.plan(everything))
			wantSame(a, "ties left", len(a.existing(ties)), len(ties))
			wantSame(a, "the scale set is left", a.Has(k.NodeScaleSet), false)
			a.Remove(a.AddGroup("office"))
			a.carryOut(a.Context(), a.plan(everything))
			wantSame(a, "left in the end", len(a.existing(plus(ties, k.NodeGroup))), 0)
		},
		"an add-on's public zone goes, with the records that lead to the cluster": func(a *account) {
			k := a.aks(azuresim.AKSOptions{})
			zone := addRoutingZone(a, k)
			a.AddRecord(zone, "A", "www", k.AddService(azuresim.ServiceOptions{}).PublicIP)
			a.AddRecord(zone, "TXT", "www", sim.OwnerText("default"))
			a.deletes(byDefault, done, plus(k.Made, matching(a.IDs(), zone)...))
		},
		"any other record in it holds the cluster": func(a *account) {
			a.AddRecord(addRoutingZone(a, a.aks(azuresim.AKSOptions{})), "A", "blog", "198.51.100.7")
			a.leavesWhole(withData, "blog")
		},
	}.run(t)
}

func TestVolumeWithAMadeUpNameIsOwnedData(t *testing.T) {
	t.Parallel()
	inAccount(t, azuresim.Options{}, func(a *account) {
		k := a.aks(azuresim.AKSOptions{})
		container := a.AddContainer(k.AddFileStorage(), "pvc-fuse-dynamic-"+someGUID)
		a.leavesWhole(withLikely, "has data on it")
		a.deletes(withData, done, plus(k.Made, container))
	})
}

func TestLogAlertsGoWithTheClusterThatTheyWatch(t *testing.T) {
	t.Parallel()
	add := func(a *account, name, scope string) string {
		return a.Add("alerts", azuresim.TypeLogAlert, name, fmt.Sprintf(`{"properties": {"scopes": [%q]}}`, scope))
	}
	arrange := func(a *account) (k *azuresim.AKS, alert string) {
		k = a.aks(azuresim.AKSOptions{})
		add(a, "other", a.AddAKS("", "other").ID)
		add(a, "all", a.Add("logs", azuresim.TypeWorkspace, "logs", ""))
		return k, add(a, "restarts", k.ID)
	}
	scenarios{
		"by default": func(a *account) {
			k, alert := arrange(a)
			a.deletes(byDefault, done, plus(k.Made, alert))
		},
		"or as orphans": func(a *account) {
			k, alert := arrange(a)
			a.Remove(k.ID)
			wantSame(a, "orphans", except(idsOf(a.orphans().Deletable())), []string{alert})
		},
	}.run(t)
}
