package azure_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"unmoor/deleter/plan"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
)

var (
	twoPools   = []azuresim.AgentPool{{Name: "system", Size: 1}, {Name: "apps", Size: 2}}
	broughtAll = azuresim.AKSOptions{UsersVnet: true, UsersIdentity: true, UsersOutboundIP: true, UsersPrivateZone: true, Registry: true}
)

// aks adds a cluster, and fails the test if anything reaches past the service.
func (a *account) aks(options azuresim.AKSOptions) *azuresim.AKS {
	k := a.AddAKSWith(options)
	a.nameFirst(k.Name)
	a.forbidViolations()
	return k
}

func (a *account) forbidViolations() {
	a.Cleanup(func() { wantSame(a, "writes into a living node group", a.Violations(), []string{}) })
}

// busyAKS has a Service, monitoring, a role on a registry and a federated credential.
func (a *account) busyAKS(options azuresim.AKSOptions) *azuresim.AKS {
	options.Registry = true
	k := a.aks(options)
	k.AddService(azuresim.ServiceOptions{})
	k.AddMonitoring(azuresim.MonitoringOptions{})
	k.AddWorkloadIdentity("app")
	return k
}

// leavesWhole runs the command, and checks that it is held and sends nothing.
func (a *account) leavesWhole(criteria plan.Criteria, says ...string) {
	a.Helper()
	writes := len(a.Writes())
	wantText(a, notes(a.deletes(criteria, held, nil)), says...)
	wantSame(a, "writes", len(a.Writes()), writes)
}

func TestAnAKSClusterGoesInOneCallWithNothingLeft(t *testing.T) {
	each := scenarios{}
	for name, options := range map[string]azuresim.AKSOptions{
		"plain":          {AgentPools: twoPools},
		"private":        {Private: true, NodeGroup: "nodes"},
		"locked down":    {Lockdown: true, KarpenterNodes: 2},
		"made by CAPZ":   {CAPZ: true, UsersVnet: true, UsersOutboundIP: true},
		"user's network": {UsersVnet: true, UsersIdentity: true, UsersOutboundIP: true},
	} {
		each[name] = func(a *account) {
			options.AppRoutingZone = a.AddPublicZone("dns", "example.com")
			k := a.busyAKS(options)
			k.AddService(azuresim.ServiceOptions{Name: "shop/db", PrivateLink: true})
			k.AddSnapshot(k.AddVolume(azuresim.VolumeOptions{}))
			k.AddVolume(azuresim.VolumeOptions{Detached: true})
			files := k.AddFileStorage()
			k.AddFileShare(files)
			k.AddFileEndpoint(files)
			a.busyAKS(azuresim.AKSOptions{Name: "shop-2", Group: "shop-rg"}).AddVolume(azuresim.VolumeOptions{})
			wantSame(a, "clusters", a.states(), "map[shop:aks active shop-2:aks active]")

			a.leavesWhole(byDefault, "is data")
			report := a.deletes(withData, done, k.Made)
			wantSame(a, "requests for the cluster", a.writesTo(k.ID), 1)
			along := idsOf(report.Plan.StepOf(inventory.ID(k.ID)).Members())
			wantSame(a, "unplanned", sim.Without(matching(k.Made, k.NodeGroup), along, matching(k.Made, "/shares/", "/denyassignments/", "/extensions/", "/soa/")), []string{})
		}
	}
	each.run(t)
}

func TestWhatTheUserBroughtToAKSStays(t *testing.T) {
	inAccount(t, azuresim.Options{}, func(a *account) {
		k := a.busyAKS(broughtAll)
		report := a.deletes(byDefault, done, sim.Without(k.Made, k.Unproven))
		a.wantVerdict(report.Plan.Snapshot, inventory.Shared, k.Group, k.NodeSubnet, k.Identity, k.KubeletIdentity, k.OutboundIP, k.DNSZone)
		a.deletes(everything, done, k.Unproven)
		wantSame(a, "borrowed", a.existing(k.Borrowed), k.Borrowed)
	})
}

func TestWhatMustStayInANodeGroupHoldsTheWholeCluster(t *testing.T) {
	// Each case returns what the hold must say.
	for name, arrange := range map[string]func(*account, *azuresim.AKS) string{
		"a lock": func(a *account, k *azuresim.AKS) string { a.Lock(k.OutboundIP); return "locked" },
		"a keep tag": func(a *account, k *azuresim.AKS) string {
			a.Tag(k.AddVolume(azuresim.VolumeOptions{}), "unmoor-keep", "")
			return "unmoor-keep"
		},
		"a keep tag on an identity": func(a *account, k *azuresim.AKS) string {
			a.Tag(k.KubeletIdentity, "unmoor-keep", "")
			return "unmoor-keep"
		},
		"a lock on the cluster's own group": func(a *account, k *azuresim.AKS) string { a.Lock(k.Group); return "locked" },
		"a user from outside": func(a *account, k *azuresim.AKS) string {
			a.Add("office", azuresim.TypeNIC, "jump", `{"properties": {"ipConfigurations": [{"name": "c", "properties": {"subnet": {"id": "`+k.NodeSubnet+`"}}}]}}`)
			return "jump"
		},
		"a listing that fails": func(a *account, _ *azuresim.AKS) string {
			a.DenyReads(azuresim.TypeDatabase)
			return "postgresql-server"
		},
		"a skipped kind": func(a *account, _ *azuresim.AKS) string {
			a.options.Skip = inventory.Skipped{"disk"}
			return "--skip-kind"
		},
		"unreadable alerts, which only the cluster ties": func(a *account, _ *azuresim.AKS) string {
			a.DenyReads(azuresim.TypeMetricAlert)
			return "metric-alert"
		},
		"an unreadable cluster": func(a *account, _ *azuresim.AKS) string {
			a.DenyReads(azuresim.TypeAKS)
			return "could not be read"
		},
	} {
		t.Run(name, func(t *testing.T) {
			inAccount(t, azuresim.Options{}, func(a *account) {
				says := arrange(a, a.busyAKS(azuresim.AKSOptions{AgentPools: twoPools}))
				p := a.plan(everything)
				wantSame(a, "steps", len(p.Steps), 0)
				wantText(a, notes(a.carryOut(a.Context(), p)), says)
			})
		})
	}
}

func TestStrangersInANodeGroupAreLikelyAndData(t *testing.T) {
	inAccount(t, azuresim.Options{}, func(a *account) {
		k := a.busyAKS(azuresim.AKSOptions{})
		strangers := []string{
			a.Add(k.NodeGroup, azuresim.TypeDatabase, "orders", ""), a.Add(k.NodeGroup, azuresim.TypeNSG, "mine", ""),
			a.Add(k.NodeGroup, "Microsoft.Web/sites", "blog", ""), a.Add(k.NodeGroup, azuresim.TypeVM, "jump", `{"tags": {"poolName": "system"}}`),
			k.AddService(azuresim.ServiceOptions{UsersIP: "static"}).PublicIP,
		}
		k.AddVolume(azuresim.VolumeOptions{})
		p := a.plan(byDefault)
		a.wantVerdict(p.Snapshot, inventory.Likely, strangers...)
		wantText(a, p.Warnings(), "az resource move --destination-group shop-rg", "az snapshot create")
		a.leavesWhole(withData)
		a.leavesWhole(plan.Criteria{Likely: true})
		a.deletes(everything, done, plus(k.Made, strangers...))
	})
}

func TestWhatChangesInANodeGroupAfterTheReviewStopsTheCall(t *testing.T) {
	for name, change := range map[string]func(*account, *azuresim.AKS){
		"a database": func(a *account, k *azuresim.AKS) { a.Add(k.NodeGroup, azuresim.TypeDatabase, "orders", "") },
		"a volume":   func(_ *account, k *azuresim.AKS) { k.AddVolume(azuresim.VolumeOptions{Detached: true}) },
		"a lock":     func(a *account, k *azuresim.AKS) { a.Lock(k.LoadBalancer) },
		"a keep tag": func(a *account, k *azuresim.AKS) { a.Tag(k.NodeGroup, "unmoor-keep", "") },
		"something of an unknown type": func(a *account, k *azuresim.AKS) {
			a.Add(k.NodeGroup, "Microsoft.Web/sites", "blog", "")
			time.Sleep(6 * time.Minute)
		},
	} {
		t.Run(name, func(t *testing.T) {
			inAccount(t, azuresim.Options{}, func(a *account) {
				k := a.busyAKS(azuresim.AKSOptions{})
				p := a.plan(everything)
				change(a, k)
				a.runs(p, held, nil)
				wantSame(a, "writes", len(a.Writes()), 0)
			})
		})
	}
}

func TestAgentPoolsGoThroughAKS(t *testing.T) {
	scenarios{
		"a user pool": func(a *account) {
			k := a.busyAKS(azuresim.AKSOptions{AgentPools: twoPools})
			k.AddVolume(azuresim.VolumeOptions{})
			a.deletes(a.only("pool=apps"), done, k.Pools["apps"])
			wantSame(a, "requests", []int{len(a.Writes()), a.writesTo(k.AgentPools["apps"])}, []int{1, 1})
		},
		"the last system pool": func(a *account) {
			a.aks(azuresim.AKSOptions{AgentPools: twoPools})
			a.leavesWhole(a.only("pool=system"), "last system pool")
		},
		"one of two system pools": func(a *account) {
			k := a.aks(azuresim.AKSOptions{AgentPools: []azuresim.AgentPool{{Name: "old", Size: 1}, {Name: "new", Size: 1, System: true}}})
			a.deletes(a.only("pool=old"), done, k.Pools["old"])
		},
		"anything else by itself": func(a *account) {
			k := a.busyAKS(azuresim.AKSOptions{})
			k.AddVolume(azuresim.VolumeOptions{Detached: true})
			for _, selector := range []string{"kind=load-balancer", "kind=disk", "kind=scale-set", "kind=role-assignment", "kind=metric-alert"} {
				a.leavesWhole(plan.Criteria{Only: a.selectors(selector), Data: true})
			}
		},
	}.run(t)
}

func TestAKillBetweenAnAKSClusterAndItsLeftoversLeaksNothing(t *testing.T) {
	each := scenarios{}
	for name, outlive := range map[string]bool{"associations go": false, "associations outlive": true} {
		for when, wait := range map[string]time.Duration{"while it is deleted": time.Minute, "once it is gone": 5 * time.Minute} {
			each[name+", "+when] = func(a *account) {
				k := a.aks(azuresim.AKSOptions{Registry: true, UsersVnet: true})
				k.AddMonitoring(azuresim.MonitoringOptions{AssociationsOutlive: outlive})
				k.AddWorkloadIdentity("app")
				leftovers := k.Leftovers()
				a.interrupt(a.plan(byDefault), func(path string) bool { return path == k.ID })
				time.Sleep(wait)
				wantSame(a, "left", a.existing(leftovers), leftovers)
				a.deletes(byDefault, done, k.Made)
			}
		}
	}
	each.run(t)
}

func TestMonitoringThatOthersShareStays(t *testing.T) {
	scenarios{
		"a rule, its endpoint and an alert": func(a *account) {
			k, other := a.aks(azuresim.AKSOptions{}), a.aks(azuresim.AKSOptions{Name: "other"})
			m := k.AddMonitoring(azuresim.MonitoringOptions{AssociationsOutlive: true})
			a.Associate(other.ID, m.PrometheusRule)
			a.AddAlert("alerts", "both", k.ID, other.ID)
			a.deletes(everything, done, except(k.Made, m.PrometheusRule, m.Endpoint))
		},
		"a rule that is shared after the review": func(a *account) {
			k, other := a.aks(azuresim.AKSOptions{}), a.aks(azuresim.AKSOptions{Name: "other"})
			m := k.AddMonitoring(azuresim.MonitoringOptions{})
			a.onWrite(k.ID, func() { a.Associate(other.ID, m.InsightsRule) })
			a.deletes(byDefault, held, except(k.Made, m.InsightsRule))
		},
		"older rule groups only name the cluster": func(a *account) {
			k := a.aks(azuresim.AKSOptions{})
			m := k.AddMonitoring(azuresim.MonitoringOptions{Legacy: true})
			a.deletes(byDefault, done, sim.Without(k.Made, m.RuleGroups))
			a.deletes(everything, done, m.RuleGroups)
		},
	}.run(t)
}

func TestANodeGroupWithoutItsCluster(t *testing.T) {
	scenarios{
		"is leftovers, and goes resource by resource": func(a *account) {
			k := a.busyAKS(azuresim.AKSOptions{Private: true})
			k.AddVolume(azuresim.VolumeOptions{})
			k.Orphan()
			wantSame(a, "states", a.states(), "map[shop:aks leftovers]")
			a.deletes(byDefault, held, sim.Without(k.Made, k.Unproven, k.Data, []string{k.NodeGroup}, matching(k.RoleAssignments, k.NodeGroup)))
			wantSame(a, "requests for the scale set", a.writesTo(k.NodeScaleSet), 1)
			a.deletes(withData, done, sim.Without(k.Made, k.Unproven))
		},
		"is not proven by a 403": func(a *account) {
			k := a.aks(azuresim.AKSOptions{})
			k.Orphan()
			a.Inject(sim.Fault{Path: "/managedClusters", Status: http.StatusForbidden})
			wantSame(a, "steps", len(a.plan(everything).Steps), 0)
		},
		"stays once the cluster is back": func(a *account) {
			k := a.aks(azuresim.AKSOptions{})
			k.Orphan()
			p := a.plan(everything)
			a.Add(k.Group, azuresim.TypeAKS, "shop", `{"properties": {"nodeResourceGroup": "MC_shop-rg_shop_eastus"}}`)
			wantText(a, notes(a.runs(p, failed, nil)), "is now run by")
		},
		"beside a successor with another": func(a *account) {
			old := a.aks(azuresim.AKSOptions{NodeGroup: "old"})
			old.Orphan()
			a.busyAKS(azuresim.AKSOptions{})
			a.wanted.Group = "old"
			a.deletes(everything, done, old.Made)
		},
	}.run(t)
}

func TestSameNamedAKSClustersAreToldApart(t *testing.T) {
	inAccount(t, azuresim.Options{}, func(a *account) {
		first := a.busyAKS(azuresim.AKSOptions{Group: "a", AgentPools: twoPools})
		a.deletes(a.only("pool=apps"), done, first.Pools["apps"])
		second := a.aks(azuresim.AKSOptions{Group: "b"})
		_, err := a.tryScan()
		wantText(a, err, "2 clusters")
		a.wanted.Group = "b"
		a.deletes(everything, done, second.Made)
		a.wanted.Group = ""
		a.deletes(byDefault, done, first.Made)
	})
}

func TestAClusterWhoseNodeGroupHasGoneIsFound(t *testing.T) {
	inAccount(t, azuresim.Options{}, func(a *account) {
		k := a.aks(azuresim.AKSOptions{Group: "team"})
		a.Remove(k.NodeGroup)
		a.deletes(byDefault, done, k.Made)
	})
}

func TestOthersLeaveManagedClustersAlone(t *testing.T) {
	scenarios{
		"a fleet's hub": func(a *account) {
			a.wanted.Name = a.AddFleet("fleets", "all").Hub.Name
			a.leavesWhole(everything, "run by")
		},
		"Cluster API, which made one": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{})
			k := a.aks(azuresim.AKSOptions{Name: z.Name, Group: z.Group, CAPZ: true})
			a.deletes(everything, held, except(z.Made, z.Group))
			a.wanted.Installer = "aks"
			wantText(a, a.plan(byDefault).Warnings(), "pause it first")
			a.deletes(byDefault, done, k.Made)
		},
		"the orphans": func(a *account) {
			a.aks(azuresim.AKSOptions{}).AddVolume(azuresim.VolumeOptions{Detached: true})
			orphan := a.AddOrphanVolume(azuresim.OrphanOptions{Group: "shop-rg"})
			wantSame(a, "orphans", idsOf(a.orphans().Deletable()), []string{orphan})
			wantSame(a, "nearby", idsOf(a.scan().Orphans), []string{orphan})
		},
	}.run(t)
}

// states words each listed cluster's installer and state.
func (a *account) states() map[string]string {
	rows, err := a.open().Clusters(a.Context(), nil, nil)
	a.must(err)
	states := map[string]string{}
	for _, row := range rows {
		states[row.Cluster.Name] += row.Cluster.Installer.Name + " " + string(row.State)
	}
	return states
}

func TestManagedClustersAreListedAndScannedTogether(t *testing.T) {
	inAccount(t, azuresim.Options{}, func(a *account) {
		a.busyAKS(azuresim.AKSOptions{AgentPools: twoPools, Tags: map[string]string{"owner": "team-a"}})
		a.busyAKS(azuresim.AKSOptions{Name: "idle", CAPZ: true, UsersVnet: true}).Stop()
		a.SetState(a.aks(azuresim.AKSOptions{Name: "broken"}).ID, "Failed")
		a.AddARO(azuresim.AROOptions{})
		a.AddOpenShift(azuresim.OpenShiftOptions{InfraID: "ocp-x7k2p"})
		a.kops(azuresim.KOpsOptions{Name: "dev"})
		wantSame(a, "states", a.states(), "map[aro:aro active broken:aks failed dev:kops active idle:aks stopped ocp-x7k2p:openshift active shop:aks active]")
		row := a.scan().Summary()
		wantSame(a, "machines and owner", []any{row.Machines, row.Owner}, []any{3, "team-a"})

		names, err := a.open().Names(a.Context(), nil)
		a.must(err)
		var queries []inventory.Query
		for _, c := range names {
			queries = append(queries, inventory.Query{Name: c.Name})
			wantText(a, a.states()[c.Name], c.Installer.Name)
		}
		wantSame(a, "names", len(slices.Compact(names)), 6)
		a.wantSameTogether(queries)
	})
}

func TestARO(t *testing.T) {
	build := func(a *account) *azuresim.ARO {
		o := a.AddARO(azuresim.AROOptions{})
		o.AddService(azuresim.ServiceOptions{})
		o.AddVolume(azuresim.VolumeOptions{})
		a.nameFirst(o.Name)
		a.forbidViolations()
		return o
	}
	scenarios{
		"goes in one call, and by default keeps its data": func(a *account) {
			o := build(a)
			a.AddARO(azuresim.AROOptions{Name: "aro-2"})
			wantSame(a, "clusters", a.clusters(), "[aro/aro/:6 aro/aro-2/:6]")
			a.leavesWhole(byDefault, "is data")
			a.deletes(withData, done, o.Made)
			wantSame(a, "writes", len(a.Writes()), 1)
		},
		"leaves a group that is still not OpenShift's": func(a *account) {
			o := build(a)
			o.Orphan()
			wantSame(a, "states", a.states(), "map[aro:aro leftovers]")
			a.Remove(o.DenyAssignment)
			a.deletes(plan.Criteria{Data: true, Detach: true}, done, o.Made)
		},
		"is never taken for an installer's cluster": func(a *account) {
			a.wanted.Name = build(a).InfraID
			_, err := a.tryScan()
			wantText(a, err, "there is no cluster")
		},
	}.run(t)
}
