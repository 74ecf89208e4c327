package azure_test

import (
	"fmt"
	"net/http"
	"reflect"
	"testing"
	"time"

	"unmoor/deleter/plan"
	"unmoor/deleter/record"
	"unmoor/deleter/run"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
)

var networkLayer = azuresim.CAPZOptions{ControlPlanes: -1, Workers: -1, Private: true, HubGroup: "hub", OutboundLB: true, Bastion: true, PrivateEndpoint: true}

type definitions map[string]map[string]any

// definitions leaves out NICs, which Azure makes for an endpoint under a new name each time.
func (a *account) definitions() definitions {
	all := definitions{}
	for _, id := range sim.Without(a.IDs(), matching(a.IDs(), "/networkinterfaces/")) {
		all[id] = a.Definition(id)
	}
	return all
}

// wantDefinitions checks that the cloud is as it was, but for the missing resources.
func (a *account) wantDefinitions(before definitions, missing ...string) {
	a.Helper()
	now := a.definitions()
	for id, want := range before {
		if len(except([]string{id}, missing...)) == 0 {
			want = nil
		}
		if !reflect.DeepEqual(now[id], want) {
			a.Errorf("%s is\n%v, want\n%v", id, now[id], want)
		}
	}
	wantSame(a, "resources", len(now), len(before)-len(missing))
}

func (a *account) planRestore(only ...string) *plan.Plan {
	a.Helper()
	a.restart()
	p, err := a.engine.PlanRestore(a.Context(), inventory.Scope{}, record.Last, a.selectors(only...))
	a.must(err)
	return p
}

func (a *account) restores(outcome run.Outcome, only ...string) *run.Report {
	a.Helper()
	return a.runs(a.planRestore(only...), outcome, nil)
}

func TestARestoreGivesBackTheSameDefinitions(t *testing.T) {
	t.Parallel()
	for name, build := range map[string]func(*account) []string{
		"CAPZ's network layer": func(a *account) []string { return a.capz(networkLayer).Made },
		"in others' parents": func(a *account) []string {
			return a.capz(azuresim.CAPZOptions{ControlPlanes: -1, Workers: -1, Private: true, UsersDNSGroup: "dns", HubGroup: "hub", NetworkGroup: "net"}).Made
		},
		"kOps's network layer": func(a *account) []string { return a.withoutMachines(a.kops(azuresim.KOpsOptions{})) },
		"what --detach removed": func(a *account) []string {
			return a.withoutMachines(a.kops(azuresim.KOpsOptions{Group: "team", Vnet: "team-net"}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			inAccount(t, azuresim.Options{}, func(a *account) {
				made := build(a)
				before := a.definitions()
				a.deletes(plan.Criteria{Detach: true}, done, made)
				a.restores(done)
				a.wantDefinitions(before)
				writes := len(a.Writes())
				a.restores(done)
				wantSame(a, "writes of a second restore", len(a.Writes())-writes, 0)
				wantSame(a, "early polls", a.Counters().EarlyPolls, 0)
			})
		})
	}
}

func (a *account) withoutMachines(k *azuresim.KOps) []string {
	a.deletes(a.only("kind=scale-set", "kind=disk"), done, matching(k.Made, "/microsoft.compute/", "/roleassignments/"))
	return k.Made
}

func TestARestoreMeetsAChangedCloud(t *testing.T) {
	t.Parallel()
	deleted := func(a *account) (*azuresim.CAPZ, definitions) {
		z := a.capz(networkLayer)
		before := a.definitions()
		a.deletes(a.only("kind=bastion", "kind=public-ip", "kind=load-balancer", "kind=private-dns-zone"), held,
			matching(z.Made, "bastionhosts", "bastion-pip", "outbound", "/loadbalancers/", "/privatednszones/"))
		return z, before
	}
	scenarios{
		"a name taken meanwhile": func(a *account) {
			z, before := deleted(a)
			address := a.Add(z.Group, azuresim.TypePublicIP, "capz-azure-bastion-pip", `{"tags": {"team": "web"}}`)
			before[address] = a.Definition(address)
			wantText(a, notes(a.restores(held)), "a different resource has taken its name")
			a.wantDefinitions(before, z.Bastion)
		},
		"a name taken between the check and the write": func(a *account) {
			z, before := deleted(a)
			a.onWrite(z.Bastion, func() {
				before[z.Bastion] = a.Definition(a.Add(z.Group, azuresim.TypeBastion, "capz-azure-bastion", ""))
			})
			a.restores(held)
			a.wantDefinitions(before)
		},
		"a zone no longer offered": func(a *account) {
			z, before := deleted(a)
			a.SetZones("eastus", "1", "2")
			wantText(a, notes(a.restores(held)), "eastus no longer offers zone 3")
			a.wantDefinitions(before, plus(matching(z.Made, "bastion-pip", "node-outbound"), z.Bastion, z.OutboundLB)...)
			asked := 0
			for _, r := range a.Requests() {
				asked += len(matching([]string{r.Path}, "/skus"))
			}
			wantSame(a, "reads of the SKUs", asked, 1)
		},
		"a failure does not stop the rest": func(a *account) {
			z, before := deleted(a)
			a.DenyWrites(azuresim.TypeBastion)
			wantText(a, notes(a.restores(failed)), "bastionHosts/write")
			a.wantDefinitions(before, z.Bastion)
		},
		"a create that answers at once with the state Failed": func(a *account) {
			z, before := deleted(a)
			a.Inject(sim.Fault{Method: http.MethodPut, Path: z.Bastion, Times: 1, Status: http.StatusOK, Body: `{"properties": {"provisioningState": "Failed"}}`})
			a.restores(done)
			a.wantDefinitions(before)
		},
		"only one resource, with what it needs": func(a *account) {
			z, before := deleted(a)
			a.restores(done, "kind=bastion")
			a.wantDefinitions(before, matching(z.Made, "outbound", "/loadbalancers/", "/privatednszones/")...)
		},
		"a subnet that has since been given another security group": func(a *account) {
			k := a.kops(azuresim.KOpsOptions{Group: "team", Vnet: "team-net"})
			a.deletes(plan.Criteria{Detach: true}, done, k.Made)
			a.set(k.NodeSubnet, "networkSecurityGroup", link(a.Add("team", azuresim.TypeNSG, "theirs", "")))
			subnet := a.Definition(k.NodeSubnet)
			report := a.restores(held)
			wantText(a, notes(report), "has since been given theirs")
			wantText(a, report.Plan.Lost, "scale set nodes.dev.k8s.local")
			wantSame(a, "the subnet", a.Definition(k.NodeSubnet), subnet)
		},
	}.run(t)
}

func TestAnInterruptedRestoreIsFinishedByTheNext(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"/networksecuritygroups/", "/subnets/", "/virtualnetworkpeerings/", "/virtualnetworklinks/", "/bastionhosts/"} {
		for pause, name := range map[time.Duration]string{0: "at once", time.Hour: "later"} {
			t.Run(kind+name, func(t *testing.T) {
				inAccount(t, azuresim.Options{}, func(a *account) {
					z := a.capz(networkLayer)
					before := a.definitions()
					a.deletes(byDefault, done, z.Made)
					a.interrupt(a.planRestore(), func(path string) bool { return len(matching([]string{path}, kind)) > 0 })
					time.Sleep(pause)
					a.restores(done)
					a.wantDefinitions(before)
				})
			})
		}
	}
}

func TestARestoreRebuildsNothingThatAKSRan(t *testing.T) {
	t.Parallel()
	makesNothing := func(a *account, why string) {
		before := a.IDs()
		wantText(a, notes(a.restores(held)), why)
		wantSame(a, "made", sim.Without(a.IDs(), before), []string{})
	}
	scenarios{
		"the API's record and link in the user's zone": func(a *account) {
			a.deletes(everything, done, a.aks(broughtAll).Made)
			before := a.IDs()
			wantText(a, fmt.Sprint(a.restores(done).Plan.Lost), "DNS link")
			wantSame(a, "made", sim.Without(a.IDs(), before), []string{})
		},
		"a node group that had outlived its cluster": func(a *account) {
			k := a.aks(azuresim.AKSOptions{})
			k.Orphan()
			a.deletes(everything, done, k.Made)
			makesNothing(a, "run by AKS cluster shop")
		},
		"what lay in one that is still there": func(a *account) {
			k := a.aks(azuresim.AKSOptions{})
			volume := k.AddVolume(azuresim.VolumeOptions{Detached: true})
			k.Orphan()
			a.deletes(byDefault, held, sim.Without(k.Made, []string{volume, k.NodeGroup}, matching(k.Made, "/roleassignments/")))
			makesNothing(a, "run by AKS cluster shop")
		},
	}.run(t)
}

func TestAPrivateRecordDoesNotReturnOnAnAddressThatWasDynamic(t *testing.T) {
	t.Parallel()
	inAccount(t, azuresim.Options{}, func(a *account) {
		z := a.capz(azuresim.CAPZOptions{})
		balancer := z.AddService(azuresim.ServiceOptions{Internal: true}).LoadBalancer
		zone := a.Add("dns", azuresim.TypeDNSZone, "corp.example", "")
		link := a.Add("dns", azuresim.TypeDNSLink, "corp.example/nodes", `{"properties": {"virtualNetwork": {"id": "`+z.Vnet+`"}}}`)
		name := a.AddRecord(zone, "A", "db", a.resource(a.scan(), balancer).Addresses[0])
		time.Sleep(time.Hour) // for the subscription's list of zones
		p := a.plan(everything)
		a.Remove(link)
		a.carryOut(a.Context(), p)
		wantText(a, notes(a.restores(held)), "does not get back")
		wantSame(a, "load balancer and record", []bool{a.Has(balancer), a.Has(name)}, []bool{true, false})
	})
}
