package marks

import (
	"maps"
	"slices"
	"testing"

	"unmoor/inventory"
	"unmoor/ui/catalog"
)

func machine(change func(vm *inventory.Resource)) *catalog.Catalog {
	kind := &inventory.Kind{}
	vm := &inventory.Resource{ID: "vm", Kind: kind, Verdict: inventory.Owned, Uses: []inventory.ID{"subnet"}}
	change(vm)
	return catalog.New(inventory.NewSnapshot(inventory.Cluster{}, []*inventory.Resource{
		vm,
		{ID: "os", Kind: kind, Verdict: inventory.Owned, PartOf: "vm"},
		{ID: "data", Kind: kind, Verdict: inventory.Owned, PartOf: "vm", Data: true},
		{ID: "likely", Kind: kind, Verdict: inventory.Likely, PartOf: "vm", Uses: []inventory.ID{"os"}},
		{ID: "subnet", Kind: kind, Verdict: inventory.Shared},
	}, nil))
}

func wantMarked(t *testing.T, s *Set, want ...inventory.ID) {
	t.Helper()
	if got := slices.Sorted(maps.Keys(s.Selection().Delete)); !slices.Equal(got, want) || s.Count() != len(want) {
		t.Errorf("marked %v (%d), want %v", got, s.Count(), want)
	}
}

func TestDataAndLikelyAreMarkedOnlyByHand(t *testing.T) {
	c := machine(func(*inventory.Resource) {})
	s := New(c)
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
	s := New(c)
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
