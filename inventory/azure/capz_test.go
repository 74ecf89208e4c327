package azure_test

import (
	"maps"
	"path"
	"slices"
	"testing"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/inventory"
)

// fullCAPZ has every kind that CAPZ makes.
var fullCAPZ = azuresim.CAPZOptions{
	Private: true, HubGroup: "hub", OutboundLB: true, Bastion: true, PrivateEndpoint: true,
	ControlPlanes: 3, UniformPool: 2, FlexiblePool: 2, IdentityGroup: "identities", SystemIdentities: true,
}

func TestACAPZClusterGoesWholeAndWhatTheUserBroughtStays(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]azuresim.CAPZOptions{
		"the default":              {},
		"every kind":               fullCAPZ,
		"availability sets":        {AvailabilitySets: true},
		"in the user's group":      {Group: "team", UsersGroup: true, UniformPool: 1, FlexiblePool: 1},
		"over two groups":          {NetworkGroup: "net", Bastion: true, HubGroup: "hub"},
		"the user's network":       {NetworkGroup: "net", UsersVnet: true},
		"the user's address":       {Group: "team", UsersGroup: true, UsersAPIPublicIP: true},
		"the user's zone":          {Private: true, UsersDNSGroup: "dns", HubGroup: "hub"},
		"the user's zone, network": {Private: true, UsersDNSGroup: "dns", NetworkGroup: "net", UsersVnet: true},
		"no machines":              {ControlPlanes: -1, Workers: -1, NetworkGroup: "net", UsersVnet: true},
		"many machines":            {Workers: 60, SystemIdentities: true},
	} {
		t.Run(name, func(t *testing.T) {
			inAccount(t, azuresim.Options{}, func(a *account) {
				z := a.capz(options)
				a.capz(azuresim.CAPZOptions{Name: "capz-2", HubGroup: "hub", IdentityGroup: "identities"})
				a.deletes(byDefault, done, z.Made)
				wantSame(a, "counters", a.Counters(), azuresim.Counters{Tokens: 1})
			})
		})
	}
}

// nodeNetwork is what a stranger in a CAPZ cluster's node subnet keeps in use.
func nodeNetwork(z *azuresim.CAPZ) []string {
	return []string{z.NodeSubnet, z.NodeNSG, z.RouteTable, z.NATGateway, z.NATPublicIP, z.Vnet, z.Group}
}

func TestPeeringsOfTheUsersNetworkAreLikely(t *testing.T) {
	t.Parallel()
	inAccount(t, azuresim.Options{}, func(a *account) {
		z := a.capz(azuresim.CAPZOptions{NetworkGroup: "net", UsersVnet: true, HubGroup: "hub"})
		a.Add(z.NetworkGroup, azuresim.TypePeering, "capz-vnet/to-the-hub", `{"properties": {"remoteVirtualNetwork": {"id": "`+z.HubVnet+`"}}}`)
		a.wantVerdict(a.deletes(byDefault, done, except(z.Made, z.Peering, z.HubPeering)).Plan.Snapshot, inventory.Likely, z.Peering, z.HubPeering)
		a.deletes(everything, done, z.Made)
	})
}

func TestWhatSurvivesACAPZCluster(t *testing.T) {
	t.Parallel()
	scenarios{
		"the user's address, network and identity in the cluster's group": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{UsersVnet: true, UsersAPIPublicIP: true, IdentityGroup: capzName})
			report := a.deletes(everything, held, except(z.Made, z.Group))
			a.wantVerdict(report.Plan.Snapshot, inventory.Shared, z.APIPublicIP, z.Vnet, z.Identity, z.IdentityRole)
		},
		"an API record that points elsewhere": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{Private: true, UsersDNSGroup: "dns"})
			a.set(z.APIRecord, "aRecords", []any{map[string]any{"ipv4Address": "10.0.0.100"}, map[string]any{"ipv4Address": "10.7.0.1"}})
			a.wantVerdict(a.deletes(withData, done, except(z.Made, z.APIRecord)).Plan.Snapshot, inventory.Likely, z.APIRecord)
		},
		"an API record that is pointed elsewhere after the review": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{Private: true, UsersDNSGroup: "dns"})
			a.onWrite(z.APIRecord, func() { a.set(z.APIRecord, "aRecords", []any{map[string]any{"ipv4Address": "10.7.0.1"}}) })
			a.deletes(byDefault, failed, except(z.Made, z.APIRecord))
		},
		"another cluster's API record with the same private address": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{Private: true, Group: "team", UsersGroup: true})
			a.capz(azuresim.CAPZOptions{Name: "other", Private: true, Group: "team", UsersGroup: true})
			a.deletes(everything, done, z.Made)
		},
		"a stranger's record in the cluster's zone": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{Private: true})
			a.Add(z.Group, azuresim.TypeARecord, "capz.capz.io/wiki", `{"properties": {"aRecords": [{"ipv4Address": "10.0.0.101"}]}}`)
			a.deletes(everything, held, except(z.Made, z.Group, z.DNSZone, z.DNSZone+"/soa/@"))
		},
		"a peering that CAPZ did not name": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{HubGroup: "hub"})
			a.Remove(z.HubPeering)
			theirs := a.Add("hub", azuresim.TypePeering, "hub-vnet/spoke-7", `{"properties": {"remoteVirtualNetwork": {"id": "`+z.Vnet+`"}}}`)
			a.wantVerdict(a.deletes(withData, held, except(z.Made, z.Vnet, z.Group)).Plan.Snapshot, inventory.Likely, theirs)
		},
		"a stranger's VM in a subnet": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{})
			a.AddVM(azuresim.VMOptions{Group: "ops", Name: "jump", Subnet: z.NodeSubnet})
			wantText(a, notes(a.deletes(everything, held, sim.Without(z.Made, nodeNetwork(z)))), "used by NIC jump-nic")
		},
		"a stranger's VM behind a load balancer": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{})
			a.AddVM(azuresim.VMOptions{Group: "ops", Name: "jump", LoadBalancer: z.APILoadBalancer})
			a.deletes(everything, held, except(z.Made, z.APILoadBalancer, z.APIPublicIP, z.Group))
		},
		"a stranger's VM that joins a load balancer after the review": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{})
			plan := a.plan(everything)
			a.AddVM(azuresim.VMOptions{Group: "ops", Name: "jump", LoadBalancer: z.APILoadBalancer})
			a.runs(plan, held, except(z.Made, z.APILoadBalancer, z.APIPublicIP, z.Group))
		},
		"a stranger's VM in a Flexible scale set": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{FlexiblePool: 2})
			a.set(a.AddVM(azuresim.VMOptions{Group: z.Group, Name: "capz-mp-1_batch", DeleteParts: true}).ID, "virtualMachineScaleSet", link(z.FlexiblePool))
			a.deletes(everything, held, except(z.Made, plus(nodeNetwork(z), z.FlexiblePool)...))
		},
		"a disk that would go with its machine": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{})
			vm := z.Workers[0]
			a.AttachDisk(a.AddDisk("data", "photos"), vm.ID, true)
			report := a.deletes(everything, held, sim.Without(z.Made, nodeNetwork(z), matching(z.Made, vm.ID, vm.NIC, vm.OSDisk)))
			wantText(a, notes(report), "would also delete disk photos")
		},
		"a disk that is set to go with its machine after the review": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{UniformPool: 1})
			plan := a.plan(a.only("pool=capz-mp-0"))
			a.AttachDisk(a.AddDisk("data", "photos"), z.UniformPool+"/virtualmachines/0", true)
			a.runs(plan, held, nil)
		},
		"a disk that is only attached": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{UniformPool: 1, FlexiblePool: 1})
			for name, machine := range map[string]string{"a": z.Workers[0].ID, "b": z.FlexibleMembers[0].ID, "c": z.UniformPool + "/virtualmachines/0"} {
				a.AttachDisk(a.AddDisk("data", name), machine, false)
			}
			a.deletes(everything, done, z.Made)
		},
		"what is marked for two clusters": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{Group: "team", UsersGroup: true})
			a.Tag(z.APIPublicIP, capzMark+"-2", "owned")
			a.wantVerdict(a.deletes(everything, done, except(z.Made, z.APIPublicIP)).Plan.Snapshot, inventory.Shared, z.APIPublicIP)
		},
	}.run(t)
}

// setDisks changes a machine's storage profile.
func (a *account) setDisks(machine string, change func(profile map[string]any)) {
	a.Edit(machine, func(body map[string]any) {
		change(body["properties"].(map[string]any)["storageProfile"].(map[string]any))
	})
}

func TestWhatGoesWithAMachineIsInThePlan(t *testing.T) {
	t.Parallel()
	scenarios{
		"a volume with deleteOption Delete": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{})
			volume := z.AddVolume(azuresim.VolumeOptions{Detached: true})
			a.AttachDisk(volume, z.Workers[0].ID, true)
			a.deletes(a.only(path.Base(z.Workers[0].ID)), held, nil)
			a.deletes(withData, done, z.Made)
			wantSame(a, "deletes of its own", a.writesTo(volume), 0)
		},
		"a data disk from a Uniform scale set's model": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{UniformPool: 1})
			a.setDisks(z.UniformPool+"/virtualmachines/0", func(profile map[string]any) {
				profile["dataDisks"] = []any{map[string]any{"lun": 0, "name": "scratch", "createOption": "Empty", "diskSizeGB": 64}}
			})
			wantText(a, notes(a.deletes(a.only("pool=capz-mp-0"), held, nil)), "instance disk scratch, which has data on it")
			a.deletes(withData, done, z.Made)
		},
		"ephemeral OS disks, listed or not": func(a *account) {
			z := a.capz(azuresim.CAPZOptions{})
			for _, vm := range z.Workers {
				a.setDisks(vm.ID, func(profile map[string]any) {
					maps.Copy(profile["osDisk"].(map[string]any), map[string]any{"diffDiskSettings": map[string]any{"option": "Local"}, "deleteOption": "Delete"})
				})
			}
			a.Remove(z.Workers[1].OSDisk)
			wantText(a, a.deletes(byDefault, done, z.Made).Plan.StepOf(inventory.ID(z.Workers[0].ID)).Along, "_OSDisk")
		},
	}.run(t)
}

func TestOnlyOneMachinePoolGoes(t *testing.T) {
	t.Parallel()
	for _, pool := range []string{"control-plane", "capz-mp-0", "capz-mp-1"} {
		t.Run(pool, func(t *testing.T) {
			inAccount(t, azuresim.Options{}, func(a *account) {
				z := a.capz(fullCAPZ)
				a.deletes(a.only("pool="+pool), done, z.Pools[pool])
			})
		})
	}
	scenarios{"a deployment, by its availability set": func(a *account) {
		z := a.capz(azuresim.CAPZOptions{AvailabilitySets: true})
		a.deletes(a.only("pool=capz-md-0"), done, slices.Concat(z.Pools["capz-md-0"], matching(z.AvailabilitySets, "md-0")))
	}}.run(t)
}

func TestZonesAreShown(t *testing.T) {
	t.Parallel()
	inAccount(t, azuresim.Options{}, func(a *account) {
		z := a.capz(azuresim.CAPZOptions{ControlPlanes: 2, Workers: 3})
		a.Edit(z.NATGateway, func(body map[string]any) {
			body["extendedLocation"] = map[string]any{"name": "losangeles", "type": "EdgeZone"}
		})
		s := a.scan()
		wantSame(a, "failure domains", s.FailureDomains(), "[1 2]")
		for id, zones := range map[string]string{z.APIPublicIP: "[1 2 3]", z.Workers[2].OSDisk: "[3]", z.NATGateway: "[edge zone losangeles]", z.Vnet: "[]"} {
			wantSame(a, id, a.resource(s, id).Zones, zones)
		}
	})
}
