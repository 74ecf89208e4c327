package cli_test

import (
	"path"
	"strings"
	"testing"

	"unmoor/internal/sim"
	"unmoor/internal/sim/azuresim"
)

func TestAVolumeGoesByItsClaimAndKeepsItsNameForPrograms(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		name := path.Base(s.addAged("dev", day).AddVolume(azuresim.VolumeOptions{Claim: "shop/db-0"}))
		s.run(0, "list dev -o json")
		s.contains(s.out, `"name": "`+name+`"`, `"workload": "shop/db-0"`)
		s.run(0, "list dev -o csv")
		s.contains(s.out, "disk,"+name+",")
		for _, line := range []string{
			"list dev", "delete dev --dry-run", "delete dev --include data --dry-run -o markdown", "delete dev --snapshot --yes", "runs last", "restore last --dry-run",
		} {
			s.run(0, line)
			s.contains(s.out, "shop/db-0", name)
			for line := range strings.Lines(strings.ReplaceAll(s.out, "`", "")) {
				before, _, found := strings.Cut(line, name)
				if followsClaim := strings.Contains(before, "shop/db-0") && strings.HasSuffix(before, "named "); found && !followsClaim {
					t.Errorf("the volume goes by its generated name in: %s", line)
				}
			}
		}
	})
}

func TestEitherNameOfAVolumePicksIt(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		k := s.addAged("dev", day)
		add := func(claim string) string { return k.AddVolume(azuresim.VolumeOptions{Claim: claim}) }
		byClaim, byGlob, byName, byFile := add("shop/db-0"), add("wiki/pages"), add("ci/cache"), add("books/ledger")
		add("shop/db-1")
		s.configFile = s.write("team.yaml", "protect: [books/ledger]")
		defer s.expectGone(sim.Without(k.Made, []string{byGlob, byName, byFile, k.Group}))()
		s.run(3, "delete dev --yes --include data --keep shop/db-0 --keep wiki* --keep", path.Base(byName))
		s.checkStays(byClaim)
		s.run(0, "delete dev --yes --include data --only shop/db-0")
	})
}

func TestOnlyTakesAClaimOnlyByAPatternWithItsSlash(t *testing.T) {
	t.Parallel()
	inShell(t, func(s *shell) {
		volume := s.addAged("dev", day).AddVolume(azuresim.VolumeOptions{Claim: "shop/db-0", Detached: true})
		s.run(2, "delete dev --yes --include data --only shop*")
		s.contains(s.err, "write 'name=shop*'")
		s.run(0, "delete dev --yes --include data --only shop/*")
		if s.azure.Has(volume) {
			s.Error("the volume is still there")
		}
	})
}
