package bench

import (
	"fmt"
	"runtime"
	"testing"

	"unmoor/deleter/plan"
	"unmoor/inventory"
)

// machines returns n resources shaped like a Cluster API cluster: each VM with a NIC, a disk and a role assignment.
func machines(n int) []*inventory.Resource {
	const group = "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/large"
	kinds := map[string]*inventory.Kind{}
	var all []*inventory.Resource
	add := func(kind string, number int, uses ...inventory.ID) *inventory.Resource {
		if kinds[kind] == nil {
			kinds[kind] = &inventory.Kind{Name: kind, Label: kind, Typical: 1}
		}
		name := fmt.Sprintf("large-%s-%08x", kind, uint32(number)*2654435761)
		all = append(all, &inventory.Resource{
			ID: inventory.ID(group + "/providers/microsoft.example/" + kind + "/" + name), Kind: kinds[kind], Name: name,
			Ownership: inventory.Ownership{Verdict: inventory.Owned}, Links: inventory.Links{Parent: group, Uses: uses},
		})
		return all[len(all)-1]
	}
	add("group", 0).ID = group
	subnet, balancer := add("subnet", 0), add("balancer", 0)
	for i := 0; len(all) < n; i++ {
		nic, disk, role := add("nic", i, subnet.ID, balancer.ID), add("disk", i), add("role", i)
		vm := add("vm", i, nic.ID, disk.ID)
		nic.PartOf, disk.PartOf, role.PartOf, role.Follows, role.Parent = vm.ID, vm.ID, vm.ID, vm.ID, ""
		subnet.UsedBy, nic.UsedBy = append(subnet.UsedBy, nic.ID), []inventory.ID{vm.ID}
		if i%100 == 0 {
			vm.Protection = &inventory.Protection{Cause: inventory.Locked, Name: "lock"}
		}
	}
	return all
}

func BenchmarkGraphAndPlan(b *testing.B) {
	for _, n := range []int{5_000, 50_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				b.StopTimer()
				resources := machines(n)
				runtime.GC() // of the last round, whose size would otherwise decide when this one collects
				b.StartTimer()
				s := inventory.NewSnapshot(inventory.Cluster{}, resources, nil)
				if p := plan.New(s, plan.Criteria{}.Select(s)); len(p.Steps)+len(p.Held) != len(resources) {
					b.Fatal("the plan is incomplete")
				}
			}
		})
	}
}
