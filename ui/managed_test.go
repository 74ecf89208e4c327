package ui

import (
	"strings"
	"testing"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
)

func TestAPoolGoesThroughItsManagedClusterAndNoNodeByItself(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		k := f.scaleway.AddKapsule(scwsim.KapsuleOptions{Name: "analytics", Pools: []scwsim.Group{{Name: "default", Size: 1}, {Name: "batch", Size: 2}}})
		u := f.open("analytics")
		u.sees("Kapsule cluster analytics", "node pool batch", "node pool default")
		u.goesTo("kind=server pool=batch")
		u.sees("managed: Kapsule cluster analytics")
		u.press(" ")
		u.sees("to do: mark its pool, or the whole cluster")
		u.press("d")
		u.sees("There is nothing to confirm")

		u.press("esc", "u")
		u.goesTo("kind=node pool name=batch")
		u.press(" ", "d")
		u.confirms("analytics")
		u.awaits("Done:")
		f.lost(k.Pools["batch"]...)
		if violations := f.scaleway.Violations(); len(violations) > 0 {
			t.Errorf("requests went past the service: %v", violations)
		}
	})
}

func TestDataInTheNodeGroupHoldsTheClusterUntilItIsMarked(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		aks := f.azure.AddAKSWith(azuresim.AKSOptions{Name: "payments", Group: "shop"})
		aks.AddVolume(azuresim.VolumeOptions{Claim: "payments/ledger-0"})
		u := f.open("payments")
		u.press("a")
		u.sees("! Cluster held: it would also delete disk payments/ledger-0")
		u.press("3", "g", "j")
		u.isOn("AKS cluster payments")
		u.isOn("held")
		u.sees("to do: to delete that disk too", "snapshot")
		u.press("d")
		u.resize(80, 24)
		u.sees("Nothing can go yet", "Stays (1)", "payments/ledger-0", "(•) keep")
		u.misses("az resource")
		u.resize(160, 45)
		u.misses("Or snapshot")
		u.press("ctrl+y")
		if len(u.copied) != 1 || !strings.HasPrefix(u.copied[0], "az resource move") {
			t.Errorf("copied %q", u.copied)
		}

		u.press("esc", "]")
		u.isOn("payments/ledger-0")
		u.press(" ", "d", "right")
		u.sees("the whole control plane", "the data in 1 resource")
		u.confirms("payments")
		u.awaits("Done:")
		f.lost(sim.Without(aks.Made, aks.Unproven)...)
		if violations := f.azure.Violations(); len(violations) > 0 {
			t.Errorf("requests went past the service: %v", violations)
		}
	})
}

func TestAVolumeOnANodeIsNotSaidToNeedOnlyItsNode(t *testing.T) {
	t.Parallel()
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		f.azure.AddAKS("shop", "payments").AddVolume(azuresim.VolumeOptions{Claim: "payments/ledger-0"})
		u := f.open("payments")
		u.goesTo("ledger-0")
		u.misses("pool, or")
		u.press(" ")
		u.sees("to do: mark the whole cluster")
		u.misses("ress b")
		u.press("d")
		u.sees("Go back, and mark the whole cluster")
	})
}
