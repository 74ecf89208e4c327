package azure_test

import (
	"fmt"
	"net/http"
	"path"
	"testing"
	"time"

	"unmoor/deleter/plan"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
	"unmoor/ui/text"
)

const someGUID = "0b7c1c52-5f0e-4c59-9d0a-3f6f1f0e7a11"

var withLikely = plan.Criteria{Likely: true}

func (a *account) addEndpoint(group, name, subnet, target string) []string {
	a.Add(group, azuresim.TypePrivateEndpoint, name, fmt.Sprintf(
		`{"properties": {"subnet": {"id": %q}, "privateLinkServiceConnections": [{"name": "c", "properties": {"privateLinkServiceId": %q}}]}}`, subnet, target))
	return matching(a.IDs(), "/privateendpoints/"+name, "/networkinterfaces/"+name+".nic.")
}

func (a *account) addFrontend(group, name, address string) string {
	return a.Add(group, azuresim.TypeLoadBalancer, name, fmt.Sprintf(
		`{"properties": {"backendAddressPools": [{"name": "p"}], "frontendIPConfigurations": [{"name": "f", "properties": {"publicIPAddress": {"id": %q}}}]}}`, address))
}

func TestEveryAddOnGoesByDefault(t *testing.T) {
	t.Parallel()
	each := scenarios{}
	for name, brought := range map[string]bool{"its own network": false, "the user's network": true} {
		each[name] = func(a *account) {
			options := azuresim.AKSOptions{AddOns: azuresim.AddOns, UsersVnet: brought, Private: true, KarpenterNodes: 1}
			k := a.busyAKS(options)
			options.Name = "my-shop"
			a.busyAKS(options)
			a.deletes(byDefault, done, k.Made)
		}
	}
	each.run(t)
}

func TestPlumbingOfAnyNameGoesWithItsCluster(t *testing.T) {
	t.Parallel()
	inAccount(t, azuresim.Options{}, func(a *account) {
		k := a.aks(azuresim.AKSOptions{})
		made := a.addEndpoint(k.NodeGroup, "reach", k.NodeSubnet, a.AddDatabase("data", "orders"))
		for _, typ := range []string{
			azuresim.TypeNSG, azuresim.TypeASG, azuresim.TypeRouteTable, azuresim.TypeNIC, azuresim.TypeVnet, azuresim.TypeLoadBalancer,
			azuresim.TypeNATGateway, azuresim.TypeApplicationGateway, azuresim.TypeAvailabilitySet, azuresim.TypeIdentity,
		} {
			made = append(made, a.Add(k.NodeGroup, typ, "novel", `{"properties": {}}`))
		}
		a.deletes(byDefault, done, plus(k.Made, made...))
	})
}

func TestWhatOnlyLooksLikeTheClustersHoldsIt(t *testing.T) {
	t.Parallel()
	// Each case returns the stranger, and whether it cannot come back.
	cases := map[string]func(*account, *azuresim.AKS) (string, bool){
		"an identity that a pipeline signs in as": func(a *account, k *azuresim.AKS) (string, bool) {
			identity := a.Add(k.NodeGroup, azuresim.TypeIdentity, "azurepolicy-shop", "")
			a.Add(k.NodeGroup, azuresim.TypeFederatedCredential, "azurepolicy-shop/ci", `{"properties": {"issuer": "https://token.actions.githubusercontent.com"}}`)
			a.set(k.ID, "oidcIssuerProfile", map[string]any{"enabled": false})
			return identity, true
		},
		"an identity that another machine runs as": func(a *account, k *azuresim.AKS) (string, bool) {
			identity := a.Add(k.NodeGroup, azuresim.TypeIdentity, "jobs", "")
			a.Add("office", azuresim.TypeVM, "runner", fmt.Sprintf(`{"identity": {"userAssignedIdentities": {%q: {}}}}`, identity))
			return identity, true
		},
		"a named address on plumbing": func(a *account, k *azuresim.AKS) (string, bool) {
			address := a.Add(k.NodeGroup, azuresim.TypePublicIP, "edge-ip", "")
			a.addFrontend(k.NodeGroup, "edge", address)
			return address, true
		},
		"a generated address that serves another's machine": func(a *account, k *azuresim.AKS) (string, bool) {
			address := a.Add(k.NodeGroup, azuresim.TypePublicIP, someGUID, "")
			a.AddVM(azuresim.VMOptions{Group: "office", Name: "web", LoadBalancer: a.addFrontend(k.NodeGroup, "edge", address)})
			return address, true
		},
		"a Service's static address with a generated name": func(_ *account, k *azuresim.AKS) (string, bool) {
			return k.AddService(azuresim.ServiceOptions{UsersIP: someGUID}).PublicIP, true
		},
		"an outbound address that the user brought": func(a *account, k *azuresim.AKS) (string, bool) {
			addresses := []any{link(k.OutboundIP)}
			a.set(k.ID, "networkProfile", map[string]any{"loadBalancerProfile": map[string]any{"effectiveOutboundIPs": addresses, "outboundIPs": map[string]any{"publicIPs": addresses}}})
			return k.OutboundIP, true
		},
		"a generated prefix that the user brought for a pool": func(a *account, k *azuresim.AKS) (string, bool) {
			prefix := a.Add(k.NodeGroup, azuresim.TypePublicIPPrefix, someGUID, "")
			a.set(k.AgentPools["system"], "nodePublicIPPrefixID", prefix)
			return prefix, true
		},
		"a named prefix": func(a *account, k *azuresim.AKS) (string, bool) {
			return a.Add(k.NodeGroup, azuresim.TypePublicIPPrefix, "egress", ""), true
		},
		"the user's registry, which the body names": func(a *account, k *azuresim.AKS) (string, bool) {
			registry := a.Add(k.NodeGroup, azuresim.TypeRegistry, "images", "")
			a.set(k.ID, "bootstrapProfile", map[string]any{"containerRegistryId": registry})
			return registry, true
		},
		"a public zone": func(a *account, k *azuresim.AKS) (string, bool) {
			return a.AddPublicZone(k.NodeGroup, "example.org"), true
		},
		"a private record that leads elsewhere": func(a *account, k *azuresim.AKS) (string, bool) {
			return a.AddRecord(a.Add(k.NodeGroup, azuresim.TypeDNSZone, "privatelink.example.net", ""), "A", "db", "172.16.0.9"), true
		},
		"a hand-made machine": func(a *account, k *azuresim.AKS) (string, bool) {
			return a.AddVM(azuresim.VMOptions{Group: k.NodeGroup, Name: "aks-jump", Subnet: k.NodeSubnet}).ID, true
		},
		"a disk and an account that only begin like the drivers'": func(a *account, k *azuresim.AKS) (string, bool) {
			disk, account := a.AddDisk(k.NodeGroup, "pvc-"+someGUID+"-copy"), a.AddStorageAccount(k.NodeGroup, "fusebackups")
			a.wantVerdict(a.scan(), inventory.Likely, account)
			return disk, true
		},
		"a security group on another's subnet": func(a *account, k *azuresim.AKS) (string, bool) {
			group := a.Add(k.NodeGroup, azuresim.TypeNSG, "office", "")
			a.Add("office", azuresim.TypeVnet, "lan", "")
			a.Add("office", azuresim.TypeSubnet, "lan/desks", fmt.Sprintf(`{"properties": {"networkSecurityGroup": {"id": %q}}}`, group))
			return group, false
		},
		"an endpoint to a database in the user's network": func(a *account, k *azuresim.AKS) (string, bool) {
			return matching(a.addEndpoint(k.NodeGroup, "orders", k.NodeSubnet, a.AddDatabase("data", "orders")), "/privateendpoints/")[0], false
		},
	}
	each := scenarios{}
	for name, arrange := range cases {
		each[name] = func(a *account) {
			stranger, data := arrange(a, a.aks(azuresim.AKSOptions{UsersVnet: true}))
			s := a.scan()
			a.wantVerdict(s, inventory.Likely, stranger)
			wantSame(a, "data", a.resource(s, stranger).Data, data)
			a.leavesWhole(plan.Criteria{Data: true, Detach: true})
			if data {
				a.leavesWhole(withLikely)
			}
		}
	}
	each.run(t)
}

func TestNodeGroups(t *testing.T) {
	t.Parallel()
	scenarios{
		"ties to a hub are likely, and no data": func(a *account) {
			k, hub := a.aks(azuresim.AKSOptions{Private: true}), a.Add("hub", azuresim.TypeVnet, "hub", "")
			const peering = `{"properties": {"remoteVirtualNetwork": {"id": %q}}}`
			ties := []string{
				a.Add(k.NodeGroup, azuresim.TypePeering, path.Base(k.Vnet)+"/to-hub", fmt.Sprintf(peering, hub)),
				a.Add("hub", azuresim.TypePeering, "hub/to-shop", fmt.Sprintf(peering, k.Vnet)),
				a.Add(k.NodeGroup, azuresim.TypeDNSLink, path.Base(k.DNSZone)+"/hub", fmt.Sprintf(`{"properties": {"virtualNetwork": {"id": %q}}}`, hub)),
			}
			a.leavesWhole(withData, "not proven")
			a.deletes(withLikely, done, plus(k.Made, ties...))
		},
		"what the drivers made without tags is owned data": func(a *account) {
			k := a.aks(azuresim.AKSOptions{})
			k.AddUntaggedVolume()
			blobs := a.AddStorageAccount(k.NodeGroup, "fuse414dbe20ef224a7a9ae")
			a.leavesWhole(withLikely, "has data on it")
			a.deletes(withData, done, plus(k.Made, blobs))
		},
		"what its own identity made is owned data": func(a *account) {
			k := a.aks(azuresim.AKSOptions{})
			made, other := a.Add(k.NodeGroup, "Microsoft.ElasticSan/elasticSans", "pool", ""), a.Add(k.NodeGroup, "Microsoft.ElasticSan/elasticSans", "mine", "")
			a.SetCreator(a.resource(a.scan(), k.KubeletIdentity).Principal, made)
			a.SetCreator(someGUID, other)
			a.leavesWhole(withData, "mine")
			a.Remove(other)
			a.leavesWhole(withLikely, "has data on it")
			a.deletes(withData, done, plus(k.Made, made))
		},
		"an identity that a pipeline takes up after the review holds the cluster": func(a *account) {
			k := a.aks(azuresim.AKSOptions{AddOns: []azuresim.AddOn{azuresim.CostAnalysis}})
			reviewed := a.plan(byDefault)
			a.Add(k.NodeGroup, azuresim.TypeFederatedCredential, "cost-analysis-identity/ci", `{"properties": {"issuer": "https://token.actions.githubusercontent.com"}}`)
			wantText(a, notes(a.runs(reviewed, held, nil)), "federatedidentitycredentials/ci")
		},
		"so does one whose credentials cannot be read": func(a *account) {
			k := a.aks(azuresim.AKSOptions{AddOns: []azuresim.AddOn{azuresim.CostAnalysis}})
			a.set(k.ID, "oidcIssuerProfile", map[string]any{"enabled": false})
			a.DenyReads(azuresim.TypeFederatedCredential)
			wantSame(a, "steps", len(a.plan(everything).Steps), 0)
			a.options.Skip = inventory.Skipped{"federated-credential"}
			wantSame(a, "steps", len(a.plan(everything).Steps), 0)
		},
		"a detached volume and a snapshot go by name": func(a *account) {
			k := a.aks(azuresim.AKSOptions{})
			attached, detached := k.AddVolume(azuresim.VolumeOptions{}), k.AddVolume(azuresim.VolumeOptions{Detached: true})
			snapshot := k.AddSnapshot(attached)
			a.leavesWhole(plan.Criteria{Only: a.selectors(path.Base(attached)), Data: true})
			a.deletes(plan.Criteria{Only: a.selectors(path.Base(detached), path.Base(snapshot)), Data: true}, done, []string{detached, snapshot})
			k.Stop()
			a.leavesWhole(plan.Criteria{Only: a.selectors("kind=disk"), Data: true})
		},
		"a pool is drained, and a budget can fail that": func(a *account) {
			k := a.aks(azuresim.AKSOptions{AgentPools: twoPools})
			k.BlockDrain("apps")
			report := a.deletes(a.only("pool=apps"), failed, nil)
			wantText(a, text.Advice(report.Plan.Warnings()), "are drained first")
			wantText(a, notes(report), "pod disruption budget", "--ignore-pdb")
		},
	}.run(t)
}

func TestWhatAManagedClusterLeaves(t *testing.T) {
	t.Parallel()
	scenarios{
		"its kubelet's roles once its node group has gone, even after a kill": func(a *account) {
			k := a.aks(azuresim.AKSOptions{Registry: true})
			a.Remove(k.NodeGroup)
			a.interrupt(a.plan(byDefault), func(path string) bool { return path == k.ID })
			time.Sleep(10 * time.Minute)
			wantSame(a, "roles left", len(a.existing(k.RoleAssignments)), 1)
			a.deletes(byDefault, done, k.Made)
		},
		"but not those of a kubelet identity that the user brought": func(a *account) {
			k := a.aks(azuresim.AKSOptions{Registry: true, UsersIdentity: true})
			a.Remove(k.NodeGroup)
			a.deletes(everything, done, k.Made)
		},
		"its monitoring, which is no data": func(a *account) {
			k := a.aks(azuresim.AKSOptions{})
			k.AddMonitoring(azuresim.MonitoringOptions{})
			k.Orphan()
			a.deletes(withLikely, done, k.Made)
		},
		"its monitoring as orphans, once nothing else is left": func(a *account) {
			k, other := a.aks(azuresim.AKSOptions{}), a.busyAKS(azuresim.AKSOptions{Name: "other"})
			m := k.AddMonitoring(azuresim.MonitoringOptions{AssociationsOutlive: true})
			a.AddAlert("alerts", "both", k.ID, other.ID)
			a.Add("platform", azuresim.TypeCollectionRule, "logs", "")
			a.Associate(a.AddVM(azuresim.VMOptions{Group: "office", Name: "web"}).ID, a.Add("office", azuresim.TypeCollectionRule, "MSCI-eastus-office", ""))
			left := plus(plus(m.RuleGroups, m.Associations...), m.Alert, m.InsightsRule, m.PrometheusRule, m.Endpoint)
			a.Remove(k.ID)
			time.Sleep(time.Hour)
			orphans := a.orphans()
			wantSame(a, "orphans", except(idsOf(orphans.Deletable())), except(left))
			a.runs(planOf(orphans, plan.Criteria{Only: a.selectors("verdict=likely"), Likely: true}), done, left)
		},
		"not an alert that also watches a cluster which cannot be read": func(a *account) {
			k, other := a.aks(azuresim.AKSOptions{}), a.aks(azuresim.AKSOptions{Name: "zoo"})
			alert := a.AddAlert("alerts", "both", k.ID, other.ID)
			hide := func() { a.Inject(sim.Fault{Path: other.ID, Status: http.StatusForbidden}) }
			hide()
			wantSame(a, "its step", a.plan(everything).StepOf(inventory.ID(alert)), (*plan.Step)(nil))
			a.Heal()
			a.deletes(byDefault, done, k.Made)
			hide()
			a.deletes(everything, held, nil)
		},
		"a backup instance and a user's endpoint are named": func(a *account) {
			k := a.aks(azuresim.AKSOptions{Private: true})
			k.AddBackupInstance()
			a.Add("office", azuresim.TypeVnet, "lan", "")
			desks := a.Add("office", azuresim.TypeSubnet, "lan/desks", "")
			a.addEndpoint("office", "to-api", desks, k.ID)
			a.addEndpoint(k.Group, "beside", desks, k.ID)
			time.Sleep(time.Hour)
			report := a.deletes(byDefault, done, k.Made)
			wantText(a, a.resource(report.Plan.Snapshot, k.ID).SideEffects, "backup instance shop-nightly in backups", "private endpoint to-api in office", "beside")
		},
	}.run(t)
}
