package catalog

import (
	"maps"
	"slices"
	"testing"

	"unmoor/inventory"
)

func machine(change func(vm *inventory.Resource)) *Catalog {
	kind := &inventory.Kind{}
	resource := func(id inventory.ID, ownership inventory.Ownership, uses ...inventory.ID) *inventory.Resource {
		return &inventory.Resource{ID: id, Kind: kind, Ownership: ownership, Links: inventory.Links{Uses: uses}}
	}
	vm := resource("vm", inventory.Ownership{Verdict: inventory.Owned}, "subnet")
	change(vm)
	return New(inventory.NewSnapshot(inventory.Cluster{}, []*inventory.Resource{
		vm,
		resource("os", inventory.Ownership{Verdict: inventory.Owned, PartOf: "vm"}),
		resource("data", inventory.Ownership{Verdict: inventory.Owned, PartOf: "vm", Data: true}),
		resource("likely", inventory.Ownership{Verdict: inventory.Likely, PartOf: "vm"}, "os"),
		resource("subnet", inventory.Ownership{Verdict: inventory.Shared}),
	}, nil))
}

func wantMarked(t *testing.T, s *Marks, want ...inventory.ID) {
	t.Helper()
	if got := slices.Sorted(maps.Keys(s.Selection().Delete)); !slices.Equal(got, want) || s.Count() != len(want) {
		t.Errorf("marked %v (%d), want %v", got, s.Count(), want)
	}
}

func TestDataAndLikelyAreMarkedOnlyByHand(t *testing.T) {
	c := machine(func(*inventory.Resource) {})
	s := NewMarks(c)
	s.MarkByHand(c.Index("subnet"))
	s.MarkByHand(c.Index("vm"))
	s.Mark(s.Blockers(c.Index("vm")))
	s.Mark([]int{0, 1, 2, 3, 4})
	wantMarked(t, s, "os", "vm")

	s.MarkByHand(c.Index("data"))
	s.MarkByHand(c.Index("likely"))
	wantMarked(t, s, "data", "likely", "os", "vm")
	s.Unmark(c.Index("vm"))
	wantMarked(t, s)
}

func TestCarryDropsWhatIsNoLongerWhatWasMarked(t *testing.T) {
	c := machine(func(*inventory.Resource) {})
	s := NewMarks(c)
	s.MarkByHand(c.Index("vm"))
	for name, change := range map[string]func(*inventory.Resource){
		"incarnation": func(vm *inventory.Resource) { vm.Incarnation = "new" },
		"verdict":     func(vm *inventory.Resource) { vm.Verdict = inventory.Likely },
		"data":        func(vm *inventory.Resource) { vm.Data = true },
	} {
		carried, dropped := s.Carry(machine(change))
		if wantMarked(t, carried, "os"); len(dropped) != 1 {
			t.Errorf("a changed %s dropped %v", name, dropped)
		}
	}
}
