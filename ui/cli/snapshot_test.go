package cli_test

import (
	"strings"
	"testing"
	"time"

	"unmoor/internal/sim/azuresim"
)

func TestSnapshotFlagsThatCannotBeFollowedChangeNothing(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		s.addAged("dev", day).AddVolume(azuresim.VolumeOptions{})
		defer s.expectGone()()
		for _, flags := range []string{
			"--snapshot-for 7d", "--snapshot-group saved", "--snapshot --snapshot-for 1m", "--snapshot --snapshot-group a/../b", "--snapshot --snapshot-group DEV",
		} {
			s.run(2, "delete dev --yes --include data "+flags)
		}
		s.run(0, "delete dev --include data --out", s.path("plan.json"))
		s.run(2, "delete --yes --snapshot --plan", s.path("plan.json"))
	})
}

func TestASavedPlanTakesItsSnapshotsAndASavedSweepEndsThem(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		k := s.addAged("dev", day)
		volume := k.AddVolume(azuresim.VolumeOptions{})
		s.run(0, "delete dev --snapshot --snapshot-group saved --snapshot-for 2d --out", s.path("plan.json"))
		s.run(0, "show", s.path("plan.json"))
		s.contains(s.out, "1 in saved, kept for 2 days, at most $14 a month", "Data to snapshot, then delete")
		s.run(0, "delete --yes --plan", s.path("plan.json"))
		s.run(2, "runs last -o kubernetes")

		s.run(0, "restore dev --yes")
		if !s.azure.Has(volume) {
			t.Error("the volume is not back in its own group")
		}
		s.run(0, "runs last -o kubernetes")
		s.contains(strings.ToLower(s.out), "volumehandle: "+volume, "name: postgres-0", "namespace: shop", "storage: 256gi")

		time.Sleep(time.Hour)
		s.run(0, "orphans")
		s.contains(s.row("snapshot"), "shop/postgres-0", "kept until 2000-01-03")
		s.run(3, "delete --orphans --only kind=snapshot --include data --yes")

		time.Sleep(2 * day)
		const sweep = "sweep --expired --include data "
		for _, narrowed := range []string{"--match prod", "--match !tag=keep", "--match !installer=kops", "--older-than 7d", "--keep kind=snapshot"} {
			s.run(0, sweep+"--dry-run "+narrowed)
			s.lacks(s.out, "1 snapshot")
		}
		s.run(0, sweep+"--match de* --out", s.path("sweep.json"))
		s.run(0, "sweep --yes --plan", s.path("sweep.json"))
		s.run(0, "orphans")
		s.lacks(s.out, "snapshot")
	})
}
