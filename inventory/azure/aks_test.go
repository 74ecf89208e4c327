package azure_test

import (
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
	t.Parallel()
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

			a.leavesWhole(byDefault, "has data on it")
			report := a.deletes(withData, done, k.Made)
			wantSame(a, "requests for the cluster", a.writesTo(k.ID), 1)
			along := idsOf(report.Plan.StepOf(inventory.ID(k.ID)).Members())
			wantSame(a, "unplanned", sim.Without(matching(k.Made, k.NodeGroup), along, matching(k.Made, "/denyassignments/", "/extensions/", "/soa/")), []string{})
		}
	}
	each.run(t)
}

func TestWhatTheUserBroughtToAKSStays(t *testing.T) {
	t.Parallel()
	inAccount(t, azuresim.Options{}, func(a *account) {
		k := a.busyAKS(broughtAll)
		report := a.deletes(byDefault, done, sim.Without(k.Made, k.Unproven))
		a.wantVerdict(report.Plan.Snapshot, inventory.Shared, k.Group, k.NodeSubnet, k.Identity, k.KubeletIdentity, k.OutboundIP, k.DNSZone)
		a.deletes(everything, done, k.Unproven)
		wantSame(a, "borrowed", a.existing(k.Borrowed), k.Borrowed)
	})
}

func TestAgentPoolsGoThroughAKS(t *testing.T) {
	t.Parallel()
	scenarios{
		"a user pool": func(a *account) {
			k := a.busyAKS(azuresim.AKSOptions{AgentPools: twoPools})
			k.AddVolume(azuresim.VolumeOptions{})
			a.deletes(a.only("pool=apps"), done, k.Pools["apps"])
			wantSame(a, "requests", []int{len(a.Writes()), a.writesTo(k.AgentPools["apps"])}, []int{1, 1})
		},
		"one that has gained a node since the review": func(a *account) {
			k := a.aks(azuresim.AKSOptions{AgentPools: twoPools})
			reviewed := a.plan(a.only("pool=apps"))
			k.ScaleUp("apps")
			k.ScaleUp("system")
			a.runs(reviewed, done, k.Pools["apps"])
		},
		"the last system pool": func(a *account) {
			a.aks(azuresim.AKSOptions{AgentPools: twoPools})
			a.leavesWhole(a.only("pool=system"), "last system pool")
		},
		"one of two system pools": func(a *account) {
			k := a.aks(azuresim.AKSOptions{AgentPools: []azuresim.AgentPool{{Name: "old", Size: 1}, {Name: "new", Size: 1, System: true}}})
			a.deletes(a.only("pool=old"), done, k.Pools["old"])
		},
		"a pool of a stopped cluster, which AKS refuses": func(a *account) {
			k := a.aks(azuresim.AKSOptions{AgentPools: twoPools})
			reviewed := a.plan(a.only("pool=apps"))
			k.Stop()
			wantText(a, notes(a.carryOut(a.Context(), reviewed)), "is stopped")
			wantText(a, a.plan(a.only("pool=apps")).HoldOf(inventory.ID(k.AgentPools["apps"])), "is stopped")
			wantSame(a, "tries", a.writesTo(k.AgentPools["apps"]), 0)
			a.deletes(byDefault, done, k.Made)
		},
		"anything else by itself": func(a *account) {
			k := a.busyAKS(azuresim.AKSOptions{})
			k.AddVolume(azuresim.VolumeOptions{})
			for _, selector := range []string{"kind=load-balancer", "kind=disk", "kind=scale-set", "kind=role-assignment", "kind=metric-alert"} {
				a.leavesWhole(plan.Criteria{Only: a.selectors(selector), Data: true})
			}
		},
	}.run(t)
}

func TestAKillBetweenAnAKSClusterAndItsLeftoversLeaksNothing(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	scenarios{
		"a rule, its endpoint and an alert": func(a *account) {
			k, other := a.aks(azuresim.AKSOptions{}), a.aks(azuresim.AKSOptions{Name: "other"})
			m := k.AddMonitoring(azuresim.MonitoringOptions{AssociationsOutlive: true})
			a.Associate(other.ID, m.PrometheusRule)
			a.AddAlert("alerts", "both", k.ID, other.ID)
			a.deletes(everything, done, except(k.Made, m.PrometheusRule, m.Endpoint))
		},
		"an alert goes with the last of its clusters": func(a *account) {
			k, other := a.aks(azuresim.AKSOptions{}), a.aks(azuresim.AKSOptions{Name: "other"})
			alert := a.AddAlert("alerts", "both", k.ID, other.ID)
			a.deletes(byDefault, done, k.Made)
			a.wanted.Name = other.Name
			a.deletes(byDefault, done, plus(other.Made, alert))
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
