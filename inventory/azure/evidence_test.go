package azure_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"unmoor/deleter"
	"unmoor/deleter/plan"
	"unmoor/internal/recorded"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
)

func TestACollectionRuleIsOwnedOnlyIfTheAddOnMadeItForTheCluster(t *testing.T) {
	t.Parallel()
	years := time.Date(1995, 1, 1, 0, 0, 0, 0, time.UTC)
	each := scenarios{
		"the add-on's name, but older than the cluster": func(a *account) {
			k := a.aks(azuresim.AKSOptions{})
			m := k.AddMonitoring(azuresim.MonitoringOptions{AssociationsOutlive: true})
			a.SetCreated(years, m.InsightsRule)
			a.deletes(withData, done, except(k.Made, m.InsightsRule))
			a.deletes(withData, done, nil)
			a.deletes(everything, done, []string{m.InsightsRule})
		},
		"the add-on's name, in another group": func(a *account) {
			k := a.aks(azuresim.AKSOptions{})
			link := a.Associate(k.ID, a.Add("platform", azuresim.TypeCollectionRule, "MSCI-eastus-shop", `{}`))
			a.deletes(withData, done, plus(k.Made, link))
		},
		"a name that the add-on has cut": func(a *account) {
			k := a.aks(azuresim.AKSOptions{Name: "a-cluster-whose-name-is-far-too-long-for-any-of-its-rules"})
			k.AddMonitoring(azuresim.MonitoringOptions{})
			a.deletes(byDefault, done, k.Made)
		},
	}
	for _, typ := range []string{azuresim.TypeCollectionRule, azuresim.TypeCollectionEndpoint} {
		for _, name := range []string{"platform-logs", "MSProm-eastus-other"} {
			each[filepath.Base(typ)+" "+name] = func(a *account) {
				k := a.aks(azuresim.AKSOptions{})
				theirs := a.Add(k.Group, typ, name, `{}`)
				link := a.Associate(k.ID, theirs)
				a.wantVerdict(a.deletes(everything, done, plus(k.Made, link)).Plan.Snapshot, inventory.Shared, theirs)
			}
		}
	}
	each.run(t)
}

// sweepable returns the plans of a sweep of all that is a day old, in the same process.
func (a *account) sweepable(fromOldest bool, installers ...string) []*plan.Plan {
	a.Helper()
	planned, err := a.engine.PlanSweep(a.Context(), inventory.Scope{}, deleter.Sweep{
		Match: []plan.Match{{}}, Installers: installers,
		OlderThan: 24 * time.Hour, FromOldest: fromOldest, Limit: 20, Criteria: withData,
	})
	a.must(err)
	return planned.Plans
}

func TestNothingThatAPredecessorLeftDatesAManagedCluster(t *testing.T) {
	t.Parallel()
	each := scenarios{}
	for name, become := range map[string]func(*account, *azuresim.AKS){
		"just made":   func(*account, *azuresim.AKS) {},
		"an hour old": func(*account, *azuresim.AKS) { time.Sleep(time.Hour) },
		"still being created": func(a *account, k *azuresim.AKS) {
			a.SetState(k.ID, "Creating")
			a.Remove(k.NodeGroup)
		},
	} {
		each[name] = func(a *account) {
			old := a.aks(azuresim.AKSOptions{})
			old.AddMonitoring(azuresim.MonitoringOptions{})
			wantSame(a, "plans for the predecessor", len(a.sweepable(false, "aks")), 1)
			a.Remove(old.ID)
			become(a, a.aks(azuresim.AKSOptions{Created: time.Now()}))
			for _, fromOldest := range []bool{false, true} {
				a.restart()
				wantSame(a, fmt.Sprint("plans, from the oldest: ", fromOldest), len(a.sweepable(fromOldest, "aks")), 0)
			}
		}
	}
	each.run(t)
}

func TestAStartedAKSClusterIsHeldForHavingBeenStopped(t *testing.T) {
	t.Parallel()
	inAccount(t, azuresim.Options{}, func(a *account) {
		k := a.busyAKS(azuresim.AKSOptions{})
		nodes := matching(k.Made, "/virtualmachines/")
		k.Stop()
		reviewed := a.plan(byDefault)
		a.Start(k.ID)
		for _, node := range nodes {
			a.Recreate(node)
		}
		wantText(a, notes(a.runs(reviewed, held, nil)), "was stopped at the review, and AKS cluster shop runs now")
	})
}

func TestATagThatAKSPassesOnMakesNoCluster(t *testing.T) {
	t.Parallel()
	inAccount(t, azuresim.Options{}, func(a *account) {
		k := a.aks(azuresim.AKSOptions{UsersOutboundIP: true, UsersVnet: true, Tags: map[string]string{"KubernetesCluster": "shop"}})
		wantSame(a, "clusters", a.states(), "map[shop:aks active]")
		wantSame(a, "kOps clusters", len(a.sweepable(false, "kops")), 0)
		a.deletes(everything, done, k.Made)

		a.forget()
		a.restart()
		wantSame(a, "kOps clusters once it is gone", len(a.sweepable(false)), 0)
		_, err := a.tryScan()
		wantText(a, err, "there is no cluster")
	})
}

func TestClustersThatAreRebuiltAreSeenAndDeletedByTheSameProcess(t *testing.T) {
	t.Parallel()
	each := scenarios{}
	for name, options := range map[string]azuresim.KOpsOptions{"in their own groups": {}, "in the user's group": {Group: "team"}} {
		each[name] = func(a *account) {
			var counts []string
			for range 2 {
				var made []string
				for i := range 10 {
					options.Name, options.Created = fmt.Sprintf("e2e-%d.k8s.local", i), time.Now()
					made = append(made, a.AddKOps(options).Made...)
				}
				time.Sleep(25 * time.Hour)
				rows, _ := a.engine.Clusters(a.Context(), inventory.Scope{}, nil)
				count := map[string]int{}
				for _, row := range rows {
					count[row.Cluster.Name] = row.Resources
				}
				counts = append(counts, fmt.Sprint(count))
				run, err := a.engine.Start(a.Context(), a.sweepable(false)...)
				a.must(err)
				for _, report := range run.Wait() {
					wantSame(a, notes(report), report.Outcome, done)
				}
				wantSame(a, "left", len(a.existing(made)), 0)
			}
			wantSame(a, "resources in the overview", counts[1], counts[0])
		}
	}
	each.run(t)
}

func TestLeftoversNeedsProof(t *testing.T) {
	t.Parallel()
	wantState := func(a *account, want inventory.State) {
		a.Helper()
		wantSame(a, "its state", a.scan().Summary().State, want)
		rows, _ := a.engine.Clusters(a.Context(), inventory.Scope{}, nil)
		var states []inventory.State
		for _, row := range rows {
			if !row.Cluster.IsOrphans() {
				states = append(states, row.State)
			}
		}
		wantSame(a, "the overview", states, []inventory.State{want})
	}
	scenarios{
		"a node group whose cluster cannot be read": func(a *account) {
			a.aks(azuresim.AKSOptions{}).Stop()
			a.DenyReads(azuresim.TypeAKS)
			wantState(a, inventory.Unclear)
		},
		"machines that cannot be listed": func(a *account) {
			a.capz(azuresim.CAPZOptions{})
			a.DenyReads(azuresim.TypeVM)
			wantState(a, inventory.Unclear)
		},
		"OpenShift on machines without its marks": func(a *account) {
			o := a.openShift(azuresim.OpenShiftOptions{Workers: -1})
			for _, id := range o.Made {
				if len(matching([]string{id}, "/virtualmachines/", "/networkinterfaces/")) > 0 || id == o.Group {
					a.Edit(id, func(body map[string]any) { delete(body, "tags") })
				}
			}
			wantState(a, inventory.Active)
			for _, master := range o.Masters {
				a.Remove(master.ID)
			}
			a.AddVM(azuresim.VMOptions{Group: o.Group, Name: "node1"})
			wantState(a, inventory.Unclear)
		},
		"OpenShift from the recorded UPI templates": func(a *account) {
			layout, err := azuresim.ReadLayout(recorded.Path(a, "managed-layouts", "openshift-upi.json"))
			a.must(err)
			a.AddLayout(layout)
			a.wanted.Name = layout.Cluster
			wantState(a, inventory.Active)
		},
	}.run(t)
}
