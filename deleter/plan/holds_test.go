package plan_test

import (
	"slices"
	"strings"
	"testing"

	"unmoor/deleter/plan"
	"unmoor/inventory"
)

func TestAHoldHasItsRootsCause(t *testing.T) {
	for root, want := range map[string]plan.Cause{
		"foreign uses:b": plan.Stranger, "shared associated:b": plan.Associated, "likely uses:b": plan.Unproven, "data uses:b": plan.Data,
		"locked uses:b": plan.Protected, "unknown uses:b": plan.Unreadable, "kept uses:b": plan.Kept,
	} {
		s := graph("a "+root, "b uses:c", "c")
		if hold := plan.New(s, plan.Criteria{}.Select(s)).HoldOf("c"); hold.Cause != want || hold.Root.ID != "a" {
			t.Errorf("%s: the cause is %d in %s, want %d in a", root, hold.Cause, hold.Root, want)
		}
	}
}

func TestWhatStaysOnlyForTheKeptIsNotHeld(t *testing.T) {
	for more, want := range map[string]string{"vm in:group": "vm |", "far uses:near data": "| group near"} {
		s := graph("ip in:group", "group", more, "near in:group")
		p := plan.New(s, plan.Criteria{Keep: selectors(t, "ip")}.Select(s))
		if got := strings.TrimPrefix(describe(p), "near "); got != want {
			t.Errorf("with %q the plan is %q, want %q", more, got, want)
		}
		if stays := plan.Subjects(p.Stays); stays["group"] != (len(p.Held) == 0) {
			t.Errorf("with %q, these stay: %v", more, stays)
		}
	}
}

func TestTheKeptGoesOnlyWhenNamed(t *testing.T) {
	s := graph("vm kept", "root kept partof:vm", "other", "disk kept partof:other")
	for only, want := range map[string]string{"": "other |", "other": "other |", "disk": "disk |", "vm": "root vm |"} {
		if got := describe(plan.New(s, plan.Criteria{Only: selectors(t, strings.Fields(only)...)}.Select(s))); got != want {
			t.Errorf("--only %q plans %q, want %q", only, got, want)
		}
	}
	byHand := plan.New(s, plan.Selection{Delete: plan.Set{"disk": true}})
	if describe(byHand) != "disk |" || byHand.Kept["other"] || !byHand.Kept["vm"] {
		t.Errorf("marking by hand plans %q and keeps %v", describe(byHand), byHand.Kept)
	}
	if hints := byHand.Hints(); !slices.Equal(hints, []plan.Advice{{Kind: plan.NameKept, Count: 2}}) {
		t.Errorf("the hints are %v", hints)
	}
}

func TestTheDigestSaysWhatCannotBeUndone(t *testing.T) {
	s := graph(
		"cp1 kind:vm role:control_plane running cascades:etcd", "cp2 kind:vm role:control_plane", "etcd sized",
		"node kind:vm running uses:pv", "pv data sized", "ip kind:ip", "guarded locked",
	)
	s.Get("ip").Raw, s.Get("ip").SideEffects = []byte("{}"), []string{"a flow log loses its target"}
	d := plan.Digested(plan.New(s, plan.Criteria{}.Select(s)))
	counts := []int{d.Going, d.Held, d.Staying, d.ControlPlanes, d.RunningMachines, len(d.Addresses), len(d.Disks), len(d.Data), len(d.SideEffects)}
	if want := []int{5, 1, 1, 1, 2, 1, 1, 0, 1}; !slices.Equal(counts, want) {
		t.Errorf("the counts are %v, want %v", counts, want)
	}
	if !slices.Equal(d.Attached, []plan.Attachment{{Machine: s.Get("node"), Volume: s.Get("pv")}}) {
		t.Errorf("attached: %v", d.Attached)
	}
	if len(d.Groups) != 2 || len(d.Groups[0].Steps) != 3 || d.Groups[0].Along[0].Count != 1 || d.Groups[1].Undoable {
		t.Errorf("want three machines with a disk, and then an address that is lost: %+v", d.Groups)
	}
	if plan.Digested(plan.New(s, plan.Criteria{Keep: selectors(t, "cp2")}.Select(s))).ControlPlanes > 0 {
		t.Error("one machine of the control plane stays")
	}
}

func TestSavingAndTheCostOfWhatStays(t *testing.T) {
	s := graph("vm", "pv data", "new data", "net shared usedby:vm")
	for _, r := range s.Resources() {
		r.Charges = []inventory.Charge{{Key: r.Name, Quantity: 2}}
	}
	euros := func(amount float64) inventory.Money { return inventory.Money{Amount: amount, Currency: "EUR"} }
	costs := &inventory.Costs{Rates: map[string]inventory.Rate{"vm": {Money: euros(30)}, "pv": {Money: euros(4)}, "net": {Money: euros(1)}}}
	p := plan.New(s, plan.Criteria{}.Select(s))
	if saving := p.Saving(costs); saving.Partial || !slices.Equal(saving.Amounts, []inventory.Money{euros(60)}) {
		t.Errorf("it saves %v", saving)
	}
	if left := p.CostOfStaying(costs); !left.Partial || !slices.Equal(left.Amounts, []inventory.Money{euros(8)}) {
		t.Errorf("what stays costs %v", left)
	}
}

func TestPaceScalesTheEstimate(t *testing.T) {
	s := graph("a uses:b", "b")
	s.Pace = 0.25
	if p := plan.New(s, plan.Criteria{}.Select(s)); p.Expected != thing.Typical/2 || p.Steps[0].Typical() != thing.Typical/4 {
		t.Errorf("expected %s", p.Expected)
	}
}
