package azure_test

import (
	"slices"
	"testing"

	"unmoor/deleter/plan"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
)

func TestSameNamedAKSClustersAreToldApart(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	inAccount(t, azuresim.Options{}, func(a *account) {
		k := a.aks(azuresim.AKSOptions{Group: "team"})
		a.Remove(k.NodeGroup)
		a.deletes(byDefault, done, k.Made)
	})
}

func TestOthersLeaveManagedClustersAlone(t *testing.T) {
	t.Parallel()
	scenarios{
		"a fleet's hub": func(a *account) {
			a.wanted.Name = a.AddFleet("fleets", "all").Hub.Name
			a.leavesWhole(everything, "run by")
		},
		"Cluster API, which made one": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{})
			k := a.aks(azuresim.AKSOptions{Name: z.Name, Group: z.Group, CAPZ: true})
			a.wanted.Installers = []string{"cluster-api"}
			a.deletes(everything, held, except(z.Made, z.Group))
			a.wanted.Installers = []string{"aks"}
			wantText(a, a.plan(byDefault).Warnings(), "pause it first")
			a.deletes(byDefault, done, k.Made)
		},
		"Cluster API, whose network and peerings one needs": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{ControlPlanes: -1, Workers: -1, HubGroup: "hub", PrivateEndpoint: true})
			k := a.aks(azuresim.AKSOptions{Name: z.Name, Group: z.Group, CAPZ: true})
			a.set(k.AgentPools["system"], "vnetSubnetID", z.NodeSubnet)
			a.wanted.Installers = []string{"cluster-api"}
			a.leavesWhole(byDefault, "delete that cluster first")
			a.wanted.Installers = []string{"aks"}
			a.deletes(byDefault, done, k.Made)
			a.wanted.Installers = nil
			a.deletes(byDefault, done, z.Made)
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
	t.Parallel()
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
	t.Parallel()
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
			a.leavesWhole(byDefault, "has data on it")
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
