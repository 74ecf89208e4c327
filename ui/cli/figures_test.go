package cli_test

import (
	"strings"
	"testing"
	"time"

	"unmoor/internal/sim/azuresim"
	"unmoor/internal/sim/scwsim"
)

func TestTheListOfClustersSaysWhereAPlansFiguresDiffer(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		created := time.Now().Add(-30 * day)
		s.azure.AddKOps(azuresim.KOpsOptions{Name: "lodger", Group: "platform", Created: created})
		s.azure.AddKOps(azuresim.KOpsOptions{Name: "steady", Created: created})
		s.azure.AddPastMachine(s.addAged("scaling", 30*day).Group, time.Now().Add(-6*day), time.Now().Add(-4*day))
		s.scaleway.AddKOps(scwsim.KOpsOptions{Name: "lab"})

		s.run(0, "clusters")
		s.contains(s.out, "A + means at least", "The cost of 1 cluster includes past machines")
		// Azure's counts are lower bounds, and so is a cost without the instances' disks.
		for name, want := range map[string]int{"lodger": 2, "steady": 1, "scaling": 1, "lab": 0} {
			if row := s.row(name); strings.Count(row, "+") != want {
				t.Errorf("want %d lower bounds in: %s", want, row)
			}
		}
		s.run(0, "list scaling")
		s.contains(s.out, "as billed, with past machines")
		for _, name := range []string{"lodger", "steady"} {
			s.run(0, "list "+name)
			s.lacks(s.out, "at least", "past machines")
		}
	})
}
