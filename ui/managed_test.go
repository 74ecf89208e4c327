package ui

import (
	"testing"

	"unmoor/internal/sim/scwsim"
)

func TestAPoolGoesThroughItsManagedClusterAndNoNodeByItself(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		f := newFixture(t)
		k := f.scaleway.AddKapsule(scwsim.KapsuleOptions{Name: "analytics", Pools: []scwsim.Group{{Name: "default", Size: 1}, {Name: "batch", Size: 2}}})
		u := f.open("analytics")
		u.sees("Kapsule cluster analytics", "node pool batch", "node pool default")
		u.goesTo("kind=server pool=batch")
		u.sees("managed: it is run by Kapsule cluster")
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
