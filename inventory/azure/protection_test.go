package azure_test

import (
	"slices"
	"testing"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
	"unmoor/inventory/azure/arm"
)

func TestLocksAndKeepTagsShowInThePlanAndCostNoRequest(t *testing.T) {
	t.Parallel()
	// Each case protects something, and returns what must stay.
	for name, protect := range map[string]func(*account, *azuresim.KOps) []string{
		"a lock on the subscription": func(a *account, k *azuresim.KOps) []string { a.Lock(subscription); return k.Made },
		"a lock on the group": func(a *account, k *azuresim.KOps) []string {
			a.LockReadOnly(k.Group)
			return k.Made
		},
		"a keep tag on the group": func(a *account, k *azuresim.KOps) []string {
			a.Tag(k.Group, "Do-Not-Delete", "")
			return k.Made
		},
		"a lock on an address": func(a *account, k *azuresim.KOps) []string {
			a.Lock(k.APIPublicIP)
			return []string{k.APIPublicIP, k.Group}
		},
		"a lock on a subnet": func(a *account, k *azuresim.KOps) []string {
			a.Lock(k.NodeSubnet)
			return plus(network(k), k.NodeSubnet, k.Vnet, k.Group)
		},
		"a lock on one security rule": func(a *account, k *azuresim.KOps) []string {
			a.Lock(a.Add(k.Group, azuresim.TypeNSG+"/securityRules", kopsName+"/AllowSSH", ""))
			return []string{k.NodeNSG, k.NodeASG, k.ControlPlaneASG, k.Group}
		},
		"a lock on a role assignment's scope": func(a *account, k *azuresim.KOps) []string {
			a.Lock(k.StateAccount)
			return matching(k.RoleAssignments, k.StateAccount)
		},
		"a keep tag on a scale set": func(a *account, k *azuresim.KOps) []string {
			a.Tag(k.ScaleSets["nodes"], "UNMOOR-KEEP", "no")
			return slices.Concat(k.Pools["nodes"], network(k), []string{k.NodeSubnet, k.Vnet, k.Group})
		},
	} {
		t.Run(name, func(t *testing.T) {
			inAccount(t, azuresim.Options{}, func(a *account) {
				k := a.kops(azuresim.KOpsOptions{NodeRoles: true})
				stays := protect(a, k)
				report := a.deletes(everything, held, sim.Without(k.Made, stays))
				wantSame(a, "held in the plan", len(report.Plan.Held), len(stays))
				wantSame(a, "refusals", a.Counters().Refusals, 0)
			})
		})
	}
}

func TestProtectionCoversWhatItShouldAndNoMore(t *testing.T) {
	t.Parallel()
	const registry = subscription + "/resourcegroups/registries/providers/microsoft.containerregistry/registries/images"
	scenarios{
		"a lock on another record in the user's zone": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{Private: true, UsersDNSGroup: "dns"})
			a.Lock(z.DNSZone + "/a/intranet")
			a.deletes(byDefault, done, z.Made)
		},
		"a keep tag on a registry keeps no role that the cluster had there": func(a *account) {
			k := a.aks(azuresim.AKSOptions{Registry: true})
			wantSame(a, "tagged, and roles", []any{a.Tag(registry, "unmoor-keep", ""), len(matching(k.Made, registry))}, []any{true, 1})
			a.deletes(byDefault, done, k.Made)
		},
		"a keep tag on the registry's group does": func(a *account) {
			k := a.aks(azuresim.AKSOptions{Registry: true})
			a.Tag(arm.GroupOf(registry), "unmoor-keep", "")
			a.deletes(byDefault, held, sim.Without(k.Made, matching(k.Made, registry)))
		},
		"a keep tag on a VM's extension": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{})
			a.Tag(matching(z.Made, z.Workers[0].ID+"/extensions")[0], "unmoor-keep", "")
			a.deletes(a.only("pool=nodes"), held, matching(z.Made, z.Workers[1].ID, z.Workers[1].NIC, z.Workers[1].OSDisk))
		},
		"a lock since the review": func(a *account) {
			k := a.kops(azuresim.KOpsOptions{})
			a.onWrite(k.APIPublicIP, func() { a.Lock(k.APIPublicIP) })
			a.deletes(byDefault, held, except(k.Made, k.APIPublicIP, k.Group))
			wantSame(a, "tries", a.writesTo(k.APIPublicIP), 1)
		},
	}.run(t)
}

func TestAManifestOnlyKeepsMore(t *testing.T) {
	t.Parallel()
	scenarios{
		"a group and network with the cluster's own name": func(a *account) {
			k := a.kops(azuresim.KOpsOptions{})
			k.AddVolume(azuresim.VolumeOptions{Detached: true})
			a.options.Declared = inventory.Declared{{Kind: "resource-group", Name: kopsName}, {Kind: "virtual-network", Name: kopsName}}
			report := a.deletes(everything, held, sim.Without(k.Made, k.Data, network(k), []string{k.Group, k.Vnet, k.NodeSubnet}))
			a.wantVerdict(report.Plan.Snapshot, inventory.Shared, k.Group, k.Vnet, k.NodeSubnet)
		},
		"even what a record attributes": func(a *account) {
			k := a.kops(azuresim.KOpsOptions{})
			a.deletes(a.only("pool=nodes"), done, k.Pools["nodes"])
			a.options.Declared = inventory.Declared{{Name: k.APIPublicIP}}
			a.deletes(everything, held, except(k.Made, k.APIPublicIP, k.Group))
		},
	}.run(t)
}
