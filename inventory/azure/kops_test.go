package azure_test

import (
	"slices"
	"testing"

	"unmoor/deleter/plan"
	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
	"unmoor/ui/text"
)

func TestAKOpsClusterGoesWholeAndPolitely(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]azuresim.KOpsOptions{
		"the reference cluster":          azuresim.ReferenceKOps(),
		"the old master role":            {MasterRole: true, NodeRoles: true},
		"an internal API":                {InternalAPI: true},
		"in the user's group":            {Group: "team"},
		"with the user's route table":    {Group: "team", RouteTable: "team-routes"},
		"with an empty instance group":   {InstanceGroups: []azuresim.InstanceGroup{{Name: "spot"}}},
		"with more roles than are asked": {ControlPlanes: 9, NodeRoles: true},
	} {
		t.Run(name, func(t *testing.T) {
			inAccount(t, azuresim.Options{}, func(a *account) {
				k := a.kops(options)
				a.AddUnrelated(20, 2)
				a.deletes(byDefault, done, k.Made)
				wantSame(a, "counters", a.Counters(), azuresim.Counters{Tokens: 1})
			})
		})
	}
}

// network is what a kOps cluster's subnet keeps in use.
func network(k *azuresim.KOps) []string {
	return []string{k.NodeNSG, k.NATGateway, k.NATPublicIP, k.RouteTable, k.ControlPlaneASG, k.NodeASG}
}

func TestWhatSurvivesAKOpsCluster(t *testing.T) {
	t.Parallel()
	scenarios{
		"a shared group and network that kOps tagged": func(a *account) {
			k := a.kops(azuresim.KOpsOptions{Group: "team", Vnet: "team-net"})
			report := a.deletes(everything, held, sim.Without(k.Made, network(k)))
			a.wantVerdict(report.Plan.Snapshot, inventory.Shared, k.Group, k.Vnet, k.NodeSubnet)
			wantText(a, text.Advice(report.Next()), "--detach")
		},
		"an untagged security group in a shared group": func(a *account) {
			k := a.kops(azuresim.KOpsOptions{Group: "team"})
			a.Add("team", azuresim.TypeNSG, "web", "")
			a.Add("team", azuresim.TypeASG, "web", "")
			a.deletes(everything, done, k.Made)
		},
		"a stranger's database in the cluster's group": func(a *account) {
			k := a.kops(azuresim.KOpsOptions{})
			a.AddDatabase(k.Group, "orders")
			wantText(a, notes(a.deletes(everything, held, except(k.Made, k.Group))), "contains ", "orders")
			wantSame(a, "writes to the group", a.writesTo(k.Group), 0)
		},
		"the state store in the cluster's group": func(a *account) {
			k := a.kops(azuresim.KOpsOptions{StateGroup: kopsName})
			a.deletes(everything, held, except(k.Made, k.Group))
		},
		"clusters with similar names": func(a *account) {
			k := a.kops(azuresim.KOpsOptions{Name: "dev.example.com", Group: "team"})
			for _, name := range []string{"my-dev.example.com", "dev.example.com.au", "dev.example.com-2"} {
				a.kops(azuresim.KOpsOptions{Name: name}).AddService(azuresim.ServiceOptions{})
			}
			a.kops(azuresim.KOpsOptions{Name: "DEV.example.com", Group: "loud"})
			a.deletes(everything, done, k.Made)
		},
		"another cluster in the same group, which tagged it last": func(a *account) {
			k := a.kops(azuresim.KOpsOptions{Group: "team"})
			a.kops(azuresim.KOpsOptions{Name: "prod.k8s.local", Group: "team"}).AddService(azuresim.ServiceOptions{})
			a.deletes(everything, done, k.Made)
		},
		"a user's disk that a policy tagged": func(a *account) {
			k := a.kops(azuresim.KOpsOptions{})
			disk := a.AddDisk(k.Group, "photos")
			a.Tag(disk, "KubernetesCluster", kopsName)
			a.wantVerdict(a.deletes(withData, held, except(k.Made, k.Group)).Plan.Snapshot, inventory.Likely, disk)
		},
		"a copy of an etcd disk, with its tags": func(a *account) {
			k := a.kops(azuresim.KOpsOptions{})
			a.copyTags(k.EtcdDisks[0], a.AddDisk(k.Group, "etcd-before-upgrade"), true)
			a.copyTags(k.EtcdDisks[0], a.AddDisk("backups", "etcd-nightly"), true)
			a.deletes(byDefault, held, except(k.Made, k.Group))
		},
		"a stranger's subnet in the cluster's network": func(a *account) {
			k := a.kops(azuresim.KOpsOptions{})
			a.Add(k.Group, azuresim.TypeSubnet, kopsName+"/lab", `{"properties": {"addressPrefix": "10.9.0.0/24"}}`)
			a.deletes(everything, held, except(k.Made, k.Group, k.Vnet))
		},
		"a second subnet with the cluster's security group": func(a *account) {
			k := a.kops(azuresim.KOpsOptions{})
			subnet := a.Add(k.Group, azuresim.TypeSubnet, kopsName+"/lab", `{"properties": {"networkSecurityGroup": {"id": "`+k.NodeNSG+`"}}}`)
			report := a.deletes(withData, held, except(k.Made, k.Group, k.Vnet, k.NodeNSG, k.NodeASG, k.ControlPlaneASG))
			a.wantVerdict(report.Plan.Snapshot, inventory.Likely, subnet)
		},
		"a managed service that the subnet is delegated to": func(a *account) {
			k := a.kops(azuresim.KOpsOptions{})
			a.set(k.NodeSubnet, "serviceAssociationLinks", []any{map[string]any{"properties": map[string]any{"linkedResourceType": "Microsoft.Web/serverFarms"}}})
			wantText(a, notes(a.deletes(everything, held, except(k.Made, plus(network(k), k.Group, k.Vnet, k.NodeSubnet)...))), "Microsoft.Web/serverFarms")
		},
		"others' role assignments, and inherited ones": func(a *account) {
			k := a.kops(azuresim.KOpsOptions{Group: "team"})
			vm := a.AddVM(azuresim.VMOptions{Group: "ops", Name: "jump"})
			for _, scope := range []string{subscription, k.Group, k.StateAccount} {
				a.AssignRole(scope, "")
				a.AssignRole(scope, vm.ID)
			}
			a.deletes(everything, done, k.Made)
		},
	}.run(t)
}

func TestAClusterOfTheSameNameInAnotherSubscriptionSurvives(t *testing.T) {
	t.Parallel()
	inAccount(t, tenant, func(a *account) {
		a.kops(azuresim.KOpsOptions{})
		k := a.kops(azuresim.KOpsOptions{Subscription: sandboxID})
		a.wantChoices("", "")
		found := a.engine.FindAll(a.Context(), inventory.Scope{Subscriptions: []string{"sandbox"}}, a.wanted)[0]
		s, err := found.Snapshot, found.Err
		a.must(err)
		a.runs(plan.New(s, everything.Select(s)), done, k.Made)
	})
}

func TestRoleAssignmentsGoAtAnyScope(t *testing.T) {
	t.Parallel()
	inAccount(t, azuresim.Options{}, func(a *account) {
		k := a.kops(azuresim.KOpsOptions{})
		gone := k.Made
		for _, scope := range []string{subscription, a.AddGroup("dns"), a.AddDatabase("data", "orders"), k.NodeSubnet} {
			gone = plus(gone, a.AssignRole(scope, k.ScaleSets["nodes"]))
		}
		a.deletes(byDefault, done, gone)
	})
}

func TestKOpsTagsAreUnderstood(t *testing.T) {
	t.Parallel()
	inAccount(t, azuresim.Options{}, func(a *account) {
		k := a.kops(azuresim.KOpsOptions{MasterRole: true, ControlPlanes: 3, Zones: []string{"1", "3"}, InstanceGroups: []azuresim.InstanceGroup{{
			Name: "gpu", Size: 1, Labels: map[string]string{"example.com/team": "ml"}, Taints: []string{"nvidia.com/gpu=true:NoSchedule", "my_key=x:NoExecute"},
		}}})
		cilium := a.Add(k.Group, azuresim.TypeDisk, "a.etcd-cilium."+kopsName, `{"tags": {"KubernetesCluster": "dev.k8s.local", "k8s.io_etcd_cilium": "a/a"}}`)
		s := a.scan()
		wantSame(a, "facts", a.resource(s, k.ScaleSets["gpu"]).Facts,
			"[{Node label example.com/team=ml} {Node taint my_key=x:NoExecute} {Node taint nvidia.com/gpu=true:NoSchedule}]")
		wantSame(a, "failure domains", s.FailureDomains(), "[1 3]")
		for _, id := range slices.Concat(k.Pools["master-eastus-1"], k.EtcdDisks, []string{cilium}) {
			if r := a.resource(s, id); r.Role != inventory.RoleControlPlane || r.Data || r.Verdict != inventory.Owned {
				a.Errorf("%s is %s, has the role %s, and data is %t", r, r.Verdict, r.Role, r.Data)
			}
		}
	})
}

func TestARoleOnTheGroupAloneFinishesAKOpsCluster(t *testing.T) {
	t.Parallel()
	inAccount(t, azuresim.Options{}, func(a *account) {
		k := a.kops(azuresim.KOpsOptions{})
		a.LimitRoleTo(k.Group)
		report := a.deletes(byDefault, done, sim.Without(k.Made, matching(k.RoleAssignments, k.StateAccount)))
		wantText(a, report.Plan.Snapshot.Advice, "can read only some resource groups")
	})
}
